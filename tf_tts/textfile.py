"""Reading the text files that users type."""

import itertools
import re
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from tf_tts.errors import UserError

_BLOCK, _MAX_BYTES = 1 << 16, 1_000_000_000


def decode_lines(file: BinaryIO, source: str, max_bytes: int) -> list[str]:
    """Splits a UTF-8 file at line ends of any system. `source` names it in an error."""
    content = b"".join(itertools.islice(iter(lambda: file.read(_BLOCK), b""), max_bytes // _BLOCK + 1))
    return _decoded(content, source, max_bytes, first_line=1)


def arriving_lines(pipe: BinaryIO, source: str, max_bytes: int) -> Iterator[str]:
    """The same for each line as soon as it ends. The limit is on one line."""
    for number, line in enumerate(iter(lambda: pipe.readline(max_bytes + 1), b""), start=1):
        yield from _decoded(line.rstrip(b"\r\n"), source, max_bytes, number)


def _decoded(content: bytes, source: str, max_bytes: int, first_line: int) -> list[str]:
    if len(content) > max_bytes:
        raise UserError(f"{source} is over the limit of {max_bytes:,} bytes. Divide it.")
    try:
        # UTF-16 without a byte-order mark is valid UTF-8, but for its NULs.
        text = content.replace(b"\0", b"\xff").decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + first_line
        raise UserError(f"{source}, line {line}, is not UTF-8 text. Save the file as UTF-8.") from error
    return re.split(r"\r\n|\r|\n", text)


def read_lines(path: str | Path, max_bytes: int = _MAX_BYTES) -> list[str]:
    try:
        with open(path, "rb") as file:
            return decode_lines(file, str(path), max_bytes)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
