"""Decoding through PyAV, which is the `media` extra."""

import contextlib
from collections.abc import Callable, Iterator
from typing import IO, Any

import av
import numpy as np

# Only containers that hold their own audio. A playlist could name other files, or a server.
_OPTIONS = {"format_whitelist": "aac,amr,asf,caf,flac,matroska,mov,mp3,ogg,wav", "protocol_whitelist": "none"}
# Before version 19, PyAV fails to open a file whose tags are not UTF-8, unless it is told not to.
_ANY_TAGS: dict[str, Any] = {"metadata_errors": "ignore"} if int(av.__version__.partition(".")[0]) < 19 else {}
_BLOCK = 1 << 16


def _blocks(container: Any, stream: Any, layout: Any, rate: int) -> Iterator[np.ndarray]:
    planar = av.AudioResampler("fltp", layout, rate, _BLOCK)
    for frame in container.decode(stream):
        frame.pts = None  # browsers leave gaps in their times
        yield from (block.to_ndarray().T for block in planar.resample(frame))
    yield from (block.to_ndarray().T for block in planar.resample(None))


@contextlib.contextmanager
def decode(
    file: IO[bytes], unreadable: Callable[[], Exception]
) -> Iterator[tuple[str, int, int, None, Iterator[np.ndarray]]]:
    """The fields of a `Recording`, for the file's first sound track."""

    def guarded(blocks: Iterator[np.ndarray]) -> Iterator[np.ndarray]:
        try:
            yield from blocks
        except (av.FFmpegError, ValueError) as error:
            raise unreadable() from error

    try:
        container = av.open(file, "r", container_options=_OPTIONS, **_ANY_TAGS)
    except (av.FFmpegError, OSError) as error:  # it seeks to before the start of an empty file
        raise unreadable() from error
    with container:
        stream: Any = next(iter(container.streams.audio), None)
        if stream is None or stream.codec_context is None or not stream.rate or not stream.channels:
            raise unreadable()
        name = {"mov": "MP4", "matroska": "WebM"}.get(first := container.format.name.split(",")[0], first.upper())
        layout = "mono" if stream.channels == 1 else "stereo"
        blocks = guarded(_blocks(container, stream, layout, stream.rate))
        yield f"{name} {stream.codec_context.name.upper()}", stream.rate, min(stream.channels, 2), None, blocks
