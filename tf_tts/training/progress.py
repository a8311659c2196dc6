"""How far a run has come. Every checkpoint holds one of these, as JSON."""

import dataclasses
import json


@dataclasses.dataclass
class Progress:
    step: int = 0
    seconds: float = 0.0  # of training, over all restarts
    epoch: int = 0
    batch: int = 0  # the next one within the epoch
    batch_size: int = 0  # what `batch` counts in
    skipped_steps: int = 0
    loss: float | None = None  # the last one that "best" was judged by
    # The step horizon planned from --max_minutes, with the limit and the stage that it was planned for.
    time_horizon: int | None = None
    planned_minutes: float = 0.0
    planned_stage: int = 0

    def to_json(self) -> str:
        return json.dumps(dataclasses.asdict(self))

    @classmethod
    def from_json(cls, text: str | bytes) -> "Progress":
        return cls(**json.loads(text))
