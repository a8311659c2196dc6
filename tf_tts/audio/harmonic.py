"""A waveform from a mel, with no trained model: pulses at the mel's pitch, and noise, filtered by its envelope.

Griffin-Lim copies a predicted mel's blur, and its phases wander. Here harmonics are clean by construction.
"""

import librosa
import numpy as np
import tensorflow as tf

from tf_tts.audio import excitation, harmonic_comb, pitch, smoothing, spectrogram, stft
from tf_tts.audio.settings import AudioSettings

_ONSET_SECONDS, _ONSET_GAIN = 0.019, 0.8
_FORMANT_HZ, _FORMANT_GAIN = 500, 0.8
_BREATH_HZ, _BREATH_SLOPE_HZ = 3000, 600  # where a voiced sound turns from harmonics to noise
_HEADROOM = 0.8  # sharp onsets and aligned phases make higher peaks than a recording has


def synthesize(
    mel: tf.Tensor, audio: AudioSettings, noise: tf.Tensor, pitch_ratio: tf.Tensor | float = 1.0
) -> tf.Tensor:
    """Mels [T, mels] and standard normal `noise` [T * hop] to [T * hop] samples."""
    levels, bins = harmonic_comb.bounded_levels(mel, audio), _bins_hz(audio)
    hz, voicing = pitch.track(levels, audio)
    envelope = spectrogram.to_bins(harmonic_comb.remove(_sharpen_onsets(levels, audio), hz, audio), audio)
    fine = excitation.filter_analysis(audio)
    envelope, voicing = (
        excitation.upsample(stft.with_closing_frame(x), excitation.subframes(audio))
        for x in (_sharpen_formants(envelope, audio), voicing[:, None])
    )
    periodic = voicing * (0.999 / (1 + np.exp((bins - _BREATH_HZ) / _BREATH_SLOPE_HZ))).astype(np.float32)
    pulses = stft.scale(stft.stft(_pulses(hz * pitch_ratio, audio), fine), tf.sqrt(periodic))
    breath = stft.scale(stft.stft(noise, fine), tf.sqrt(1 - periodic))
    source = stft.Spectrum(pulses.real + breath.real, pulses.imaginary + breath.imaginary)
    gain = _HEADROOM * tf.exp(envelope - spectrogram.noise_level(audio))
    delay = envelope @ excitation.minimum_phase(audio.fft_bins)
    return stft.inverse_stft(excitation.apply_filter(source, gain, delay), fine)


def _bins_hz(audio: AudioSettings) -> np.ndarray:
    return librosa.fft_frequencies(sr=audio.sample_rate, n_fft=audio.fft_size)


def _sharpen_onsets(levels: tf.Tensor, audio: AudioSettings) -> tf.Tensor:
    """Undoes some of the blur in time. The bound keeps a sound that follows silence from bursting."""
    return levels + _ONSET_GAIN * tf.minimum(levels - smoothing.over_time(levels, _ONSET_SECONDS, audio), 1.0)


def _sharpen_formants(envelope: tf.Tensor, audio: AudioSettings) -> tf.Tensor:
    """Deepens the valleys between formants, keeps each frame's power, and fades what is outside the voice's range."""
    bins = _bins_hz(audio)
    sharper = envelope + _FORMANT_GAIN * (envelope - envelope @ smoothing.along(bins, _FORMANT_HZ).astype(np.float32))
    before, after = (tf.reduce_sum(tf.exp(2 * x), axis=1, keepdims=True) for x in (envelope, sharper))
    outside = np.interp(bins, [20, harmonic_comb.LOWEST_HZ + 20, audio.max_hz, 1.1 * audio.max_hz], [-3, 0, 0, -4])
    return sharper + tf.math.log(before / after) / 2 + outside.astype(np.float32)


def _pulses(hz: tf.Tensor, audio: AudioSettings) -> tf.Tensor:
    """Pitches [T] to [T * hop] samples of unit variance, which hold every harmonic equally."""
    turns = excitation.per_sample(hz / audio.sample_rate, audio)
    within = tf.cumsum(turns, axis=1)
    # Whole turns are dropped first, or float32 would run out of digits.
    phase = within + tf.cumsum(within[:, -1:] - tf.round(within[:, -1:]), exclusive=True)
    return tf.reshape(excitation.pulses(phase, turns), [-1])
