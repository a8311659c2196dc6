"""Audio files and 16-bit samples. Writing needs only NumPy."""

import io
import math
import wave
from pathlib import Path
from typing import IO

import numpy as np

from tf_tts.errors import UserError

PCM_SCALE = 32768.0
SUFFIXES = (".wav", ".flac", ".ogg", ".mp3")


def check_length(seconds: float, max_seconds: float) -> None:
    if seconds > max_seconds:
        raise UserError(f"lasts {seconds:.1f} s, over --max_seconds={max_seconds:g}; python -m tf_tts.cut can cut it")


def read_audio(path: Path, sample_rate: int, max_seconds: float) -> tuple[np.ndarray, str]:
    """Reads a clip as mono float32 [samples] at `sample_rate`, and says what form it had."""
    # Imported here, since `tf_tts.litert` runs where only LiteRT is installed.
    import soundfile
    import soxr

    unreadable = UserError("cannot be read as audio; save it as WAV, FLAC, Ogg or MP3")
    try:
        with soundfile.SoundFile(path) as file:
            check_length(file.frames / file.samplerate, max_seconds)
            channels = {1: "mono", 2: "stereo"}.get(file.channels, f"{file.channels} channels")
            form, rate = f"{file.format} {file.subtype}, {file.samplerate} Hz, {channels}", file.samplerate
            waveform = file.read(dtype="float32", always_2d=True).mean(axis=1)
    except soundfile.LibsndfileError as error:
        raise unreadable from error
    if not np.isfinite(waveform).all():
        raise unreadable
    if rate == sample_rate:
        return waveform, form
    length = math.ceil(len(waveform) * (sample_rate / rate))  # as `librosa.load` gives
    return np.pad(soxr.resample(waveform, rate, sample_rate), (0, 1))[:length], form


def to_pcm(waveform: np.ndarray) -> np.ndarray:
    return np.clip(np.round(waveform * PCM_SCALE), -32768, 32767).astype("<i2")


def open_wav(file: IO[bytes], sample_rate: int) -> wave.Wave_write:
    """A mono 16-bit PCM WAV file, which takes the bytes of `to_pcm`."""
    wav = wave.Wave_write(file)
    wav.setparams((1, 2, sample_rate, 0, "NONE", ""))
    return wav


def wav_bytes(waveform: np.ndarray, sample_rate: int) -> bytes:
    """Float [samples] as a 16-bit PCM WAV file."""
    buffer = io.BytesIO()
    with open_wav(buffer, sample_rate) as wav:
        wav.writeframes(to_pcm(waveform).tobytes())
    return buffer.getvalue()
