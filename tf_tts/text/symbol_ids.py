"""From pronunciations to the ids that one voice takes."""

from collections.abc import Sequence

from tf_tts.text import rules
from tf_tts.text.config import TextConfig
from tf_tts.text.language import Token
from tf_tts.text.symbols import END, PHONEME_MARK


class SymbolTable:
    def __init__(self, config: TextConfig) -> None:
        self._ids = rules.symbol_ids(config.symbols)
        self.ending = [self._ids[END]] if END in self._ids else []  # NVIDIA's voices have no end mark

    def of_letters(self, token: Token) -> list[int]:
        return [self._ids.get(letter, 0) for letter in token.letters]

    def of_phonemes(self, token: Token) -> list[int]:
        return [self._ids.get(PHONEME_MARK + phoneme, 0) for phoneme in token.phonemes]

    def __call__(self, tokens: Sequence[Token]) -> list[int]:
        """Each token's phonemes, or else its letters. Never empty."""
        ids = [index for token in tokens for index in self.of_phonemes(token) or self.of_letters(token)]
        return ids + self.ending or [0]
