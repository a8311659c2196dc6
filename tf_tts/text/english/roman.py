"""Roman numerals, which are told from words and initials by their neighbours."""

import re

from tf_tts.text.english import numbers
from tf_tts.text.english.words import FUNCTION_WORDS, SECTIONS, starts_sentence, word_set
from tf_tts.text.spans import Candidate, Reading, rule

_VALUES = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100, "D": 500, "M": 1000}
_WELL_FORMED = "M{0,3}(?:C[MD]|D?C{0,3})(?:X[CL]|L?X{0,3})(?:I[XV]|V?I{0,3})"
_COUNTED = SECTIONS | word_set(
    "war bowl episode canto psalm division mark mk vatican series category tier round plate annex amendment pp "
    "chapters parts pages volumes books acts wars factor year number no sonnet season olympiad apollo saturn"
)
_RULERS = word_set("king queen pope emperor empress tsar czar kaiser prince pharaoh sultan duke count shah")
_NAMES = word_set(
    "henry edward george william richard charles james john elizabeth mary louis philip francis napoleon frederick "
    "wilhelm peter ivan nicholas alexander catherine paul pius leo gregory benedict clement innocent urban boniface "
    "julius ramses ramesses thutmose amenhotep ptolemy cleopatra darius xerxes constantine justinian otto ferdinand "
    "alfonso carlos felipe isabella leopold albert gustav christian harald olaf margaret margrethe mehmed suleiman "
    "robert david joseph thomas michael stephen emmanuel rama abdullah mohammed hassan sixtus adrian maximilian"
)
# "I told Henry I would go" has no numeral.
_TAKES_A_LISTENER = word_set("tell told telling ask asked promise promised assure assured remind reminded show showed")
_AFTER_THE_PRONOUN = word_set(
    "am have think know like love want need do don't can can't will won't would wouldn't could couldn't should must "
    "feel felt believe mean hope guess read wrote saw knew liked loved thought said told met remember just really "
    "never always bought didn't had did see found"
)
_AFTER_A_GRADE = word_set("trial trials study diabetes error errors cancer clinical of and or to")
_NOT_NUMERALS = word_set("XXX XX XL XXL CD DC MD MC MM CV CI DI MI LI DL ML CM CC MIX DIV CLI MDI MCC DVI LCD")


def _value(numeral: str) -> int:
    values = [_VALUES[letter] for letter in numeral]
    return sum(-value if value < after else value for value, after in zip(values, [*values[1:], 0], strict=True))


def _is_pronoun(found: Candidate) -> bool:
    contracted = re.match("'(?:m|d|ll|ve)", found.after)
    return bool(contracted) or found.next in _AFTER_THE_PRONOUN or found.follows(_TAKES_A_LISTENER, 3)


def _is_counted(found: Candidate, numeral: str) -> bool:
    """Whether it numbers a chapter, a war or the like."""
    label = found.previous
    if label.lower().rstrip(".") not in _COUNTED or (label.endswith(".") and len(label) > 4):
        return False
    if numeral != "I":
        return numeral not in ("C", "D", "L", "M") and (
            label.lower() != "size" and numeral not in _NOT_NUMERALS or label[0].isupper() and label != "Size"
        )
    certain = label[0].isupper() and not starts_sentence(found.before[: -len(label) - 1])
    if found[0] == "i" or label.lower() in ("no", "no.", "year", "mark", "number"):
        return False
    return (
        label == "War"
        or not found.next
        or found.next in _AFTER_A_GRADE
        or (certain or label[0].isupper())
        and not _is_pronoun(found)
    )


def _is_regnal(found: Candidate, numeral: str) -> bool:
    name = found.previous
    if not name[:1].isupper() or not name.isalpha() or not re.fullmatch("[IVX]+", found["numeral"]):
        return False
    if len(numeral) == 1:
        is_initial = re.match(r"\. [A-Z]", found.after) and not found.after[2:].split(" ")[0].lower() in FUNCTION_WORDS
        if is_initial or (numeral == "I" and _is_pronoun(found)):
            return False
    is_heir = numeral in ("II", "III", "IV") and (
        found.follows(_NAMES | {"mr", "dr"}, 3) or re.search(r"\b[A-Z]\. \w+ $", found.before)
    )
    return name.lower() in _NAMES or found.follows(_RULERS, 3) and name.lower() not in _RULERS or bool(is_heir)


@rule(
    r"(?<![\w'.&/])(?P<numeral>[IVXLCDM]{1,15}|[ivx]{1,6})(?P<ordinal>th)?(?![\w&]|\.[A-Za-z]|-[a-z\d])(?:\.(?=,| [a-z]))?",
    r"[IVXLCDM]\b|[IVX]th|\b[ivx]+\b",
)
def numerals(found: Candidate) -> Reading:
    numeral = found["numeral"].upper()
    if not re.fullmatch(_WELL_FORMED, numeral):
        return None
    value = _value(numeral)
    if _is_counted(found, numeral):
        return numbers.year(value) if value > 1000 else numbers.cardinal(value)
    if _is_regnal(found, numeral):
        return f"the {numbers.ordinal(str(value))}"
    if found["ordinal"] or (
        len(numeral) > 1 and found.precedes({"century", "dynasty", "olympiad", "olympic", "corps"})
    ):
        return numbers.ordinal(str(value))
    listed = found.after.startswith(")") and (len(numeral) > 1 or found[0] == "i") and value < 40
    titled = found.previous[:1].isupper() and found.previous.isalpha() and found.previous.lower() not in FUNCTION_WORDS
    sequel = (
        titled
        and value < 40
        and (len(numeral) > 1 or numeral == "V" and not found[0].endswith(".") and found.after[:1] != ".")
    )
    unmistakable = len(numeral) > 3 or (value < 40 and len(numeral) > 1 and numeral not in ("IV", "VI", "XI"))
    if numeral not in _NOT_NUMERALS and (listed or (sequel and found[0].isupper()) or unmistakable):
        return numbers.year(value) if value > 1000 else numbers.cardinal(value)
    return None
