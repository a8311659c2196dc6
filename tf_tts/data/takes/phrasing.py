"""Cutting where both a pause and the words allow it."""

import itertools
import re
from collections.abc import Callable, Iterator, Sequence

from tf_tts.data.cues import TranscribedWord, text_of
from tf_tts.data.takes.take import MARGIN_SECONDS, Passage, Take

SHORTEST_SECONDS = 1.5
_CLOSERS = r"[\"'”’»«“)\]]*$"
_ENDS_SENTENCE = re.compile(rf"[.!?…。！？।؟]{_CLOSERS}")
_ENDS_CLAUSE = re.compile(rf"[,;:—–，、；：]{_CLOSERS}")
_ABBREVIATION = re.compile(r"(\b(Mr|Mrs|Ms|Dr|St|[A-Z])|\.[a-z])\.$")
# Seconds. The closure of a stop consonant is as quiet as a pause, and up to about 0.15 s long.
_PAUSE_AT_PUNCTUATION, _PAUSE_ELSEWHERE, _PAUSE_AFTER_SENTENCE = 0.1, 0.2, 0.2
_EARLY_AT_PUNCTUATION, _EARLY_ELSEWHERE = 0.45, 0.25  # by which Whisper may end a word too soon


def ends_sentence(text: str) -> bool:
    return bool(_ENDS_SENTENCE.search(text[-12:])) and not _ABBREVIATION.search(text[-12:])


def _cuts(take: Take, passage: Passage) -> Iterator[tuple[float, Passage, Passage]]:
    """Each way of cutting it in two, with a score: 1 or more at the end of a sentence."""
    words = passage.words
    for first, last in take.pauses(passage.start, passage.end).tolist():
        length = last - first + 1e-6
        # Whisper's times are a little early, and a word after a pause often takes the pause in.
        count = sum(word.end <= (first + last) / 2 + 0.04 for word in words)
        if not (passage.start < first and last < passage.end and 0 < count < len(words)):
            continue
        before = words[count - 1]
        is_sentence = ends_sentence(before.text)
        is_marked = is_sentence or bool(_ENDS_CLAUSE.search(before.text))
        least = _PAUSE_AT_PUNCTUATION if is_marked else _PAUSE_ELSEWHERE
        if length >= least and first - before.end < (_EARLY_AT_PUNCTUATION if is_marked else _EARLY_ELSEWHERE):
            shorter = min(first - passage.start, passage.end - last)
            score = min(length, 0.5) + 0.3 * is_marked + 0.15 * min(shorter / 4, 1) - (shorter < SHORTEST_SECONDS)
            yield (
                score + (is_sentence and length >= _PAUSE_AFTER_SENTENCE and shorter >= SHORTEST_SECONDS),
                of_words(passage.start, first, words[:count]),
                of_words(last, passage.end, words[count:]),
            )


def of_words(start: float, end: float, words: Sequence[TranscribedWord]) -> Passage:
    return Passage(start, end, text_of(words), tuple(words))


def fits(start: float, end: float, max_seconds: float) -> bool:
    return end - start + 2 * MARGIN_SECONDS <= max_seconds


def divide(take: Take, passage: Passage, max_seconds: float) -> list[Passage]:
    """At the ends of sentences, and at its best pauses until it fits. What has no pause stays too long."""
    best = max(_cuts(take, passage), key=lambda cut: cut[0], default=None)
    if best is None or (best[0] < 1 and fits(passage.start, passage.end, max_seconds)):
        return [passage]
    return [part for half in best[1:] for part in divide(take, half, max_seconds)]


def join(passages: Sequence[Passage], belong: Callable[[Passage, Passage], bool], max_seconds: float) -> list[Passage]:
    """Joins neighbours that `belong` together, as far as they fit."""
    joined = list(passages[:1])
    for earlier, later in itertools.pairwise(passages):
        last = joined[-1]
        if (
            not (earlier.left_out or later.left_out)
            and belong(last, later)
            and fits(last.start, later.end, max_seconds)
        ):
            text = f"{last.text} {later.text}".strip()
            joined[-1] = Passage(last.start, later.end, text, last.words + later.words, last.warnings + later.warnings)
        else:
            joined.append(later)
    return joined
