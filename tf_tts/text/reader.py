"""From a request's text to the pieces that a voice decodes, one at a time."""

import functools
import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tf_tts.errors import UserError
from tf_tts.text.pauses import split_at_pauses
from tf_tts.text.plain_tokenizer import PlainTokenizer
from tf_tts.text.reading import Reading
from tf_tts.text.rules import MAX_TEXT_BYTES
from tf_tts.text.sentences import split_sentences
from tf_tts.text.symbols import ARPABET, END, PHONEME_MARK, is_sound
from tf_tts.text.written import pair_words

log = logging.getLogger(__name__)

_WORDS_REMEMBERED = 20_000


class Piece(NamedTuple):
    text: str  # as the tokeniser takes it
    ids: np.ndarray  # int32 [symbols]
    words: Sequence[tuple[str, str]] = ()  # each as it was written, and normalised


class Span(NamedTuple):
    """A word's place in a piece's ids."""

    written: str
    first: int
    last: int


class Script(NamedTuple):
    parts: list[Piece | float]  # a number is a pause, in seconds
    unreadable: str  # the characters that were left out, for a message

    @property
    def pieces(self) -> list[Piece]:
        return [part for part in self.parts if isinstance(part, Piece)]

    def warn(self) -> None:
        if self.unreadable:
            log.warning("Left out characters that this voice cannot read: %s", self.unreadable)


def with_pauses(parts: Iterable[Piece | float], usual: float) -> Iterator[Piece | float]:
    """Puts the `usual` pause between each two pieces that have none."""
    after_piece = False
    for part in parts:
        if after_piece and isinstance(part, Piece):
            yield usual
        yield part
        after_piece = isinstance(part, Piece)


class Reader:
    def __init__(self, reading: Reading) -> None:
        self._reading, self._tokenize = reading, PlainTokenizer(reading)
        self._is_sound = np.array([is_sound(symbol) for symbol in reading.symbols])
        self._normalize_word = functools.lru_cache(_WORDS_REMEMBERED)(reading.normalize)
        self._sounds_in = functools.lru_cache(_WORDS_REMEMBERED)(self._count_sounds)

    def __call__(self, text: str, *, split: bool = True) -> Script:
        """Raises `UserError` if nothing can be said."""
        parts: list[Piece | float] = []
        unknown: set[str] = set()
        for part in split_at_pauses(text.encode(errors="replace").decode()):
            parts += [part] if isinstance(part, float) else self._read(part, split, unknown)
        script = Script(parts, " ".join(c if c.isprintable() else ascii(c) for c in sorted(unknown)))
        if not script.pieces:
            cause = f"this voice cannot read {script.unreadable}" if unknown else "it has no words"
            language = self._reading.language
            raise UserError(f"Nothing to say for {text[:40]!r}: {cause}. Give text in the language {language}.")
        return script

    def spelled(self, text: str) -> Piece:
        """A piece from text that is already as the tokeniser takes it."""
        return Piece(text, np.array(self._tokenize(text).ids, np.int32))

    def symbols(self, piece: Piece) -> str:
        """What the model gets, with phonemes in braces."""
        names = [self._reading.symbols[index] for index in piece.ids]
        braced = (f"{{{name[1:]}}}" if name.startswith(PHONEME_MARK) and name[1:] else name for name in names)
        return "".join(name for name in braced if name != END).replace("}{", " ")

    def spans(self, piece: Piece) -> list[Span]:
        """Each word takes as many of the piece's sounds as it has alone. A mark that has none joins a neighbour."""
        sounds = np.flatnonzero(self._is_sound[piece.ids])
        totals = np.cumsum([0, *(self._sounds_in(spoken) for _, spoken in piece.words)])
        bounds = totals * len(sounds) // max(totals[-1], 1)  # espeak-ng may say a word otherwise in a sentence
        spans: list[Span] = []
        opening = ""
        for (written, _), start, end in zip(piece.words, bounds, bounds[1:], strict=False):
            if start < end:
                spans.append(Span(opening + written, int(sounds[start]), int(sounds[end - 1])))
                opening = ""
            elif spans:
                spans[-1] = spans[-1]._replace(written=f"{spans[-1].written} {written}")
            else:
                opening += f"{written} "
        return spans

    def _count_sounds(self, normalized: str) -> int:
        return int(self._is_sound[self.spelled(self._reading.spell(normalized)).ids].sum())

    def _read(self, text: str, split: bool, unknown: set[str]) -> Iterator[Piece]:
        """Adds to `unknown`. A blank line ends a sentence, as after a heading; a single line break is a space."""
        for paragraph in re.split(r"\n[^\S\n]*\n", text) if split else [text]:
            normalized = self._reading.normalize(paragraph)
            sentences = split_sentences(normalized) if split else [normalized]
            spellings = [self._checked(self._reading.spell(sentence)) for sentence in sentences]
            for spelled, words in zip(spellings, pair_words(paragraph, sentences, self._normalize_word), strict=True):
                tokens = self._tokenize(spelled)
                unknown.update(tokens.unreadable)
                if tokens.spoken:
                    yield Piece(spelled, np.array(tokens.ids, np.int32), words)

    def _checked(self, spelled: str) -> str:
        if (size := len(spelled.encode())) > MAX_TEXT_BYTES:
            raise UserError(
                f"The text comes to {size:,} bytes, and {MAX_TEXT_BYTES:,} can go unsplit. Let it be split."
            )
        if not self._reading.reads_arpabet and (braced := re.search(ARPABET, spelled)):
            raise UserError(f"This voice did not learn ARPAbet, so it cannot say {braced[0]}. Respell the word.")
        return spelled
