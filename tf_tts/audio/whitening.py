"""Taking the spectral envelope that a mel implies out of a waveform, and putting it back.

What remains is close to the excitation, which a small flow can learn.
"""

import librosa
import numpy as np
import tensorflow as tf

from tf_tts.audio import spectrogram
from tf_tts.audio.settings import AudioSettings

_FLOOR = float(np.log(1e-3))


def _envelope(mel: tf.Tensor, audio: AudioSettings) -> tf.Tensor:
    """Log-mels [T, mels] to the log of the mean STFT magnitude near each bin, [T + 1, bins]."""
    filter_sums = np.maximum(spectrogram.mel_filters(audio).sum(axis=1), 1e-8)
    centres = librosa.mel_frequencies(audio.mel_bins + 2, fmin=audio.min_hz, fmax=audio.max_hz)[1:-1]
    bins = librosa.fft_frequencies(sr=audio.sample_rate, n_fft=audio.fft_size)
    # Interpolation stays positive, where the filters' pseudo-inverse would reach zero.
    interpolation = np.stack([np.interp(bins, centres, row) for row in np.eye(audio.mel_bins)])
    level = tf.maximum(mel - np.log(filter_sums), _FLOOR)
    return spectrogram.with_closing_frame(level @ interpolation.astype(np.float32))


def _filter(waveform: tf.Tensor, log_gain: tf.Tensor, audio: AudioSettings) -> tf.Tensor:
    return spectrogram.inverse_stft(spectrogram.scale(spectrogram.stft(waveform, audio), tf.exp(log_gain)), audio)


def _unit_variance(audio: AudioSettings) -> float:
    """The log of the mean STFT magnitude of unit-variance white noise under a Hann window."""
    return float(0.5 * np.log(np.pi / 4 * 3 / 8 * audio.window_size))


def whiten(waveform: tf.Tensor, mel: tf.Tensor, audio: AudioSettings) -> tf.Tensor:
    """[T * hop] samples and their log-mels [T, mels] to a flat signal of about unit variance."""
    return _filter(waveform, _unit_variance(audio) - _envelope(mel, audio), audio)


def colour(excitation: tf.Tensor, mel: tf.Tensor, audio: AudioSettings) -> tf.Tensor:
    """Undoes `whiten`."""
    return _filter(excitation, _envelope(mel, audio) - _unit_variance(audio), audio)
