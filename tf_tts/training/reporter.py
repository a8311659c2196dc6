"""The progress bar and the logged figures."""

import collections
import logging
import math
import statistics
from collections.abc import Mapping

import tqdm

from tf_tts.store.line_files import JsonLines
from tf_tts.training.dashboard import Dashboard
from tf_tts.training.progress import Progress

log = logging.getLogger(__name__)


class Reporter:
    def __init__(self, name: str, first_step: int, metrics: JsonLines, dashboard: Dashboard) -> None:
        self._metrics, self._dashboard = metrics, dashboard
        self._since_logged: dict[str, list[float]] = collections.defaultdict(list)
        self._losses: collections.deque[float] = collections.deque(maxlen=50)
        # Where there is no terminal to draw on, the logged lines carry the same figures.
        self._bar = tqdm.tqdm(
            desc=name, initial=first_step, unit="step", disable=None, dynamic_ncols=True, smoothing=0.05
        )

    def step(self, figures: Mapping[str, float], horizon: int | None) -> None:
        for name, value in figures.items():
            if math.isfinite(value):
                self._since_logged[name].append(value)
        if math.isfinite(figures["loss"]):
            self._losses.append(figures["loss"])
            self._bar.set_postfix_str(f"loss {statistics.fmean(self._losses):.3f}", refresh=False)
        self._bar.total = horizon
        self._bar.update()

    def log(self, progress: Progress, horizon: int | None, validation: Mapping[str, float]) -> dict[str, float]:
        """Logs and returns the means since the last call, unless no step since has had a finite loss."""
        since, self._since_logged = self._since_logged, collections.defaultdict(list)
        if "loss" not in since:
            return {}
        means = {name: statistics.fmean(values) for name, values in since.items()}
        means |= {"learning_rate": since["learning_rate"][-1], "skipped_steps": progress.skipped_steps}
        means["steps_per_second"] = 1 / means["step_seconds"]
        validation = {name: value for name, value in validation.items() if math.isfinite(value)}
        self._dashboard.scalars(progress.step, "train", means)
        self._dashboard.scalars(progress.step, "validation", validation)
        row = {"step": progress.step, "epoch": progress.epoch, "seconds": round(progress.seconds, 2), **means}
        self._metrics.append(row | {f"validation_{name}": value for name, value in validation.items()})

        pace = statistics.median(since["step_seconds"])
        parts = [f"step {progress.step}" + (f"/{horizon}" if horizon else ""), _headline(means), f"{pace:.2f} s/step"]
        if horizon:
            parts.append(f"{tqdm.tqdm.format_interval(max(horizon - progress.step, 0) * pace)} left")
        if validation:
            parts.append(f"validation {_headline(validation)}")
        log.info("%s", "  ".join(parts), extra={"beside_bar": not validation and not self._bar.disable})
        return means

    def close(self) -> None:
        self._bar.close()


def _headline(figures: Mapping[str, float]) -> str:
    shown = ("equal_error_rate",) if "equal_error_rate" in figures else ("loss", "alignment_score")
    return "  ".join(f"{name} {figures[name]:.3f}" for name in shown if name in figures)
