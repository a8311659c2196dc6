"""Audio files and 16-bit samples."""

import io
from pathlib import Path

import librosa
import numpy as np
import soundfile

from tf_tts.errors import UserError

PCM_SCALE = 32768.0
SUFFIXES = (".wav", ".flac", ".ogg", ".mp3")


def read_audio(path: Path, sample_rate: int, max_seconds: float) -> np.ndarray:
    """Reads a clip as mono float32 [samples] at `sample_rate`."""
    try:
        with soundfile.SoundFile(path) as file:
            seconds = file.frames / file.samplerate
            if seconds > max_seconds:
                raise UserError(f"lasts {seconds:.1f} s, over --max_seconds={max_seconds:g}; cut it into sentences")
            return librosa.load(file, sr=sample_rate)[0]
    except (soundfile.LibsndfileError, librosa.ParameterError) as error:
        raise UserError("cannot be read as audio; save it as WAV, FLAC, Ogg or MP3") from error


def to_pcm(waveform: np.ndarray) -> np.ndarray:
    return np.clip(np.round(waveform * PCM_SCALE), -32768, 32767).astype("<i2")


def wav_bytes(waveform: np.ndarray, sample_rate: int) -> bytes:
    """Float [samples] as a 16-bit PCM WAV file."""
    buffer = io.BytesIO()
    soundfile.write(buffer, to_pcm(waveform), sample_rate, format="WAV", subtype="PCM_16")
    return buffer.getvalue()
