"""Joining lines, and telling a hyphen that breaks a word from one that belongs in it."""

import collections
import itertools
import re
from collections.abc import Sequence

from tf_tts.text.english.words import FUNCTION_WORDS, word_set
from tf_tts.text.lexicon import cmu_dictionary

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN = re.compile(r"(?<![^\W\d_])((?:[^\W\d_]+-)*)([^\W\d_]+)[-‐]$")
_REST = re.compile(r"[^\W\d_]+")
_UNSPACED_END = re.compile(r"(?:\w[-‐/–]|[^ ]—|\w--|\u00ad|://\S*[/_=?&#-]|[\u3000-\u9fff\uff00-\uffef])$")
_CONJUNCTIONS = word_set("and or nor to und oder bzw sowie och eller og")  # as in "pre- and post-war"
_PREFIXES = word_set("anti auto bio con counter de dis fore hyper inter micro mis mono multi out over para pre pro re")
_PREFIXES |= word_set("semi sub super trans un under")
_SUFFIXES = word_set("able ably age ally ance ate ers est ful hood ing ings ish ism ist less ment ness ship ted ter")
_SUFFIXES |= word_set("tion ward wise")
_ENDING = re.compile(r"(?:s|es|d|ed|ing|ly|ness|er)$")


def _halves(line: str, following: str) -> tuple[re.Match[str], re.Match[str]] | None:
    """Of a word that has a hyphen at the line's end."""
    broken = _BROKEN.search(line[-60:]) if line.endswith(("-", "‐")) and "://" not in line.rpartition(" ")[2] else None
    return (broken, rest) if broken and (rest := _REST.match(following)) else None


class LineJoiner:
    """Goes by how the document spells a word elsewhere, and then by the English dictionary."""

    def __init__(self, lines: Sequence[str], *, is_english: bool) -> None:
        self._is_english = is_english
        self._words = collections.Counter[str]()
        joined = collections.defaultdict[str, set[str]](set)  # by the kind of hyphen
        is_rest = False
        for line, following in itertools.pairwise([*lines, ""]):
            if halves := _halves(line, following):
                joined[line[-1]].add((halves[0][2] + halves[1][0]).lower())
            for word in _WORD.findall(line.lower())[is_rest : -1 if halves else None]:
                self._words.update({word, *map("-".join, itertools.pairwise(word.split("-")))})
            is_rest = bool(halves)
        # A word processor breaks lines only at hyphens that were typed, and a browser adds its own of another kind.
        self._typed = {"-"} if "‐" in joined else set()
        self._typed |= {
            kind for kind, own in joined.items() if len(own) > 7 and sum(map(self._is_word, own)) < len(own) / 7
        }

    def join(self, lines: Sequence[str]) -> str:
        pieces = []
        for line, following in itertools.pairwise(lines):
            if halves := _halves(line, following):
                broken, rest = halves
                in_compound = bool(broken[1]) or following[rest.end() :].startswith("-")
                between = self._between(broken[2], rest[0], in_compound=in_compound, is_typed=line[-1] in self._typed)
                pieces.append(line[:-1] + between)
            else:
                pieces.append(line if _UNSPACED_END.search(line[-80:]) else f"{line} ")
        return "".join([*pieces, *lines[-1:]])

    def _is_word(self, word: str) -> bool:
        return word in self._words or (self._is_english and word in cmu_dictionary())

    def _between(self, start: str, rest: str, *, in_compound: bool, is_typed: bool) -> str:
        first, second = start.lower(), rest.lower()
        whole, compound = first + second, f"{first}-{second}"
        if self._words[whole] or self._words[compound]:
            return "-" * (self._words[compound] > self._words[whole])
        if second in _CONJUNCTIONS and not in_compound and not self._is_word(whole):
            return "- "
        are_words = self._is_word(first) and self._is_word(second)
        is_affixed = first in _PREFIXES or second in _SUFFIXES or min(len(first), len(second)) < 3
        if self._is_word(whole):
            is_compound = in_compound if first in FUNCTION_WORDS else is_typed or self._is_word(compound)
            return "-" * (are_words and is_compound and (in_compound or not is_affixed))
        if is_typed or len(start) == 1 or rest[0].isupper() != start.isupper() or (in_compound and are_words):
            return "-"
        is_inflected = len(stem := _ENDING.sub("", whole)) > len(first) and self._is_word(stem)
        return "-" * (self._is_word(compound) or (self._is_english and are_words and not (is_affixed or is_inflected)))
