"""Ordinals that are written with an ending, and Roman numerals."""

import functools
import re

from tf_tts.text.english.roman import roman_value
from tf_tts.text.european.grammar import WORD_END, Grammar, any_of
from tf_tts.text.spans import Candidate, Expansion, Rule

ROMAN = r"(?<![\w'-])(?=[IVX])(?P<roman>X{0,3}(?:IX|IV|V?I{0,3}))(?<=[IVX])"


def ordinal_rules(grammar: Grammar) -> list[Rule]:
    roman = Rule(rf"{ROMAN}{WORD_END}(?!-)", functools.partial(_roman, grammar), "[IVX]")
    if not grammar.ordinal_endings:
        return [roman]
    number = rf"(?:(?<![\d.,])(?P<digits>\d{{1,4}})|{ROMAN})"
    pattern = rf"{number}\.?(?P<ending>{any_of(grammar.ordinal_endings)}){WORD_END}(?! ?[CF]\b)"
    return [Rule(pattern, functools.partial(_with_ending, grammar), r"[\dIVX]"), roman]


def _with_ending(grammar: Grammar, found: Candidate) -> Expansion:
    noun, number = grammar.noun_in(found.after), int(found["digits"] or roman_value(found["roman"]))
    if found["roman"] and found[0].istitle() and found["ending"].isascii() and not _is_lone_numeral(grammar, found):
        return None  # a word, such as "Ver" or "Ida"
    # People type the degree sign for the ordinal's, and the other way about.
    if found["ending"] in "°º" and found["digits"] and "." not in found[0] and _is_degrees(grammar, found, noun):
        return (
            None
            if found["ending"] == "°"
            else grammar.counted(number, found, grammar.cldr.unit("angle-degree", number))
        )
    kind = grammar.genders(noun) if found["ending"] == "°" and noun else grammar.ordinal_endings[found["ending"]]
    return grammar.ordinal(number, kind, noun)


def _is_lone_numeral(grammar: Grammar, found: Candidate) -> bool:
    return found.follows(grammar.rulers) or found.precedes(grammar.labels) or found[0] in ("Ier", "Ire", "Xe", "Ve")


def _is_degrees(grammar: Grammar, found: Candidate, noun: str) -> bool:
    if re.search(r"(?<![^\s(])[-+]$", found.before):
        return True
    if noun or found.next[:1].isupper() or found.precedes(grammar.cldr.months, within=2):
        return False
    return found.follows(grammar.degree_cues, within=5) or (
        found["ending"] == "°" and not found.follows(grammar.ordinal_cues)
    )


def _roman(grammar: Grammar, found: Candidate) -> Expansion:
    number, is_letter, noun = roman_value(found[0]), len(found[0]) == 1, found.next.lower()
    previous = found.previous.rpartition("'")[2]
    if previous.lower() in grammar.rulers:
        return grammar.ruler(number, previous, found)
    if previous.lower() in grammar.labels:
        return grammar.labelled(number, previous.lower())
    is_ordinal = not (
        is_letter or previous[:1].isupper() and previous.isalpha() and previous.lower() not in grammar.not_nouns
    ) and grammar.is_noun(noun)
    if grammar.ordinal_endings and (is_ordinal or noun in grammar.labels):
        return grammar.ordinal(number, grammar.genders(noun), noun)
    return None if is_letter or found[0] == "XXX" else grammar.cldr.spell(number)
