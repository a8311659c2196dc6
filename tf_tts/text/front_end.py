"""From a request's text to the segments that a voice decodes, one at a time."""

import functools
import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tf_tts.errors import UserError
from tf_tts.text.blocks import Block, split_blocks
from tf_tts.text.config import TextConfig
from tf_tts.text.normalize import spoken_text
from tf_tts.text.pauses import split_at_pauses
from tf_tts.text.pronunciation import Pronouncer
from tf_tts.text.rules import MAX_TEXT_BYTES
from tf_tts.text.sentences import split_sentences
from tf_tts.text.spans import SpokenWord
from tf_tts.text.symbol_ids import SymbolTable
from tf_tts.text.symbols import ARPABET, END, PHONEME_MARK, is_sound

log = logging.getLogger(__name__)

_WORDS_CACHED = 20_000


class Segment(NamedTuple):
    """A sentence, or a part of a long one."""

    text: str  # normalised, in the voice's alphabet
    ids: np.ndarray  # int32 [symbols]
    words: Sequence[SpokenWord] = ()
    pause: float = 1.0  # before it, as a multiple of the usual one


class Span(NamedTuple):
    """A word's place in a segment's ids."""

    written: str
    first: int
    last: int


class ParsedText(NamedTuple):
    parts: list[Segment | float]  # a number is a pause, in seconds
    unreadable: str  # the characters that were left out, for a message

    @property
    def segments(self) -> list[Segment]:
        return [part for part in self.parts if isinstance(part, Segment)]

    def warn(self) -> None:
        if self.unreadable:
            log.warning("Left out characters that this voice cannot read: %s", self.unreadable)


def with_pauses(parts: Iterable[Segment | float], usual: float) -> Iterator[Segment | float]:
    """Puts a pause between each two segments that have none."""
    after_segment = False
    for part in parts:
        if after_segment and isinstance(part, Segment):
            yield usual * part.pause
        yield part
        after_segment = isinstance(part, Segment)


class TextFrontEnd:
    def __init__(self, config: TextConfig) -> None:
        self._config, self._pronounce, self._symbol_ids = config, Pronouncer(config), SymbolTable(config)
        self._is_sound = np.array([is_sound(symbol) for symbol in config.symbols])
        self._units_in_word = functools.lru_cache(_WORDS_CACHED)(lambda word: len(self._units(self.ids(word))))

    def __call__(self, text: str, *, split: bool = True, date_order: str = "mdy") -> ParsedText:
        """Raises `UserError` if nothing can be said."""
        parts: list[Segment | float] = []
        unknown: set[str] = set()
        for part in split_at_pauses(text.encode(errors="replace").decode()):
            parts += [part] if isinstance(part, float) else self._read(part, split, date_order, unknown)
        parsed = ParsedText(parts, " ".join(c if c.isprintable() else ascii(c) for c in sorted(unknown)))
        if not parsed.segments:
            cause = f"this voice cannot read {parsed.unreadable}" if unknown else "it has no words"
            language = self._config.language
            raise UserError(f"Nothing to say for {text[:40]!r}: {cause}. Give text in the language {language}.")
        return parsed

    def ids(self, normalized: str) -> np.ndarray:
        """The int32 [symbols] of text that needs no normalising or splitting, such as a clip's."""
        return self.spelled(self._config.spell(normalized)).ids

    def spelled(self, text: str) -> Segment:
        """From normalised text that is already in the voice's alphabet."""
        return Segment(text, np.array(self._symbol_ids(self._pronounce(text).tokens), np.int32))

    def sounds_in(self, ids: np.ndarray) -> int:
        return int(self._is_sound[ids].sum())

    def symbols(self, segment: Segment) -> str:
        """What the model gets, with phonemes in braces."""
        names = [self._config.symbols[index] for index in segment.ids]
        braced = (f"{{{name[1:]}}}" if name.startswith(PHONEME_MARK) and name[1:] else name for name in names)
        return "".join(name for name in braced if name != END).replace("}{", " ")

    def spans(self, segment: Segment) -> list[Span]:
        """Each word takes as many of the segment's units as it has alone. A mark that has none joins a neighbour."""
        units = self._units(segment.ids)
        totals = np.cumsum([0, *(self._units_in_word(word.spoken) for word in segment.words)])
        bounds = totals * len(units) // max(totals[-1], 1)  # espeak-ng may say a word otherwise in a sentence
        spans: list[Span] = []
        opening = ""
        for (written, _), start, end in zip(segment.words, bounds, bounds[1:], strict=False):
            if not written:  # the rest of a word that began in the last segment
                continue
            if start < end:
                spans.append(Span(opening + written, int(units[start, 0]), int(units[end - 1, 1])))
                opening = ""
            elif spans:
                spans[-1] = spans[-1]._replace(written=f"{spans[-1].written} {written}")
            else:
                opening += f"{written} "
        return spans

    def _units(self, ids: np.ndarray) -> np.ndarray:
        """[units, 2]: the first and last place of each run of sounds or, as espeak-ng joins words, of each sound."""
        sounds = self._is_sound[ids]
        if self._config.settings.units == "espeak":
            return np.flatnonzero(sounds)[:, None].repeat(2, axis=1)
        return np.flatnonzero(np.diff(sounds, prepend=False, append=False)).reshape(-1, 2) - [0, 1]

    def _read(self, text: str, split: bool, date_order: str, unknown: set[str]) -> Iterator[Segment]:
        """Adds to `unknown`."""
        pause = 1.0
        for block in split_blocks(text) if split else [Block(text, pause)]:
            words, pause = self._config.words(block.text, date_order), max(pause, block.pause)
            for sentence in split_sentences(words) if split else [words]:
                spelled = self._checked(self._config.spell(spoken_text(sentence)))
                tokens, unreadable = self._pronounce(spelled)
                unknown.update(unreadable)
                if self.sounds_in(ids := np.array(self._symbol_ids(tokens), np.int32)):
                    yield Segment(spelled, ids, sentence, pause)
                    pause = 1.0
            pause = max(pause, block.pause)

    def _checked(self, spelled: str) -> str:
        if (size := len(spelled.encode())) > MAX_TEXT_BYTES:
            raise UserError(
                f"The text comes to {size:,} bytes, and {MAX_TEXT_BYTES:,} can go unsplit. Let it be split."
            )
        if not self._config.reads_arpabet and (braced := re.search(ARPABET, spelled)):
            raise UserError(f"This voice did not learn ARPAbet, so it cannot say {braced[0]}. Respell the word.")
        return spelled
