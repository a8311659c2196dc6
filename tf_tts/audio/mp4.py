"""M4A and M4B files, with their index before the audio, so that they play while they download.

FFmpeg's muxer would hold 70 bytes for each AAC frame until the end, or 5 MB an hour. The index itself needs four.
"""

import array
import itertools
import struct
from collections.abc import Iterator, Sequence
from typing import IO, NamedTuple

import numpy as np

from tf_tts.audio.formats import SYNTHETIC
from tf_tts.audio.tags import Tags, storable

_FRAME = 1024  # samples. The encoder's first frame precedes the audio
_ADTS_HEADER, _CHUNK_FRAMES = 7, 32
_ADTS_RATES = (96000, 88200, 64000, 48000, 44100, 32000, 24000, 22050, 16000, 12000, 11025, 8000)
_IDENTITY = struct.pack(">9I", 1 << 16, 0, 0, 0, 1 << 16, 0, 0, 0, 1 << 30)  # a matrix
_AUDIO_TRACK, _CHAPTER_TRACK = 1, 2
_MAX_32_BITS = 2**31 - 1  # some players take these fields as signed
_NO_LANGUAGE, _AUDIOBOOK = 0x55C4, 2
_BINARY, _UTF_8, _INTEGER, _PICTURES = 0, 1, 21, {"image/jpeg": 13, "image/png": 14}  # iTunes's types of value


class _Samples(NamedTuple):
    """A track's frames or titles."""

    durations: Sequence[tuple[int, int]]  # how many in a row have each
    sizes: np.ndarray
    offset: int  # of the first in the file. The others follow it


def _box(name: str, *contents: bytes) -> bytes:
    return b"".join([struct.pack(">I4s", 8 + sum(map(len, contents)), name.encode("latin-1")), *contents])


def _table(name: str, rows: Sequence | np.ndarray, before: bytes = bytes(4), kind: str = ">u4") -> bytes:
    return _box(name, before, struct.pack(">I", len(rows)), np.asarray(rows, kind).tobytes())


def _timed(name: str, flags: int, before: bytes, duration: int, after: bytes) -> bytes:
    """A header with two dates, which are left out, and a duration."""
    is_long = duration > _MAX_32_BITS
    width = 8 if is_long else 4
    return _box(name, bytes([is_long, 0, 0, flags]), bytes(2 * width), before, duration.to_bytes(width, "big"), after)


def _handler(kind: bytes, maker: bytes = bytes(4)) -> bytes:
    return _box("hdlr", bytes(8), kind, maker, bytes(9))


def _media(kind: bytes, header: bytes, description: bytes, rate: int, samples: _Samples, *others: bytes) -> bytes:
    firsts = np.arange(0, len(samples.sizes), _CHUNK_FRAMES)
    chunks = np.add.reduceat(samples.sizes, firsts).astype(np.int64)
    offsets, last = samples.offset + np.cumsum(chunks) - chunks, len(samples.sizes) - firsts[-1]
    runs = [(1, _CHUNK_FRAMES, 1)] * (len(firsts) > 1) + [(len(firsts), last, 1)]
    tables = _box(
        "stbl",
        _box("stsd", struct.pack(">II", 0, 1), description),
        _table("stts", samples.durations),
        _table("stsc", runs),
        _table("stsz", samples.sizes, bytes(8)),
        _table("co64", offsets, kind=">u8") if chunks.sum() > _MAX_32_BITS else _table("stco", offsets),
        *others,
    )
    duration = sum(count * each for count, each in samples.durations)
    in_this_file = _box("dinf", _box("dref", struct.pack(">II", 0, 1), _box("url ", b"\0\0\0\1")))
    return _box(
        "mdia",
        _timed("mdhd", 0, struct.pack(">I", rate), duration, struct.pack(">HH", _NO_LANGUAGE, 0)),
        _handler(kind),
        _box("minf", header, in_this_file, tables),
    )


def _track(number: int, duration: int, *contents: bytes) -> bytes:
    plays = number == _AUDIO_TRACK
    volume = struct.pack(">10xHH2x", plays, plays << 8) + _IDENTITY + bytes(8)
    return _box("trak", _timed("tkhd", 2 + plays, struct.pack(">I4x", number), duration, volume), *contents)


def _descriptor(tag: int, content: bytes) -> bytes:
    return bytes([tag, 0x80, 0x80, 0x80, len(content)]) + content


def _audio_track(sizes: np.ndarray, offset: int, rate: int, length: int, *, has_chapters: bool) -> bytes:
    # AAC-LC in mono. Without the last bytes, which rule out SBR, some decoders double a low rate.
    config = struct.pack(">H", 2 << 11 | _ADTS_RATES.index(rate) << 7 | 1 << 3) + b"\x56\xe5\0"
    mean, most = (round(8 * float(size) * rate / _FRAME) for size in (sizes.mean(), sizes.max()))
    decoder = _descriptor(4, b"\x40\x15\0\0\0" + struct.pack(">II", most, mean) + _descriptor(5, config))
    stream = _descriptor(3, struct.pack(">Hx", _AUDIO_TRACK) + decoder + _descriptor(6, b"\2"))
    description = _box("mp4a", struct.pack(">6xH8xHH4xH2x", 1, 1, 16, rate), _box("esds", bytes(4), stream))
    durations = [(len(sizes) - 1, _FRAME), (1, length - (len(sizes) - 2) * _FRAME)]
    is_long = length > _MAX_32_BITS
    edit = struct.pack(">B3xIQQI" if is_long else ">B3xIIII", is_long, 1, length, _FRAME, 1 << 16)
    # After a seek, decoding must start one frame early.
    roll = (
        _box("sgpd", struct.pack(">B3x4sIIh", 1, b"roll", 2, 1, -1)),
        _table("sbgp", [(len(sizes), 1)], b"\0\0\0\0roll"),
    )
    return _track(
        _AUDIO_TRACK,
        length,
        _box("edts", _box("elst", edit)),
        _box("tref", _box("chap", struct.pack(">I", _CHAPTER_TRACK))) * has_chapters,
        _media(b"soun", _box("smhd", bytes(8)), description, rate, _Samples(durations, sizes, offset), *roll),
    )


def _chapter_track(starts: Sequence[float], titles: Sequence[bytes], offset: int, rate: int, length: int) -> bytes:
    """QuickTime's form, which Apple's players read."""
    bounds = [*(round(1000 * start) for start in starts), 1000 * length // rate]
    durations = [(1, max(end - start, 1)) for start, end in itertools.pairwise(bounds)]
    header = _box("gmhd", _box("gmin", struct.pack(">4x4H4x", 0x40, *[0x8000] * 3)), _box("text", _IDENTITY))
    description = _box("text", struct.pack(">6xHI18xH6x", 1, 1, 1), _box("ftab", struct.pack(">HHx", 1, 1)))
    samples = _Samples(durations, np.array([*map(len, titles)]), offset)
    return _track(_CHAPTER_TRACK, length, _media(b"text", header, description, 1000, samples))


def _short_title(title: str) -> bytes:
    return storable(title).encode()[:255].decode(errors="ignore").encode()


def _user_data(tags: Tags, brand: str) -> bytes:
    texts = tags.texts("©nam", "©ART", "©alb") | {"©cmt": SYNTHETIC}
    values = {name: (_UTF_8, text.encode()) for name, text in texts.items()}
    if tags.track:
        values["trkn"] = _BINARY, struct.pack(">2xHH2x", *(min(each, 0xFFFF) for each in tags.track))
    if brand == "M4B ":
        values["stik"] = _INTEGER, bytes([_AUDIOBOOK])
    if tags.cover:
        values["covr"] = _PICTURES[tags.cover.media_type], tags.cover.content
    items = (_box(name, _box("data", struct.pack(">I4x", kind), value)) for name, (kind, value) in values.items())
    # Nero's form of the chapters, which some other players read, holds 255.
    listed = [(round(start * 1e7), _short_title(title)) for start, title in tags.chapters[:255]]
    chapters = (struct.pack(">QB", start, len(title)) + title for start, title in listed)
    return _box(
        "udta",
        _box("meta", bytes(4), _handler(b"mdir", b"appl"), _box("ilst", *items)),
        _box("chpl", struct.pack(">B7xB", 1, len(listed)), *chapters) * bool(listed),
    )


def _frames(adts: IO[bytes]) -> Iterator[bytes]:
    adts.seek(0)
    while header := adts.read(_ADTS_HEADER):
        yield adts.read((int.from_bytes(header[3:6], "big") >> 5 & 0x1FFF) - _ADTS_HEADER)


def as_mp4(adts: IO[bytes], tags: Tags, brand: str, rate: int, length: int) -> Iterator[bytes]:
    """The AAC of an ADTS file, which was encoded from `length` samples at `rate`, as the blocks of an MP4 file."""
    sizes = np.frombuffer(array.array("I", map(len, _frames(adts))), np.uint32)
    length = min(max(length, (len(sizes) - 2) * _FRAME + 1), (len(sizes) - 1) * _FRAME)  # a resampler rounds it
    encoding = _box("encd", struct.pack(">I", 0x100))  # UTF-8
    titles = [struct.pack(">H", len(text := _short_title(title))) + text + encoding for _, title in tags.chapters]
    text, starts = b"".join(titles), [start for start, _ in tags.chapters]
    size = 8 + len(text) + int(sizes.sum(dtype=np.int64))
    data_header = struct.pack(">I4s", size, b"mdat") if size < 2**32 else struct.pack(">I4sQ", 1, b"mdat", size + 8)

    def head(offset: int) -> bytes:
        defaults = struct.pack(">IH10x", 1 << 16, 1 << 8) + _IDENTITY + struct.pack(">24xI", _CHAPTER_TRACK + 1)
        return _box("ftyp", brand.encode(), b"\0\0\2\0", brand.encode(), b"iso2mp41") + _box(
            "moov",
            _timed("mvhd", 0, struct.pack(">I", rate), length, defaults),
            _audio_track(sizes, offset + len(text), rate, length, has_chapters=bool(titles)),
            _chapter_track(starts, titles, offset, rate, length) if titles else b"",
            _user_data(tags, brand),
        )

    yield head(len(head(0)) + len(data_header))  # its size does not depend on the offsets in it
    yield data_header + text
    frames = _frames(adts)
    while chunk := b"".join(itertools.islice(frames, _CHUNK_FRAMES)):
        yield chunk
