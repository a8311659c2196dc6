"""The tokenisers again in plain Python, for speaking, which then needs no graph. A test holds the two equal."""

import re
from typing import NamedTuple

from tf_tts.text import rules
from tf_tts.text.reading import Reading
from tf_tts.text.symbols import ARPABET, END, PHONEME_MARK


class PlainTokens(NamedTuple):
    ids: list[int]  # never empty
    unreadable: list[str]  # the characters that were left out
    spoken: bool  # whether there is anything to say


def _marked(phonemes: str) -> list[str]:
    return [PHONEME_MARK + phoneme for phoneme in phonemes.strip("{}").split()]


class PlainTokenizer:
    def __init__(self, reading: Reading) -> None:
        self._reading, self._ids = reading, rules.symbol_ids(reading.symbols)
        self._nvidia = reading.settings.style == "nvidia"
        symbols = reading.symbols
        self._forms = rules.nvidia_forms(symbols) if self._nvidia else rules.word_forms(symbols, reading.language)

    def __call__(self, text: str) -> PlainTokens:
        # Every second part is phonemes in braces.
        parts = (
            re.split(f"({ARPABET})", text.replace(rules.BRACED, "\ufffd")) if self._reading.reads_arpabet else [text]
        )
        parts[::2] = [part.lower() for part in parts[::2]]
        unreadable = [character for part in parts[::2] for character in part if character not in self._forms]
        if self._nvidia:
            names = self._nvidia_symbols(parts)
            spoken = any(re.fullmatch("[a-z]|@.+", name) for name in names)
        else:
            names = [*self._word_symbols(parts), END]
            spoken = len(names) > 1
        return PlainTokens([self._ids.get(name, 0) for name in names] or [0], unreadable, spoken)

    def _word_symbols(self, parts: list[str]) -> list[str]:
        clean = "".join(self._forms.get(character, " ") for character in f" {rules.BRACED} ".join(parts[::2]))
        for pattern, replacement in rules.TIDYING:
            clean = re.sub(pattern, replacement, clean)
        braced = iter(parts[1::2])
        names: list[str] = []
        for piece in re.split(f"({rules.WORD})", clean):
            names += (
                _marked(next(braced) if piece == rules.BRACED else self._reading.dictionary.get(piece, "")) or piece
            )
        return names

    def _nvidia_symbols(self, parts: list[str]) -> list[str]:
        names: list[str] = []
        for index, part in enumerate(parts):
            names += _marked(part) if index % 2 else re.sub(" +", " ", "".join(self._forms.get(c, "") for c in part))
        return names
