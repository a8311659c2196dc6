"""The symbols that a voice knows."""

import string
from collections.abc import Iterable

ENGLISH = "en"
PAD, END = "<pad>", "<end>"
PHONEME_MARK = "@"
PUNCTUATION = " !',-.:;?"

# Other ways to write a pause, and marks that are not spoken.
PUNCTUATION_FORMS = {
    **dict.fromkeys("‘’ʼ´`", "'"),
    **dict.fromkeys("‐‑–−", "-"),
    **dict.fromkeys("—―", ", "),
    **dict.fromkeys("“”„«»", '"'),
    **dict.fromkeys("\u00ad\u200b\ufeff", ""),
    "…": "...",
}
UNSPOKEN_FORMS = {**dict.fromkeys('"[]_/*¿¡“”„«»\t\n\r\u00a0', " "), "(": ", ", ")": ", "}

_VOWELS = ("AA", "AE", "AH", "AO", "AW", "AY", "EH", "ER", "EY", "IH", "IY", "OW", "OY", "UH", "UW")
_CONSONANTS = (*"BDFGKLMNPRSTVWYZ", "CH", "DH", "HH", "JH", "NG", "SH", "TH", "ZH")
PHONEMES = (*(vowel + stress for vowel in _VOWELS for stress in "012"), *sorted(_CONSONANTS))

NVIDIA_SYMBOLS = (
    *"_-!'(),.:;? ",
    *string.ascii_uppercase,
    *string.ascii_lowercase,
    *(PHONEME_MARK + phoneme for phoneme in sorted((*PHONEMES, *_VOWELS))),
)
# Phonemes in braces, such as {W ER1 D Z}.
_PHONEME = f"(?:(?:{'|'.join(_VOWELS)})[012]?|{'|'.join(_CONSONANTS)})"
ARPABET = rf"\{{ *{_PHONEME}(?: +{_PHONEME})* *\}}"


def is_english(language: str) -> bool:
    return language.lower().replace("_", "-").split("-")[0] == ENGLISH


def make_symbols(language: str, texts: Iterable[str], *, phonemes: bool) -> tuple[str, ...]:
    """The symbols of a new voice. A language other than English takes its letters from `texts`."""
    if is_english(language):
        letters = set(string.ascii_lowercase)
    else:
        seen = {character for text in texts for character in text.lower()}
        letters = seen - {*PUNCTUATION, *PUNCTUATION_FORMS, *UNSPOKEN_FORMS, *string.punctuation}
    sounds = [PHONEME_MARK + phoneme for phoneme in PHONEMES] if phonemes else []
    return (PAD, END, *PUNCTUATION, *sorted(letters), *sounds)
