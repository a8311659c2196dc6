"""Measuring a reference clip with no transcript: how its speaker says each sound, and their pitch.

A small network gives each frame's sound, and its envelope as it would be with no noise or echo. All that follows is
means over frames. So what is measured does not depend on having met a like speaker in training.
"""

import dataclasses
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import tensorflow as tf

from tf_tts.audio import harmonic_comb, smoothing, spectrogram
from tf_tts.audio.settings import AudioSettings
from tf_tts.models.aligner import sounds_among
from tf_tts.models.convnext import ConvNeXt
from tf_tts.models.layers import Dense, Module, masked, project
from tf_tts.models.mode import Mode
from tf_tts.text.symbols import PHONEME_MARK

DEPTH_BANDS = 8  # groups of bands, for each of which a frame has the depth of its harmonics
CENTRE_HZ = 160.0
_LEVEL, _FLOOR = -2.15, -11.0  # natural logs: a clip's root mean square, and the least that the network sees
_SMOOTH_HZ, _DILATIONS = 80.0, (1, 2, 1, 4)
_PRIOR_STEPS, _MEMORY = 5.0, 0.99  # a sound that was heard this long counts half


class Steps(NamedTuple):
    """Of each pair of frames. Pitch is the natural log, less that of `CENTRE_HZ`."""

    sounds: tf.Tensor  # [B, T, sounds], the first of which is a pause
    spectra: tf.Tensor  # [B, T, mels + DEPTH_BANDS]
    pitch: tf.Tensor  # [B, T]
    voicing: tf.Tensor  # [B, T]


class Profile(NamedTuple):
    """How a speaker differs from the speakers of the training data."""

    sounds: tf.Tensor  # [B, sounds, mels + DEPTH_BANDS]: in each sound, beyond their `mean`
    mean: tf.Tensor  # [B, mels + DEPTH_BANDS]
    pitch: tf.Tensor  # [B, 2]: the mean and the deviation of `Steps.pitch`
    pace: tf.Tensor  # [B, 1]: how much the sound changes in a second


def sound_classes(symbols: Sequence[str]) -> tuple[list[str], np.ndarray]:
    """Their names, and each symbol's class. Stress is ignored; marks are 0, and letters beside phonemes have none."""
    sounds = [symbol for symbol, is_sound in zip(symbols, sounds_among(symbols), strict=True) if is_sound]
    counted = [symbol for symbol in sounds if symbol.startswith(PHONEME_MARK)] or sounds
    named = {symbol: symbol.removeprefix(PHONEME_MARK).rstrip("012") for symbol in counted}
    names = ["", *sorted(set(named.values()))]
    return names, np.array([names.index(named[s]) if s in named else -(s in sounds) for s in symbols], np.int32)


def reference_audio(audio: AudioSettings) -> AudioSettings:
    """The same mel but for its level, from audio at the least sample rate that holds its bands."""
    rate = round(2 * audio.max_hz)
    sizes = {name: getattr(audio, name) * rate / audio.sample_rate for name in ("fft_size", "window_size", "hop_size")}
    return dataclasses.replace(audio, sample_rate=rate, **{name: 2 * round(size / 2) for name, size in sizes.items()})


def _mean(x: tf.Tensor, weights: tf.Tensor) -> tf.Tensor:
    """Of [B, T, C] by [B, T], to [B, 1, C]."""
    weights = tf.expand_dims(weights, 2)
    return tf.reduce_sum(weights * x, axis=1, keepdims=True) / (tf.reduce_sum(weights, axis=1, keepdims=True) + 1e-3)


def _level(mel: tf.Tensor, weights: tf.Tensor) -> tf.Tensor:
    """How far log-mels [B, T, mels] are above the standard level, [B, 1, 1]."""
    power = tf.reduce_mean(_mean(tf.exp(2 * mel), weights), axis=2, keepdims=True)
    return tf.math.log(power + 1e-12) / 2 - _LEVEL


def at_standard_level(mel: np.ndarray) -> np.ndarray:
    """Log-mels [T, mels]. A clone is equally loud, however loud its reference."""
    return (mel + (_LEVEL - np.log(np.mean(np.exp(2 * mel))) / 2)).astype(np.float32)


def pairs(x: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """[B, T, ...] to the first and the second of each two frames."""
    return x[:, :-1:2], x[:, 1::2]


class Analyser(Module):
    def __init__(self, symbols: Sequence[str], audio: AudioSettings, width: int) -> None:
        super().__init__("analyser")
        self._audio, (names, self.classes) = audio, sound_classes(symbols)
        self.sound_count, self.features = len(names), audio.mel_bins + DEPTH_BANDS
        self._smoothing = smoothing.along(spectrogram.centres_hz(audio), _SMOOTH_HZ).astype(np.float32)
        self.frames = Dense("frames", 2 * audio.mel_bins, width)
        self.clip = Dense("clip", 2 * audio.mel_bins, width)
        self.network = ConvNeXt("network", width, 5, _DILATIONS)
        self.heads = Dense("heads", width, self.sound_count + self.features + 2, zero=True)
        # For each sound: its steps, and the sum of their spectra.
        self.moments = self.weight("moments", [self.sound_count, 1 + self.features], "zeros", trainable=False)

    def call(self, mel: tf.Tensor, present: tf.Tensor | None, *, mode: Mode) -> Steps:
        """From log-mels [B, T, mels] at about the standard level. Its `sounds` and `voicing` are logits."""
        first, second = pairs(tf.maximum(mel, _FLOOR))
        both, present = (first + second) / 2, None if present is None else pairs(present)[1]
        weights = tf.ones_like(both[:, :, 0]) if present is None else tf.cast(present, tf.float32)
        mean = _mean(both, weights)
        noise = tf.math.log(_mean(tf.exp(2 * (mean - both)), weights) + 1e-6)  # the quietest frames decide this
        x = self.frames(tf.cast(tf.concat([first - mean, second - mean], axis=2) / 2, mode.dtype))
        x += self.clip(tf.cast(tf.concat([mean / 3 + 2, noise / 3 - 1], axis=2), mode.dtype))
        output = tf.cast(self.heads(self.network(x, present=present, mode=mode)), tf.float32)
        sounds, change, pitch, voicing = tf.split(output, [self.sound_count, self.features, 1, 1], axis=2)
        spectra = change + tf.pad(project(both, self._smoothing), [[0, 0], [0, 0], [0, DEPTH_BANDS]])
        return Steps(2 * sounds, spectra, pitch[:, :, 0] / 3, 2 * voicing[:, :, 0])

    def profile(self, mel: tf.Tensor, present: tf.Tensor | None, mode: Mode) -> tuple[Profile, Steps]:
        """Of log-mels [B, T, mels] at any level. The network learns from its own losses, and not through this."""
        weights = tf.ones_like(mel[:, :, 0]) if present is None else tf.cast(present, tf.float32)
        steps = Steps(*map(tf.stop_gradient, self(mel - _level(mel, weights), present=present, mode=mode)))
        weights, mels = pairs(weights)[1], self._audio.mel_bins
        shares = tf.nn.softmax(steps.sounds) * tf.expand_dims(weights, 2)
        speech = weights - shares[:, :, 0]
        # By the speech alone, or a clip with long pauses would give a louder clone.
        louder = _level(steps.spectra[:, :, :mels], speech) * (np.arange(self.features) < mels)
        own = steps.spectra - louder - project(shares, self.moments[:, 1:] / (self.moments[:, :1] + 1e-3))
        mean, heard = _mean(own, speech), shares * (np.arange(self.sound_count) > 0)
        sounds = tf.matmul(heard, own - mean, transpose_a=True)
        sounds /= tf.expand_dims(tf.reduce_sum(heard, axis=1), 2) + _PRIOR_STEPS
        voiced, pitch = speech * tf.sigmoid(2 * steps.voicing), tf.expand_dims(steps.pitch, 2)
        centre = _mean(pitch, voiced)
        spread = _mean(tf.abs(pitch - centre), voiced) * (np.pi / 2) ** 0.5
        return Profile(sounds, mean[:, 0], tf.concat([centre, spread], axis=2)[:, 0], self._pace(shares, speech)), steps

    def _pace(self, shares: tf.Tensor, speech: tf.Tensor) -> tf.Tensor:
        """By cosines, which noise hardly moves."""
        unit = shares * tf.math.rsqrt(tf.reduce_sum(tf.square(shares), axis=2, keepdims=True) + 1e-9)
        change = 1 - tf.reduce_sum(unit[:, 1:] * unit[:, :-1], axis=2, keepdims=True)
        return _mean(change, speech[:, 1:] * speech[:, :-1])[:, 0] * (self._audio.frames_per_second / 2)

    def targets(self, classes: tf.Tensor, mel: tf.Tensor, pitch: tf.Tensor, present: tf.Tensor, mode: Mode) -> Steps:
        """From a clean clip's `classes` [B, T], log-mels and `pitch` [B, T, 2]. Training notes each sound's mean."""
        audio, mels = self._audio, self._audio.mel_bins
        rows = (tf.one_hot(classes, self.sound_count), tf.maximum(mel, _FLOOR), pitch)
        sounds, both, pitch = (masked(tf.add(*pairs(each)) / 2, pairs(present)[1]) for each in rows)
        hz = tf.maximum(pitch[:, :, 0], 1.0)
        envelope = harmonic_comb.remove(tf.reshape(both, [-1, mels]), tf.reshape(hz, [-1]), audio)
        envelope = tf.reshape(envelope, tf.shape(both))
        groups = np.eye(DEPTH_BANDS, dtype=np.float32)[np.arange(mels) * DEPTH_BANDS // mels] * DEPTH_BANDS / mels
        spectra = tf.concat([envelope, 2 * project(envelope - both, groups)], axis=2)
        if mode.training:
            found = tf.matmul(sounds, tf.pad(spectra, [[0, 0], [0, 0], [1, 0]], constant_values=1), transpose_a=True)
            mode.updates[id(self.moments)] = _MEMORY * self.moments + tf.reduce_mean(found, axis=0)
        return Steps(sounds, spectra, tf.math.log(hz / CENTRE_HZ), pitch[:, :, 1])
