"""Sounding a sibilant with steady noise, and not with pulses or puffs.

Above a few kilohertz a spectrogram hardly tells these apart, so a vocoder that learns from spectrograms uses them all.
But a pulse's harmonics peak together, and in a loud /s/ they make a spike in each period.
"""

import numpy as np
import tensorflow as tf

_LOW_HZ, _HIGH_HZ = 1000, 4000
_TILTS = (-0.5, 1.0)  # of the high bands' log level over the low ones': vowels are below these, and sibilants above
_NOISY_HZ = (1500, 3000)  # below these, a /z/ keeps its harmonics
_MOST = 0.99
_KEPT = 0.75  # of the pulses' power, since they lose the rest in a filter whose phase keeps changing
_LOUDEST = 0.2  # noise peaks 12 dB above its level, so a louder sibilant fits in no recording


def sibilance(levels: tf.Tensor, hz: np.ndarray) -> tf.Tensor:
    """From log levels [frames, bands] at `hz` [bands] to [frames, 1]: 0 in a vowel, and 1 in an /s/."""
    bands = np.stack([hz < _LOW_HZ, hz > _HIGH_HZ], axis=1).astype(np.float32)
    if not bands.any(axis=0).all():
        return tf.zeros_like(levels[:, :1])
    low, high = tf.split(tf.math.log(tf.exp(2 * levels) @ (bands / bands.sum(axis=0))) / 2, 2, axis=1)
    return tf.clip_by_value((high - low - _TILTS[0]) / (_TILTS[1] - _TILTS[0]), 0.0, 1.0)


def pulses_to_noise(
    pulse_gain: tf.Tensor, noise_gain: tf.Tensor, share: tf.Tensor, hz: np.ndarray, nyquist: float
) -> tuple[tf.Tensor, tf.Tensor]:
    """Takes and gives the two log gains [frames, points] at `hz` [points]. `share` is the `sibilance`."""
    moved = share * np.interp(hz, _NOISY_HZ, [0, _MOST]).astype(np.float32)
    noise_power = tf.exp(2 * noise_gain) + _KEPT * moved * tf.exp(2 * pulse_gain)
    widths = np.gradient(hz) * (hz <= nyquist)
    power = noise_power @ (widths / widths.sum()).astype(np.float32)[:, None]
    noise_power /= 1 + share * tf.nn.relu(power / _LOUDEST**2 - 1)
    return pulse_gain + tf.math.log(1 - moved) / 2, tf.math.log(noise_power + 1e-30) / 2
