"""What the writers of audio files share: 16-bit samples, a WAV file in memory, and the check for a full disk."""

import io
import os
from collections.abc import Iterator
from typing import IO

import numpy as np
import soundfile

PCM_SCALE = 32768.0


def to_pcm(waveform: np.ndarray) -> np.ndarray:
    scaled = waveform * PCM_SCALE
    return np.rint(scaled, out=scaled).clip(-32768, 32767, out=scaled).astype("<i2")


def to_bytes(waveform: np.ndarray, subtype: str = "PCM_16") -> bytes:
    """Samples with no header. `subtype` is one of soundfile's."""
    if subtype == "PCM_16":
        return to_pcm(waveform).tobytes()
    soundfile.write(buffer := io.BytesIO(), to_pcm(waveform), 8000, subtype, format="RAW")  # the rate is not stored
    return buffer.getvalue()


def wav_bytes(waveform: np.ndarray, sample_rate: int, subtype: str = "PCM_16") -> bytes:
    """Float [samples] or [samples, channels] as a WAV file. `subtype` is one of soundfile's."""
    samples = to_pcm(waveform) if subtype == "PCM_16" else waveform
    soundfile.write(buffer := io.BytesIO(), samples, sample_rate, subtype, format="WAV")
    return buffer.getvalue()


def blocks_of(file: IO[bytes]) -> Iterator[bytes]:
    """The rest of it."""
    return iter(lambda: file.read(1 << 16), b"")


def require_room(file: IO[bytes]) -> None:
    """Raises the system's error if a file on a disk cannot grow by a byte, as is so after a write that fell short."""
    if not isinstance(file, io.BytesIO):
        end = os.lseek(file.fileno(), 0, os.SEEK_END)
        os.write(file.fileno(), b"\0")
        os.ftruncate(file.fileno(), end)
