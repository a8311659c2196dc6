"""A Tacotron's start on a new speaker's timbre.

Under teacher forcing the last frame tells the decoder who speaks, so it is slow to learn that from the vector.
"""

import numpy as np
import tensorflow as tf

from tf_tts.models.layers import Module, WarmStart

_RIDGE = 0.05  # as a share of the variance that a random unit vector has along each axis


class SpeakerMeanMel(Module):
    """A speaker's mean mel, from their external vector.

    It is fitted, not trained: a teacher-forced decoder can read it off the last frame, and so is slow to learn it.
    """

    def __init__(self, size: int, mel_bins: int) -> None:
        super().__init__("colour")  # as stored weights name it
        self.kernel = self.weight(
            "kernel", [size, mel_bins], "zeros", trainable=False, warm_start=WarmStart.IF_MORE_SPEAKERS
        )
        self.bias = self.weight("bias", [mel_bins], "zeros", trainable=False, warm_start=WarmStart.IF_MORE_SPEAKERS)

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
