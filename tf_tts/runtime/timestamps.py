"""When each word is said."""

import bisect
from collections.abc import Sequence

import numpy as np

from tf_tts.runtime.speech import Word
from tf_tts.text.front_end import WordSpan


def time_words(spans: Sequence[WordSpan], bounds: np.ndarray) -> tuple[Word, ...]:
    """`bounds` are the seconds at which each symbol starts, and then the end. Words never reached are left out."""

    def when(symbol: int) -> float:
        return round(float(bounds[min(symbol, len(bounds) - 1)]), 3)

    # The space after a word holds its last sound as often as not, so it counts as the word's.
    return tuple(Word(s.written, when(s.first), when(s.last + 2)) for s in spans if s.first < len(bounds) - 1)


def words_at(spans: Sequence[WordSpan], symbols: Sequence[int]) -> tuple[str, ...]:
    """The written words that hold these symbols. A symbol before the first belongs to a word that was cut in two."""
    firsts = [span.first for span in spans]
    found = {max(bisect.bisect(firsts, symbol) - 1, 0) for symbol in symbols}
    return tuple(span.written for index, span in enumerate(spans) if index in found)
