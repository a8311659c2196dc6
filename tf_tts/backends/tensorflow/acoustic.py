"""A voice's model in TensorFlow ops, as synthesis, `gta` and `evaluate` take it."""

import abc
from collections.abc import Sequence
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from tf_tts.backends.tensorflow.portable import Portable, Subgraph
from tf_tts.backends.tensorflow.tracing import Tensors, trace
from tf_tts.data.pipeline import Batch
from tf_tts.runtime.frames import Arrays, Frames
from tf_tts.runtime.once import once
from tf_tts.runtime.protocols import Acoustic


class AcousticGraph(abc.ABC):
    analyser: Subgraph | None = None  # from a reference's `waveform` to what follows its embedding in a speaker vector

    def __init__(self, model: Any) -> None:
        self.model, self.audio = model, model.audio
        self.speaker_size = 0 if model.speakers is None else model.speakers.vectors().shape[1]
        lengths = tf.TensorSpec([None], tf.int32)
        speaker = {"speaker": tf.TensorSpec([self.speaker_size])} if self.speaker_size else {}
        self.encoder_inputs = {"ids": tf.TensorSpec([None], tf.int32)} | speaker
        self.batch_spec = {
            "ids": tf.TensorSpec([None, None], tf.int32),
            "id_lengths": lengths,
            "mel": tf.TensorSpec([None, None, self.audio.mel_bins]),
            "mel_lengths": lengths,
            "speaker": tf.TensorSpec([None, self.speaker_size]),
        }
        self._force = once(lambda: trace(self.force_batch, self.batch_spec))

    def speaker_vectors(self, names: Sequence[str]) -> dict[str, np.ndarray]:
        speakers = self.model.speakers
        return {} if speakers is None else dict(zip(names, speakers.vectors().numpy(), strict=True))

    @abc.abstractmethod
    def acoustic(self, *, jit: bool) -> Acoustic: ...

    @abc.abstractmethod
    def portable(self) -> Portable: ...

    @abc.abstractmethod
    def force_batch(self, batch: Batch) -> tuple[Tensors, tf.Tensor]:
        """With no dropout, in the recordings' timing: the fields of its `Frames`, and their places in the text."""

    def forcing_inputs(self, ids: np.ndarray, clip: Batch, speaker: np.ndarray) -> Arrays:
        """One row for `forcing_batch`, from a parsed record."""
        lengths = {"id_lengths": np.array(len(ids), np.int32), "mel_lengths": np.array(len(clip["mel"]), np.int32)}
        return {"ids": ids, "mel": np.asarray(clip["mel"]), "speaker": speaker, **lengths}

    def teacher_force(self, ids: np.ndarray, clip: Batch, speaker: np.ndarray) -> tuple[Frames, np.ndarray]:
        """One parsed record's frames, and its alignment."""
        fields, places = self._force()(forcing_batch([self.forcing_inputs(ids, clip, speaker)]))
        return Frames(**{name: rows.numpy()[0] for name, rows in fields.items()}), places.numpy()[0]


def forcing_batch(rows: Sequence[Arrays]) -> Batch:
    """Pads each input with zeros."""
    batch = {}
    for name, first in rows[0].items():
        values = [row[name] for row in rows]
        batch[name] = keras.utils.pad_sequences(values, dtype=first.dtype, padding="post") if first.ndim else values
    return {name: tf.constant(np.asarray(value)) for name, value in batch.items()}
