"""The tables and patterns that the pronouncer shares with a SavedModel's tokeniser.

The patterns mean the same to RE2 and to Python. They see only a voice's own letters and `PUNCTUATION`.
"""

from collections.abc import Sequence

from tf_tts.text.symbols import BRITISH_PHONEMES, PHONEME_MARK, PUNCTUATION, PUNCTUATION_FORMS, UNSPOKEN_FORMS

MAX_TEXT_BYTES = 1000  # of what is decoded in one piece
BRACED = "\ua66e"  # a caseless letter that no language uses, which stands in for phonemes in braces
_MARK, _LETTER = "[ !',.:;?-]", "[^ !',.:;?-]"
WORD = f"{_LETTER}+(?:'{_LETTER}+)*"
STAND_INS = {PHONEME_MARK + new: PHONEME_MARK + old for new, old in BRITISH_PHONEMES.items()}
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


def reads_arpabet(symbols: Sequence[str]) -> bool:
    return any(symbol.startswith(PHONEME_MARK) for symbol in symbols)


def symbol_ids(symbols: Sequence[str]) -> dict[str, int]:
    """A vowel with no stress digit is unstressed, unless it is a symbol of its own."""
    ids = {symbol: index for index, symbol in enumerate(symbols)}
    ids = {new: ids[old] for new, old in STAND_INS.items() if old in ids} | ids
    return {symbol[:-1]: index for symbol, index in ids.items() if symbol[1:].endswith("0")} | ids


def word_forms(symbols: Sequence[str]) -> dict[str, str]:
    forms = {symbol: symbol for symbol in symbols if len(symbol) == 1}
    forms |= PUNCTUATION_FORMS | UNSPOKEN_FORMS | {mark: mark for mark in PUNCTUATION}
    return forms | ({BRACED: BRACED} if reads_arpabet(symbols) else {})
