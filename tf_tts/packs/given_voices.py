"""The voices that repeated --voice flags give, by name."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from tf_tts.audio.recordings import SUFFIXES
from tf_tts.errors import UserError
from tf_tts.packs.listing import voice_cards


def is_clip(path: str) -> bool:
    return Path(path).suffix.lower() in SUFFIXES and not os.path.isdir(path)


def paths_by_name(flags: Sequence[str]) -> dict[str, str]:
    """Each --voice is NAME=PATH, or a path whose last part is its name. A path may be that of a clip to clone."""
    paths: dict[str, str] = {}
    for flag in flags:
        named = None if os.path.exists(flag) else re.fullmatch(r"([\w.-]+)=(.*)", flag, re.DOTALL)
        if not (path := named[2] if named else flag):
            raise UserError(f"--voice={flag} names no voice. Name a folder, or leave the flag out.")
        folders = os.path.abspath(path).split(os.sep)
        last = folders[-2] if folders[-1].isdecimal() else folders[-1]  # not an export's version
        name = named[1] if named else Path(last).stem if is_clip(path) else re.sub(r"(?i)(?<=.)\.zip$", "", last)
        if name in paths:
            raise UserError(f"Two voices would be named {name}. Give one another name: --voice=NAME={path}")
        paths[name] = path
    return paths or {name: name for name, _ in voice_cards()}
