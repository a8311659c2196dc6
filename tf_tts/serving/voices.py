"""The voices that a server was started with. A request can only choose among these, by name."""

import os
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from tf_tts import loading
from tf_tts.errors import UserError
from tf_tts.runtime.engine import Engine
from tf_tts.runtime.options import SynthesisOptions
from tf_tts.store import bundled
from tf_tts.text.documents.form import Paragraph, TextSpan
from tf_tts.text.languages import language_for


class ServedVoice(NamedTuple):
    name: str
    engine: Engine
    description: str = ""
    gender: str = ""


def paths_by_name(flags: Sequence[str]) -> dict[str, str]:
    """Each --voice is NAME=PATH, or a path whose last folder is its name."""
    paths: dict[str, str] = {}
    for flag in flags:
        named = None if os.path.exists(flag) else re.fullmatch(r"([\w.-]+)=(.*)", flag)
        if not (path := named[2] if named else flag):
            raise UserError(f"--voice={flag} names no voice. Name a folder, or leave the flag out.")
        folders = os.path.abspath(path).split(os.sep)
        name = named[1] if named else folders[-2] if folders[-1].isdecimal() else folders[-1]  # not an export's version
        if name in paths:
            raise UserError(f"Two voices would be named {name}. Give one another name: --voice=NAME={path}")
        paths[name] = path
    return paths or {name: name for name in bundled.VOICES}


class VoiceTable:
    def __init__(self, paths: Mapping[str, str], **choice: Any) -> None:
        """`choice` is for `load_engine`."""
        self.voices: dict[str, ServedVoice] = {}
        for name, path in paths.items():
            engine, known = loading.load_engine(path, **choice), bundled.VOICES.get(path)
            engine.other_voice = lambda wanted: found.engine if (found := self.like(wanted)) else None
            self.voices[name] = ServedVoice(name, engine, *((known.description, known.gender) if known else ()))
        self.default = next(iter(self.voices.values()))

    def warm_up(self) -> None:
        """Loads and compiles all that the first request would have to wait for."""
        for voice in self.voices.values():
            texts = language_for(voice.engine.front_end.language).warm_up_texts
            voice.engine.read_parts([Paragraph((TextSpan(text),)) for text in texts], SynthesisOptions())
            voice.engine.sample(SynthesisOptions())

    def like(self, wanted: str) -> ServedVoice | None:
        """The voice of that name, or the first of that gender."""
        return self.voices.get(wanted) or next((each for each in self.voices.values() if each.gender == wanted), None)

    def named(self, name: str | None) -> ServedVoice:
        if name is not None and name not in self.voices:
            raise UserError(f"There is no voice named {name[:80]!r}. Choose from: {', '.join(self.voices)}.")
        return self.default if name is None else self.voices[name]
