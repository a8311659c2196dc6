"""Abbreviations and initials. They lose their dots, unless one also ends the sentence."""

import re
from collections.abc import Mapping

from tf_tts.text.european.grammar import LETTER, WORD_END, Grammar, any_of, key_of
from tf_tts.text.spans import TAKEN_NUMBER, TAKEN_WORDS, Candidate, Expansion, Rule

_CAPITAL = "[A-ZÀ-ÖØ-Þ]"
_START = r"(?<![\w.-])"


def closing_dot(found: Candidate, grammar: Grammar) -> str:
    """The dot at the end of a match, if that ends the sentence too."""
    rest = found.after.lstrip("\"')]")
    ends = not rest or (rest[0] == " " and grammar.opens_sentence(rest.split()[0].lstrip("\"'(¿¡")))
    return "." * (found[0].endswith(".") and ends)


def _with_capitals(table: Mapping[str, str]) -> dict[str, str]:
    """As each may open a sentence."""
    return {written[0].upper() + written[1:]: said for written, said in table.items()} | dict(table)


class Abbreviations:
    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar

    def before_numbers(self) -> Rule:
        """It goes first, while those are still digits."""
        return self._rule(self._grammar.numbered, r"(?= ?\d| [IVX]+\b)")

    def others(self) -> list[Rule]:
        with_dot = rf"(?<!\w)(?:(?= ?[\w{TAKEN_NUMBER}{TAKEN_WORDS}])|(?<=\w\w\.))"
        before_name = rf"\.?(?= [\d{TAKEN_NUMBER}{TAKEN_WORDS}]| {_CAPITAL}| [dl]\w?\w?[ '])|\.(?= {LETTER})"
        return [
            self._rule(self._grammar.abbreviations, rf"(?:(?<!\w)|{WORD_END})", may_close=True),
            self._rule(self._grammar.titles, f"(?:{with_dot}|{before_name})"),
            Rule(rf"(?<![\w'])({_CAPITAL})\.(?= ?-?{_CAPITAL})", self._initial, r"\."),
        ]

    def _rule(self, table: Mapping[str, str], ending: str, *, may_close: bool = False) -> Rule:
        table = _with_capitals(table)
        said = {key_of(written): words for written, words in table.items()}

        def read(found: Candidate) -> Expansion:
            if len(found[1]) == 2 and found[1].istitle() and re.search(rf"\b{_CAPITAL}\.[ -]?$", found.before):
                return None  # the second of two initials
            is_last = not found.after.lstrip("\"')]")
            return said[key_of(found[1])] + closing_dot(found, self._grammar) * (may_close or is_last)

        return Rule(rf"{_START}({any_of(table)}){ending}", read, "")

    def _initial(self, found: Candidate) -> Expansion:
        """Unlike the last word of "vitamin C. That is all"."""
        following = found.after.split()[0]
        is_last = following.lower().rstrip(",") in self._grammar.not_nouns and len(following) > 1
        return None if is_last or found.follows(self._grammar.labels) else found[1]
