"""Turning limits in steps, epochs and minutes into the step at which a run ends."""

import logging
import statistics
from collections.abc import Hashable

from tf_tts.training.progress import Progress
from tf_tts.training.settings import TrainingSettings

log = logging.getLogger(__name__)

_CALIBRATION_SHARE, _MAX_CALIBRATION_SECONDS, _MIN_CALIBRATION_STEPS = 0.05, 120.0, 3
_MARGIN = 0.96  # of the time left, to plan with
_OVERRUN = 1.1  # of the time limit, at which a run that has slowed down is ended short of its plan


class Budget:
    """For one stage. A time limit becomes a stored step, so that resuming keeps the same schedule."""

    def __init__(
        self, settings: TrainingSettings, progress: Progress, stage: int, last_step: int, epoch_steps: int
    ) -> None:
        """`last_step` is where the stages end, which is the limit if there is no other."""
        self._progress, self._minutes, self._stage = progress, settings.max_minutes, stage
        self._seconds = 60 * settings.max_minutes
        self._limits = [settings.max_steps] if settings.max_steps else []
        if settings.max_epochs:
            self._limits.append(progress.step + (settings.max_epochs - progress.epoch) * epoch_steps - progress.batch)
        if last_step and not self._limits and not self._minutes:
            self._limits.append(last_step)
        self._shapes: set[Hashable] = set()
        self._durations: list[float] = []
        if self.calibrating and progress.step and progress.planned_minutes != self._minutes:
            # Until the steps are timed, go by the pace so far.
            progress.time_horizon = round(progress.step * self._seconds / progress.seconds)

    @property
    def calibrating(self) -> bool:
        planned = (self._progress.planned_minutes, self._progress.planned_stage)
        return bool(self._minutes) and planned != (self._minutes, self._stage)

    @property
    def horizon(self) -> int | None:
        timed = self._progress.time_horizon if self._minutes else None
        return min([*self._limits, *([] if timed is None else [timed])], default=None)

    @property
    def out_of_time(self) -> bool:
        allowed = self._seconds * (1 if self.calibrating else _OVERRUN)
        return bool(self._minutes) and self._progress.step > 0 and self._progress.seconds >= allowed

    @property
    def spent(self) -> bool:
        return self.out_of_time or (self.horizon is not None and self._progress.step >= self.horizon)

    def time_step(self, shape: Hashable, seconds: float) -> bool:
        """Notes how long a step took, and says whether enough have been timed to plan."""
        if shape in self._shapes:  # the first step of each shape includes its compilation
            self._durations.append(seconds)
        self._shapes.add(shape)
        wanted = min(_CALIBRATION_SHARE * self._seconds, _MAX_CALIBRATION_SECONDS)
        return len(self._durations) >= _MIN_CALIBRATION_STEPS and sum(self._durations) >= wanted

    def plan(self, chore_seconds: float, chore_seconds_a_step: float) -> None:
        """Fixes the horizon, leaving time for validation and samples, the last of them too."""
        # The earlier steps are slower where the first epoch also tracks each clip's pitch.
        progress, pace = self._progress, statistics.fmean(self._durations[len(self._durations) // 2 :])
        left = _MARGIN * (self._seconds - progress.seconds) - chore_seconds
        progress.time_horizon = progress.step + max(int(left / (pace + chore_seconds_a_step)), 0)
        verb = "Planned again" if progress.planned_minutes else "Planned"
        progress.planned_minutes, progress.planned_stage = self._minutes, self._stage
        log.info("%s: at %.2f s a step, %g minutes reach step %d.", verb, pace, self._minutes, progress.time_horizon)
