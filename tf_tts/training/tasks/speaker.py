"""Training a speaker encoder.

The losses gather the whole batch by an all-reduce, which has a gradient under every strategy.
"""

import collections
import hashlib
import importlib
import logging
from collections.abc import Callable, Iterator, Sequence

import numpy as np
import tensorflow as tf

from tf_tts import plots
from tf_tts.audio import spectrogram
from tf_tts.backends.tensorflow.speaker_encoder import SpeakerEncoderGraph
from tf_tts.data.lookup import table
from tf_tts.data.order import Order, SpeakerOrder
from tf_tts.data.pipeline import Batch
from tf_tts.data.prepared import Entry, PreparedData
from tf_tts.dependencies import is_installed
from tf_tts.errors import UserError
from tf_tts.models.mode import Mode, site_seed
from tf_tts.models.speaker.error_rate import equal_error_rate
from tf_tts.models.speaker.settings import EncoderSettings
from tf_tts.models.terms import Term
from tf_tts.packs.card import ModelCard
from tf_tts.training.augmentation import Augmenter
from tf_tts.training.settings import TrainingSettings
from tf_tts.training.stages import Stage
from tf_tts.training.task import Sample, Task

log = logging.getLogger(__name__)

_MAX_VALIDATION_CLIPS = 1000


def training_speakers(data: PreparedData, settings: EncoderSettings) -> tuple[str, ...]:
    """The speakers that a new run trains on. The others with enough audio are held out for validation."""
    frames: collections.Counter[str] = collections.Counter()
    for entry in data.entries():
        frames[entry.speaker] += entry.frames
    needed = settings.crops * settings.crop_frames
    if dropped := sorted(name for name, count in frames.items() if count < needed):
        seconds = needed / data.audio.frames_per_second
        log.warning("Dropped the speakers with under %.1f s of audio: %s", seconds, ", ".join(dropped))
    names = sorted(frames.keys() - dropped, key=lambda name: hashlib.sha256(name.encode()).digest())
    held_out = max(round(settings.held_out_share * len(names)), 2) if settings.held_out_share else 0
    if len(names) - held_out < 2:
        raise UserError(
            f"{data.folder} has {len(names)} speaker(s) with enough audio. An encoder needs 2 to train on and "
            f"{held_out} to validate on, and hundreds to be good. Give a corpus with a folder for each speaker."
        )
    return tuple(sorted(names[held_out:]))


class SpeakerTask(Task):
    crosses_replicas = True
    embedded = "clips"

    def __init__(self, card: ModelCard, data: PreparedData) -> None:
        super().__init__(card, data)
        self._embedder = SpeakerEncoderGraph(self.model).embedder()
        with tf.device("CPU:0"):
            self._classes = table({name: index for index, name in enumerate(card.speakers.names)}, 0)
            self._augmenter = Augmenter(card.settings, card.audio.sample_rate)
        self._validated: tuple[list[str], np.ndarray] | None = None

    def entries(self, split: str) -> list[Entry]:
        """Splits are by speaker here, and not by prompt."""
        known = set(self.card.speakers.names)
        everything = self.data.entries()
        return [entry for entry in everything if (entry.speaker in known) == (split == "train")]

    def check_stage(self, stage: Stage) -> None:
        crops, speakers = self.card.settings.crops, len(self.card.speakers.names)
        if stage.reduction:
            raise UserError("A speaker encoder has no r. Leave that field of --stages empty, as in 2000::1e-4:64.")
        if stage.batch_size % crops or not 2 <= stage.batch_size // crops <= speakers:
            raise UserError(
                f"--batch_size={stage.batch_size} must be --encoder.crops={crops} times a number of speakers "
                f"from 2 to the {speakers} that there are to train on."
            )

    def order(self, entries: Sequence[Entry], batch_size: int, settings: TrainingSettings) -> Order:
        if settings.overfit_batch or settings.balance_speakers:
            raise UserError(
                "An encoder's batches are drawn evenly by speaker. Leave out --overfit_batch and --balance_speakers."
            )
        groups = collections.defaultdict(list)
        for index, entry in enumerate(entries):
            groups[entry.speaker].append(index)
        if len(groups) * self.card.settings.crops < batch_size:
            raise UserError(f"--train_share={settings.train_share} leaves too few speakers for a batch. Raise it.")
        return SpeakerOrder(
            [np.array(group) for group in groups.values()], batch_size, self.card.settings.crops, settings.seed
        )

    def example(self, clip: Batch, key: tf.Tensor, *, training: bool) -> Batch:
        """A random crop's `mel` [crop_frames, mels], and its `class`. A short clip is repeated to fill it."""
        audio, frames, length = self.card.audio, self.card.settings.crop_frames, tf.size(clip["audio"])
        samples = max((frames - 1) * audio.hop_size, audio.fft_size)
        start = tf.random.stateless_uniform(
            [], site_seed(key, "crop"), 0, tf.maximum(length - samples, 0) + 1, tf.int32
        )
        crop = tf.ensure_shape(tf.gather(clip["audio"], (start + tf.range(samples)) % length), [samples])
        mel = spectrogram.log_mel(self._augmenter.waveform(crop, key), audio)[:frames]
        mel = self._augmenter.mel(tf.ensure_shape(mel, [frames, audio.mel_bins]), key)
        return {"mel": mel, "class": self._classes.lookup(clip["speaker"])}

    def counts(self, batch: Batch) -> dict[str, tf.Tensor]:
        return {"replicas": tf.ones([])}

    def terms(self, batch: Batch, mode: Mode) -> dict[str, Term]:
        """Every replica computes the whole batch's loss, and gets the gradient of its own rows."""
        embeddings = _whole_batch(self.model(batch["mel"], mode=mode))
        classes = tf.cast(_whole_batch(tf.cast(batch["class"], tf.float32)[:, None])[:, 0], tf.int32)
        return {name: Term(loss, "replicas", 1.0) for name, loss in self.model.losses(embeddings, classes).items()}

    def validation(self, entries: Sequence[Entry], batch_size: int) -> Callable[[], dict[str, float]]:
        chosen = entries[:: -(-len(entries) // _MAX_VALIDATION_CLIPS)]

        def validate() -> dict[str, float]:
            vectors = np.stack([self._embedder.of_waveform(self.data.read(entry)["audio"])[0] for entry in chosen])
            self._validated = ([entry.speaker for entry in chosen], vectors)
            rate = equal_error_rate(vectors, self._validated[0])
            return {"loss": rate, "equal_error_rate": rate}  # the best checkpoint goes by "loss"

        return validate

    def samples(self, clip: Batch) -> Iterator[Sample]:
        return iter(())

    def embeddings(self) -> tuple[Sequence[str], np.ndarray] | None:
        return self._validated

    def pictures(self) -> dict[str, bytes]:
        if self._validated is None or len(self._validated[0]) < 5 or not is_installed("umap"):
            return {}
        speakers, vectors = self._validated
        umap = importlib.import_module("umap").UMAP(
            min(15, len(vectors) - 1), metric="cosine", random_state=0, n_jobs=1
        )
        return {"umap": plots.scatter("Unseen speakers", umap.fit_transform(vectors), speakers)}


def _whole_batch(rows: tf.Tensor) -> tf.Tensor:
    """Every replica's [B, D] rows, in order. It is a sum, since that has a gradient on every strategy."""
    context = tf.distribute.get_replica_context()
    if (replicas := context.num_replicas_in_sync) == 1:
        return rows
    mine = tf.one_hot(context.replica_id_in_sync_group, replicas)[:, None, None] * rows
    return tf.reshape(context.all_reduce("SUM", mine), [-1, rows.shape[-1]])
