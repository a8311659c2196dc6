"""What joins two numbers: ranges, scores, ratios and verses."""

import re

from tf_tts.text.english import numbers
from tf_tts.text.english.amounts import OPERAND
from tf_tts.text.english.arithmetic import in_formula
from tf_tts.text.english.capitals import letters
from tf_tts.text.english.words import word_set
from tf_tts.text.spans import Candidate, Expansion, rule

_TALLYING = r"\b(?:(?:fell|falls|improved|improves|dropped|moved) to|record of|record is|went)"
_BOOKS = word_set(
    "genesis exodus leviticus numbers deuteronomy joshua judges samuel kings job psalm psalms proverbs ecclesiastes "
    "isaiah jeremiah ezekiel daniel matthew mark luke john acts romans corinthians galatians ephesians philippians "
    "timothy hebrews james peter revelation surah"
)


@rule(r"(?<![\w.:])(?P<chapter>\d{1,3}):(?P<verse>\d{1,3})(?![\d:])", r"\d:\d")
def verses(found: Candidate) -> Expansion:
    if found.previous.lower() not in _BOOKS or not found.previous[0].isupper():
        return None
    return f"{numbers.integer(found['chapter'])} {numbers.integer(found['verse'])}"


@rule(rf"(?<=\d):(?={OPERAND})", r"\d:")
def ratios(found: Candidate) -> Expansion:
    return "to"


def _is_tally(found: Candidate) -> bool:
    """A team's wins and losses."""
    return bool(re.match(r"[\d–-]* record", found.after) or re.search(rf"{_TALLYING} [\d–-]*$", found.before))


@rule(r"(?<![\w.,-])\d\d?(?:[-–]\d\d?){2,4}(?![\w-]|[.,]\d)", r"\d[-–]\d")
def series(found: Candidate) -> Expansion:
    """Three numbers are no range: "4-4-2", "9-1-1"."""
    if in_formula(found):
        return None
    return (" and " if _is_tally(found) else " ").join(map(numbers.integer, re.findall(r"\d+", found[0])))


@rule(rf"(?<={OPERAND})(?:(?P<gap> ?)[-–](?P=gap)| ?-- ?|[~─])(?=\.?{OPERAND}|noon|midnight|present)", "[-–~─]")
def ranges(found: Candidate) -> Expansion:
    """A score is said as a range is."""
    first, second = re.split(r"\D", found.before)[-1], re.split(r"\D", found.after)[0]
    is_name = first == second == "50" or ((first, second) == ("7", "11") and found.follows({"a", "the"}, 2))
    is_tennis = {first, second} < {"15", "30", "40"} and found.follows({"serving", "served", "serve"}, 4)
    if is_name or re.match(r"\d (?:pitch|count)\b", found.after) or is_tennis or re.fullmatch(r"7\d7", first):
        return ""
    return "and" if found.follows({"between"}, 2) or _is_tally(found) else "to"


@rule(r"(?<![\w-])(?P<first>[A-Z])(?:–(?=X{0,2}[A-Z]\b)|(?<=A)-(?=Z\b))", "[A-Z][-–]")
def letter_ranges(found: Candidate) -> Expansion:
    return f"{letters(found['first'])} to"
