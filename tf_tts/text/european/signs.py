"""Telephone numbers, internet addresses, and the signs between numbers and words."""

import re

from tf_tts.text.european.grammar import Grammar
from tf_tts.text.spans import TAKEN_NUMBER, Candidate, Expansion, Rule

_LEAST_DIGITS, _LEAST_AFTER_CUE = 8, 5
_TELEPHONE = r"(?<![\w.,/-])(?:\+ ?)?\(?\d{1,12}\)?(?:(?:[ ./-]| [-/] )\(?\d{1,12}\)?){0,7}(?![\w,]?\d)(?<=\d)"
_ADDRESS = (
    r"(?<![\w.@/-])(?:[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,4}|(?:https?://|www\.)\S{0,200}\w"
    r"|[a-z][a-z\d-]{1,62}\.(?:com|org|net|info|eu|de|es|fr|it|br)\b(?:[./][\w-]{1,63}){0,8})"
)
_IN_ADDRESSES = {".": "point", "@": "at", "/": "slash", "-": "hyphen", "_": "underscore", "+": "plus"}
_BETWEEN_NUMBERS = {"-": "range", "x": "times", "×": "times", "*": "times", ":": "ratio", "/": "over", ".": "point"}
_ANYWHERE = {"&": "and", "+": "plus", "=": "equals", "@": "at", "§": "section", "×": "times"}


class Signs:
    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar

    def address_rule(self) -> Rule:
        return Rule(_ADDRESS, self._address, r"\w[.@:][\w/]")

    def code_rules(self) -> list[Rule]:
        """Before other numbers."""
        return [
            Rule(_TELEPHONE, self._telephone, r"\d"),
            Rule(r"(?<![\d.,])(?![1-9]\d{0,2}(?:\.\d{3})+(?![\d.]\d))\d{1,9}(?:\.\d{1,9}){2,9}", self._dotted, r"\d\."),
        ]

    def last_rules(self) -> list[Rule]:
        between = rf"(?<={TAKEN_NUMBER})(?: ?([-x×]) ?|([:/.])| (\*) )(?={TAKEN_NUMBER})"
        return [
            Rule(between, self._between, TAKEN_NUMBER),
            Rule(rf"(?<={TAKEN_NUMBER}) ?[x×](?!\w)", lambda found: self._said("occasions"), TAKEN_NUMBER),
            Rule(f"[{''.join(_ANYWHERE)}]", lambda found: self._said(_ANYWHERE[found[0]]), ""),
        ]

    def _said(self, term: str) -> str:
        return self._grammar.terms[term]

    def _between(self, found: Candidate) -> Expansion:
        is_score = found[0].strip() in "-x" and found.follows(self._grammar.score_cues, within=6)
        return self._said("ratio" if is_score else _BETWEEN_NUMBERS[found[0].strip()]) or " "

    def _address(self, found: Candidate) -> Expansion:
        def piece(text: str) -> str:
            if text.isdecimal():
                return self._grammar.group(text)
            return self._said(_IN_ADDRESSES[text]) if text in _IN_ADDRESSES else text * text.isalpha()

        return " ".join(filter(None, map(piece, re.findall(r"\d+|[^\W\d_]+|.", found[0].rpartition("://")[2]))))

    def _telephone(self, found: Candidate) -> Expansion:
        grammar, groups = self._grammar, re.findall(r"\d+", found[0])
        size, has_cue = sum(map(len, groups)), found.follows(grammar.telephone_cues, within=4)
        is_number = re.fullmatch(r"\+?[1-9]\d{0,2}(?:\.\d{3})+|\d+\.\d+|\d{4} ?- ?\d{4}|\d{1,3} \d{3}", found[0])
        has_form = found[0][0] in "+(0" or re.fullmatch(r"\d{4,5}-\d{3,4}|\d{2,3}(?: \d{2,3}){2,3} \d\d", found[0])
        if not ((has_cue and size >= _LEAST_AFTER_CUE) or (has_form and size >= _LEAST_DIGITS)):
            return None
        if (is_number and not (has_cue and "-" in found[0])) or found[0].count("(") != found[0].count(")"):
            return None
        return f"{self._said('plus') * (found[0][0] == '+')} {', '.join(map(grammar.telephone_group, groups))}".strip()

    def _dotted(self, found: Candidate) -> Expansion:
        """A version, or a section's number."""
        return f" {self._said('point')} ".join(map(self._grammar.group, found[0].split(".")))
