"""Whether a run's steps go through XLA, where --jit does not say."""

import math

import tensorflow as tf

from tf_tts.training.batches import stable_share
from tf_tts.training.settings import TrainingSettings
from tf_tts.training.task import Task


def repays_compiling(task: Task, settings: TrainingSettings) -> bool:
    """By the whole run's limits, and not by the clock or the steps left, so that resuming gives the same bits."""
    if tf.config.get_visible_devices("GPU"):
        return True
    epoch = len(stable_share(task.entries("train"), settings.train_share))
    clips = min(settings.max_steps * settings.batch_size or math.inf, settings.max_epochs * epoch or math.inf)
    return clips >= task.clips_to_repay_compiling * settings.buckets
