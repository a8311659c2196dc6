"""From normalised text to its words' pronunciations."""

import functools
import re
from collections.abc import Callable, Iterator

from tf_tts.text import homographs, rules
from tf_tts.text.config import TextConfig
from tf_tts.text.endings import without_clitic
from tf_tts.text.language import Token
from tf_tts.text.letter_to_sound import WordKind
from tf_tts.text.symbols import ARPABET
from tf_tts.text.unknown_words import Guesser

_WORDS_CACHED = 20_000
_ANY_NAME = " Robin "  # stands for phonemes in braces, where the tagger wants a word


def _phonemes(arpabet: str) -> tuple[str, ...]:
    return tuple(arpabet.strip("{}").split())


def _word_kinds(text: str) -> Callable[[str], WordKind]:
    """For the text's words in lower case. A capital at its start shows nothing."""
    kinds = dict.fromkeys(re.findall(r"\b[a-z][a-z']*", text), WordKind.ORDINARY)
    kinds |= {name.lower(): WordKind.NAME for name in re.findall(r"(?<= )[A-Z][a-z']+", text)}
    return lambda word: kinds.get(word, WordKind.ANY)


class Pronouncer:
    def __init__(self, config: TextConfig) -> None:
        self._config, self._forms = config, config.character_forms
        self._look_up = functools.lru_cache(_WORDS_CACHED)(self._word_phonemes)

    def __call__(self, text: str) -> tuple[list[Token], list[str]]:
        """The tokens, and the characters that were left out."""
        # Every second part is phonemes in braces.
        parts = re.split(f"({ARPABET})", text.replace(rules.BRACED, "\ufffd")) if self._config.reads_arpabet else [text]
        as_cased, texts = _ANY_NAME.join(parts[::2]), [part.lower() for part in parts[::2]]
        chosen = homographs.choose(as_cased) if self._config.has_cmu_dictionary else {}
        chosen = {word: sounds for word, sounds in chosen.items() if word not in self._config.pronunciations}
        kind_of = _word_kinds(as_cased)

        def pronounce(word: str) -> Token:
            reading = self._config.in_accent(word, next(chosen.get(word, iter(())), ""))
            return Token(word, _phonemes(reading or self._look_up(word, kind_of(word))))

        braced = (Token("", _phonemes(part)) for part in parts[1::2])
        tokens = self._config.language_rules.tokens(texts, braced, self._forms, pronounce)
        return tokens, [character for character in "".join(texts) if character not in self._forms]

    def guessed_words(self, text: str) -> Iterator[tuple[str, str]]:
        """Those of normalised text that no dictionary has, as written but for a possessive, with their phonemes."""
        text = re.sub(ARPABET, _ANY_NAME, text)
        guesser, kind_of = Guesser(self._config.dictionary), _word_kinds(text)
        for written in re.findall(r"[A-Za-z]+(?:'[A-Za-z]+)*", text) if self._config.has_cmu_dictionary else ():
            if (word := written.lower()) not in self._config.dictionary:
                stem = without_clitic(word)
                if not guesser.knows(stem, written[0].isupper()):
                    yield written[: len(stem)], self._look_up(stem, kind_of(word))

    def _word_phonemes(self, word: str, kind: WordKind) -> str:
        if self._config.has_cmu_dictionary and re.fullmatch("[a-z][a-z']*", word):
            return self._config.in_accent(word, Guesser(self._config.dictionary)(word, kind))
        return self._config.dictionary.get(word, "")
