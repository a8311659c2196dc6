"""The types of audio file that speech is written in."""

import dataclasses
import os
import struct
from typing import NamedTuple

from tf_tts.dependencies import import_extra
from tf_tts.errors import UserError

MAX_WAV_SAMPLES = 2**31 - 64  # with room for the header and the comment
SYNTHETIC = "Synthetic speech, made by tf_tts."  # the comment of every file that can hold one
_MPEG_RATES = (8000, 11025, 12000, 16000, 22050, 24000, 32000, 44100, 48000)


class AudioFormat(NamedTuple):
    container: str
    codec: str = ""  # FFmpeg's name, where PyAV writes it
    rates: tuple[int, ...] = ()  # none for any
    brand: str = ""  # of an MP4 file

    @property
    def has_chapters(self) -> bool:
        """And a title, an author and a cover."""
        return bool(self.brand)

    def rate_for(self, rate: int) -> int:
        return next((allowed for allowed in self.rates if allowed >= rate), max(self.rates, default=rate))


WAV = AudioFormat("WAV")
FORMATS = {
    "wav": WAV,
    "flac": AudioFormat("FLAC"),
    "ogg": AudioFormat("OGG"),
    "mp3": AudioFormat("MP3", rates=_MPEG_RATES),
    "opus": AudioFormat("ogg", "libopus", (16000, 24000, 48000)),
    "aac": AudioFormat("adts", "aac", _MPEG_RATES),
    "m4a": AudioFormat("mp4", "aac", _MPEG_RATES, "M4A "),
    "m4b": AudioFormat("mp4", "aac", _MPEG_RATES, "M4B "),
}


@dataclasses.dataclass
class Tags:
    title: str = ""
    author: str = ""
    cover: bytes = b""
    chapters: list[tuple[float, str]] = dataclasses.field(default_factory=list)  # starts; read once the audio ends


def format_for(path: str) -> AudioFormat:
    """By its extension. A path with none, such as a device's, gets WAV."""
    ending = os.path.splitext(path)[1].lower()[1:]
    if (found := WAV if ending in ("", "wave") else FORMATS.get(ending)) is None:
        raise UserError(f"{path} names no type of audio file. End it in one of: .{', .'.join(FORMATS)}.")
    if found.codec:
        import_extra("av", "media", f"Writing .{ending}")
    return found


def wav_header(rate: int) -> bytes:
    """For a stream. It claims the most samples that a WAV holds."""
    unknown = 0xFFFFFFFF
    return struct.pack(
        "<4sI8sIHHIIHH4sI", b"RIFF", unknown, b"WAVEfmt ", 16, 1, 1, rate, 2 * rate, 2, 16, b"data", unknown
    )
