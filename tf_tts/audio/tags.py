"""Title, author, album, track and cover in MP3, FLAC and Ogg files.

Each function gives an encoder's file again, in blocks, with these tags in place of its own. libsndfile cannot store a
cover, and writes an MP3's text as Latin-1.
"""

import base64
import dataclasses
import itertools
import struct
import zlib
from collections.abc import Iterator
from typing import IO, NamedTuple

from tf_tts.audio.covers import Cover
from tf_tts.audio.files import blocks_of
from tf_tts.audio.formats import SYNTHETIC

_FRONT_COVER = 3  # among ID3's and FLAC's kinds of picture
_FLAC_COMMENTS, _FLAC_PICTURE, _FLAC_LAST = 4, 6, 0x80
_OGG_HEADER, _OGG_CONTINUED, _OGG_SEGMENT = struct.Struct("<5sBqIIIB"), 1, 255
_REVERSED_BITS = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))
_MAX_CHARACTERS = 1000


@dataclasses.dataclass
class Tags:
    title: str = ""
    author: str = ""
    album: str = ""
    track: tuple[int, int] | None = None  # its number, and how many there are
    cover: Cover | None = None
    chapters: list[tuple[float, str]] = dataclasses.field(default_factory=list)  # starts; read once the audio ends

    def texts(self, title: str, author: str, album: str) -> dict[str, str]:
        """Those that are set, under the given names."""
        named = {title: self.title, author: self.author, album: self.album}
        return {name: storable(text) for name, text in named.items() if text}


def storable(text: str) -> str:
    return text[:_MAX_CHARACTERS].replace("\0", "").encode(errors="replace").decode()


def tagged_mp3(file: IO[bytes], tags: Tags) -> Iterator[bytes]:
    """With ID3v2.3, which more players read than 2.4."""
    texts = tags.texts("TIT2", "TPE1", "TALB") | ({"TRCK": "{}/{}".format(*tags.track)} if tags.track else {})
    frames = {name: b"\1\xff\xfe" + text.encode("utf-16-le") for name, text in texts.items()}
    frames["COMM"] = b"\0eng\0" + SYNTHETIC.encode()
    if tags.cover:
        frames["APIC"] = b"\0%b\0%c\0%b" % (tags.cover.media_type.encode(), _FRONT_COVER, tags.cover.content)
    tag = b"".join(struct.pack(">4sIH", name.encode(), len(body), 0) + body for name, body in frames.items())
    shifts = (21, 14, 7, 0)  # a tag's size has seven bits in each byte
    yield b"ID3\3\0\0" + bytes(len(tag) >> shift & 0x7F for shift in shifts) + tag
    old = file.read(10)
    file.seek(10 + sum(byte << shift for byte, shift in zip(old[6:], shifts, strict=True)) if old[:3] == b"ID3" else 0)
    yield from blocks_of(file)


def _counted(content: bytes, order: str) -> bytes:
    return struct.pack(f"{order}I", len(content)) + content


def _vorbis_comments(tags: Tags, **others: str) -> bytes:
    texts = tags.texts("TITLE", "ARTIST", "ALBUM") | {"COMMENT": SYNTHETIC} | others
    if tags.track:
        texts["TRACKNUMBER"], texts["TRACKTOTAL"] = map(str, tags.track)
    fields = b"".join(_counted(f"{name}={text}".encode(), "<") for name, text in texts.items())
    return _counted(b"tf_tts", "<") + struct.pack("<I", len(texts)) + fields


def _flac_picture(cover: Cover) -> bytes:
    kind = struct.pack(">I", _FRONT_COVER) + _counted(cover.media_type.encode(), ">") + _counted(b"", ">")
    return kind + struct.pack(">4I", cover.width, cover.height, 24, 0) + _counted(cover.content, ">")


def tagged_flac(file: IO[bytes], tags: Tags) -> Iterator[bytes]:
    yield file.read(4)
    blocks, kind = {}, 0
    while not kind & _FLAC_LAST:
        kind, size = divmod(int.from_bytes(file.read(4), "big"), 1 << 24)
        blocks[kind & ~_FLAC_LAST] = file.read(size)
    blocks[_FLAC_COMMENTS] = _vorbis_comments(tags)
    if tags.cover:
        blocks[_FLAC_PICTURE] = _flac_picture(tags.cover)
    for number, (kind, content) in enumerate(blocks.items(), 1):
        yield bytes([kind | _FLAC_LAST * (number == len(blocks))]) + len(content).to_bytes(3, "big") + content
    yield from blocks_of(file)


class _Page(NamedTuple):
    flags: int
    granule: int  # -1 if no packet ends on it
    lacing: bytes  # its segments' lengths. A packet ends with one that is not full
    body: bytes


def _read_pages(file: IO[bytes]) -> Iterator[_Page]:
    while header := file.read(_OGG_HEADER.size):
        _, flags, granule, *_, segments = _OGG_HEADER.unpack(header)
        yield _Page(flags, granule, lacing := file.read(segments), file.read(sum(lacing)))


def _read_packets(pages: Iterator[_Page], count: int) -> list[bytes]:
    """The last of them must end its page."""
    packets = [b""]
    while len(packets) <= count:
        page, place = next(pages), 0
        for size in page.lacing:
            packets[-1] += page.body[place : (place := place + size)]
            packets += [b""] * (size < _OGG_SEGMENT)
    return packets[:-1]


def _header_pages(packet: bytes) -> Iterator[_Page]:
    lacing = bytes([_OGG_SEGMENT] * (len(packet) // _OGG_SEGMENT) + [len(packet) % _OGG_SEGMENT])
    for first in range(0, len(lacing), 255):
        own, start = lacing[first : first + 255], first * _OGG_SEGMENT
        yield _Page(_OGG_CONTINUED * bool(first), -(own[-1] == _OGG_SEGMENT), own, packet[start : start + sum(own)])


def _ogg_checksum(page: bytes) -> bytes:
    """Ogg's CRC is zlib's with the bits in the other order, and with no inversions."""
    mirrored = zlib.crc32(page.translate(_REVERSED_BITS), 0xFFFFFFFF) ^ 0xFFFFFFFF
    return mirrored.to_bytes(4, "big").translate(_REVERSED_BITS)


def tagged_ogg(file: IO[bytes], tags: Tags) -> Iterator[bytes]:
    """Vorbis or Opus. The serial number comes from the content, so that the same speech gives the same bytes."""
    first = next(pages := _read_pages(file))
    picture = {"METADATA_BLOCK_PICTURE": base64.b64encode(_flac_picture(tags.cover)).decode()} if tags.cover else {}
    comments, is_opus = _vorbis_comments(tags, **picture), first.body.startswith(b"OpusHead")
    packets = _read_packets(pages, 1 if is_opus else 2)
    packets[0] = b"OpusTags" + comments if is_opus else b"\3vorbis" + comments + b"\1"
    audio = list(itertools.islice(pages, 1))
    serial = zlib.crc32(b"".join([comments, *(page.body for page in audio)])) >> 1
    for number, page in enumerate(itertools.chain([first], *map(_header_pages, packets), audio, pages)):
        header = _OGG_HEADER.pack(b"OggS\0", page.flags, page.granule, serial, number, 0, len(page.lacing))
        content = header + page.lacing + page.body
        yield content[:22] + _ogg_checksum(content) + content[26:]
