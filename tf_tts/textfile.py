"""Reading the text files that users type: UTF-8, or UTF-16 with a byte-order mark."""

import itertools
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

import webencodings

from tf_tts.errors import UserError

_BLOCK, _MAX_BYTES = 1 << 16, 1_000_000_000


def decode_lines(file: IO[bytes], source: str, max_bytes: int) -> list[str]:
    """Splits a file at line ends of any system. `source` names it in an error."""
    blocks = list(itertools.islice(iter(lambda: file.read(_BLOCK), b""), max_bytes // _BLOCK + 1))
    _check_size(sum(map(len, blocks)), source, max_bytes)
    return re.split(r"\r\n|\r|\n", "".join(_decoded(blocks, source)))


def arriving_pieces(pipe: IO[bytes], source: str) -> Iterator[str]:
    """The text of an unbuffered file, as it comes."""
    return _decoded(iter(lambda: pipe.read(_BLOCK), b""), source)


def arriving_lines(pieces: Iterable[str], source: str, max_bytes: int) -> Iterator[str]:
    """Each as soon as it ends. The limit is on one line."""
    unended = ""
    for text in pieces:
        *ended, unended = (unended + text).split("\n")
        for line in ended:
            yield from line.rstrip("\r").split("\r")
        _check_size(len(unended), source, max_bytes)
    if unended:
        yield from unended.rstrip("\r").split("\r")


def all_lines(arriving: Iterable[str], source: str, max_bytes: int) -> list[str]:
    """Waits for the rest of `arriving_lines`. The limit is on all of them."""
    lines, size = [], 0
    for line in arriving:
        _check_size(size := size + len(line.encode()) + 1, source, max_bytes)
        lines.append(line)
    return lines


def _check_size(size: int, source: str, max_bytes: int) -> None:
    if size > max_bytes:
        raise UserError(f"{source} is over the limit of {max_bytes:,} bytes. Divide it.")


def _decoded(blocks: Iterable[bytes], source: str) -> Iterator[str]:
    decoder, line = webencodings.IncrementalDecoder("utf-8", errors="strict"), 1
    for block in itertools.chain(blocks, [b""]):
        try:
            text = decoder.decode(block, final=not block)
        except UnicodeDecodeError as error:
            raise _not_text(source, line + error.object.count(b"\n", 0, error.start)) from error
        if "\0" in text:  # UTF-16 without a byte-order mark is valid UTF-8, but for its NULs
            raise _not_text(source, line + text.count("\n", 0, text.index("\0")))
        line += text.count("\n")
        yield text


def _not_text(source: str, line: int) -> UserError:
    return UserError(f"{source}, line {line}, is not UTF-8 text. Save the file as UTF-8.")


def read_lines(path: str | Path, max_bytes: int = _MAX_BYTES) -> list[str]:
    try:
        with open(path, "rb") as file:
            return decode_lines(file, str(path), max_bytes)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
