"""Stretches of training, each with its own reduction factor, learning rate and batch size."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from tf_tts.errors import UserError


class Stage(NamedTuple):
    until: int  # the last step of the stage; 0 for no end
    reduction: int  # 0 for the model's own
    learning_rate: float
    batch_size: int


def parse_stages(text: str, learning_rate: float, batch_size: int) -> list[Stage]:
    """Reads "2000:4:1e-3:32,:2::16". An empty field takes the plain flag's value; an empty end is no end."""
    stages: list[Stage] = []
    for row in text.split(",") if text else [":::"]:
        try:
            until, reduction, rate, size = (field.strip() for field in row.split(":"))
            stage = Stage(int(until or 0), int(reduction or 0), float(rate or learning_rate), int(size or batch_size))
            if min(stage) < 0 or not stage.batch_size or not math.isfinite(stage.learning_rate):
                raise ValueError(row)
        except ValueError as error:
            raise UserError(
                f"--stages: write the row {row!r} as UNTIL_STEP:R:LEARNING_RATE:BATCH_SIZE, such as 2000:4:1e-3:32."
            ) from error
        if stages and not 0 < stages[-1].until < (stage.until or math.inf):
            raise UserError(f"--stages: the row {row!r} must end later than the row before it.")
        stages.append(stage)
    return stages


def stage_after(stages: Sequence[Stage], step: int) -> int:
    """The index of the stage that takes the step after `step`. The last one goes on past its end."""
    return next((index for index, stage in enumerate(stages) if step < stage.until), len(stages) - 1)


def stage_table(stages: Sequence[Stage]) -> str:
    rows = [("until step", "r", "learning rate", "batch size")]
    rows += [
        (str(s.until or "the end"), str(s.reduction or "-"), f"{s.learning_rate:g}", str(s.batch_size)) for s in stages
    ]
    return "\n".join("{:>12} {:>3} {:>14} {:>11}".format(*row) for row in rows)
