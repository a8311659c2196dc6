"""Telephone numbers, and others that are said digit by digit in groups."""

import re

from tf_tts.text.english import numbers
from tf_tts.text.english.amounts import is_plural
from tf_tts.text.english.words import word_set
from tf_tts.text.spans import TAKEN_NUMBER, Candidate, Expansion, rule

_CUES = word_set("call calls called calling dial dialed dialing ring phone telephone tel fax text cell mobile number")
_AFTER_A_SERVICE = word_set("call calls operator dispatcher phone")


def _spans_a_count(found: Candidate) -> bool:
    """As in "120-1024 parts" and "pp. 998-1013"."""
    is_counted = is_plural(found.next) or found.follows({"pp", "pages", "from", "between", "range", "reigned"})
    return is_counted and bool(re.fullmatch(r"(?!555)[1-9]\d\d-1\d{3}", found[0]))


def _groups(written: str) -> str:
    groups = re.findall(r"\d+", written)
    # Toll-free and premium prefixes.
    said = (
        numbers.integer(g) if g in ("800", "900") and i < 2 else numbers.digit_by_digit(g) for i, g in enumerate(groups)
    )
    return "plus " * written.startswith("+") + ", ".join(said)


@rule(
    r"(?<![\w.,/])(?<!\d-)(?:\+\d{1,3}(?:[ .-]?\(\d{1,4}\))?(?:[ .-]?\d{1,4}){1,6}"  # international
    r"|(?:1[ .-]?)?(?:\(\d{3}\)[ -]?|\d{3}(?:[ ./–-]| - ))\d{3}(?:[ .–-]| - )\d{4}"  # North American
    r"|\(?0\d{2,4}\)?[ -]\d{3,4}[ -]?\d{3,4}"  # with a trunk prefix
    r"|\d{4}(?: \d{4}){3}|\d{1,6}(?:-\d{1,7}){2,6}"  # a card's, a book's
    r"|(?:1-[89]\d\d|555)(?=-[A-Z]{3})|\d{3} 0\d{3}|\d{3}-\d{4})(?![\d%]|[.,-]\d|[a-wyz])",
    r"\d[ .)–-][\dA-Z-]|\+\d|\d\) ",
)
def telephones(found: Candidate) -> Expansion:
    written = found[0]
    is_short = sum(map(str.isdigit, written)) < 7 and not found.after.startswith("-")
    is_other = re.fullmatch(r"\d\d?(?:-\d\d?){2,3}|\+\d{1,9}(?:\.\d+)?", written)
    is_range = (re.fullmatch(r"(?!555)\d{3}-[1-9]\d\d0", written) or _spans_a_count(found)) and not found.follows(
        _CUES, 4
    )
    return None if is_short or is_other or is_range else _groups(written)


@rule(r"(?<![\w.,])\d{3,15}(?![\w%]|[.,]\d)", r"\d{3}")
def dialed(found: Candidate) -> Expansion:
    written = found[0]
    is_service = len(written) == 3 and (written.endswith("11") or written in ("999", "112", "988"))
    is_called = is_service and (found.follows(_CUES - {"number"}, 2) or found.precedes(_AFTER_A_SERVICE, 2))
    is_area_code = len(written) == 3 and (found.precedes({"area"}) or found.follows({"area"}, 2))
    is_whole_number = len(written) > 6 and found.follows(_CUES, 4)
    return numbers.digit_by_digit(written) if is_called or is_area_code or is_whole_number else None


@rule(
    rf"(?:(?P<word>\b(?i:ext\.?|extension)) ?|(?<={TAKEN_NUMBER}{{7}})(?P<x>,? ?x ?))(?P<digits>\d{{1,6}})\b",
    r"x[a-z. ]{0,9}\d|EXT",
)
def extensions(found: Candidate) -> Expansion:
    return {"word": "extension", "digits": numbers.digit_by_digit(found["digits"])}
