"""Roman numerals, which are told from words and initials by their neighbours."""

import re

from tf_tts.text.english import numbers
from tf_tts.text.english.capitals import letters
from tf_tts.text.english.words import FUNCTION_WORDS, SECTIONS, opens_sentence, starts_sentence, word_set
from tf_tts.text.spans import Candidate, Expansion, rule

_VALUES = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100, "D": 500, "M": 1000}
_WELL_FORMED = "M{0,3}(?:C[MD]|D?C{0,3})(?:X[CL]|L?X{0,3})(?:I[XV]|V?I{0,3})"
_COUNTED = SECTIONS | word_set(
    "war bowl episode canto psalm division mark mk vatican series category tier round plate annex amendment pp "
    "vols chapters parts pages volumes books acts wars factor year number no sonnet season olympiad apollo saturn"
)
_RULERS = word_set("king queen pope emperor empress tsar czar kaiser prince pharaoh sultan duke count shah")
_RULERS_NAMES = word_set(
    "henry edward george william richard charles james john elizabeth mary louis philip francis napoleon frederick "
    "wilhelm peter ivan nicholas alexander catherine paul pius leo gregory benedict clement innocent urban boniface "
    "julius ramses ramesses thutmose amenhotep ptolemy cleopatra darius xerxes constantine justinian otto ferdinand "
    "alfonso carlos felipe isabella leopold albert gustav christian harald olaf margaret margrethe mehmed suleiman "
    "robert david joseph thomas michael stephen emmanuel rama abdullah mohammed hassan sixtus adrian maximilian "
    "giovanni rudolf casimir sigismund baldwin haakon gustavus murad selim antiochus pedro manuel nebuchadnezzar"
)
_FIRST_NAMES = word_set(
    "mr dr walter harold arthur frank donald ronald kenneth daniel matthew andrew anthony mark samuel benjamin harry "
    "howard ralph roy russell lawrence eugene carl earl ernest herbert clarence raymond patrick timothy douglas dennis "
    "gerald jack jerry joe bill bob tom sam davis martin luther lewis alfred theodore warren wallace willie marvin"
)
_RANKED = word_set("century dynasty olympiad olympic corps")
# "I told Henry I would go" has no numeral.
_TAKES_A_LISTENER = word_set("tell told telling ask asked promise promised assure assured remind reminded show showed")
_AFTER_THE_PRONOUN = word_set(
    "am have think know like love want need do don't can can't will won't would wouldn't could couldn't should must "
    "feel felt believe mean hope guess read wrote saw knew liked loved thought said told met remember just really "
    "wanted never always bought didn't had did see found"
)
_AFTER_A_GRADE = word_set("trial trials study diabetes error errors cancer clinical of and or to")
_AFTER_AN_INITIAL = (
    r"\. (?:[A-Z]\.|[A-Z][a-z]{1,20}(?:, [A-Z]\.| \(\d{4}| et al| (?:and|&) [A-Z]\."
    r"| (?:was|has|had|said|says|wrote|writes|died|argued|showed|found|[a-z]{2,12}ed (?:the|a|an|that|his|her))\b))"
)
_NOT_NUMERALS = word_set("XXX XX XL XXL CD DC MD MC MM CV CI DI MI LI DL ML CM CC MIX DIV CLI MDI MCC DVI LCD")


def roman_value(numeral: str) -> int:
    values = [_VALUES[letter] for letter in numeral]
    return sum(-value if value < after else value for value, after in zip(values, [*values[1:], 0], strict=True))


def _cardinal(numeral: str) -> str:
    value = roman_value(numeral)
    return numbers.year(value) if value > 1000 else numbers.cardinal(value)


def _is_pronoun(found: Candidate) -> bool:
    """For an "I" after a name or a label."""
    has_verb = found.next in _AFTER_THE_PRONOUN or re.match("'(?:m|d|ll|ve)", found.after)
    return (
        bool(has_verb) or found.follows(_TAKES_A_LISTENER, 3) or (found.follows({"i"}, 4) and found.next.endswith("ed"))
    )


def _is_counted(found: Candidate, numeral: str) -> bool:
    """Whether it numbers a chapter, a war or the like."""
    written = found.previous
    label = written.lower().rstrip(".")
    if label not in _COUNTED or (written.endswith(".") and len(label) > 3 and label != "vols") or label == "size":
        return False
    if numeral != "I":
        return numeral not in ("C", "D", "L", "M") and (written.istitle() or numeral not in _NOT_NUMERALS)
    if label in ("no", "year", "number") or written == "mark":
        return False
    if written == "War" or found["last"] or found.next in _AFTER_A_GRADE or (not found.next and found.after[:1] != "'"):
        return True
    return written.istitle() and not _is_pronoun(found)


def _is_regnal(found: Candidate, numeral: str) -> bool:
    """Whether it numbers a ruler or an heir."""
    name = found.previous
    if not (name[:1].isupper() and name.isalpha() and re.fullmatch("[IVX]+", found["numeral"])):
        return False
    is_initial = re.match(r"\. [A-Z]", found.after) and not opens_sentence(found.after[2:])
    if (len(numeral) == 1 and is_initial) or (numeral == "I" and _is_pronoun(found)):
        return False
    if name.lower() in _RULERS_NAMES or (found.follows(_RULERS, 3) and name.lower() not in _RULERS):
        return True
    has_first_name = found.follows(_RULERS_NAMES | _FIRST_NAMES, 3) or re.search(r"\b[A-Z]\. \w+ $", found.before)
    return numeral in ("II", "III", "IV") and bool(has_first_name)


def _numbers_an_item(found: Candidate, numeral: str) -> bool:
    """As in "I. THE BURIAL" and "(iv) the rest", unlike "I. M. Pei" and "V. Woolf wrote"."""
    before, mark = found.before.strip("#*_ "), (found[0] + found.after)[len(numeral) :]
    if (
        roman_value(numeral) >= 100
        or numeral == "L"
        or not re.match(r"[.:](?:[ *_]|$)|[)\]]| [-–—] (?!I\b)[A-Z]|\.—", mark)
    ):
        return False
    if len(numeral) == 1 and re.match(_AFTER_AN_INITIAL, mark):
        return False
    if before[-1:] in ("(", "["):
        if len(numeral) > 1:
            return mark[0] in ")]"
        is_argument = found[0].islower() and before[-2:-1].isalnum()  # "g(v)"
        return mark[0] == ")" and not is_argument and (numeral == "V" or starts_sentence(before[:-1]))
    if not before:
        if len(numeral) == 1 and not mark[1:].strip():
            return False  # a letter by itself, as a screen reader sends it
        return numeral != "I" or mark[2:].split(".")[0].lower() not in _AFTER_THE_PRONOUN  # "I. Am. Done."
    # Within a paragraph, it must start a sentence or a clause, and have something to number.
    is_listed = len(numeral) > 1 or before[-1] == ";" or (before[-1], numeral) == (":", "I")
    is_listed = is_listed or bool(re.search(r"\b(?:IV|IX|iv|ix)[.)] ", before))
    return before[-1] in ".:;" and is_listed and bool(re.match(r"[.)] \w", mark))


def _stands_alone(found: Candidate, numeral: str) -> bool:
    """Whether it is a number with no label: a sequel's, an item's, or one that spells nothing else."""
    if numeral in _NOT_NUMERALS or (roman_value(numeral) >= 40 and len(numeral) <= 3):
        return False
    if found.after.startswith(")") and (len(numeral) > 1 or found[0] == "i"):
        return True
    if not found.before and len(numeral) > 1 and found.after[:1] in ("", "."):  # a heading's
        return True
    is_titled = found.previous.istitle() and found.previous.isalpha() and found.previous.lower() not in FUNCTION_WORDS
    if len(numeral) == 1:
        return is_titled and found[0] == "V" and not found.after.startswith(".")
    return numeral not in ("IV", "VI", "XI") or (is_titled and found[0].isupper())


@rule(
    r"(?<![\w'.&])(?P<numeral>[IVXLCDM]{1,15}|[ivx]{1,6})(?:(?P<dash>[-–/])(?P<last>[IVXLC]{1,8}|[ivx]{1,6}))?"
    r"(?P<ending>th|(?<=[IV])[ab])?(?![\w&]|\.[A-Za-z]|-\d)(?:\.(?=,| [a-z]))?",
    r"[IVXLCDM](?:th|[ab])?\b|\b[ivx]{1,6}\b",
)
def numerals(found: Candidate) -> Expansion:
    numeral, last, ending = found["numeral"].upper(), found["last"].upper(), found["ending"]
    if not re.fullmatch(_WELL_FORMED, numeral) or not re.fullmatch(_WELL_FORMED, last):
        return None
    rest = (f" {'' if found['dash'] == '/' else 'to'} {_cardinal(last)}" if last else "") + f" {letters(ending)}"
    if ending != "th" and _is_counted(found, numeral):
        return (_cardinal(numeral) + rest).strip()
    if last or ending in ("a", "b"):
        return None
    if not ending and _numbers_an_item(found, numeral):
        return _cardinal(numeral) + "." * found[0].endswith(".")
    if _is_regnal(found, numeral):
        return f"the {numbers.ordinal(str(roman_value(numeral)))}"
    if ending or (len(numeral) > 1 and found.precedes(_RANKED)):
        return numbers.ordinal(str(roman_value(numeral)))
    return _cardinal(numeral) if _stands_alone(found, numeral) else None


@rule(r"\bWW ?(?P<war>II?|[12])\b", "WW")
def world_wars(found: Candidate) -> Expansion:
    return f"World War {'one' if found['war'] in ('I', '1') else 'two'}"
