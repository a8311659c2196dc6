"""The arguments of `train`, before they are merged with a run's stored settings. Loads without TensorFlow."""

import dataclasses
from collections.abc import Callable, Mapping
from typing import Any

from tf_tts.errors import UserError
from tf_tts.settings import S, Settings
from tf_tts.training.settings import LIMITS, LaunchOptions

Values = Mapping[type[Settings], Mapping[str, Any]]


def overlay(below: Mapping[str, Any], above: Mapping[str, Any]) -> dict[str, Any]:
    """`above` wins. Any limit in it replaces all of those below, so --max_steps can outlast a recipe's minutes."""
    cleared = dict.fromkeys(LIMITS, 0) if any(name in above for name in LIMITS) else {}
    return {**below, **cleared, **above}


@dataclasses.dataclass(frozen=True)
class ModelRequest:
    model: str
    preset: Values = dataclasses.field(default_factory=dict)  # yields to what a run has stored
    given: Values = dataclasses.field(default_factory=dict)  # from flags and flagfiles

    def fresh(self, kind: type[S], base: S | None = None) -> S:
        """Settings for something new, over those of `base` or the defaults."""
        values = overlay(base.to_json() if base else {}, self.preset.get(kind, {}))
        return kind(**overlay(values, self.given.get(kind, {})))

    def resumed(self, stored: S, folder: str) -> S:
        """The stored settings with the given changes, which must be ones that can apply."""
        wanted = type(stored)(**overlay(stored.to_json(), self.given.get(type(stored), {})))
        if fixed := list(stored.differences(wanted, adjustable=False)):
            raise UserError(
                f"{folder} was made with other settings, which cannot change: {', '.join(fixed)}. "
                "Leave those flags out, or use a new folder."
            )
        return wanted


@dataclasses.dataclass(frozen=True)
class TrainRequest:
    run_dir: str
    models: tuple[str, ...]  # none means whatever the run holds
    for_model: Callable[[str], ModelRequest]
    options: LaunchOptions = LaunchOptions()
    corpora: tuple[str, ...] = ()
    data_dir: str = ""
    # Gets the step and the loss of each validation, once that step is saved. It may raise to end the run.
    on_validation: Callable[[int, float], None] | None = None


def inherited(kind: type[S], source: Settings) -> S:
    """The settings inherited from a related model: those that differ from that model's defaults."""
    if type(source) is kind:
        return source
    plain, names = type(source)().to_json(), {field.name for field in dataclasses.fields(kind)}
    return kind(**{name: value for name, value in source.to_json().items() if name in names and value != plain[name]})
