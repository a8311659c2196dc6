"""Word times as JSON or subtitles."""

import html
import json
import os
import textwrap
from collections.abc import Iterable, Iterator, Sequence

from tf_tts.errors import UserError
from tf_tts.runtime.speech import Word

Sentences = Iterable[Sequence[Word]]

_CUE_CHARACTERS = 42
# Players read these as tags and style codes, and SRT has no escapes, so their full-width twins stand in.
_PLAIN = str.maketrans("<>{}", "＜＞｛｝")


def as_json(sentences: Sentences) -> Iterator[str]:
    yield "["
    for index, word in enumerate(word for words in sentences for word in words):
        yield "," * bool(index) + "\n" + textwrap.indent(json.dumps(word._asdict(), indent=1, ensure_ascii=False), " ")
    yield "\n]\n"


def as_srt(sentences: Sentences) -> Iterator[str]:
    for number, cue in enumerate(_cues(sentences), start=1):
        yield f"{number}\n{_times(cue)}\n{_line(cue).translate(_PLAIN)}\n\n"


def as_vtt(sentences: Sentences) -> Iterator[str]:
    yield "WEBVTT\n\n"
    for cue in _cues(sentences):
        yield f"{_times(cue).replace(',', '.')}\n{html.escape(_line(cue), quote=False)}\n\n"


FORMATS = {".json": as_json, ".srt": as_srt, ".vtt": as_vtt}


def ending_of(path: str) -> str:
    if (ending := os.path.splitext(path)[1].lower()) not in FORMATS:
        raise UserError(f"--timestamps={path} names no format. End it in .json, .srt or .vtt.")
    return ending


def _line(words: Sequence[Word]) -> str:
    return " ".join(word.text for word in words)


def _cues(sentences: Sentences) -> Iterator[list[Word]]:
    """A cue is one line, and ends with its sentence. A heading is a sentence of its own."""
    for words in sentences:
        cue: list[Word] = []
        for word in words:
            if cue and len(_line([*cue, word])) > _CUE_CHARACTERS:
                yield cue
                cue = []
            cue.append(word)
        if cue:
            yield cue


def _times(cue: Sequence[Word]) -> str:
    return f"{_clock(cue[0].start)} --> {_clock(cue[-1].end)}"


def _clock(seconds: float) -> str:
    whole, thousandths = divmod(round(1000 * seconds), 1000)
    return f"{whole // 3600:02d}:{whole // 60 % 60:02d}:{whole % 60:02d},{thousandths:03d}"
