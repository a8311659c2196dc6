"""Who speaks, for a duration model that tells every block."""

from typing import NamedTuple

import tensorflow as tf

from tf_tts.models.layers import WarmStart
from tf_tts.models.speaker_offset import SpeakerOffset
from tf_tts.packs.card import Speakers


class Speaker(NamedTuple):
    """The default is the one speaker of a model that has no others."""

    vector: tf.Tensor | None = None  # [B, size], for the blocks
    mel: tf.Tensor | float = 0.0  # [B, 1, mels]: their mean mel, less the corpus's
    log_hz: tf.Tensor | float = 0.0  # [B, 1]: their usual pitch, likewise
    pitch_range: tf.Tensor | float = 1.0  # [B, 1]
    log_stretch: tf.Tensor | float = 0.0  # [B, 1]: of their durations
    sounds: tf.Tensor | None = None  # a reference's `Profile.sounds`


class SpeakerProfiles(SpeakerOffset):
    """A speaker's learned vector is followed by their mean mel and pitch.

    Those two can be measured in a clip of anyone, and the networks learn only what lies around them.
    """

    def __init__(self, speakers: Speakers, width: int, mel_bins: int) -> None:
        super().__init__(speakers, width)
        self._size, shape = speakers.size, [len(speakers.names), mel_bins + 1]
        self.means = self.weight("means", shape, "zeros", trainable=False, warm_start=WarmStart.NOTHING)

    def vectors(self) -> tf.Tensor:
        return tf.concat([self.table, self.means], axis=1)

    def split(self, vectors: tf.Tensor) -> Speaker:
        return Speaker(vectors[:, : self._size], vectors[:, None, self._size : -1], vectors[:, -1:])
