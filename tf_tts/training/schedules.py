"""Learning-rate schedules."""

import math

from tf_tts.training.settings import TrainingSettings


def learning_rate(settings: TrainingSettings, peak: float, step: int, horizon: int | None) -> float:
    """The rate for `step`, counted from 1, of a run that ends at `horizon` if that is known yet."""
    warmup = settings.warmup_steps
    if step <= warmup:
        return peak * step / warmup
    factor = 1.0
    if settings.schedule == "noam":
        factor = math.sqrt(warmup / step)
    elif settings.schedule == "exponential":
        factor = settings.decay_rate ** (max(step - settings.decay_start, 0) // settings.decay_steps)
    elif settings.schedule == "cosine" and horizon:
        factor = (1 + math.cos(math.pi * min((step - 1 - warmup) / max(horizon - warmup, 1), 1))) / 2
    return max(peak * factor, min(settings.min_learning_rate, peak))
