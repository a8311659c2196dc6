"""What to search, and the trials that are drawn from it. This module loads without TensorFlow."""

import dataclasses
import math
import random
from collections.abc import Sequence

from tf_tts.errors import UserError
from tf_tts.settings import Settings, setting

_DRAWS_A_TRIAL = 100  # a small space runs out of new combinations


@dataclasses.dataclass(frozen=True)
class TuneSettings(Settings):
    trials: int = setting(10, "Trials to run.", low=1, high=10_000)
    cpus_per_trial: int = setting(1, "Cores for each trial; as many trials run at once as fit.", low=1)
    gpus_per_trial: int | None = setting(None, "GPUs for each trial; by default 1, if there are any.", low=0)
    grace: int = setting(1, "Validations that each trial gets before ASHA may stop it.", low=1)
    halving: int = setting(2, "ASHA lets one trial in this many go on from each rung.", low=2)
    smoke: bool = setting(False, "Only check that all runs: two trials of four steps.")


@dataclasses.dataclass(frozen=True)
class Dimension:
    flag: str
    choices: tuple[str, ...] = ()
    ends: tuple[float, float] = (0.0, 0.0)
    logarithmic: bool = False
    whole: bool = False

    def draw(self, chance: random.Random) -> str:
        if self.choices:
            return chance.choice(self.choices)
        low, high = self.ends
        value = low * (high / low) ** chance.random() if self.logarithmic else chance.uniform(low, high)
        return str(round(value) if self.whole else min(max(float(f"{value:.3g}"), low), high))

    def extremes(self) -> Sequence[str]:
        return self.choices or [str(round(end) if self.whole else end) for end in self.ends]


def parse_dimension(text: str, kinds: dict[str, type]) -> Dimension:
    """Reads "NAME=A,B,C", "NAME=uniform:LOW:HIGH" or "NAME=log:LOW:HIGH". `kinds` has each flag that may be named."""
    flag, _, values = (part.strip() for part in text.lstrip("-").partition("="))
    if flag not in kinds:
        raise UserError(f"--search={text}: {flag} is not a training, text or model setting. --helpfull lists them.")
    scale, *ends = values.split(":")
    try:
        if scale not in ("uniform", "log"):
            choices = tuple(choice.strip() for choice in values.split(";" if ";" in values else ","))
            if not all(choices) or (ends and kinds[flag] is not str):
                raise ValueError(values)
            return Dimension(flag, choices)
        low, high = map(float, ends)
        if kinds[flag] not in (int, float) or not -math.inf < low < high < math.inf or (scale == "log" and low <= 0):
            raise ValueError(values)
    except ValueError as error:
        raise UserError(
            f"--search={text}: write {flag}=A,B,C or, for a number, {flag}=uniform:LOW:HIGH or {flag}=log:LOW:HIGH."
        ) from error
    return Dimension(flag, (), (low, high), scale == "log", kinds[flag] is int)


def default_space(batch_size: int, learning_rate: float) -> list[Dimension]:
    """Around a recipe's own values."""
    return [
        Dimension("batch_size", (str(batch_size), str(2 * batch_size))),
        Dimension("learning_rate", (), (learning_rate / 10, learning_rate * 3), logarithmic=True),
        Dimension("clip_norm", (), (0.25, 2.0), logarithmic=True),
    ]


def draw_trials(space: Sequence[Dimension], count: int, seed: int) -> list[tuple[str, ...]]:
    """Up to `count` different sets of flags. A greater count only adds to them."""
    chance, trials = random.Random(seed), {}
    for _ in range(count * _DRAWS_A_TRIAL):
        trials[tuple(f"--{dimension.flag}={dimension.draw(chance)}" for dimension in space)] = True
        if len(trials) == count:
            break
    return list(trials)
