"""The picture on a book's cover."""

import struct
from typing import NamedTuple

MAX_COVER_BYTES = 16_000_000  # a FLAC file holds no more
_PNG_START = b"\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR"
_JPEG_FRAMES = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}  # the markers of a segment that gives the size
_MOST_JPEG_SEGMENTS = 1000  # before that one


class Cover(NamedTuple):
    content: bytes
    media_type: str
    width: int
    height: int


def read_cover(content: bytes) -> Cover | None:
    """None unless it is a whole JPEG or PNG that every type of audio file can hold."""
    if len(content) > MAX_COVER_BYTES:
        return None
    if content.startswith(_PNG_START) and b"IEND" in content[24:]:
        return Cover(content, "image/png", *struct.unpack_from(">II", content, len(_PNG_START)))
    return _read_jpeg(content) if content.startswith(b"\xff\xd8") else None


def _read_jpeg(content: bytes) -> Cover | None:
    place = 2
    for _ in range(_MOST_JPEG_SEGMENTS):
        if (place := content.find(b"\xff", place)) < 0 or place + 9 > len(content):
            break
        marker, length, height, width = struct.unpack_from(">xBHxHH", content, place)
        if marker in _JPEG_FRAMES:
            return Cover(content, "image/jpeg", width, height) if content.find(b"\xff\xd9", place) > 0 else None
        place += 1 if marker == 0xFF else 2 + length  # a marker may be padded
    return None
