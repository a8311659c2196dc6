"""A voice's low harmonics as sinusoids of one level: that of white noise of unit variance, shared out among them.

They fade out around `top_hz`. Training takes their phases from the recording, and synthesis from the pitch alone.
"""

import math

import numpy as np
import tensorflow as tf

from tf_tts.audio import excitation, fundamental, stft
from tf_tts.audio.settings import AudioSettings

_FADE = 0.3  # of `top_hz`, to either side of it
_DISPERSION = 0.3  # radians, times a harmonic's number squared. In phase, they would peak as no recording does.


def _amplitudes(numbers: tf.Tensor, hz: tf.Tensor, voicing: tf.Tensor, top_hz: float, rate: int) -> tf.Tensor:
    share = tf.clip_by_value((1 + _FADE - numbers * hz / top_hz) / (2 * _FADE), 0.0, 1.0)
    return share * voicing * 2 * tf.sqrt(hz / rate)


def measured(waveform: tf.Tensor, pitch: tf.Tensor, top_hz: float, audio: AudioSettings) -> tf.Tensor:
    """Of [T * hop] samples with a `pitch` [T, 2], which is hertz and voicing. Gives [T * hop]."""
    hz, voicing = tf.split(stft.with_closing_frame(pitch), 2, axis=1)
    bins = np.fft.rfftfreq(audio.fft_size, 1 / audio.sample_rate).astype(np.float32)
    numbers = tf.maximum(tf.round(bins / hz), 1.0)
    # Near enough to a Hann window's main lobe.
    lobes = audio.window_size / 4 * 0.5 ** tf.square((bins - numbers * hz) * (audio.window_size / audio.sample_rate))
    spectrum, wanted = stft.stft(waveform, audio), lobes * _amplitudes(numbers, hz, voicing, top_hz, audio.sample_rate)
    return stft.inverse_stft(stft.scale(spectrum, wanted / (stft.magnitude(spectrum) + 1e-6)), audio)


def sounded(hz: tf.Tensor, voicing: tf.Tensor, cycles: tf.Tensor, top_hz: float, audio: AudioSettings) -> tf.Tensor:
    """From each frame's pitch, voicing and the share of a cycle at which it starts, each [T], to [T * hop]."""
    numbers = np.arange(1, math.ceil((1 + _FADE) * top_hz / fundamental.LOWEST_HZ), dtype=np.float32)
    phase = tf.reshape(excitation.sample_phases(hz, cycles, audio), [-1, 1])
    hz, voicing = (tf.reshape(excitation.per_sample(each, audio), [-1, 1]) for each in (hz, voicing))
    waves = tf.cos(phase * (2 * np.pi * numbers) + _DISPERSION * numbers**2 % (2 * np.pi))
    return tf.reduce_sum(_amplitudes(numbers, hz, voicing, top_hz, audio.sample_rate) * waves, axis=1)
