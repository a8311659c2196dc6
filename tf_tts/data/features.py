"""From one utterance to the clip that is stored."""

import librosa
import numpy as np
import tensorflow as tf

from tf_tts.audio import files, spectrogram
from tf_tts.audio.settings import AudioSettings
from tf_tts.data.corpus import Utterance
from tf_tts.data.records import Clip
from tf_tts.data.settings import DataSettings
from tf_tts.errors import UserError
from tf_tts.text.normalize import normalize

_MARGIN_SECONDS = 0.025  # kept beyond the trimmed ends, where soft consonants lie
_MIN_SECONDS = 0.1
_SILENT_PEAK = 1e-4
_MAX_CHARACTERS_A_SECOND = 60  # three times a fast talker


class FeatureExtractor:
    """Safe to call from several threads."""

    def __init__(self, audio: AudioSettings, settings: DataSettings) -> None:
        self._audio, self._settings = audio, settings
        mel = tf.function(lambda waveform: spectrogram.log_mel(waveform, audio), autograph=False)
        self._mel = mel.get_concrete_function(tf.TensorSpec([None]))

    def __call__(self, utterance: Utterance) -> Clip:
        """Raises `UserError`, with a reason that follows the clip's path, if it cannot be used."""
        text = normalize(utterance.text, self._settings.language)
        if not utterance.path.is_file():
            raise UserError("is missing")
        if not any(map(str.isalpha, text)):
            raise UserError("has no words in its transcript")
        rate = self._audio.sample_rate
        waveform = files.read_audio(utterance.path, rate, self._settings.max_seconds)
        peak = np.abs(waveform).max(initial=0.0)
        if peak < _SILENT_PEAK:
            raise UserError("is empty or silent")
        pcm = files.to_pcm(self._trim(waveform) * (self._audio.peak or min(peak, 1.0)) / peak)
        if len(pcm) < max(_MIN_SECONDS * rate, self._audio.fft_size):
            raise UserError("is too short to be speech")
        if len(text) > _MAX_CHARACTERS_A_SECOND * max(len(pcm) / rate, 1.0):
            raise UserError("is far too short for its transcript")
        mel = self._mel(tf.constant(pcm / files.PCM_SCALE, tf.float32)).numpy()
        return Clip(utterance.id, utterance.speaker, text, utterance.text, pcm, mel)

    def _trim(self, waveform: np.ndarray) -> np.ndarray:
        if not self._settings.trim_db:
            return waveform
        audio = self._audio
        _, (start, end) = librosa.effects.trim(
            waveform, top_db=self._settings.trim_db, frame_length=audio.window_size, hop_length=audio.hop_size
        )
        margin = round(_MARGIN_SECONDS * audio.sample_rate)
        return waveform[max(start - margin, 0) : end + margin]
