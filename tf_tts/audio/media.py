"""Encoding through PyAV, which is the `media` extra."""

import gc
import io
import itertools
import logging
from fractions import Fraction
from typing import IO, Any

import av
import numpy as np

from tf_tts.audio.files import require_room
from tf_tts.audio.formats import SYNTHETIC, AudioFormat, Tags

log = logging.getLogger(__name__)

# Bits a second. At their default effort, these encoders take as long as the speech does to make.
_CODECS = {
    "aac": (64_000, {"aac_coder": "fast"}),
    "libmp3lame": (64_000, {"compression_level": "7"}),
    "libopus": (40_000, {"compression_level": "5"}),
}
_PICTURES = {b"\xff\xd8\xff": "jpeg_pipe", b"\x89PN": "png_pipe"}  # never probed, as a playlist could name other files
_AUDIOBOOK = "2"  # among iTunes's kinds of media
_OPENED, _COLLECT_EVERY = itertools.count(1), 16
_MILLISECOND = Fraction(1, 1000)


def read_cover(content: bytes) -> Any | None:
    """Its opened container, or None if it is not a whole JPEG or PNG."""
    if content[:3] not in _PICTURES:
        return None
    try:
        picture = av.open(io.BytesIO(content), "r", format=_PICTURES[content[:3]])
    except av.FFmpegError:
        return None
    return picture if picture.streams.video[0].codec_context.width else None


class MediaEncoder:
    def __init__(self, file: IO[bytes], kind: AudioFormat, rate: int, tags: Tags) -> None:
        # PyAV's encoders lie in reference cycles of a few objects and half a megabyte, which Python is slow to notice.
        if next(_OPENED) % _COLLECT_EVERY == 0:
            gc.collect()
        # With bitexact, Ogg's serial number is not random, so the same audio gives the same bytes.
        options = {"fflags": "+bitexact", "flush_packets": str(int(not file.seekable()))}
        options |= (
            {"brand": kind.brand} if kind.brand else {"page_duration": "200000"} if kind.container == "ogg" else {}
        )
        # A buffer's failed write fails again at each seek, and PyAV prints a traceback for every error but the last.
        self._file, self._failed = getattr(file, "raw", file), False
        self._container = av.open(self._file, "w", format=kind.container, container_options=options)
        bit_rate, effort = _CODECS.get(kind.codec, (0, {}))
        self._stream: Any = self._container.add_stream(kind.codec, rate, effort, layout="mono", bit_rate=bit_rate)
        self._rate, self._samples, self._tags = rate, 0, tags if kind.has_chapters else Tags()
        named = {"title": self._tags.title, "album": self._tags.title, "artist": self._tags.author}
        named["comment"] = SYNTHETIC
        named["media_type"] = _AUDIOBOOK * (kind.brand == "M4B ")
        self._container.metadata.update({key: _storable(value) for key, value in named.items() if value})
        if self._tags.cover:
            self._add_cover(self._tags.cover)

    def _add_cover(self, content: bytes) -> None:
        if (picture := read_cover(content)) is None:
            log.warning("The cover is not a JPEG or a PNG, so it is left out. --cover can give another.")
            return
        with picture:
            stream = self._container.add_stream_from_template(picture.streams.video[0])
            stream.disposition = av.stream.Disposition.attached_pic.value
            packet = av.Packet(content)
            packet.stream, packet.pts, packet.dts, packet.time_base = stream, 0, 0, _MILLISECOND
            self._container.mux(packet)

    def write(self, audio: np.ndarray) -> None:
        if len(audio):
            frame = av.AudioFrame.from_ndarray(audio[None], format="flt", layout="mono")
            frame.rate, frame.pts, frame.time_base = self._rate, self._samples, Fraction(1, self._rate)
            self._samples += len(audio)
            self._mux(self._stream.encode(frame))

    def _mux(self, packets: list[av.Packet]) -> None:
        if not self._failed:  # FFmpeg crashes on a packet that follows a failed one
            self._failed = True
            self._container.mux(packets)
            self._failed = False

    def close(self) -> None:
        try:
            with self._container:
                self._mux(self._stream.encode(None))
                self._add_chapters()
        finally:
            require_room(self._file)  # PyAV may pass over a short write, or give an error that hides the system's

    def _add_chapters(self) -> None:
        if chapters := self._tags.chapters:
            bounds = [round(1000 * start) for start, _ in chapters] + [1000 * self._samples // self._rate]
            self._container.set_chapters(
                [
                    {"id": index + 1, "start": start, "end": max(start, end), "time_base": _MILLISECOND}
                    | {"metadata": {"title": _storable(title)}}  # type: ignore[misc]
                    for index, ((_, title), start, end) in enumerate(zip(chapters, bounds, bounds[1:], strict=False))
                ]
            )


def _storable(text: str) -> str:
    """A chapter's title holds 255 bytes, and FFmpeg would cut it inside a character."""
    return text.encode(errors="replace")[:255].decode(errors="ignore")
