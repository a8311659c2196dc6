"""When each word is said, and those times as JSON or subtitles."""

import bisect
import html
import json
import os
import textwrap
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from tf_tts.errors import UserError
from tf_tts.runtime.speech import Word
from tf_tts.text.front_end import WordSpan

Sentences = Iterable[Sequence[Word]]

_CUE_CHARACTERS = 42
# Players read these as tags and style codes, and SRT has no escapes, so their full-width twins stand in.
_PLAIN = str.maketrans("<>{}", "＜＞｛｝")


def time_words(spans: Sequence[WordSpan], bounds: np.ndarray) -> tuple[Word, ...]:
    """`bounds` are the seconds at which each symbol starts, and then the end. Words never reached are left out."""

    def when(symbol: int) -> float:
        return round(float(bounds[min(symbol, len(bounds) - 1)]), 3)

    # The space after a word holds its last sound as often as not, so it counts as the word's.
    return tuple(Word(s.written, when(s.first), when(s.last + 2)) for s in spans if s.first < len(bounds) - 1)


def words_at(spans: Sequence[WordSpan], symbols: Sequence[int]) -> tuple[str, ...]:
    """The written words that hold these symbols. A symbol before the first belongs to a word that was cut in two."""
    firsts = [span.first for span in spans]
    found = {max(bisect.bisect(firsts, symbol) - 1, 0) for symbol in symbols}
    return tuple(span.written for index, span in enumerate(spans) if index in found)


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
