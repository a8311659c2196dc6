"""What the Trainer needs to know about one kind of model."""

import abc
import dataclasses
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import tensorflow as tf

from tf_tts.data.order import Order, balanced, choose_buckets
from tf_tts.data.pipeline import Batch
from tf_tts.data.prepared import Entry, PreparedData
from tf_tts.models.catalog import CATALOG
from tf_tts.models.layers import Module
from tf_tts.models.mode import Mode, site_seed
from tf_tts.models.terms import Term
from tf_tts.packs.card import ModelCard
from tf_tts.training.optimizer import Group
from tf_tts.training.settings import TrainingSettings
from tf_tts.training.stages import Stage


@dataclasses.dataclass(frozen=True)
class Sample:
    label: str  # how it was made, such as "free_running"
    text: str
    audio: np.ndarray  # [samples]
    mel: np.ndarray  # [T, mels]
    alignment: np.ndarray | None = None  # [steps, symbols]


class Task(abc.ABC):
    """Supplies a model, its examples, its loss terms and its samples. Make it in the strategy's scope."""

    bucketed = False  # whether examples differ in length
    crosses_replicas = False  # whether `terms` looks at the whole batch, which XLA and accumulation cannot
    compiles_parts = False  # whether its model compiles parts of the step by itself, so that the whole must not be
    clips_to_repay_compiling = 0  # on a CPU, so many clips' steps save the time that XLA takes for one shape
    embedded = "symbols"  # what `embeddings` are of
    discriminators: Module | None = None  # only the terms of their objective train them, with an optimizer of their own

    def __init__(self, card: ModelCard, data: PreparedData) -> None:
        self.card, self.data = card, data
        self.model: Any = CATALOG[card.model].build(card)
        self.model.statistics.mean.assign(data.mel_mean)
        self.model.statistics.deviation.assign(data.mel_deviation)

    @abc.abstractmethod
    def check_stage(self, stage: Stage) -> None:
        """Refuses a stage that this model cannot train in."""

    def enter_stage(self, stage: Stage) -> None:  # noqa: B027
        """Called before anything is traced for a stage."""

    def entries(self, split: str) -> list[Entry]:
        return self.data.split(split)

    def order(self, entries: Sequence[Entry], batch_size: int, settings: TrainingSettings) -> Order:
        """Which of `entries` make each batch."""
        clips = balanced([entry.speaker for entry in entries]) if settings.balance_speakers else np.arange(len(entries))
        clips = clips[:batch_size] if settings.overfit_batch else clips
        lengths = [entries[index].frames for index in clips]
        buckets = choose_buckets(lengths, settings.buckets if self.bucketed else 1, batch_size)
        return Order([clips[bucket] for bucket in buckets], batch_size, settings.seed)

    def validation(self, entries: Sequence[Entry], batch_size: int) -> Callable[[], dict[str, float]] | None:
        """A custom validation function, or None to report the means of `terms`."""
        return None

    def padding(self, entries: Sequence[Entry]) -> dict[str, int]:
        """The lengths to pad features to, so that every batch from `entries` has one shape."""
        return {}

    def crop_start(self, clip: Batch, key: tf.Tensor, frames: int) -> tf.Tensor:
        spare = tf.maximum(tf.shape(clip["mel"])[0] - frames, 0)
        return tf.random.stateless_uniform([], site_seed(key, "crop"), 0, spare + 1, tf.int32)

    @abc.abstractmethod
    def example(self, clip: Batch, key: tf.Tensor, *, training: bool) -> Batch:
        """From a parsed record and its random `key`, int64 [2], to the tensors of one example."""

    @abc.abstractmethod
    def counts(self, batch: Batch) -> dict[str, tf.Tensor]:
        """How many of each `Term.unit` a batch holds, as float32 scalars."""

    @abc.abstractmethod
    def terms(self, batch: Batch, mode: Mode) -> dict[str, Term]: ...

    @abc.abstractmethod
    def samples(self, clip: Batch) -> Iterator[Sample]:
        """What the model makes of one parsed record."""

    def optimizer_groups(self) -> list[Group]:
        return []

    def embeddings(self) -> tuple[Sequence[str], np.ndarray] | None:
        """Labels and their vectors, for TensorBoard's projector."""
        return None

    def pictures(self) -> dict[str, bytes]:
        """PNG files by name, of the model as a whole."""
        return {}

    def verdict(self, entries: Sequence[Entry]) -> str | None:
        """Whether the finished model is fit for use, from what it makes of some of these clips."""
        return None

    def advice(self, step: int, figures: Mapping[str, float]) -> str | None:
        """A warning, if the training figures at `step` show that something is wrong."""
        return None
