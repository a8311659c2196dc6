"""Finding the questions that fall among a voice's symbols.

So text that is already in phonemes is asked in the same way. A SavedModel shares the
patterns, which mean the same to RE2 and to Python.
"""

import functools
import re
from collections.abc import Collection

import numpy as np

from tf_tts.text.config import TextConfig
from tf_tts.text.pronunciation import Pronouncer
from tf_tts.text.question_words import STOPS, falls
from tf_tts.text.symbol_ids import SymbolTable
from tf_tts.text.symbols import PUNCTUATION, is_sound

_FIRST_LETTER = 0x4E00  # a sound's character is this much past its id, and so is no mark or operator
_NEVER = r"\n"  # which no string of `characters` has


class QuestionMarks:
    def __init__(self, config: TextConfig) -> None:
        self._config, symbols = config, config.symbols
        self.characters = [
            chr(_FIRST_LETTER + index) if is_sound(symbol) else symbol * (symbol in PUNCTUATION)
            for index, symbol in enumerate(symbols)
        ]
        self.is_stop, self.full_stop = np.array([symbol in STOPS for symbol in symbols]), symbols.index(".")

    @functools.cached_property
    def patterns(self) -> tuple[str, str]:
        """A question falls if its `characters` have the first, and not the second."""
        questions = self._config.language_rules.questions
        # espeak-ng says a word in many ways, so `to_voice_ipa` goes by the letters.
        if questions is None or self._config.settings.units == "espeak":
            return _NEVER, _NEVER
        return questions.patterns(self._any_of)

    def _any_of(self, words: Collection[str]) -> str:
        """Each is read before a pronoun, since "does" alone might be deer."""
        tokens = Pronouncer(self._config)(self._config.spell(", ".join(f"{word} he" for word in sorted(words))))[0]
        said = "".join(self.characters[index] for index in SymbolTable(self._config)(tokens))
        return f"(?:{'|'.join(pair.split()[0] for pair in said.split(','))})"

    def __call__(self, ids: np.ndarray) -> np.ndarray:
        """With a full stop for the mark of each question that falls."""
        said, ids = "".join(self.characters[index] for index in ids.tolist()), ids.copy()
        for place, sentence in zip(np.flatnonzero(self.is_stop[ids]), re.findall(f".*?[{STOPS}]", said), strict=True):
            if sentence[-1] == "?" and falls(sentence, self.patterns):
                ids[place] = self.full_stop
        return ids
