"""Audio files and 16-bit samples."""

import io
from pathlib import Path

import librosa
import numpy as np
import soundfile

from tf_tts.errors import UserError

PCM_SCALE = 32768.0
SUFFIXES = (".wav", ".flac", ".ogg", ".mp3")


def check_length(seconds: float, max_seconds: float) -> None:
    if seconds > max_seconds:
        raise UserError(f"lasts {seconds:.1f} s, over --max_seconds={max_seconds:g}; python -m tf_tts.cut can cut it")


def read_audio(path: Path, sample_rate: int, max_seconds: float) -> tuple[np.ndarray, str]:
    """Reads a clip as mono float32 [samples] at `sample_rate`, and says what form it had."""
    try:
        with soundfile.SoundFile(path) as file:
            check_length(file.frames / file.samplerate, max_seconds)
            channels = {1: "mono", 2: "stereo"}.get(file.channels, f"{file.channels} channels")
            form = f"{file.format} {file.subtype}, {file.samplerate} Hz, {channels}"
            return librosa.load(file, sr=sample_rate)[0], form
    except (soundfile.LibsndfileError, librosa.ParameterError) as error:
        raise UserError("cannot be read as audio; save it as WAV, FLAC, Ogg or MP3") from error


def to_pcm(waveform: np.ndarray) -> np.ndarray:
    return np.clip(np.round(waveform * PCM_SCALE), -32768, 32767).astype("<i2")


def wav_bytes(waveform: np.ndarray, sample_rate: int) -> bytes:
    """Float [samples] as a 16-bit PCM WAV file."""
    buffer = io.BytesIO()
    soundfile.write(buffer, to_pcm(waveform), sample_rate, format="WAV", subtype="PCM_16")
    return buffer.getvalue()
