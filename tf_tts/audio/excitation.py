"""What both source-filter vocoders are made of: pulses at a pitch, and filters that change twice a frame."""

import dataclasses
import functools

import numpy as np
import tensorflow as tf

from tf_tts.audio import stft
from tf_tts.audio.settings import AudioSettings


def subframes(audio: AudioSettings) -> int:
    return 2 - audio.hop_size % 2


def filter_analysis(audio: AudioSettings) -> AudioSettings:
    """The STFT in which filters apply. Its window is shorter than the mel's, which would blur them again."""
    return dataclasses.replace(audio, hop_size=audio.hop_size // subframes(audio), window_size=audio.window_size // 2)


def upsample(frames: tf.Tensor, times: int) -> tf.Tensor:
    """[T + 1, C] to [T * times + 1, C], on straight lines."""
    between = [frames[:-1] + part / times * (frames[1:] - frames[:-1]) for part in range(times)]
    return tf.concat([tf.reshape(tf.concat(between, axis=1), [-1, frames.shape[1]]), frames[-1:]], axis=0)


def per_sample(values: tf.Tensor, audio: AudioSettings) -> tf.Tensor:
    """[T] to [T, hop], on straight lines."""
    closed, ramp = stft.with_closing_frame(values[:, None]), np.arange(audio.hop_size, dtype=np.float32)
    return closed[:-1] + (closed[1:] - closed[:-1]) * (ramp / audio.hop_size)


def frame_cycles(hz: tf.Tensor, audio: AudioSettings) -> tf.Tensor:
    """[T] to the share of a cycle at which each frame starts, as `PitchedVocoder` counts it."""
    wide, hop = tf.cast(hz, tf.float64), audio.hop_size
    advance = (wide[:-1] * hop + (wide[1:] - wide[:-1]) * (hop - 1) / 2) / audio.sample_rate
    return tf.cast(tf.cumsum(tf.pad(advance, [[1, 0]])) % 1, tf.float32)


def sample_phases(hz: tf.Tensor, cycles: tf.Tensor, audio: AudioSettings) -> tf.Tensor:
    """From each frame's pitch and first phase, [T], to each sample's phase [T, hop], in cycles."""
    return cycles[:, None] + tf.cumsum(per_sample(hz, audio) / audio.sample_rate, axis=1, exclusive=True)


def pulses(phase: tf.Tensor, turns: tf.Tensor) -> tf.Tensor:
    """A signal of unit variance with every harmonic equal, from each sample's `phase` and its advance, in cycles."""
    angle = np.pi * (tf.abs(phase - tf.round(phase)) + 1e-6)
    # The sum of the cosines in closed form. The highest fades in, so that none starts with a click.
    room = 0.5 / turns - 1
    count = tf.floor(room)
    summed = tf.sin((2 * count + 1) * angle) / (2 * tf.sin(angle)) - 0.5
    summed += (room - count) * tf.cos(2 * (count + 1) * angle)
    return summed * 2 * tf.sqrt(turns)


@functools.cache
def minimum_phase(bins: int) -> np.ndarray:
    """[bins, bins], from log gains to the phases of a filter that rings after each pulse, as a throat does."""
    cepstra = np.fft.irfft(np.eye(bins))
    return np.fft.rfft(2 * cepstra[:, : bins - 1], cepstra.shape[1]).imag.astype(np.float32)


def apply_filter(spectrum: stft.Spectrum, gain: tf.Tensor, phase: tf.Tensor) -> stft.Spectrum:
    (real, imaginary), cosine, sine = spectrum, gain * tf.cos(phase), gain * tf.sin(phase)
    return stft.Spectrum(real * cosine - imaginary * sine, real * sine + imaginary * cosine)
