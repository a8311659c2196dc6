"""The harmonic comb of an F0 across a mel's low bands: computing it, and taking it out to leave the envelope."""

import functools

import numpy as np
import scipy.special
import tensorflow as tf

from tf_tts.audio import spectrogram
from tf_tts.audio.settings import AudioSettings

LOWEST_HZ, HIGHEST_HZ = 70.0, 500.0
_WIDTHS = np.linspace(np.log(LOWEST_HZ), np.log(HIGHEST_HZ), 24, dtype=np.float32)
_TOP_HZ = 2800  # higher bands are too wide to show harmonics
_HARMONICS = 40
_LEVELS = (-16.0, 8.0)  # wider than any audio's, and narrow enough for powers to stay finite


def comb_mels(log_hz: np.ndarray, audio: AudioSettings) -> np.ndarray:
    """[pitches] to the log-mels [pitches, mels] of equal harmonics over a little noise."""
    pitches, times = np.exp(log_hz)[:, None], np.arange(audio.window_size) / audio.sample_rate
    highest = min(_TOP_HZ, audio.sample_rate / 2)
    counts = np.minimum(np.ceil(highest / pitches) - 1, _HARMONICS)
    # Dirichlet's kernel is the sum of so many cosines.
    waves = (counts + 0.5) * scipy.special.diric(2 * np.pi * pitches * times, 2 * counts + 1) - 0.5
    combs = np.abs(np.fft.rfft(waves * np.hanning(audio.window_size), audio.fft_size))
    return np.log((combs + 0.05 * combs.max(axis=1, keepdims=True)) @ spectrogram.mel_filters(audio).T + 1e-8)


def shares(values: tf.Tensor, grid: np.ndarray) -> tf.Tensor:
    """[...] to the weights [..., points] that interpolate a table with a row for each point of an even `grid`."""
    inside = tf.clip_by_value(values, grid[0], grid[-1])
    return tf.nn.relu(1 - tf.abs(tf.expand_dims(inside, -1) - grid) / (grid[1] - grid[0]))


@functools.cache
def _boxes(audio: AudioSettings) -> np.ndarray:
    """[mels, widths * mels]: the mean over each of `_WIDTHS` hertz, about each band's centre."""
    centres = spectrogram.centres_hz(audio)
    places = np.abs(centres[:, None] + np.exp(_WIDTHS)[:, None, None] * (np.arange(-8, 8) + 0.5) / 16)
    means = [np.interp(places, centres, band).mean(axis=-1).ravel() for band in np.eye(audio.mel_bins)]
    return np.array(means, np.float32)


def bounded_levels(mel: tf.Tensor, audio: AudioSettings) -> tf.Tensor:
    """`spectrogram.band_levels`, in the range that `remove` can take."""
    return tf.clip_by_value(spectrogram.band_levels(mel, audio), *_LEVELS)


def remove(levels: tf.Tensor, hz: tf.Tensor, audio: AudioSettings) -> tf.Tensor:
    """Band levels [T, mels] to their envelope. A mean of the power over one pitch's width has no harmonics left."""
    means = tf.reshape(tf.exp(2 * levels) @ _boxes(audio), [-1, len(_WIDTHS), audio.mel_bins])
    return tf.math.log(tf.reduce_sum(tf.expand_dims(shares(tf.math.log(hz), _WIDTHS), 2) * means, axis=1)) / 2
