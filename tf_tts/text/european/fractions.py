"""Fractions, as "3/4", "½" or "1 ½", with their noun or unit."""

import functools
import re
import unicodedata

from tf_tts.text.european.grammar import LETTER, Grammar
from tf_tts.text.european.units import Units
from tf_tts.text.spans import Candidate, Expansion, Rule

_SIGNS = "[¼-¾⅐-⅞]"
_MOST_PARTS, _OF = 10, "d[aeiou][lrs]?"  # with more, as in a mark of 15/20, a fraction has "of" after it


def fraction_rule(grammar: Grammar, units: Units) -> Rule:
    pattern = (
        rf"(?<![\d/.,])(?:(?P<whole>\d{{1,3}})(?: |(?={_SIGNS})))?(?P<fraction>{_SIGNS}|[1-9]/\d\d?(?![\d/]))"
        rf"(?: ?(?P<unit>{units.pattern})| (?P<noun>{LETTER}+))?"
    )
    return Rule(pattern, functools.partial(_fraction, grammar, units), rf"\d/|{_SIGNS}")


def _fraction(grammar: Grammar, units: Units, found: Candidate) -> Expansion:
    count, parts = map(int, unicodedata.normalize("NFKC", found["fraction"]).replace("⁄", "/").split("/"))
    if count >= parts or (parts > _MOST_PARTS and not re.fullmatch(_OF, found["noun"])):
        return None
    whole, other = int(found["whole"] or 0), "" if grammar.is_noun(found["noun"]) else found["noun"]
    noun = units.name(found["unit"], whole or 1) if found["unit"] else found["noun"] * (not other)
    said = grammar.mixed(whole, count, parts, found, noun) if whole else grammar.fraction(count, parts, found, noun)
    return {0: said, "noun": other}
