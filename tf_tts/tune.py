"""Searches for training settings with Ray Tune and ASHA, and writes the best trial as a flagfile.

  tf-tts tune --preset=tacotron2_small --corpus=RECORDINGS --run_dir=SEARCH --max_steps=1000 \\
      --eval_every=100 --search=learning_rate=log:3e-4:1e-2 --search=batch_size=16,32

It takes train's flags. Each trial is a run in --run_dir, and the same command again resumes the search.
"""

import dataclasses
import os
from collections.abc import Callable, Sequence
from typing import Any

from tf_tts.cli.command import Command, chosen
from tf_tts.cli.flagfiles import flag_lines
from tf_tts.cli.train_flags import add_train_flags, read_train_flags, recipe_flags
from tf_tts.errors import UserError
from tf_tts.models.catalog import CATALOG
from tf_tts.settings import field_type
from tf_tts.text.settings import TextSettings
from tf_tts.training.request import TrainRequest
from tf_tts.training.settings import LIMITS, TrainingSettings
from tf_tts.training.stages import parse_stages
from tf_tts.tuning.space import TuneSettings, default_space, draw_trials, parse_dimension

COMMAND = Command("tune", __doc__)
COMMAND.flag("search", list, None, "NAME=A,B,C or NAME=uniform:LOW:HIGH or NAME=log:LOW:HIGH. May be repeated.")
COMMAND.flag("output", str, "", "The flagfile to write; by default, best.flags in --run_dir.")
COMMAND.settings(TuneSettings, main=TuneSettings().to_json())
add_train_flags(COMMAND)

_SMOKE = "--max_steps=4 --eval_every=2 --samples=0 --jit=false".split()
_SMOKE_TRIALS = 2
_NOT_FOR_TRIALS = ("gpus", "restart", "benchmark_input")


def _check(request: TrainRequest, given: dict[str, Any]) -> TrainingSettings:
    if len(request.models) != 1:
        raise UserError("Say which one model to tune: --preset=tacotron2_small, a --flagfile, or --model.")
    if idle := [name for name in _NOT_FOR_TRIALS if name in given]:
        raise UserError(f"--{idle[0]} does nothing for tune. Leave it out; --gpus_per_trial shares out GPUs.")
    if not request.corpora and not request.data_dir:
        raise UserError("Say what to train on: --corpus=RECORDINGS, or a --data_dir that prepare wrote.")
    model = request.for_model(request.models[0])
    model.fresh(CATALOG[model.model].settings)
    model.fresh(TextSettings)
    settings = model.fresh(TrainingSettings)
    if not settings.eval_every:
        raise UserError("--eval_every=0 leaves tune nothing to compare. Give a number of steps.")
    if not any(getattr(settings, name) for name in LIMITS) and not parse_stages(settings.stages, 0, 1)[-1].until:
        raise UserError("A trial needs an end. Give --max_steps, --max_minutes or --max_epochs.")
    return settings


def read(arguments: Sequence[str]) -> Callable[[], None]:
    settings = TuneSettings(**chosen(TuneSettings, COMMAND.given(arguments)))
    arguments = [*arguments, *(_SMOKE if settings.smoke else [])]
    base, given = read_train_flags(COMMAND, arguments)
    training = _check(base, given)
    groups = (TrainingSettings, TextSettings, CATALOG[base.models[0]].settings)
    kinds = {group.PREFIX + field.name: field_type(field) for group in groups for field in dataclasses.fields(group)}
    space = [parse_dimension(text, kinds) for text in given.get("search", [])]
    space = space or default_space(training.batch_size, training.learning_rate)
    for dimension in space:
        for value in dimension.extremes():
            _check(*read_train_flags(COMMAND, [*arguments, f"--{dimension.flag}={value}"]))
    drawn = draw_trials(space, _SMOKE_TRIALS if settings.smoke else settings.trials, training.seed)
    requests = [read_train_flags(COMMAND, [*arguments, *flags])[0] for flags in drawn]
    output = given.get("output") or os.path.join(base.run_dir, "best.flags")

    def work() -> None:
        from tf_tts.tuning.search import Trial, search

        trials = [Trial(d, r, flag_lines(recipe_flags(r))) for d, r in zip(drawn, requests, strict=True)]
        search(base, trials, settings, output)

    return work


if __name__ == "__main__":
    COMMAND.main(read)
