"""Flagfiles and presets, read so that a mistake can be traced to its line."""

import dataclasses
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from tf_tts.errors import UserError
from tf_tts.textfile import read_lines

_MAX_NESTING = 8
_PACKAGE = Path(__file__).parents[1]
# A wheel holds the checkout's flags/ inside the package.
PRESET_FOLDER = _PACKAGE / "flags" if (_PACKAGE / "flags").is_dir() else _PACKAGE.parent / "flags"


@dataclasses.dataclass(frozen=True)
class Source:
    """A flagfile, or a stretch of the command line."""

    parts: tuple[tuple[str, Sequence[str]], ...]  # where some arguments are, for errors, and those arguments
    is_file: bool = False


def split_sources(arguments: Sequence[str]) -> list[Source]:
    """Cuts a command line at each --flagfile, and reads that file."""
    pending: list[str] = []
    sources, remaining = [], iter(arguments)
    for argument in remaining:
        name, equals, value = argument.partition("=")
        if name in ("--flagfile", "-flagfile"):
            sources += [Source((("", pending),)), read_flagfile(value if equals else next(remaining, ""))]
            pending = []
        else:
            pending.append(argument)
    return [*sources, Source((("", pending),))]


def read_flagfile(path: str | Path) -> Source:
    return Source(tuple(_read_parts(os.path.expanduser(path), _MAX_NESTING)), is_file=True)


def _read_parts(path: str, depth: int) -> Iterator[tuple[str, list[str]]]:
    if not depth:
        raise UserError(f"{path} includes itself through --flagfile. Remove that line.")
    for number, line in enumerate(map(str.strip, read_lines(path)), start=1):
        if not line or line.startswith(("#", "//")):
            continue
        place = f"{path}, line {number}: "
        match = re.fullmatch(r"(--?[\w.]+)(?:(?:\s*=\s*|\s+)(?![#\s])(.*?))?(?:\s+#\s.*)?", line)
        if not match:
            raise UserError(f"{place}write one flag on each line, as --name=value, and start comments with #.")
        name, value = match.groups()
        # No shell has taken the quotes off, or put the home folder in.
        if value and (quoted := re.fullmatch(r"""(["'])(.*)\1""", value)):
            value = quoted[2]
        if value and value.startswith("~/"):
            value = os.path.expanduser(value)
        if name.lstrip("-") == "flagfile":
            yield from _read_parts(value or "", depth - 1)
        else:
            yield place, [name if value is None else f"{name}={value}"]


def preset_names() -> list[str]:
    return sorted(path.stem for path in PRESET_FOLDER.glob("*.flags"))


def read_preset(name: str) -> Source:
    if name not in preset_names():
        raise UserError(f"There is no --preset={name}. Choose from: {', '.join(preset_names())}.")
    return read_flagfile(PRESET_FOLDER / f"{name}.flags")


def flag_lines(flags: Mapping[str, object]) -> str:
    """A flagfile that `read_flagfile` reads back as `flags`."""
    return "".join(f"--{name}={value}\n" if value != "" else f'--{name}=""\n' for name, value in flags.items())
