"""Conditioning a Tacotron on its speaker."""

import keras
import numpy as np
import tensorflow as tf

from tf_tts.models.layers import Dense, Module, like
from tf_tts.store.card import Speakers

_RIDGE = 0.05  # as a share of the variance that a random unit vector has along each axis


class SpeakerOffset(Module):
    """Adds a speaker's vector to the encoded text. It starts at zero, so a single voice's weights fit as they are."""

    def __init__(self, speakers: Speakers, width: int) -> None:
        super().__init__("speakers")
        # Each named speaker's vector: learned, or the mean of their external ones.
        shape, initializer = [len(speakers.names), speakers.size], keras.initializers.RandomNormal(stddev=1.0)
        self.table = self.weight("table", shape, initializer, trainable=not speakers.source)
        self.projection = Dense("projection", speakers.size, width, bias=False, zero=True)
        self.gain = speakers.size**0.5 if speakers.source else 1.0  # external vectors have length 1

    def call(self, encoded: tf.Tensor, vectors: tf.Tensor) -> tf.Tensor:
        """[B, N, width], and vectors [B, size] or [1, size]."""
        return encoded + like(self.projection(self.gain * vectors), encoded)[:, None]


class SpeakerMeanMel(Module):
    """A speaker's mean mel, from their external vector.

    It is fitted, not trained: a teacher-forced decoder can read it off the last frame, and so is slow to learn it.
    """

    def __init__(self, size: int, mel_bins: int) -> None:
        super().__init__("colour")
        self.kernel = self.weight("kernel", [size, mel_bins], "zeros", trainable=False)
        self.bias = self.weight("bias", [mel_bins], "zeros", trainable=False)

    def fit(self, vectors: np.ndarray, mean_mels: np.ndarray) -> None:
        """Ridge regression, from clips' unit vectors [N, size] to their mean mels [N, mels]."""
        (count, size), centre = vectors.shape, vectors.mean(axis=0)
        spread = vectors - centre
        kernel = np.linalg.solve(spread.T @ spread + _RIDGE * count / size * np.eye(size), spread.T @ mean_mels)
        self.kernel.assign(kernel.astype(np.float32))
        self.bias.assign((mean_mels.mean(axis=0) - centre @ kernel).astype(np.float32))

    def call(self, vectors: tf.Tensor) -> tf.Tensor:
        """[B, size] to [B, mels]."""
        return vectors @ self.kernel + self.bias
