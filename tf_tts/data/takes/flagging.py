"""Signs that a recogniser's words are not what a passage says, or that the reader stumbled."""

import itertools
import re
import statistics
from collections.abc import Iterator, Sequence

from tf_tts.data.takes.take import Passage, Take
from tf_tts.text.normalize import plain_words

_UNSURE = 0.5  # of a word's probability
_SECONDS_A_LETTER = 0.07  # or the passage's own pace, if that is slower
_UNEXPLAINED_SECONDS = 0.5  # of sound, beyond what one word's letters take
_LETTERS_A_DIGIT = 8  # in a language whose numbers are not written out
_MOST_LETTERS_A_SECOND = 25
_SAID_TWICE = re.compile(r"\b(\w+(?: \w+){1,9}) \1\b")


def _letters(text: str, language: str) -> int:
    return sum(_LETTERS_A_DIGIT if each.isdecimal() else 1 for each in "".join(plain_words(text, language)))


def misfit(take: Take, passage: Passage, language: str) -> str:
    """How its words fail to account for its sound, if they do.

    Whisper makes up endings. It also drops false starts, and stretches the next word over them.
    """
    ends = itertools.accumulate([passage.start, *(word.end for word in passage.words), passage.end], max)
    seconds = [take.loud_seconds(start, end) for start, end in itertools.pairwise(ends)]
    spoken = list(zip(seconds, [*(_letters(word.text, language) for word in passage.words), 0], strict=True))
    pace = max(_SECONDS_A_LETTER, statistics.median_low([length / count for length, count in spoken if count] or [0]))
    if max(length - pace * count for length, count in spoken) > _UNEXPLAINED_SECONDS:
        return "Some of its sound has no words."
    if sum(map(str.isalpha, passage.text)) > _MOST_LETTERS_A_SECOND * (passage.end - passage.start + 0.2):
        return "It has more words than could be said in its time."
    return ""


def _warnings(take: Take, passage: Passage, following: str, language: str) -> Iterator[str]:
    if fault := misfit(take, passage, language):
        yield fault
    ours, theirs = (" ".join(plain_words(text, language)) for text in (passage.text, following))
    if (twice := _SAID_TWICE.search(f"{ours} {theirs}")) and twice.start() < len(ours):
        yield f'"{twice[1]}" is said twice, as after a false start.'
    if unsure := [word.text.strip(" .,;:!?") for word in passage.words if word.probability < _UNSURE]:
        yield f"The recogniser is unsure of: {', '.join(unsure)}."
    if any(map(str.isdecimal, passage.text)):
        yield "Check that its numbers were said as a voice would read them."


def flag_passages(take: Take, passages: Sequence[Passage], language: str) -> list[Passage]:
    return [
        passage.flagged(*_warnings(take, passage, following.text if following else "", language))
        for passage, following in itertools.zip_longest(passages, passages[1:])
    ]
