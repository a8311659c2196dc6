"""From normalised text to its words' pronunciations."""

import functools
import re
from typing import NamedTuple

from tf_tts.text import homographs, rules
from tf_tts.text.config import TextConfig
from tf_tts.text.symbols import ARPABET
from tf_tts.text.unknown_words import Guesser

_WORDS_CACHED = 20_000
_ANY_NAME = " Robin "  # stands for phonemes in braces, where the tagger wants a word


class Token(NamedTuple):
    """A word, or the spaces and marks between two words."""

    letters: str  # empty for phonemes that were written in braces
    phonemes: tuple[str, ...] = ()  # none if the letters are all that is known


class Pronunciation(NamedTuple):
    tokens: list[Token]
    unreadable: list[str]  # the characters that were left out


def _phonemes(arpabet: str) -> tuple[str, ...]:
    return tuple(arpabet.strip("{}").split())


class Pronouncer:
    def __init__(self, config: TextConfig) -> None:
        self._config, self._nvidia = config, config.settings.style == "nvidia"
        symbols = config.symbols
        self._forms = rules.nvidia_forms(symbols) if self._nvidia else rules.word_forms(symbols, config.language)
        self._look_up = functools.lru_cache(_WORDS_CACHED)(self._word_phonemes)

    def __call__(self, text: str) -> Pronunciation:
        # Every second part is phonemes in braces.
        parts = re.split(f"({ARPABET})", text.replace(rules.BRACED, "\ufffd")) if self._config.reads_arpabet else [text]
        as_cased = _ANY_NAME.join(parts[::2])
        parts[::2] = [part.lower() for part in parts[::2]]
        unreadable = [character for part in parts[::2] for character in part if character not in self._forms]
        tokens = self._as_written(parts) if self._nvidia else self._by_dictionary(parts, as_cased)
        return Pronunciation(tokens, unreadable)

    def _word_phonemes(self, word: str, is_name: bool) -> str:
        if self._config.has_cmu_dictionary and re.fullmatch("[a-z][a-z']*", word):
            return Guesser(self._config.dictionary)(word, is_name)
        return self._config.dictionary.get(word, "")

    def _by_dictionary(self, parts: list[str], as_cased: str) -> list[Token]:
        clean = "".join(self._forms.get(character, " ") for character in f" {rules.BRACED} ".join(parts[::2]))
        for pattern, replacement in rules.TIDYING:
            clean = re.sub(pattern, replacement, clean)
        chosen = homographs.choose(as_cased) if self._config.has_cmu_dictionary else {}
        chosen = {word: sounds for word, sounds in chosen.items() if word not in self._config.pronunciations}
        braced, names = iter(parts[1::2]), {name.lower() for name in re.findall(r"(?<= )[A-Z][a-z']+", as_cased)}
        return [
            Token("", _phonemes(next(braced)))
            if word == rules.BRACED
            else Token(word, _phonemes(next(chosen.get(word, iter(())), "") or self._look_up(word, word in names)))
            for word in re.split(f"({rules.WORD})", clean)
        ]

    def _as_written(self, parts: list[str]) -> list[Token]:
        """NVIDIA's voices have no dictionary, and take marks as they come."""
        return [
            Token("", _phonemes(part))
            if index % 2
            else Token(re.sub(" +", " ", "".join(self._forms.get(character, "") for character in part)))
            for index, part in enumerate(parts)
        ]
