"""When each word is said, and those times as JSON or subtitles."""

import json
from collections.abc import Iterator, Sequence

import numpy as np

from tf_tts.runtime.speech import Word
from tf_tts.text.front_end import Span

_CUE_CHARACTERS, _CUE_GAP_SECONDS = 42, 0.6
# Players read these as tags and style codes, and SRT has no escapes, so their full-width twins stand in.
_PLAIN = str.maketrans("<>{}", "＜＞｛｝")


def time_words(spans: Sequence[Span], bounds: np.ndarray) -> tuple[Word, ...]:
    """`bounds` are the seconds at which each symbol starts, and then the end. Words never reached are left out."""

    def when(symbol: int) -> float:
        return round(float(bounds[min(symbol, len(bounds) - 1)]), 3)

    # The space after a word holds its last sound as often as not, so it counts as the word's.
    return tuple(Word(s.written, when(s.first), when(s.last + 2)) for s in spans if s.first < len(bounds) - 1)


def as_json(words: Sequence[Word]) -> bytes:
    return json.dumps([word._asdict() for word in words], indent=1, ensure_ascii=False).encode() + b"\n"


def as_srt(words: Sequence[Word]) -> bytes:
    cues = (
        f"{number}\n{_clock(cue[0].start)} --> {_clock(cue[-1].end)}\n{_line(cue).translate(_PLAIN)}\n\n"
        for number, cue in enumerate(_cues(words), start=1)
    )
    return "".join(cues).encode()


FORMATS = {".json": as_json, ".srt": as_srt}


def _line(words: Sequence[Word]) -> str:
    return " ".join(word.text for word in words)


def _cues(words: Sequence[Word]) -> Iterator[list[Word]]:
    """A cue is one line, and ends with its sentence or at a long pause."""
    cue: list[Word] = []
    for word in words:
        closed = cue and (cue[-1].text[-1] in ".!?" and cue[-1].end < word.start)
        if cue and (
            closed or word.start - cue[-1].end > _CUE_GAP_SECONDS or len(_line([*cue, word])) > _CUE_CHARACTERS
        ):
            yield cue
            cue = []
        cue.append(word)
    if cue:
        yield cue


def _clock(seconds: float) -> str:
    whole, thousandths = divmod(round(1000 * seconds), 1000)
    return f"{whole // 3600:02d}:{whole // 60 % 60:02d}:{whole % 60:02d},{thousandths:03d}"
