"""Conditioning a voice on its speaker.

The projection starts at zero, so a voice of one speaker is a warm start with no weight reshaped.
"""

import keras
import tensorflow as tf

from tf_tts.models.layers import Dense, Module, WarmStart, like
from tf_tts.packs.card import Speakers


class SpeakerOffset(Module):
    """Adds a speaker's vector to the encoded text. It starts at zero, so a single voice's weights fit as they are."""

    def __init__(self, speakers: Speakers, width: int) -> None:
        super().__init__("speakers")
        # Each named speaker's vector: learned, or the mean of their external ones.
        shape, initializer = [len(speakers.names), speakers.size], keras.initializers.RandomNormal(stddev=1.0)
        self.table = self.weight(
            "table", shape, initializer, trainable=not speakers.source, warm_start=WarmStart.ROWS_BY_SPEAKER
        )
        self.projection = Dense("projection", speakers.size, width, bias=False, zero=True)
        self.gain = speakers.size**0.5 if speakers.source else 1.0  # external vectors have length 1

    def vectors(self) -> tf.Tensor:
        """What the model takes for each named speaker, [speakers, size]."""
        return tf.convert_to_tensor(self.table)

    def call(self, encoded: tf.Tensor, vectors: tf.Tensor) -> tf.Tensor:
        """[B, N, width], and vectors [B, size] or [1, size]."""
        return encoded + like(self.projection(self.gain * vectors), encoded)[:, None]
