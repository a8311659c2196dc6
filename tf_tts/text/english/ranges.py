"""What joins two numbers: ranges, scores, ratios and verses."""

import re

from tf_tts.text.english import numbers
from tf_tts.text.english.amounts import VULGAR
from tf_tts.text.english.words import word_set
from tf_tts.text.spans import TAKEN_NUMBER, Candidate, Reading, rule

_NUMERIC = rf"[\d{VULGAR}{TAKEN_NUMBER}]"
_BOOKS = word_set(
    "genesis exodus leviticus numbers deuteronomy joshua judges samuel kings job psalm psalms proverbs ecclesiastes "
    "isaiah jeremiah ezekiel daniel matthew mark luke john acts romans corinthians galatians ephesians philippians "
    "timothy hebrews james peter revelation surah"
)


@rule(r"(?<![\w.:])(?P<chapter>\d{1,3}):(?P<verse>\d{1,3})(?![\d:])", r"\d:\d")
def verses(found: Candidate) -> Reading:
    if found.previous.lower() not in _BOOKS or not found.previous[0].isupper():
        return None
    return f"{numbers.integer(found['chapter'])} {numbers.integer(found['verse'])}"


@rule(rf"(?<=\d):(?={_NUMERIC})", r"\d:")
def ratios(found: Candidate) -> Reading:
    return "to"


@rule(rf"(?<={_NUMERIC})(?:(?P<gap> ?)[-–](?P=gap)|--|~)(?=\.?{_NUMERIC}|noon|midnight)", "[-–~]")
def ranges(found: Candidate) -> Reading:
    """A score is said as a range is."""
    if found["gap"] and re.match(r"[^a-z]*(?:=|is\b|equals)", found.after) or re.match(r"[^a-z]*=", found.after):
        return "minus"
    first, second = re.split(r"[^\d]", found.before)[-1], re.split(r"[^\d]", found.after)[0]
    if first == second == "50" or (first, second) == ("7", "11") and found.follows({"a", "the"}, 2):
        return ""
    return (
        "and"
        if found.follows({"between"}, 2) or found.precedes({"record"}, 2) or re.match(r"\d+ record", found.after)
        else "to"
    )
