"""Where the daemon looks for its configuration and for modules, and what that configuration says."""

import contextlib
import glob
import os
import shlex
from collections.abc import Iterator
from pathlib import Path

SYSTEM_CONFIG = Path("/etc/speech-dispatcher/speechd.conf")


def _xdg_folder(variable: str, default: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / default)


def user_config() -> Path:
    """If this exists, the daemon reads it in place of the system's."""
    return _xdg_folder("XDG_CONFIG_HOME", ".config") / "speech-dispatcher/speechd.conf"


def user_modules() -> Path:
    """With the daemon's own "..", so that making it also makes the folder that the daemon passes through."""
    return _xdg_folder("XDG_DATA_HOME", ".local/share") / "../libexec/speech-dispatcher-modules"


def values_of(option: str) -> list[str]:
    """The first argument of each line that sets it, in order."""
    lines = _lines(user_config() if os.path.isfile(user_config()) else SYSTEM_CONFIG, set())
    return [value for name, value in lines if name == option.lower()]


def drops_marks() -> bool:
    """Whether the daemon names punctuation itself. It then puts a space for a mark that it does not name."""
    level = ["no", *values_of("SymbolsPreproc")][-1].lower()
    return level not in ("no", "none") and bool(values_of("SymbolsPreprocFile"))


def _lines(path: Path, seen: set[Path]) -> Iterator[tuple[str, str]]:
    if path in seen or not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return
    seen.add(path)
    for line in path.read_text(encoding="utf-8", errors="surrogateescape").splitlines():
        with contextlib.suppress(ValueError):  # a blank line, or a quotation that is not closed
            name, value, *_ = shlex.split(line, comments=True)
            yield name.lower(), value
            if name.lower() == "include":  # relative to the system's folder, even in a user's file
                for included in sorted(glob.glob(value, root_dir=SYSTEM_CONFIG.parent)):
                    yield from _lines(SYSTEM_CONFIG.parent / included, seen)
