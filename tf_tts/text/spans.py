"""Normalisation rules: each matches a span of the text, such as a date or a price, and replaces it with words."""

import bisect
import dataclasses
import functools
import itertools
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from tf_tts.text.symbols import PUNCTUATION_FORMS

# Later rules see these in place of a span's characters: the first if it held a number.
TAKEN_NUMBER, TAKEN_WORDS = "\ue000", "\ue001"
_CONTEXT = 80  # characters on each side that a rule may look at, which keeps the time linear
_MARKS = "\"'()[]{}.,;:!?*_—–-"
_PUNCTUATION = str.maketrans(PUNCTUATION_FORMS)
_NEXT_SENTENCE = re.compile(r"(?<=[.!?]) (?=[\"*_]{0,3}[A-Z])")
_NUMERIC = re.compile(r"[\d¼-¾⅐-⅞²³¹]")


class Prosody(NamedTuple):
    """On top of the request's own."""

    rate: float = 1.0
    pitch: float = 0.0  # semitones
    volume: float = 0.0  # decibels
    emphasis: float = 0.0  # 1 is the usual amount, and a word below 0 is played down


class SpokenWord(NamedTuple):
    written: str  # a word with its punctuation, or several that are said as one
    spoken: str
    prosody: Prosody = Prosody()


@dataclasses.dataclass(frozen=True)
class RuleOptions:
    date_order: str = "mdy"
    pronunciations: Mapping[str, str] = dataclasses.field(default_factory=dict)  # a user's
    spell_digits: bool = False  # even in a language with no rules of its own, where espeak-ng could read them


class Candidate:
    """What a rule's pattern matched, and the text about it as it was written."""

    def __init__(self, match: re.Match[str], text: str, options: RuleOptions) -> None:
        self.match, self.options = match, options
        self.before = text[max(match.start() - _CONTEXT, 0) : match.start()]
        self.after = text[match.end() : match.end() + _CONTEXT]

    def __getitem__(self, group: str | int) -> str:
        return self.match[group] or ""

    @property
    def previous(self) -> str:
        """The word before, with the marks that follow it."""
        return self.before.rsplit(None, 1)[-1].lstrip(_MARKS) if self.before.strip() else ""

    @property
    def next(self) -> str:
        """The word after, bare; none if a mark comes first."""
        return self.after[1:].split(" ", 1)[0].rstrip(_MARKS) if self.after.startswith(" ") else ""

    @property
    def sentence_rest(self) -> str:
        """What comes after, up to where a sentence may start. Live text is spoken before more of that has come."""
        return _NEXT_SENTENCE.split(self.after, maxsplit=1)[0]

    def follows(self, words: Collection[str], within: int = 1) -> bool:
        """Whether one of the lower-case `words` is among the last few, whatever its case and marks."""
        return any(word.strip(_MARKS + "#") in words for word in self.before.lower().split()[-within:])

    def precedes(self, words: Collection[str], within: int = 1) -> bool:
        ahead = self.sentence_rest.lower().split()[:within] if self.after.startswith((" ", "-")) else []
        return any(word.strip(_MARKS) in words for word in ahead)


# The words for all of a match, or those for each of its groups in the order of speech. None turns it down.
Expansion = str | Mapping[str | int, str] | None


@dataclasses.dataclass(frozen=True)
class Rule:
    pattern: str
    read: Callable[[Candidate], Expansion]
    needs: str  # a short pattern. Compiling is slow, so a rule waits for a text that has this.

    @functools.cached_property
    def compiled(self) -> re.Pattern[str]:
        return re.compile(self.pattern)


def rule(pattern: str, needs: str = r"\d") -> Callable[[Callable[[Candidate], Expansion]], Rule]:
    return lambda read: Rule(pattern, read, needs)


class Replacement(NamedTuple):
    start: int
    end: int
    words: Sequence[tuple[int, str]]  # each with the place of what they stand for


def _place(match: re.Match[str], group: str | int) -> int:
    """Where a group's text starts, or the match's if it has none."""
    return match.end(group) - len(match[group].lstrip()) if match[group] else match.start()


class Replacer:
    """Takes spans from a text, one rule after another. What is taken is hidden from later rules."""

    def __init__(self, text: str, options: RuleOptions) -> None:
        self.text, self.options = text, options
        self.free = text.replace(TAKEN_NUMBER, "\ufffd").replace(TAKEN_WORDS, "\ufffd")
        self.replacements: list[Replacement] = []

    def apply(self, rules: Iterable[Rule]) -> None:
        for each in rules:
            if re.search(each.needs, self.free):
                self.take(self._matches(each))

    def take(self, replacements: Iterable[Replacement]) -> None:
        pieces, end = [], 0
        for replacement in replacements:
            start, stop, _ = replacement
            mask = TAKEN_NUMBER if _NUMERIC.search(self.text, start, stop) else TAKEN_WORDS
            pieces += [self.free[end:start], mask * (stop - start)]
            self.replacements.append(replacement)
            end = stop
        self.free = "".join(pieces) + self.free[end:]

    def _matches(self, each: Rule) -> Iterator[Replacement]:
        position = 0
        while match := each.compiled.search(self.free, position):
            expansion = each.read(Candidate(match, self.text, self.options))
            position = match.start() + 1 if expansion is None else match.end()
            if expansion is not None:
                parts = {0: expansion} if isinstance(expansion, str) else expansion
                places = [(_place(match, group), words) for group, words in parts.items()]
                yield Replacement(*match.span(), places)


def spoken_words(written: Sequence[str], forms: Sequence[str], replacements: Iterable[Replacement]) -> list[SpokenWord]:
    """`replacements` lie in the `forms` of the `written` words, joined by spaces."""
    starts = list(itertools.accumulate((len(form) + 1 for form in forms), initial=0))
    owners: list[int] = []  # the first written word of each spoken one
    said: list[list[str]] = []
    for place, words, attached in _pieces(" ".join(forms), sorted(replacements)):
        owner = bisect.bisect_right(starts, place) - 1
        if not said or (owner > owners[-1] and not attached and words.strip()):
            owners.append(owner if said else 0)
            said.append([words])
        else:
            apart = said[-1][-1][-1].isalnum() and words[0].isalnum()
            said[-1].append(" " * (apart or not attached) + words)
    bounds = itertools.pairwise([*owners, len(written)])
    return [
        SpokenWord(" ".join(written[start:end]), " ".join("".join(pieces).split()))
        for (start, end), pieces in zip(bounds, said, strict=True)
    ]


def spoken_text(words: Iterable[SpokenWord]) -> str:
    return " ".join(word.spoken for word in words)


def _pieces(text: str, replacements: Sequence[Replacement]) -> Iterator[tuple[int, str, bool]]:
    """Each stretch of speech, with its place, and whether it was written with no space before it."""
    end, begun = 0, False
    for start, stop, said in [*replacements, Replacement(len(text), len(text), ())]:
        gap = ((end + word.start(), word[0].translate(_PUNCTUATION)) for word in re.finditer(r"\S+", text[end:start]))
        pieces = [(place, words, text[place - 1] != " ") for place, words in gap]
        parts = [(place, words) for place, words in said if words] or [(start, " ")]
        pieces += [(*part, not index and text[start - 1 : start] != " ") for index, part in enumerate(parts)]
        for piece in pieces:
            begun = begun or bool(piece[1].strip())
            if begun and piece[1]:
                yield piece
        end = stop
