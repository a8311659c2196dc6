"""Taking the spectral envelope that a mel implies out of a waveform, and putting it back.

What remains is close to the excitation, which a small flow can learn.
"""

import tensorflow as tf

from tf_tts.audio import spectrogram, stft
from tf_tts.audio.settings import AudioSettings


def _filter(waveform: tf.Tensor, log_gain: tf.Tensor, audio: AudioSettings) -> tf.Tensor:
    gain = tf.exp(stft.with_closing_frame(log_gain))
    return stft.inverse_stft(stft.scale(stft.stft(waveform, audio), gain), audio)


def whiten(waveform: tf.Tensor, mel: tf.Tensor, audio: AudioSettings) -> tf.Tensor:
    """[T * hop] samples and their log-mels [T, mels] to a flat signal of about unit variance."""
    return _filter(waveform, spectrogram.noise_level(audio) - spectrogram.log_envelope(mel, audio), audio)


def unwhiten(excitation: tf.Tensor, mel: tf.Tensor, audio: AudioSettings) -> tf.Tensor:
    """Undoes `whiten`."""
    return _filter(excitation, spectrogram.log_envelope(mel, audio) - spectrogram.noise_level(audio), audio)
