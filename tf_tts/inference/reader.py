"""From a request's text to the pieces that a voice decodes, one at a time."""

import logging
import re
from typing import NamedTuple

import tensorflow as tf

from tf_tts.errors import UserError
from tf_tts.inference.acoustic import MAX_TEXT_BYTES
from tf_tts.inference.card import Reading
from tf_tts.text.sentences import split_sentences
from tf_tts.text.symbols import ARPABET, END, PHONEME_MARK
from tf_tts.text.tokenizer import Tokenizer

log = logging.getLogger(__name__)


class Script(NamedTuple):
    pieces: list[str]  # as the tokeniser takes them
    unreadable: str  # the characters that were left out, for a message

    def warn(self) -> None:
        if self.unreadable:
            log.warning("Left out characters that this voice cannot read: %s", self.unreadable)


class Reader:
    def __init__(self, reading: Reading, tokenizer: Tokenizer) -> None:
        self._reading = reading
        self._tokenize = tf.function(tokenizer.__call__, autograph=False).get_concrete_function(
            tf.TensorSpec([], tf.string)
        )

    def __call__(self, text: str, *, split: bool = True) -> Script:
        """Raises `UserError` if nothing can be said."""
        pieces, unknown = [], set()
        for piece in map(self._reading.spell, self._cut(text.encode(errors="replace").decode(), split)):
            if (size := len(piece.encode())) > MAX_TEXT_BYTES:
                raise UserError(
                    f"The text comes to {size:,} bytes, and {MAX_TEXT_BYTES:,} can go unsplit. Let it be split."
                )
            if not self._reading.reads_arpabet and (braced := re.search(ARPABET, piece)):
                raise UserError(f"This voice did not learn ARPAbet, so it cannot say {braced[0]}. Respell the word.")
            tokens = self._tokenize(tf.constant(piece))
            unknown |= {character.decode() for character in tokens.unreadable.numpy()}
            if tokens.spoken:
                pieces.append(piece)
        unreadable = " ".join(c if c.isprintable() else ascii(c) for c in sorted(unknown))
        if not pieces:
            cause = f"this voice cannot read {unreadable}" if unreadable else "it has no words"
            language = self._reading.language
            raise UserError(f"Nothing to say for {text[:40]!r}: {cause}. Give text in the language {language}.")
        return Script(pieces, unreadable)

    def symbols(self, piece: str) -> str:
        """What the model gets of one piece, with phonemes in braces."""
        names = [self._reading.symbols[index] for index in self._tokenize(tf.constant(piece)).ids.numpy()]
        braced = (f"{{{name[1:]}}}" if name.startswith(PHONEME_MARK) and name[1:] else name for name in names)
        return "".join(name for name in braced if name != END).replace("}{", " ")

    def _cut(self, text: str, split: bool) -> list[str]:
        """A blank line ends a sentence, as after a heading. A single line break is only a space."""
        if not split:
            return [self._reading.normalize(text)]
        paragraphs = map(self._reading.normalize, re.split(r"\n[^\S\n]*\n", text))
        return [piece for paragraph in paragraphs for piece in split_sentences(paragraph)]
