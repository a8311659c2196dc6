"""Decoding through PyAV, which is the `media` extra."""

import contextlib
import itertools
from collections.abc import Callable, Iterator
from typing import IO, Any

import av
import numpy as np

# Only containers that hold their own audio. A playlist could name other files, or a server.
_CONTAINERS = "aac,ac3,amr,ape,asf,avi,caf,eac3,flac,flv,matroska,mov,mp3,mpeg,mpegts,mxf,ogg,wav,wv"
_OPTIONS = {"format_whitelist": _CONTAINERS, "protocol_whitelist": "none"}
# Before version 19, PyAV fails to open a file whose tags are not UTF-8, unless it is told not to.
_ANY_TAGS: dict[str, Any] = {"metadata_errors": "ignore"} if int(av.__version__.partition(".")[0]) < 19 else {}
_BLOCK = 1 << 16


def _blocks(container: Any, stream: Any, channels: int, rate: int) -> Iterator[np.ndarray]:
    """With every channel, since FFmpeg's own downmix lets them cancel."""
    floats = av.AudioResampler("flt", rate=rate, frame_size=_BLOCK)
    for frame in itertools.chain(container.decode(stream), [None]):
        if frame is not None:
            frame.pts = None  # browsers leave gaps in their times
        yield from (block.to_ndarray().reshape(block.samples, channels) for block in floats.resample(frame))


@contextlib.contextmanager
def decode(
    file: IO[bytes], unreadable: Callable[..., Exception]
) -> Iterator[tuple[str, int, int, None, Iterator[np.ndarray]]]:
    """The fields of a `Recording`, for the file's first sound track that can be decoded."""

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
        if not (tracks := container.streams.audio) and container.streams.video:
            raise unreadable("has no sound track")
        decoders = ((track, track.codec_context) for track in tracks if track.codec_context)
        usable = [(track, codec) for track, codec in decoders if codec.sample_rate and codec.layout.nb_channels]
        if not usable:
            raise unreadable()
        stream, codec = usable[0]
        rate, channels = codec.sample_rate, codec.layout.nb_channels
        name = {"mov": "MP4", "matroska": "WebM"}.get(first := container.format.name.split(",")[0], first.upper())
        yield f"{name} {codec.name.upper()}", rate, channels, None, guarded(_blocks(container, stream, channels, rate))
