"""Giving passages the words of the text that was read, which the reader may have skipped or repeated in places.

Words are matched by their spoken letters, so `7` meets "seven". The text is never Whisper's prompt, or it would
transcribe what was not read.
"""

import bisect
import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from tf_tts.data.recognition.comparison import Match, compare
from tf_tts.data.takes.take import Passage
from tf_tts.text.normalize import UNSPACED, plain_words

# A word, with the space before it and any marks that stand alone around it.
_WORD = re.compile(
    rf"\s*[^\w]*?(?:[{UNSPACED}][^\w\s]*|[^\s{UNSPACED}]*[^\W{UNSPACED}][^\s{UNSPACED}]*)(?:\s+[.,;:!?»”…—–-]+(?=\s|$))*"
)
_NEAR = 600  # letters on each side of the reader's place
_SLACK = 30  # letters by which the ends of a match may be out
_FOUND, _SURELY_FOUND, _FARTHER_COSTS = 0.6, 0.9, 0.08  # shares of the letters that agree


class ScriptMatch(NamedTuple):
    first: int  # in words
    end: int
    agreement: float


class Script:
    def __init__(self, text: str, language: str) -> None:
        self._language, self._words = language, _WORD.findall(" ".join(text.split()))
        spoken = {word: self._letters_of(word) for word in set(self._words)}
        self._letters = "".join(spoken[word] for word in self._words)
        self._offsets = [0, *itertools.accumulate(len(spoken[word]) for word in self._words)]

    def _letters_of(self, text: str) -> str:
        return "".join(plain_words(text, self._language))

    def _text(self, first: int, end: int) -> str:
        return "".join(self._words[first:end]).strip()

    def _near(self, offset: int) -> range:
        return range(bisect.bisect_left(self._offsets, offset - _SLACK), bisect.bisect(self._offsets, offset + _SLACK))

    def _search(self, heard: str, start: int, stop: int) -> ScriptMatch:
        """The best match among those letters of the text, from one word's start to another's end."""
        start = max(start, 0)
        rough = fuzz.partial_ratio_alignment(heard, self._letters[start:stop])
        left, right = (start + rough.dest_start, start + rough.dest_end) if rough else (start, start)
        spans = [(first, end) for first in self._near(left) for end in self._near(right) if first < end]
        distances = {
            (a, b): Levenshtein.distance(heard, self._letters[self._offsets[a] : self._offsets[b]]) for a, b in spans
        }
        # Of equals, the one of the nearest length has a misheard word at its edge, and not an unread one.
        best = min(
            distances,
            key=lambda s: (distances[s], abs(self._offsets[s[1]] - self._offsets[s[0]] - len(heard))),
            default=None,
        )
        return ScriptMatch(*best, 1 - distances[best] / len(heard)) if best else ScriptMatch(0, 0, 0)

    def _locate(self, text: str, place: int) -> ScriptMatch | None:
        """A text may say the same thing twice, so the match that is nearest to the reader's `place` is favoured."""
        if not (heard := self._letters_of(text)):
            return None
        here = self._offsets[place]
        best = self._search(heard, here, here + len(heard) + _SLACK // 3)
        for reach in (_NEAR, len(self._letters)):
            if best.agreement < _SURELY_FOUND:
                farther = self._search(heard, here - reach, here + len(heard) + reach)
                best = farther if farther.agreement > best.agreement + _FARTHER_COSTS else best
        return best if best.agreement >= _FOUND else None

    def apply(self, passages: Sequence[Passage], *, whole: bool) -> tuple[list[Passage], list[str]]:
        """The passages with this text's words, and the parts of it that no clip has.

        Unless they should be the `whole` text, those are only the parts between the first clip and the last.
        """
        passages, spans, place = list(passages), {}, 0
        for index, passage in enumerate(passages):
            if passage.left_out:
                continue
            span = self._locate(passage.text, place)
            if span is None:
                passages[index] = passage._replace(left_out="It is not in the text.")
                continue
            place, text = span.end, self._text(span.first, span.end)
            comparison = compare(text, passage.text, self._language)
            if comparison.match is Match.DIFFERENT:
                passages[index] = passage._replace(left_out=f"It differs from the text: {comparison}.")
                continue
            spans[index] = span
            passages[index] = passage._replace(text=text).flagged(*([f"Check it: {comparison}."] * comparison.match))
        for index in list(_repeated(spans)):
            passages[index] = passages[index]._replace(left_out="It is read twice, and the other reading is kept.")
            del spans[index]
        return passages, list(self._unread(sorted(spans.values()), whole))

    def _unread(self, spans: list[ScriptMatch], whole: bool) -> Iterator[str]:
        edges = [edge for span in spans for edge in span[:2]]
        edges = [0, *edges, len(self._words)] if whole else edges[1:-1]
        yield from (self._text(first, end) for first, end in zip(edges[::2], edges[1::2], strict=True) if first < end)


def _repeated(spans: dict[int, ScriptMatch]) -> Iterator[int]:
    """People read again what they got wrong, so the later reading is kept, unless it is only a part of the earlier."""
    reader: dict[int, int] = {}  # of each word
    for index, span in spans.items():
        rivals = {reader[word] for word in range(span.first, span.end) if word in reader}
        if any(spans[rival].first <= span.first and span.end < spans[rival].end for rival in rivals):
            yield index
            continue
        for rival in sorted(rivals):
            yield rival
            for word in range(spans[rival].first, spans[rival].end):
                del reader[word]
        reader |= dict.fromkeys(range(span.first, span.end), index)
