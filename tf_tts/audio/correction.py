"""Bringing a vocoder's waveform closer to the mel that it was made from."""

import tensorflow as tf

from tf_tts.audio import spectrogram, stft
from tf_tts.audio.settings import AudioSettings

_MOST = 3.0  # in natural logs, so that a band with next to nothing in it is not blown up


def correct(waveform: tf.Tensor, mel: tf.Tensor, audio: AudioSettings) -> tf.Tensor:
    """Gives each band of [T * hop] samples the level that mels [T, mels] have there.

    Phases, and the detail within a band, stay the vocoder's. Frames overlap, so one pass goes only part of the way.
    """
    spectrum = stft.stft(waveform, audio)
    heard = spectrogram.magnitudes_to_mel(stft.magnitude(spectrum), audio)
    lack = spectrogram.natural_log(stft.with_closing_frame(mel), audio) - spectrogram.natural_log(heard, audio)
    gain = tf.exp(spectrogram.to_bins(tf.clip_by_value(lack, -_MOST, _MOST), audio))
    return stft.inverse_stft(stft.scale(spectrum, gain), audio)
