"""Numbers with what they count: nouns, units, percentages and prices."""

import re
from decimal import Decimal
from typing import NamedTuple

from tf_tts.text.english.words import word_set
from tf_tts.text.european.abbreviations import closing_dot
from tf_tts.text.european.cldr import Count
from tf_tts.text.european.grammar import LETTER, WORD_END, Grammar, any_of, is_millions, key_of
from tf_tts.text.european.units import CURRENCY, Units, inflected
from tf_tts.text.spans import TAKEN_NUMBER, Candidate, Expansion, Rule

_MAX_DIGITS = 15
_GROUPS = r"(?:(?:[ ']\d{3}){1,4}|(?:\.\d{3}){1,4}|(?:,\d{3}){2,4}|,\d{3}(?=\.\d))"
NUMBER = rf"(?:[1-9]\d{{0,2}}{_GROUPS}(?!\d)|\d+)(?:[.,]\d+)?"
_BEFORE_ONE = word_set("el al del le au du il o ao do por par per pro je ein un um cada")  # as in "2 € el kg"
_SIGN = rf"(?<![^\s(\[=:])(?<![\d{TAKEN_NUMBER}] )(?P<sign>[-+])"


class _Number(NamedTuple):
    whole: str
    mark: str
    decimals: str

    @property
    def is_code(self) -> bool:
        return len(self.whole) > _MAX_DIGITS or (len(self.whole) > 1 and self.whole[0] == "0")

    @property
    def value(self) -> Count:
        """For choosing a singular or a plural."""
        whole = int(self.whole[-_MAX_DIGITS:])
        return Decimal(f"{whole}.{self.decimals[:3]}") if self.decimals else whole


def _parse(written: str, decimal_mark: str) -> _Number:
    """Before three digits, a mark that is not the language's decimal one parts thousands."""
    found = re.fullmatch(r"(.*)([.,])(\d+)", written)
    if found and found[2] not in found[1]:
        whole, mark, decimals = found.groups()
        if mark == decimal_mark or len(decimals) != 3 or not re.fullmatch(r"[1-9]\d{0,2}", whole):
            return _Number(re.sub(r"\D", "", whole), mark, decimals)
    return _Number(re.sub(r"\D", "", written), "", "")


class Amounts:
    def __init__(self, grammar: Grammar, units: Units) -> None:
        self._grammar, self._units = grammar, units
        self._scales = {key_of(written): exponent for written, exponent in grammar.scales.items()}
        joins = any_of({grammar.terms[name] for name in ("and", "or", "to")})
        self._second_number = re.compile(rf"(?: ?- ?| {joins} ){NUMBER}")  # whose noun the first one shares
        scale = rf"(?: ?(?P<scale>{any_of(grammar.scales)})(?:{WORD_END}|(?={CURRENCY})))?"
        unit = rf"(?(scale)(?: {grammar.terms['of']})?) ?(?P<unit>{units.pattern})"
        per = rf"(?: ?/ ?(?:(?P<per>{units.pattern})|(?P<each>{LETTER}+)))?"
        self._pattern = (
            rf"(?:{_SIGN})?(?:(?<!{LETTER})(?P<first>{CURRENCY}) ?)?(?<!\d)(?P<number>{NUMBER})(?:[.,]--?(?!\d))?"
            rf"{scale}(?(first)|(?:{unit})?){per}"
        )

    def rules(self) -> list[Rule]:
        split_price = rf"(?<![\d.,])(?P<number>{NUMBER}) ?(?P<unit>€) ?(?P<cents>\d\d)(?![\d€]|[.,:/]\d)"
        lone_unit = rf"(?<![\w/'-])(?=[^\w\s]|k[mgW]|cm|m[l²³]){self._units.pattern}"
        return [
            Rule(split_price, self._split, "€"),
            Rule(self._pattern, self._amount, r"\d"),
            Rule(lone_unit, self._alone, r"[^\w\s]|k|m"),
        ]

    def _split(self, found: Candidate) -> Expansion:
        """As in "2 € 50"."""
        number = _parse(found["number"], self._grammar.cldr.decimal_mark)
        if number.decimals or self._grammar.is_noun(found.next) or self._units.sign_in(found.after):
            return None
        return self._price(number._replace(decimals=found["cents"]), found["unit"], found)

    def _alone(self, found: Candidate) -> Expansion:
        return self._units.name(found[0], 1 if found.previous.lower() in _BEFORE_ONE else 2)

    def _amount(self, found: Candidate) -> Expansion:
        grammar, sign = self._grammar, found["first"] or found["unit"]
        number = _parse(found["number"], grammar.cldr.decimal_mark)
        if found["scale"]:
            said = self._scaled(number, sign, found)
        elif self._units.code_of(sign) and 0 < len(number.decimals) < 3 and not number.is_code:
            said = self._price(number, sign, found)
        elif sign:
            said = self._with_unit(number, self._units.name(sign, number.value), found)
        else:
            said = self._plain(number, found)
        per = self._units.name(found["per"], 1) if found["per"] else found["each"]
        signed = {"-": grammar.terms["minus"], "+": grammar.terms["plus"]}.get(found["sign"], "")
        return f"{signed} {said} {grammar.per(per) if per and sign else per}".strip() + closing_dot(found, grammar)

    def _bare(self, number: _Number, found: Candidate, noun: str = "") -> str:
        grammar = self._grammar
        if number.is_code:
            whole = grammar.group(number.whole)
        else:
            whole = grammar.cardinal(int(number.whole), found, "" if number.decimals else noun)
        if not number.decimals:
            return whole
        return (
            f"{whole} {grammar.terms['comma' if number.mark == ',' else 'point']} {grammar.decimals(number.decimals)}"
        )

    def _with_unit(self, number: _Number, name: str, found: Candidate) -> str:
        if number.decimals or number.is_code:
            return f"{self._bare(number, found)} {name}"
        return self._grammar.counted(int(number.whole), found, name)

    def _plain(self, number: _Number, found: Candidate) -> str:
        grammar, after = self._grammar, found.after
        if number.decimals or number.is_code:
            return self._bare(number, found)
        value = int(number.whole)
        if second := self._second_number.match(after):
            after = after[second.end() :]
            after = f" {self._units.name(sign, 2)}" if (sign := self._units.sign_in(after)) else after
        if len(found["number"]) == 4 and grammar.is_year(value, found):
            return grammar.year(value)
        noun = grammar.counted_noun(value, found, after)
        said = (grammar.range_start if second else grammar.cardinal)(value, found, noun)
        if noun and is_millions(value) and not second:
            return f"{said} {grammar.of(found.next).removesuffix(found.next)}".strip()
        return said

    def _scaled(self, number: _Number, sign: str, found: Candidate) -> str:
        grammar, exponent = self._grammar, self._scales[key_of(found["scale"])]
        name = self._units.name(sign, 2) if sign else ""
        if exponent == 3 and not number.decimals and not number.is_code:
            whole = 1000 * int(number.whole)
            if name:
                return grammar.counted(whole, found, name)
            return grammar.cardinal(whole, found, grammar.counted_noun(whole, found, found.after))
        scale = grammar.cldr.scale(exponent, number.value)
        said = f"{self._bare(number, found, scale)} {scale}"
        return f"{said} {grammar.of(name) if exponent > 3 else name}" if name else said

    def _price(self, number: _Number, sign: str, found: Candidate) -> str:
        grammar, code = self._grammar, self._units.code_of(sign) or ""
        whole, cents = int(number.whole), int(number.decimals.ljust(2, "0"))
        name = self._units.name(code if sign.isalpha() else sign, whole)
        said, small = (
            grammar.counted(whole, found, name),
            inflected(grammar.cents.get(code, grammar.cents["other"]), cents),
        )
        if not cents:
            return said
        return grammar.price(said, cents, found, small) if whole else grammar.counted(cents, found, small)
