"""The tables and patterns that the pronouncer shares with a SavedModel's tokeniser.

The patterns mean the same to RE2 and to Python. They see only a voice's own letters and `PUNCTUATION`.
"""

import string
from collections.abc import Sequence

from tf_tts.text.english import numbers
from tf_tts.text.spans import Candidate, Expansion, rule
from tf_tts.text.symbols import PHONEME_MARK, PUNCTUATION, PUNCTUATION_FORMS, UNSPOKEN_FORMS, is_english

MAX_TEXT_BYTES = 1000  # of what is decoded in one piece
BRACED = "\ua66e"  # a caseless letter that no language uses, which stands in for phonemes in braces
_MARK, _LETTER = "[ !',.:;?-]", "[^ !',.:;?-]"
WORD = f"{_LETTER}+(?:'{_LETTER}+)*"
# Applied in order, so that one way of pausing reaches the model however it was typed.
TIDYING = (
    (rf"(^|{_MARK})'+|'+($|{_MARK})", r"\1\2"),  # quotation marks, unlike apostrophes
    (r" -+ |--+", ", "),
    (r"-", " "),
    (rf"\.(?: ?\.)+[ ,:;]*({_LETTER})", r", \1"),  # an ellipsis: voices barely pause at a full stop within a sentence
    (r"[ ,]*([.!?])[ ,.!?:;]*", r"\1 "),
    (r" *([,:;])[ ,:;]*", r"\1 "),
    (r" +", " "),
    (r"^[ ,.!?:;]+|[ ,:;]+$", ""),
    (r"([^.!?])$", r"\1."),  # voices learn to stop after a closing mark
)
_DIGIT_FORMS = {str(digit): f" {word} " for digit, word in enumerate(numbers.DIGITS)}
# NVIDIA's spellings, which are the ones that its voice heard.
_NVIDIA_TITLES = {
    "capt": "captain", "co": "company", "col": "colonel", "dr": "doctor", "drs": "doctors", "esq": "esquire",
    "ft": "fort", "gen": "general", "hon": "honorable", "jr": "junior", "lt": "lieutenant", "ltd": "limited",
    "maj": "major", "mr": "mister", "mrs": "misess", "rev": "reverend", "sgt": "sergeant", "st": "saint",
}  # fmt: skip


def reads_arpabet(symbols: Sequence[str]) -> bool:
    return any(symbol.startswith(PHONEME_MARK) for symbol in symbols)


def symbol_ids(symbols: Sequence[str]) -> dict[str, int]:
    """A vowel with no stress digit is unstressed, unless it is a symbol of its own."""
    ids = {symbol: index for index, symbol in enumerate(symbols)}
    return {symbol[:-1]: index for symbol, index in ids.items() if symbol[1:].endswith("0")} | ids


def word_forms(symbols: Sequence[str], language: str) -> dict[str, str]:
    """What each readable lower-case character becomes."""
    forms = {symbol: symbol for symbol in symbols if len(symbol) == 1}
    forms |= PUNCTUATION_FORMS | UNSPOKEN_FORMS | {mark: mark for mark in PUNCTUATION}
    return forms | (_DIGIT_FORMS if is_english(language) else {}) | ({BRACED: BRACED} if reads_arpabet(symbols) else {})


def nvidia_forms(symbols: Sequence[str]) -> dict[str, str]:
    """The same, for NVIDIA's voices."""
    forms = {symbol: symbol for symbol in symbols if len(symbol) == 1} | PUNCTUATION_FORMS
    return forms | dict.fromkeys('_"[]“”„«»', "") | dict.fromkeys(string.whitespace, " ") | _DIGIT_FORMS


@rule(rf"(?ai)\b({'|'.join(_NVIDIA_TITLES)})\.", r"\.")
def nvidia_titles(found: Candidate) -> Expansion:
    short = found[1].lower()
    # After a name or a number, these are a street and a length.
    if short in ("st", "dr", "ft") and not found.next[:1].isupper():
        return None
    return _NVIDIA_TITLES[short] + "." * (not found.after)
