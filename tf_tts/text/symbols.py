"""The symbols that a voice knows."""

import string
import unicodedata
from collections.abc import Iterable

ENGLISH = "en"
MULTILINGUAL = "mul"  # ISO 639's code for several languages at once, whose text is in IPA
PAD, END = "<pad>", "<end>"
PHONEME_MARK = "@"
PUNCTUATION = " !',-.:;?"
DASHES = "—―⸺⸻﹘─━╌╍┄┅⎯"  # some books and input methods have box-drawing lines for them

# Other ways to write a pause, and marks that are not spoken.
PUNCTUATION_FORMS = {
    **dict.fromkeys("‘’ʼ´`", "'"),
    **dict.fromkeys("‐‑‒–−", "-"),
    **dict.fromkeys(DASHES, ", "),
    **dict.fromkeys("“”„«»", '"'),
    **dict.fromkeys("\u00ad\u200b\ufeff", ""),
    **dict.fromkeys("…⋯‥", "..."),
    **dict.fromkeys("。।۔", ". "),
    **dict.fromkeys("，、،", ", "),
    **dict.fromkeys("？؟", "? "),
    "！": "! ",
}
UNSPOKEN_FORMS = {**dict.fromkeys('"[]_/*¿¡“”„«»\t\n\r\u00a0', " "), "(": ", ", ")": ", "}

_VOWELS = ("AA", "AE", "AH", "AO", "AW", "AY", "EH", "ER", "EY", "IH", "IY", "OW", "OY", "UH", "UW")
_CONSONANTS = (*"BDFGKLMNPRSTVWYZ", "CH", "DH", "HH", "JH", "NG", "SH", "TH", "ZH")
PHONEMES = (*(vowel + stress for vowel in _VOWELS for stress in "012"), *sorted(_CONSONANTS))
# The rounded vowel of a British "lot", and what a voice without it says.
BRITISH_PHONEMES = {f"OH{stress}": f"AA{stress}" for stress in "012"}

NVIDIA_SYMBOLS = (
    *"_-!'(),.:;? ",
    *string.ascii_uppercase,
    *string.ascii_lowercase,
    *(PHONEME_MARK + phoneme for phoneme in sorted((*PHONEMES, *_VOWELS))),
)
# Phonemes in braces, such as {W ER1 D Z}.
_PHONEME = f"(?:(?:{'|'.join(_VOWELS)}|OH)[012]?|{'|'.join(_CONSONANTS)})"
ARPABET = rf"\{{ *{_PHONEME}(?: +{_PHONEME})* *\}}"
_NO_STRESS = str.maketrans("", "", "012")


def without_stress(arpabet: str) -> str:
    return arpabet.translate(_NO_STRESS)


def without_region(language: str) -> str:
    """The "en" of "en_GB"."""
    return language.lower().replace("_", "-").partition("-")[0]


NOT_LETTERS = {*PUNCTUATION, *PUNCTUATION_FORMS, *UNSPOKEN_FORMS}


def is_letter(character: str) -> bool:
    """Marks count, as many scripts write their vowels with them."""
    return unicodedata.category(character)[0] in "LM" and character not in NOT_LETTERS


def is_sound(symbol: str) -> bool:
    """Whether a symbol is a letter or a phoneme, rather than a mark."""
    return symbol.startswith(PHONEME_MARK) or (len(symbol) == 1 and is_letter(symbol))


def alphabet_of(texts: Iterable[str]) -> set[str]:
    return set(filter(is_letter, {character for text in texts for character in text.lower()}))


def printable(character: str) -> str:
    """For a message: itself, or its escape."""
    return character if character.isprintable() else ascii(character)


def make_symbols(alphabet: Iterable[str], phonemes: Iterable[str] = ()) -> tuple[str, ...]:
    return (PAD, END, *PUNCTUATION, *sorted(alphabet), *(PHONEME_MARK + phoneme for phoneme in phonemes))
