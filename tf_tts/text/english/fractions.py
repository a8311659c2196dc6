"""Fractions, and other pairs of numbers with a slash."""

import re
import unicodedata

from tf_tts.text.english import numbers, units
from tf_tts.text.english.amounts import (
    AMOUNT,
    ANY_NUMBER,
    INTEGER,
    NUMBER,
    START,
    SUPERSCRIPT,
    VULGAR,
    amount,
    is_plural,
    is_proper_fraction,
    share_of,
    split_fraction,
)
from tf_tts.text.english.words import DETERMINERS, word_set
from tf_tts.text.spans import Candidate, Expansion, rule

_IDIOMS = {
    "24/7": "twenty-four seven", "9/11": "nine eleven", "50/50": "fifty-fifty", "20/20": "twenty twenty",
    "24/7/365": "twenty-four seven, three sixty-five",
}  # fmt: skip
_RATINGS = word_set("solid review rated rating score scored scores scoring got gave give gives grade mark stars")
_NUMBERED = word_set("no number regulation directive resolution")
_METERS = word_set("time meter signature")
_PRESSURES = word_set("pressure bp vision mmhg split")
_PARTED = word_set("final finals note notes turn share")
_AFTER_HALF = word_set("a an the price full empty past off way as his her their my your our")
_MEASURE_WORDS = word_set(
    "cup teaspoon tablespoon inch foot yard mile pound ounce pint quart gallon acre hour liter "
    "gram kilogram kilo meter centimeter millimeter kilometer litre metre second minute day week month year century "
    "ton dozen"
)


@rule(rf"{START}(?:24/7(?:/365)?|9/11|50/50|20/20)(?![\w/])", "/")
def idioms(found: Candidate) -> Expansion:
    return _IDIOMS[found[0]]


@rule(rf"(?:\d{{1,4}} ?)?[{SUPERSCRIPT}]{{1,3}}/[₀-₉]{{1,3}}", "[₀-₉]")
def typeset_fractions(found: Candidate) -> Expansion:
    return amount(unicodedata.normalize("NFKC", re.sub(f"(?<=[0-9])(?=[{SUPERSCRIPT}])", " ", found[0])))


def _is_score(found: Candidate) -> bool:
    """As in "rated 4/5" and "45/50 students"."""
    noun = found.next
    has_unit = noun.removesuffix("s") in _MEASURE_WORDS or (noun not in ("", "in") and units.unit(noun, plural=True))
    if has_unit or noun in ("of", "inches") or found.after.startswith("%") or re.search(r"\d[ +-]$", found.before):
        return False
    is_rated = found.follows({"rate", "rates"}, 3) and found["below"] == "10"
    counts = is_plural(noun) and found["above"] != "1" and int(found["below"]) > 4
    return found.follows(_RATINGS, 4) or found.precedes(_RATINGS) or is_rated or counts


@rule(rf"(?<![\w./])(?P<above>{NUMBER}[{VULGAR}]?)/(?P<below>\d{{1,4}})(?![\w/]|[.,]\d)", rf"{ANY_NUMBER}/\d")
def slashed_pairs(found: Candidate) -> Expansion:
    """Two numbers that are not a fraction: a musical meter, a blood pressure, a page, odds or a rating."""
    above, below = found["above"], found["below"]
    if not above[-1].isdecimal():
        return f"{amount(above)} out of {numbers.integer(below)}"
    is_meter = found.precedes(_METERS) and (found.follows({"in"}) or found.precedes({"signature"}, 2))
    if is_meter or (found.follows({"in"}) and found[0] in ("2/2", "4/4", "9/8", "12/8", "5/4")):
        return f"{numbers.decimal(above)} {numbers.integer(below)}"
    if found.follows(_PRESSURES, 4) or found.precedes(_PRESSURES):
        first = numbers.label(above) if above.isdigit() else numbers.decimal(above)
        return f"{first} {'' if found.precedes({'split'}) else 'over'} {numbers.integer(below)}"
    if found.follows({"page", "part", "step", "slide"}):
        return f"{numbers.decimal(above)} of {numbers.integer(below)}"
    is_split = above.isdigit() and int(above) + int(below) == 100 and below[-1] in "05" and len(above) == len(below)
    if is_split or (found.precedes({"rule", "blend", "mix", "ratio"}) and len(above) == len(below) == 2):
        return f"{numbers.decimal(above)} {numbers.integer(below)}"
    if found.follows({"went", "shot", "shooting", "going"}) and not found.precedes({"of"} | _MEASURE_WORDS):
        return f"{numbers.decimal(above)} for {numbers.integer(below)}"
    if found.follows({"odds"}, 3) or found.precedes({"odds", "favorite", "favourite"}):
        return f"{numbers.decimal(above)} to {numbers.integer(below)}"
    if re.search(r"[A-Z]-$", found.before):  # "I-15/90"
        return f"{numbers.decimal(above)} slash {numbers.integer(below)}"
    if _is_score(found) or "." in above or above == below:
        return f"{numbers.decimal(above)} out of {numbers.integer(below)}"
    return None


@rule(rf"(?<![\d.])(?P<size>{AMOUNT})(?:(?:st|nd|rd|th)s?\b)?", rf"[{VULGAR}]|\d/\d")
def fractions(found: Candidate) -> Expansion:
    size = found["size"]
    if not split_fraction(size):
        return None
    unit = found.after[1:].split(" ")[0].rstrip(".,;")
    if (unit in _AFTER_HALF or (found.follows({"a", "the"}) and unit.isalpha())) and amount(size) == "one half":
        return "half"
    if found.follows({"a", "the"}) and unit in _PARTED and amount(size).startswith("one "):
        return amount(size).removeprefix("one ")
    if unit not in _MEASURE_WORDS or not is_proper_fraction(size):
        return amount(size)
    if found.follows(DETERMINERS) or found.after.startswith("-"):
        return amount(size, attributive=True).replace("one half", "half").removeprefix("one ")
    return share_of(size, unit)


@rule(
    rf"{START}(?<!/)(?P<above>{INTEGER})/(?P<below>\d{{1,3}}(?:,\d{{3}}){{1,4}}|\d{{1,12}})(?:ths?)?(?![\w/]|[.,]\d)",
    r"\d/\d",
)
def large_fractions(found: Candidate) -> Expansion:
    above, below = found["above"].replace(",", ""), found["below"].replace(",", "")
    is_large = len(below) > 4 or "," in found["below"] or len(above) > 2
    is_reference = "0" in (above[0], below[0]) or found.follows(_NUMBERED)
    is_years = len(above) == 4 or (len(above) == 3 and len(below) < 3 and found.after.startswith(("-", "–")))
    return amount(f"{above}/{below}") if is_large and not is_reference and not is_years else None


@rule(rf"{START}(?<!/)(?P<first>[1-9]\d\d?0?)/(?=\d{{2,3}} ?(?:Hz|V|VAC)\b)", r"/\d{2,3} ?[HV]")
def mains_supplies(found: Candidate) -> Expansion:
    """As in "50/60 Hz" and "110/220V"."""
    return f"{numbers.integer(found['first'])} or" if int(found["first"]) > 9 else None


@rule(r"\b[fƒ]/(?P<stop>\d\d?(?:\.\d)?)(?![\d/])", "[fƒ]/")
def apertures(found: Candidate) -> Expansion:
    return f"F {numbers.decimal(found['stop'])}"
