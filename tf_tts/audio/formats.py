"""The types of audio file that speech is written in, and an encoder for each."""

import contextlib
import dataclasses
import io
import os
import struct
from collections.abc import Iterator
from typing import IO, NamedTuple, Protocol

import numpy as np
import soundfile
import soxr

from tf_tts.audio.files import open_wav, to_pcm
from tf_tts.dependencies import import_extra
from tf_tts.errors import UserError

MAX_WAV_SAMPLES = 2**31 - 32
_BLOCK = 1 << 16  # libsndfile's Vorbis encoder crashes on a long write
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


class Encoder(Protocol):
    def write(self, audio: np.ndarray) -> None:
        """Takes float32 [samples]."""

    def close(self) -> None: ...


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


def require_room(file: IO[bytes]) -> None:
    """Raises the system's error if a file on a disk cannot grow by a byte, as is so after a write that fell short."""
    if not isinstance(file, io.BytesIO):
        end = os.lseek(file.fileno(), 0, os.SEEK_END)
        os.write(file.fileno(), b"\0")
        os.ftruncate(file.fileno(), end)


class _Wav:
    def __init__(self, file: IO[bytes], rate: int) -> None:
        self._wav = open_wav(file, rate)

    def write(self, audio: np.ndarray) -> None:
        if self._wav.tell() + len(audio) > MAX_WAV_SAMPLES:
            raise UserError("The audio is over the 4 GB that a WAV file holds. Write FLAC, MP3 or M4B.")
        self._wav.writeframesraw(to_pcm(audio).tobytes())

    def close(self) -> None:
        self._wav.close()


class _Pcm:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def write(self, audio: np.ndarray) -> None:
        self._file.write(to_pcm(audio).tobytes())

    def close(self) -> None:
        self._file.flush()


class _SoundFile:
    def __init__(self, file: IO[bytes], rate: int, container: str) -> None:
        self._errors, self._exact, self._target = soundfile.LibsndfileError, container == "FLAC", file
        # Given a descriptor, libsndfile reports a full disk. Through Python's methods, it cannot.
        target = file if isinstance(file, io.BytesIO) else file.fileno()
        with self._as_os_error():
            self._file = soundfile.SoundFile(target, "w", rate, 1, format=container, closefd=False)

    def write(self, audio: np.ndarray) -> None:
        samples = to_pcm(audio) if self._exact else audio
        with self._as_os_error():
            for start in range(0, len(samples), _BLOCK):
                self._file.write(samples[start : start + _BLOCK])

    def close(self) -> None:
        with self._as_os_error():
            self._file.close()
        require_room(self._target)  # libsndfile does not report a failure of its last writes

    @contextlib.contextmanager
    def _as_os_error(self) -> Iterator[None]:
        try:
            yield
        except (self._errors, AssertionError) as error:  # soundfile asserts that all was written
            require_room(self._target)  # for the system's own reason
            raise OSError("the disk did not take it all") from error


class _Resampled:
    def __init__(self, encoder: Encoder, rate: int, target: int) -> None:
        self._encoder, self._stream = encoder, soxr.ResampleStream(rate, target, 1)

    def write(self, audio: np.ndarray) -> None:
        self._encoder.write(self._stream.resample_chunk(audio))

    def close(self) -> None:
        with closing_encoder(self._encoder):
            self._encoder.write(self._stream.resample_chunk(np.zeros(0, np.float32), last=True))


def open_encoder(file: IO[bytes], kind: AudioFormat, rate: int, tags: Tags | None = None) -> Encoder:
    """`rate` is that of the audio given, which is resampled if the format has no such rate."""
    target = kind.rate_for(rate)
    encoder: Encoder
    if kind.codec:
        from tf_tts.audio.media import MediaEncoder

        encoder = MediaEncoder(file, kind, target, tags or Tags())
    elif kind.container == "PCM":
        encoder = _Pcm(file)
    else:
        encoder = _Wav(file, target) if kind == WAV else _SoundFile(file, target, kind.container)
    return encoder if target == rate else _Resampled(encoder, rate, target)


@contextlib.contextmanager
def closing_encoder(encoder: Encoder) -> Iterator[Encoder]:
    """After a failed write, closing fails too, which must not hide the cause."""
    try:
        yield encoder
    except BaseException:
        with contextlib.suppress(Exception):
            encoder.close()
        raise
    encoder.close()


def encode(audio: np.ndarray, kind: AudioFormat, rate: int) -> bytes:
    """A whole file."""
    with closing_encoder(open_encoder(file := io.BytesIO(), kind, rate)) as encoder:
        encoder.write(np.ascontiguousarray(audio, np.float32))
    return file.getvalue()
