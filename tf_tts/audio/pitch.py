"""Pitch and voicing, from the harmonic comb in a mel's low bands, and from its tilt."""

import functools
from typing import NamedTuple

import numpy as np
import tensorflow as tf

from tf_tts.audio import harmonic_comb, smoothing, spectrogram
from tf_tts.audio.settings import AudioSettings

_CANDIDATES = np.linspace(np.log(harmonic_comb.LOWEST_HZ), np.log(harmonic_comb.HIGHEST_HZ), 256)
_COMB_HZ, _FADE_HZ, _TOP_HZ = 110, 900, 1400  # what is slower than the first is envelope; higher bands are too wide
_NEAR_SECONDS, _FAR_SECONDS, _FAR_RATIO = 0.009, 0.1, 0.036
_DECISIVENESS = 8.0
# A logistic fit to which frames of men's and women's recordings are periodic, with and without a voice's blur.
_DEPTH_WEIGHT, _TILT_WEIGHT, _VOICED = 1.6, 1.0, 4.1
_VOICING_SLOPE = 2.0  # a frame that is likely to be voiced should sound wholly so


class Pitch(NamedTuple):
    hz: tf.Tensor  # [T]
    voicing: tf.Tensor  # [T], from 0 to 1


@functools.cache
def templates(audio: AudioSettings, log_hz: tuple[float, ...]) -> np.ndarray:
    """[mels, pitches]: each column measures the depth of one pitch's harmonic comb."""
    centres = spectrogram.centres_hz(audio)
    detail = np.eye(audio.mel_bins) - smoothing.along(centres, _COMB_HZ)
    combs = (
        harmonic_comb.comb_mels(np.array(log_hz), audio) @ detail * np.exp(-centres / _FADE_HZ) * (centres < _TOP_HZ)
    )
    return detail @ (combs / (np.linalg.norm(combs, axis=1, keepdims=True) + 1e-8)).T


@functools.cache
def _tilt(audio: AudioSettings) -> np.ndarray:
    """[mels]: measures how much louder a vowel's lowest harmonics are than a hiss's range."""
    centres, low, high = spectrogram.centres_hz(audio), np.linspace(100, 700, 32), np.geomspace(3000, 7500, 32)
    tilt = [np.mean(np.interp(low, centres, band) - np.interp(high, centres, band)) for band in np.eye(audio.mel_bins)]
    return np.array(tilt, np.float32)


def track(levels: tf.Tensor, audio: AudioSettings) -> Pitch:
    """Of `spectrogram.band_levels`, [T, mels]."""
    combs = templates(audio, tuple(_CANDIDATES))

    def match(seconds: float, matrix: np.ndarray) -> tf.Tensor:
        return smoothing.over_time(levels, seconds, audio) @ matrix.astype(np.float32)

    # The wider view keeps a weak frame from jumping an octave.
    scores = match(_NEAR_SECONDS, combs)
    around = match(_FAR_SECONDS, combs @ smoothing.along(_CANDIDATES, _FAR_RATIO))
    chances = tf.nn.softmax(_DECISIVENESS * (scores + around / 2))
    depth = tf.reduce_max(levels @ combs.astype(np.float32), axis=1)
    log_hz = tf.reduce_sum(chances * _CANDIDATES.astype(np.float32), axis=1)
    # A predicted mel of a low voice shows hardly any harmonics, and by that alone it would be whispered.
    evidence = _DEPTH_WEIGHT * depth + _TILT_WEIGHT * tf.reduce_sum(levels * _tilt(audio), axis=1)
    return Pitch(tf.exp(log_hz), tf.sigmoid(_VOICING_SLOPE * (evidence - _VOICED)))
