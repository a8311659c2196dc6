"""A Task's figures on held-out clips."""

import collections
from collections.abc import Sequence

import tensorflow as tf

from tf_tts.data.pipeline import Batch
from tf_tts.data.prepared import Entry
from tf_tts.models.mode import Mode
from tf_tts.models.terms import Term
from tf_tts.training.batches import evaluation_batches
from tf_tts.training.step import mean_figures
from tf_tts.training.task import Task


class Validation:
    """Runs on one device without XLA, which would compile again for each batch's shape."""

    def __init__(self, task: Task, entries: Sequence[Entry], batch_size: int) -> None:
        self._batches = evaluation_batches(task, entries, batch_size)
        self._terms: dict[str, Term] = {}

        def measure(batch: Batch) -> tuple[dict[str, tf.Tensor], dict[str, tf.Tensor]]:
            self._terms = task.terms(batch, Mode())
            return {name: term.total for name, term in self._terms.items()}, task.counts(batch)

        self._measure = tf.function(measure, [self._batches.element_spec], autograph=False)

    def __call__(self) -> dict[str, float]:
        totals: dict[str, float] = collections.defaultdict(float)
        counts: dict[str, float] = collections.defaultdict(float)
        for batch in self._batches:
            for sums, values in zip((totals, counts), self._measure(batch), strict=True):
                for name, value in values.items():
                    sums[name] += float(value)
        return mean_figures({name: term._replace(total=totals[name]) for name, term in self._terms.items()}, counts)
