"""The types of audio file that speech is written in."""

import os
import struct
from typing import NamedTuple

from tf_tts.dependencies import import_extra
from tf_tts.errors import UserError

MAX_WAV_SAMPLES = 2**31 - 64  # with room for the header and the comment
SYNTHETIC = "Synthetic speech, made by tf_tts."  # the comment of every file that can hold one
_COMMENT = SYNTHETIC.encode().ljust(len(SYNTHETIC) // 2 * 2 + 2, b"\0")
WAV_COMMENT = struct.pack("<4sI8sI", b"LIST", 12 + len(_COMMENT), b"INFOICMT", len(_COMMENT)) + _COMMENT
TELEPHONE_RATE = 8000
ENCODINGS = {"pcm": "PCM_16", "mulaw": "ULAW", "ulaw": "ULAW", "alaw": "ALAW"}  # with soundfile's names
_WAV_TAGS = {"PCM_16": (1, 2), "ULAW": (7, 1), "ALAW": (6, 1)}  # each one's number in a header, and a sample's bytes
_MPEG_RATES = (8000, 11025, 12000, 16000, 22050, 24000, 32000, 44100, 48000)


class AudioFormat(NamedTuple):
    container: str
    codec: str = ""  # FFmpeg's name, where PyAV writes it
    rates: tuple[int, ...] = ()  # none for any
    brand: str = ""  # of the MP4 file that the encoder's frames then go into
    subtype: str = "PCM_16"  # of WAV and RAW
    bit_rate: int = 0  # for PyAV; by default, the codec's usual one here
    compression: float | None = None  # for libsndfile, from 0 for the best sound to 1

    @property
    def has_tags(self) -> bool:
        """A title, an author, an album, a track and a cover."""
        return bool(self.brand) or self.container.upper() in ("MP3", "OGG", "FLAC")

    def rate_for(self, rate: int) -> int:
        return next((allowed for allowed in self.rates if allowed >= rate), max(self.rates, default=rate))

    def require_rate(self, rate: int | None) -> None:
        """For one that was asked for, which no other may stand in for."""
        if rate and self.rates and rate not in self.rates:
            choices = ", ".join(map(str, self.rates))
            raise UserError(f"This format cannot have a --sample_rate of {rate}. Choose from {choices}, or use wav.")


WAV, RAW = AudioFormat("WAV"), AudioFormat("RAW")
FORMATS = {
    "wav": WAV,
    "flac": AudioFormat("FLAC"),
    "ogg": AudioFormat("OGG"),
    "mp3": AudioFormat("MP3", rates=_MPEG_RATES),
    "opus": AudioFormat("ogg", "libopus", (8000, 12000, 16000, 24000, 48000)),
    "aac": AudioFormat("adts", "aac", _MPEG_RATES),
    "m4a": AudioFormat("adts", "aac", _MPEG_RATES, "M4A "),
    "m4b": AudioFormat("adts", "aac", _MPEG_RATES, "M4B "),
    # These have no header, so a program that reads one takes it to be at a telephone's rate.
    **{name: RAW._replace(rates=(TELEPHONE_RATE,), subtype=ENCODINGS[name]) for name in ("ulaw", "mulaw", "alaw")},
}


def subtype_of(encoding: str) -> str:
    if not isinstance(encoding, str) or encoding not in ENCODINGS:
        raise UserError(f"--encoding={encoding} must be pcm, mulaw or alaw.")
    return ENCODINGS[encoding]


def format_for(path: str, encoding: str | None = None) -> AudioFormat:
    """By its extension. A path with none, such as a device's, gets WAV."""
    ending = os.path.splitext(path)[1].lower()[1:]
    if (found := WAV if ending in ("", "wave") else FORMATS.get(ending)) is None:
        raise UserError(f"{path} names no type of audio file. End it in one of: .{', .'.join(FORMATS)}.")
    if encoding is not None:
        if found != WAV and (found.container, found.subtype) != (RAW.container, subtype_of(encoding)):
            raise UserError(f"--encoding={encoding} does not fit .{ending}. Write a .wav file, or leave it out.")
        found = found._replace(subtype=subtype_of(encoding))
    if found.codec:
        import_extra("av", "media", f"Writing .{ending}")
    return found


def wav_header(rate: int, subtype: str = "PCM_16", size: int | None = None) -> bytes:
    """For `size` bytes of samples and then `WAV_COMMENT`. A stream claims the most that a WAV holds."""
    tag, width = _WAV_TAGS[subtype]
    sizes = (0xFFFFFFFF,) * 2 if size is None else (36 + size + len(WAV_COMMENT), size)
    form = struct.pack("<IHHIIHH", 16, tag, 1, rate, width * rate, width, 8 * width)
    return struct.pack("<4sI8s20s4sI", b"RIFF", sizes[0], b"WAVEfmt ", form, b"data", sizes[1])
