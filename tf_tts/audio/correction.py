"""Bringing a vocoder's waveform closer to the mel that it was made from."""

import tensorflow as tf

from tf_tts.audio import spectrogram, stft
from tf_tts.audio.settings import AudioSettings

_MOST = 3.0  # in natural logs, so that a band with next to nothing in it is not blown up
TEXTURE_REACH = 5
_SMOOTH, _ROUGH = 0.18, 0.28  # a Tacotron's frames are nearly all below these, and a recording's above


def texture(mel: tf.Tensor, audio: AudioSettings) -> tf.Tensor:
    """[T, mels] to their spectral detail [T]: 1 where the upper bands are as uneven as a recording's, 0 if blurred."""
    upper = stft.with_closing_frame(spectrogram.natural_log(mel, audio)[:, max(audio.mel_bins // 2 - 1, 0) :])
    change = upper[1:] - upper[:-1]
    bends = tf.abs(change[:, 2:] - 2 * change[:, 1:-1] + change[:, :-2])
    rough = tf.reduce_sum(bends, axis=1) / max(bends.shape[1], 1)
    around = tf.nn.avg_pool2d(rough[None, :, None, None], [2 * TEXTURE_REACH - 1, 1], 1, "SAME")[0, :, 0, 0]
    return tf.clip_by_value((around - _SMOOTH) / (_ROUGH - _SMOOTH), 0.0, 1.0)


def correct(waveform: tf.Tensor, mel: tf.Tensor, audio: AudioSettings, strength: tf.Tensor | None = None) -> tf.Tensor:
    """Gives each band of [T * hop] samples the level that mels [T, mels] have there.

    Phases, and the detail within a band, stay the vocoder's. Frames overlap, so one pass goes only part of the way.
    Each frame may have a `strength` [T], from 0 to 1.
    """
    spectrum = stft.stft(waveform, audio)
    heard = spectrogram.magnitudes_to_mel(stft.magnitude(spectrum), audio)
    lack = spectrogram.natural_log(stft.with_closing_frame(mel), audio) - spectrogram.natural_log(heard, audio)
    lack = tf.clip_by_value(lack, -_MOST, _MOST)
    if strength is not None:
        lack *= stft.with_closing_frame(strength[:, None])
    gain = tf.exp(spectrogram.to_bins(lack, audio))
    return stft.inverse_stft(stft.scale(spectrum, gain), audio)
