"""A waveform from a mel, with no trained model: pulses at the mel's pitch, and noise, filtered by its envelope.

Griffin-Lim copies a predicted mel's blur, and its phases wander. Here harmonics are clean by construction.
"""

import dataclasses
import functools

import librosa
import numpy as np
import tensorflow as tf

from tf_tts.audio import pitch, smoothing, spectrogram, stft
from tf_tts.audio.settings import AudioSettings

_WIDTHS = np.linspace(np.log(pitch.LOWEST_HZ), np.log(pitch.HIGHEST_HZ), 24, dtype=np.float32)
_ONSET_SECONDS, _ONSET_GAIN = 0.019, 0.8
_FORMANT_HZ, _FORMANT_GAIN = 500, 0.8
_BREATH_HZ, _BREATH_SLOPE_HZ = 3000, 600  # where a voiced sound turns from harmonics to noise
_LEVELS = (-16.0, 8.0)  # wider than any audio's, and narrow enough for powers to stay finite
_HEADROOM = 0.8  # sharp onsets and aligned phases make higher peaks than a recording has


def synthesize(mel: tf.Tensor, audio: AudioSettings, noise: tf.Tensor) -> tf.Tensor:
    """Mels [T, mels] and standard normal `noise` [T * hop] to [T * hop] samples."""
    levels, bins = tf.clip_by_value(spectrogram.band_levels(mel, audio), *_LEVELS), _bins_hz(audio)
    hz, voicing = pitch.track(levels, audio)
    envelope = _sharpen_formants(_without_ripple(_sharpen_onsets(levels, audio), hz, audio), audio)

    # Filters change twice a frame, under a shorter window than the mel's, which would blur them again.
    parts = 2 - audio.hop_size % 2
    fine = dataclasses.replace(audio, hop_size=audio.hop_size // parts, window_size=audio.window_size // 2)
    envelope, voicing = (_upsample(stft.with_closing_frame(x), parts) for x in (envelope, voicing[:, None]))
    periodic = voicing * (0.999 / (1 + np.exp((bins - _BREATH_HZ) / _BREATH_SLOPE_HZ))).astype(np.float32)
    pulses = stft.scale(stft.stft(_pulses(hz, audio), fine), tf.sqrt(periodic))
    breath = stft.scale(stft.stft(noise, fine), tf.sqrt(1 - periodic))
    real, imaginary = (one + other for one, other in zip(pulses, breath, strict=True))
    gain = _HEADROOM * tf.exp(envelope - spectrogram.noise_level(audio))
    delay = envelope @ _minimum_phase(audio.fft_bins)
    cosine, sine = gain * tf.cos(delay), gain * tf.sin(delay)
    return stft.inverse_stft(stft.Spectrum(real * cosine - imaginary * sine, real * sine + imaginary * cosine), fine)


def _bins_hz(audio: AudioSettings) -> np.ndarray:
    return librosa.fft_frequencies(sr=audio.sample_rate, n_fft=audio.fft_size)


def _upsample(frames: tf.Tensor, times: int) -> tf.Tensor:
    """[T + 1, C] to [T * times + 1, C], on straight lines."""
    between = [frames[:-1] + part / times * (frames[1:] - frames[:-1]) for part in range(times)]
    return tf.concat([tf.reshape(tf.concat(between, axis=1), [-1, frames.shape[1]]), frames[-1:]], axis=0)


def _sharpen_onsets(levels: tf.Tensor, audio: AudioSettings) -> tf.Tensor:
    """Undoes some of the blur in time. The bound keeps a sound that follows silence from bursting."""
    return levels + _ONSET_GAIN * tf.minimum(levels - smoothing.over_time(levels, _ONSET_SECONDS, audio), 1.0)


@functools.cache
def _boxes(audio: AudioSettings) -> np.ndarray:
    """[mels, widths * mels]: the mean over each of `_WIDTHS` hertz, about each band's centre."""
    centres = spectrogram.centres_hz(audio)
    places = np.abs(centres[:, None] + np.exp(_WIDTHS)[:, None, None] * (np.arange(-8, 8) + 0.5) / 16)
    means = [np.interp(places, centres, band).mean(axis=-1).ravel() for band in np.eye(audio.mel_bins)]
    return np.array(means, np.float32)


def _without_ripple(levels: tf.Tensor, hz: tf.Tensor, audio: AudioSettings) -> tf.Tensor:
    """[T, mels] to the log envelope [T, bins]. A mean of the power over one pitch's width has no harmonics left."""
    means = tf.reshape(tf.exp(2 * levels) @ _boxes(audio), [-1, len(_WIDTHS), audio.mel_bins])
    shares = tf.nn.relu(1 - tf.abs(tf.math.log(hz)[:, None] - _WIDTHS) / (_WIDTHS[1] - _WIDTHS[0]))
    power = tf.reduce_sum(shares[:, :, None] * means, axis=1)
    return spectrogram.to_bins(tf.math.log(power) / 2, audio)


def _sharpen_formants(envelope: tf.Tensor, audio: AudioSettings) -> tf.Tensor:
    """Deepens the valleys between formants, keeps each frame's power, and fades what is outside the voice's range."""
    bins = _bins_hz(audio)
    sharper = envelope + _FORMANT_GAIN * (envelope - envelope @ smoothing.along(bins, _FORMANT_HZ).astype(np.float32))
    before, after = (tf.reduce_sum(tf.exp(2 * x), axis=1, keepdims=True) for x in (envelope, sharper))
    outside = np.interp(bins, [20, pitch.LOWEST_HZ + 20, audio.max_hz, 1.1 * audio.max_hz], [-3, 0, 0, -4])
    return sharper + tf.math.log(before / after) / 2 + outside.astype(np.float32)


def _pulses(hz: tf.Tensor, audio: AudioSettings) -> tf.Tensor:
    """Pitches [T] to [T * hop] samples of unit variance, which hold every harmonic equally."""
    turns = _upsample_samples(hz / audio.sample_rate, audio)
    within = tf.cumsum(turns, axis=1)
    # Whole turns are dropped first, or float32 would run out of digits.
    phase = within + tf.cumsum(within[:, -1:] - tf.round(within[:, -1:]), exclusive=True)
    angle = np.pi * (tf.abs(phase - tf.round(phase)) + 1e-6)
    # The sum of the cosines in closed form. The highest fades in, so that none starts with a click.
    room = 0.5 / turns - 1
    count = tf.floor(room)
    summed = tf.sin((2 * count + 1) * angle) / (2 * tf.sin(angle)) - 0.5
    summed += (room - count) * tf.cos(2 * (count + 1) * angle)
    return tf.reshape(summed * 2 * tf.sqrt(turns), [-1])


def _upsample_samples(values: tf.Tensor, audio: AudioSettings) -> tf.Tensor:
    """[T] to [T, hop], on straight lines."""
    closed, ramp = stft.with_closing_frame(values[:, None]), np.arange(audio.hop_size, dtype=np.float32)
    return closed[:-1] + (closed[1:] - closed[:-1]) * (ramp / audio.hop_size)


@functools.cache
def _minimum_phase(bins: int) -> np.ndarray:
    """[bins, bins], from log gains to the phases of a filter that rings after each pulse, as a throat does."""
    cepstra = np.fft.irfft(np.eye(bins))
    return np.fft.rfft(2 * cepstra[:, : bins - 1], cepstra.shape[1]).imag.astype(np.float32)
