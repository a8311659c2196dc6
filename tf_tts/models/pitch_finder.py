"""Finding the pitch in a mel that comes without one."""

from typing import NamedTuple

import keras
import numpy as np
import tensorflow as tf

from tf_tts.audio import fundamental, pitch, smoothing
from tf_tts.audio.settings import AudioSettings
from tf_tts.models.convnext import ConvNeXt
from tf_tts.models.layers import Dense, Module, project
from tf_tts.models.mode import Mode
from tf_tts.models.terms import Term

_GRID = np.linspace(np.log(fundamental.LOWEST_HZ), np.log(fundamental.HIGHEST_HZ), 160, dtype=np.float32)
_TARGET_SPREAD, _PEAK_SPREAD = 0.015, 0.06  # in log hertz
_UNVOICED_WEIGHT = 0.2  # there the pitch need only glide to where it will be wanted


class PitchLogits(NamedTuple):
    classes: tf.Tensor  # [B, T, pitches]
    voiced: tf.Tensor  # [B, T]


class PitchFinder(Module):
    """Classifies each frame. It starts from how well each pitch's harmonics fit the mel, and learns the rest."""

    def __init__(self, audio: AudioSettings, channels: int) -> None:
        super().__init__("pitch")
        self._audio = audio
        self.input_layer = Dense("input", audio.mel_bins + len(_GRID), channels)
        self.network = ConvNeXt("network", channels, 5, [1, 1, 1])
        self.output_layer = Dense("output", channels, len(_GRID) + 1, zero=True)
        self.trust = self.weight("trust", [], keras.initializers.Constant(2.0))

    def call(self, standardised: tf.Tensor, levels: tf.Tensor, *, mode: Mode) -> PitchLogits:
        """From a mel in two forms, each [B, T, mels]."""
        fits = project(levels, pitch.templates(self._audio, tuple(_GRID)).astype(np.float32))
        features = tf.cast(tf.concat([standardised, fits / 2], axis=2), mode.dtype)
        logits = tf.cast(self.output_layer(self.network(self.input_layer(features), mode=mode)), tf.float32)
        return PitchLogits(logits[:, :, 1:] + self.trust * fits, logits[:, :, 0])


def decode(logits: PitchLogits) -> tf.Tensor:
    """[B, T, 2]: hertz, and voicing from 0 to 1."""
    chances = tf.nn.softmax(logits.classes)
    # The mean about the highest peak. With an argmax, two backends' rounding could pick different octaves.
    near = project(chances, smoothing.along(_GRID, _PEAK_SPREAD).astype(np.float32))
    weights = chances * tf.square(tf.square(near / tf.reduce_max(near, axis=2, keepdims=True)))
    log_hz = tf.reduce_sum(weights * _GRID, axis=2) / tf.reduce_sum(weights, axis=2)
    return tf.stack([tf.exp(log_hz), tf.sigmoid(2 * logits.voiced)], axis=2)


def pitch_terms(logits: PitchLogits, target: tf.Tensor) -> dict[str, Term]:
    """`target` is as `decode` gives."""
    log_hz, voiced = tf.math.log(target[:, :, 0]), target[:, :, 1]
    bell = tf.nn.softmax(-0.5 * tf.square((log_hz[:, :, None] - _GRID) / _TARGET_SPREAD))
    surprise = -tf.reduce_sum(bell * tf.nn.log_softmax(logits.classes), axis=2)
    voicing = tf.nn.sigmoid_cross_entropy_with_logits(voiced, logits.voiced)
    semitones = 12 / np.log(2) * tf.abs(tf.math.log(decode(logits)[:, :, 0]) - log_hz)
    return {
        "pitch": Term(tf.reduce_sum(tf.maximum(voiced, _UNVOICED_WEIGHT) * surprise), "frames", 0.1),
        "voicing": Term(tf.reduce_sum(voicing), "frames", 0.1),
        "pitch_semitones": Term(tf.reduce_sum(voiced * semitones), "frames", 0),
    }
