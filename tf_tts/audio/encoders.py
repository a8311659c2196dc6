"""An encoder for each type of audio file, which takes speech a block at a time."""

import contextlib
import io
import os
from collections.abc import Iterator
from typing import IO, Protocol

import numpy as np
import soundfile
import soxr

from tf_tts.audio.files import blocks_of, require_room, to_bytes, to_pcm
from tf_tts.audio.formats import MAX_WAV_SAMPLES, RAW, SYNTHETIC, AudioFormat
from tf_tts.audio.mp4 import as_mp4
from tf_tts.audio.tags import Tags, tagged_flac, tagged_mp3, tagged_ogg
from tf_tts.errors import UserError

_BLOCK = 1 << 16  # libsndfile's Vorbis encoder crashes on a long write
_TAGGED = {"MP3": tagged_mp3, "FLAC": tagged_flac, "OGG": tagged_ogg}


class Encoder(Protocol):
    def write(self, audio: np.ndarray) -> None:
        """Takes float32 [samples]."""

    def close(self) -> None: ...


class _Raw:
    def __init__(self, file: IO[bytes], subtype: str) -> None:
        self._file, self._subtype = file, subtype

    def write(self, audio: np.ndarray) -> None:
        self._file.write(to_bytes(audio, self._subtype))

    def close(self) -> None:
        self._file.flush()


class _SoundFile:
    def __init__(self, file: IO[bytes], rate: int, kind: AudioFormat) -> None:
        self._target, self._container = file, kind.container
        subtype = kind.subtype if kind.container == "WAV" else None
        # Given a descriptor, libsndfile reports a full disk. Through Python's methods, it cannot.
        # It gets a copy to own, since some versions close it after a failure whatever they are asked.
        target = file if isinstance(file, io.BytesIO) else os.dup(file.fileno())
        quality = {} if kind.compression is None else {"compression_level": kind.compression}
        with self._as_os_error():
            self._file = soundfile.SoundFile(target, "w", rate, 1, subtype, format=kind.container, **quality)
            if kind.container != "WAV":
                self._file.comment = SYNTHETIC

    def write(self, audio: np.ndarray) -> None:
        if self._container == "WAV" and self._file.frames + len(audio) > MAX_WAV_SAMPLES:
            raise UserError("The audio is over the 4 GB that a WAV file holds. Write FLAC, MP3 or M4B.")
        samples = to_pcm(audio) if self._container in ("WAV", "FLAC") else audio
        with self._as_os_error():
            for start in range(0, len(samples), _BLOCK):
                self._file.write(samples[start : start + _BLOCK])

    def close(self) -> None:
        with self._as_os_error(), self._file:
            if self._container == "WAV":  # it then follows the samples, which many programs expect at byte 44
                self._file.comment = SYNTHETIC
        require_room(self._target)  # libsndfile does not report a failure of its last writes

    @contextlib.contextmanager
    def _as_os_error(self) -> Iterator[None]:
        try:
            yield
        except (soundfile.LibsndfileError, AssertionError) as error:  # soundfile asserts that all was written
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


def open_encoder(file: IO[bytes], kind: AudioFormat, rate: int) -> Encoder:
    """`rate` is that of the audio given, which is resampled if the format has no such rate.

    A file with tags, and any M4A or M4B, then needs `finished`.
    """
    target = kind.rate_for(rate)
    encoder: Encoder
    if kind.codec:
        from tf_tts.audio.media import MediaEncoder  # PyAV is an extra

        encoder = MediaEncoder(file, kind, target)
    elif kind.container == RAW.container:
        encoder = _Raw(file, kind.subtype)
    else:
        encoder = _SoundFile(file, target, kind)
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


def finished(file: IO[bytes], kind: AudioFormat, rate: int, seconds: float, tags: Tags) -> Iterator[bytes]:
    """The blocks of the final file, from the one that an encoder for `kind` and `rate` has closed."""
    file.seek(0)
    if not (kind.has_tags and seconds):  # given no audio, an encoder may not even write its header
        return blocks_of(file)
    if kind.brand:
        return as_mp4(file, tags, kind.brand, kind.rate_for(rate), round(seconds * kind.rate_for(rate)))
    return _TAGGED[kind.container.upper()](file, tags)


def encode(audio: np.ndarray, kind: AudioFormat, rate: int) -> bytes:
    """A whole file."""
    with closing_encoder(open_encoder(file := io.BytesIO(), kind, rate)) as encoder:
        encoder.write(np.ascontiguousarray(audio, np.float32))
    return b"".join(finished(file, kind, rate, len(audio) / rate, Tags()))
