"""Text as it was written: its words, and their characters in the forms that the rules know."""

import functools
import re
import unicodedata

from tf_tts.text.symbols import ARPABET, DASHES, PUNCTUATION_FORMS

_STOPS = "。।۔，、،？؟！"  # which need no space after them
_WORD = re.compile(rf"(?:{ARPABET}|[^\s{_STOPS}])+[{_STOPS}]*|[{_STOPS}]+")
_UNDECOMPOSED_LETTERS = str.maketrans(
    {"æ": "ae", "Æ": "Ae", "œ": "oe", "Œ": "Oe", "ß": "ss", "ø": "o", "Ø": "O", "ł": "l", "Ł": "L", "ı": "i"}
    | {"đ": "d", "Đ": "D", "ð": "th", "Ð": "Th", "þ": "th", "Þ": "Th", "ʻ": "", "⁄": "/"}
)
# Folding would change what these mean: a dash's length tells a range from a minus, and "™" is not "TM".
_MEANINGFUL = f"{DASHES}–−™º′″⁺⁻ⁿ"


def written_words(text: str) -> list[str]:
    """What stands between spaces. Phonemes in braces are one word."""
    return [" ".join(word.split()) for word in _WORD.findall(text)]


def plain_letters(text: str) -> str:
    """Strips marks from Latin letters only, so that other scripts are reported as they were written."""
    if text.isascii():
        return text
    decomposed = unicodedata.normalize("NFKD", text).translate(_UNDECOMPOSED_LETTERS)
    return unicodedata.normalize("NFC", re.sub(r"(?<=[A-Za-z])[\u0300-\u036f]+", "", decomposed))


@functools.lru_cache(4096)
def _english_form(character: str) -> str:
    category = unicodedata.category(character)
    if character in _MEANINGFUL or category == "No":  # fractions and powers
        return character
    if category == "Nd":
        return str(unicodedata.digit(character))
    if category == "Cf" or "\u0300" <= character <= "\u036f":
        return ""
    return PUNCTUATION_FORMS[character] if character in PUNCTUATION_FORMS else plain_letters(character)


def english_form(text: str) -> str:
    """Folds only what cannot change a reading: accents, ligatures, curled quotes and wide forms."""
    return text if text.isascii() else "".join(map(_english_form, unicodedata.normalize("NFC", text)))
