"""From one utterance to the clip that is stored."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
import tensorflow as tf

from tf_tts.audio import files, recordings, silence, spectrogram
from tf_tts.audio.channels import mix_down
from tf_tts.audio.clipping import is_clipped
from tf_tts.audio.settings import AudioSettings
from tf_tts.data.records import Clip
from tf_tts.data.settings import DataSettings
from tf_tts.data.utterance import Utterance
from tf_tts.errors import UserError
from tf_tts.text.languages import language_for
from tf_tts.text.normalize import normalize
from tf_tts.text.symbols import ARPABET

MAX_TRANSCRIPT_CHARACTERS = 2000
_MIN_SECONDS = 0.1
_SILENT_PEAK = 1e-4
_MAX_CHARACTERS_A_SECOND = 40  # twice a fast talker
_MIN_CHARACTERS_A_SECOND, _SLOW_GRACE_SECONDS = 2, 2  # half a slow one, even in Chinese characters
_SPARE_FRAMES = 2  # by which ways of padding an STFT differ


class Extracted(NamedTuple):
    clip: Clip
    form: str  # of the file, such as "WAV PCM_16, 22050 Hz, mono"
    trimmed_seconds: float
    is_clipped: bool


class FeatureExtractor:
    """Safe to call from several threads."""

    def __init__(self, audio: AudioSettings, settings: DataSettings) -> None:
        self._audio, self._settings = audio, settings
        mel = tf.function(lambda waveform: spectrogram.log_mel(waveform, audio), autograph=False)
        self._mel = mel.get_concrete_function(tf.TensorSpec([None]))

    def __call__(self, utterance: Utterance) -> Extracted:
        """Raises `UserError`, with a reason that follows the clip's path, if it cannot be used."""
        audio, rate = self._audio, self._audio.sample_rate
        if not utterance.path.is_file():
            raise UserError("is missing, or several folders have a clip of that name")
        text = "" if utterance.text is None else self._normalize(utterance.text)
        waveform, form, clipped = self._read(utterance.path)
        peak = np.abs(waveform).max(initial=0.0)
        if peak < _SILENT_PEAK:
            raise UserError("is empty or silent")
        kept = waveform / max(peak, 1.0)
        if not utterance.mel:  # a ready-made mel is of the whole waveform, at its own level
            if self._settings.trim_db and len(kept) >= audio.fft_size:
                kept = silence.trim(kept, rate, self._settings.trim_db, audio.window_size, audio.hop_size)
                if longest := round(self._settings.max_pause * rate):
                    kept = silence.shorten_pauses(
                        kept, longest, self._settings.trim_db, audio.window_size, audio.hop_size
                    )
            kept = kept * (audio.peak / min(peak, 1.0) if audio.peak else 1)
        if len(kept) < max(_MIN_SECONDS * rate, audio.fft_size):
            raise UserError("is too short to be speech")
        if text:
            _check_pace(len(re.sub(ARPABET, lambda braced: "x" * len(braced[0].split()), text)), len(kept) / rate)
        pcm, trimmed = files.to_pcm(kept), (len(waveform) - len(kept)) / rate
        if utterance.mel:
            pcm, mel = self._pair(pcm, utterance.mel)
        else:
            mel = self._mel(tf.constant(pcm / files.PCM_SCALE, tf.float32)).numpy()
        embedding = _read_array(utterance.embedding).ravel() if utterance.embedding else np.zeros(0, np.float32)
        clip = Clip(utterance.id, utterance.speaker, text, utterance.text or "", pcm, mel, embedding)
        return Extracted(clip, form, trimmed, clipped)

    def accepts(self, utterance: Utterance) -> bool:
        try:
            self(utterance)
        except UserError:
            return False
        return True

    def _read(self, path: Path) -> tuple[np.ndarray, str, bool]:
        """Mono at our rate, the form that it had, and whether it is clipped, which shows best before any conversion."""
        rate = self._audio.sample_rate
        if path.suffix == ".npy":
            waveform = _read_array(path).ravel()
            recordings.check_length(len(waveform) / rate, self._settings.max_seconds)
            return waveform, "NumPy array", is_clipped(waveform[:, None], rate)
        samples, own_rate, form = recordings.read_channels(path, self._settings.max_seconds)
        waveform, corrections = mix_down(samples, own_rate)
        form += f", with {' and '.join(corrections)}" if corrections else ""
        return recordings.resample(waveform, own_rate, rate), form, is_clipped(samples, own_rate)

    def _normalize(self, transcript: str) -> str:
        if len(transcript) > MAX_TRANSCRIPT_CHARACTERS:
            raise UserError(f"has a transcript of over {MAX_TRANSCRIPT_CHARACTERS:,} characters; cut it into sentences")
        text = normalize(transcript, self._settings.language, self._settings.date_order)
        letters = [character for character in text if character.isalpha()]
        if not letters:
            raise UserError("has no words in its transcript")
        language_for(self._settings.language).check_letters(letters)
        return text

    def _pair(self, pcm: np.ndarray, path: Path) -> tuple[np.ndarray, np.ndarray]:
        """A ready-made mel, and its audio at a length that has just so many frames."""
        audio, mel = self._audio, _read_array(path)
        if path.suffix == ".mel" and not mel.size % audio.mel_bins:
            mel = mel.reshape(-1, audio.mel_bins)
        frames = len(pcm) // audio.hop_size + 1
        if mel.ndim != 2 or mel.shape[1] != audio.mel_bins or abs(len(mel) - frames) > _SPARE_FRAMES:
            raise UserError(f"needs a mel of shape [{frames}, {audio.mel_bins}], and {path} has {list(mel.shape)}")
        least = (len(mel) - 1) * audio.hop_size
        return np.pad(pcm, (0, max(least - len(pcm), 0)))[: least + audio.hop_size - 1], mel


def _check_pace(characters: int, seconds: float) -> None:
    facts = f"({characters} characters in {seconds:.1f} s)"
    if characters > _MAX_CHARACTERS_A_SECOND * max(seconds, 1.0):
        raise UserError(f"is far too short for its transcript {facts}")
    if characters < _MIN_CHARACTERS_A_SECOND * (seconds - _SLOW_GRACE_SECONDS):
        raise UserError(f"is far too long for its transcript {facts}")


def _read_array(path: Path) -> np.ndarray:
    """A .npy file, or a .mel file of bare float32."""
    try:
        with path.open("rb") as file:
            array = np.fromfile(file, "<f4") if path.suffix == ".mel" else np.lib.format.read_array(file)
    except (OSError, ValueError, EOFError) as error:
        raise UserError(f"needs {path}, which is missing or is not an array of numbers") from error
    if array.dtype.kind != "f" or not np.isfinite(array).all():
        raise UserError(f"needs {path} to hold finite floats")
    return array.astype(np.float32)
