"""Telling a recogniser's other spelling of a word from another word."""

import enum
import itertools
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from tf_tts.text.normalize import plain_words

_UNLIKE = 0.5  # the share of their letters in which different words differ


class Match(enum.IntEnum):
    SAME = 0  # but for spelling
    DOUBTFUL = 1  # a short word is in question, and the recogniser is as often wrong about those as the text
    DIFFERENT = 2


class Comparison(NamedTuple):
    match: Match
    differences: list[tuple[str, str]]  # as written, and as heard

    def __str__(self) -> str:
        def side(words: str) -> str:
            return f'"{words}"' if words else "nothing"

        return "; ".join(f"{side(heard)} is heard for {side(written)}" for written, heard in self.differences)


def _match(written: list[str], heard: list[str]) -> Match:
    one, other = "".join(written), "".join(heard)
    distance = Levenshtein.distance(one, other)
    if one and other and (distance < 3 or distance <= _UNLIKE * max(len(one), len(other))):
        return Match.SAME
    if one and other and any(map(str.isdecimal, one + other)):  # most languages keep their digits
        return Match.DOUBTFUL
    if not (one and other):
        return Match.DIFFERENT if distance > 3 else Match.DOUBTFUL
    return Match.DIFFERENT if distance > 7 else Match.DOUBTFUL


def compare(written: str, heard: str, language: str) -> Comparison:
    ours, theirs = (plain_words(text, language) for text in (written, heard))
    match, differences = Match.SAME, []
    for is_equal, run in itertools.groupby(Levenshtein.opcodes(ours, theirs), lambda step: step.tag == "equal"):
        steps = list(run)
        sides = ours[steps[0].src_start : steps[-1].src_end], theirs[steps[0].dest_start : steps[-1].dest_end]
        if not is_equal and (found := _match(*sides)):
            match = max(match, found)
            differences.append((" ".join(sides[0]), " ".join(sides[1])))
    return Comparison(match, differences)
