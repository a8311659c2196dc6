"""Reading the text files that users type."""

import re
from pathlib import Path

from tf_tts.errors import UserError


def decode_lines(content: bytes, source: str) -> list[str]:
    """Splits UTF-8 bytes at line ends of any system. `source` names them in an error."""
    try:
        # UTF-16 without a byte-order mark is valid UTF-8, but for its NULs.
        text = content.replace(b"\0", b"\xff").decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UserError(f"{source}, line {line}, is not UTF-8 text. Save the file as UTF-8.") from error
    return re.split(r"\r\n|\r|\n", text)


def read_lines(path: str | Path) -> list[str]:
    try:
        return decode_lines(Path(path).read_bytes(), str(path))
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
