"""A SavedModel's way from normalised text to symbol ids, in tables and TensorFlow ops.

A test holds it equal to the front end's pronouncer and symbol table.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import tensorflow as tf

from tf_tts.data.lookup import table
from tf_tts.text import rules
from tf_tts.text.symbols import ARPABET, END, PHONEME_MARK

_SEPARATOR = "\x1f"


class Tokens(NamedTuple):
    ids: tf.Tensor  # int32 [symbols], never empty
    unreadable: tf.Tensor  # string [characters]: those that were left out
    spoken: tf.Tensor  # bool: whether there is anything to say


Tokenizer = Callable[[tf.Tensor], Tokens]  # of one string


def cut_at_braces(text: tf.Tensor) -> tf.Tensor:
    """One string's parts, of which every second one is phonemes in braces."""
    marked = tf.strings.regex_replace(
        tf.strings.regex_replace(text, _SEPARATOR, " "), ARPABET, rf"{_SEPARATOR}\0{_SEPARATOR}"
    )
    return tf.strings.split(marked, _SEPARATOR)


class WordTokenizer(tf.Module):
    """Reads each word as its phonemes in the lexicon, or else as its letters, and adds an end mark."""

    def __init__(self, symbols: Sequence[str], forms: Mapping[str, str], lexicon: Mapping[str, str]) -> None:
        super().__init__()
        self._reads_arpabet = rules.reads_arpabet(symbols)
        self._forms = table(forms, _SEPARATOR)
        self._lexicon, self._ids = table(lexicon, ""), table(rules.symbol_ids(symbols), 0)
        self._end = symbols.index(END)

    def __call__(self, text: tf.Tensor) -> Tokens:
        letters, phonemes, unreadable = self._read(text)
        known = phonemes.row_lengths() > 0
        pieces = tf.range(tf.size(known))
        both = tf.concat([letters, phonemes], axis=0)
        chosen = tf.gather(both, tf.where(known, pieces + tf.size(known), pieces)).flat_values
        return Tokens(tf.concat([self._ids.lookup(chosen), [self._end]], axis=0), unreadable, tf.size(chosen) > 0)

    def _read(self, text: tf.Tensor) -> tuple[tf.RaggedTensor, tf.RaggedTensor, tf.Tensor]:
        """Cuts text into words and the stretches between them.

        Returns each piece's letters, its phonemes (none if unknown), and the unreadable characters.
        """
        valid = tf.strings.unicode_transcode(text, "UTF-8", "UTF-8")
        braced = tf.zeros([0], tf.string)
        if self._reads_arpabet:
            parts = cut_at_braces(tf.strings.regex_replace(valid, rules.BRACED, "\ufffd"))
            valid = tf.strings.reduce_join(parts[::2], separator=f" {rules.BRACED} ")
            braced = tf.strings.regex_replace(parts[1::2], "[{}]", "")
        characters = tf.strings.unicode_split(tf.strings.lower(valid, encoding="utf-8"), "UTF-8")
        forms = self._forms.lookup(characters)
        unknown = tf.equal(forms, _SEPARATOR)
        clean = tf.strings.reduce_join(tf.where(unknown, " ", forms))
        for pattern, replacement in rules.TIDYING:
            clean = tf.strings.regex_replace(clean, pattern, replacement)
        marked = tf.strings.regex_replace(clean, rules.WORD, rf"{_SEPARATOR}\0{_SEPARATOR}")
        pieces = tf.strings.split(marked, _SEPARATOR)
        given = tf.equal(pieces, rules.BRACED)
        sounds = tf.gather(tf.concat([[""], braced], axis=0), tf.cumsum(tf.cast(given, tf.int32)))
        phonemes = tf.strings.split(tf.where(given, sounds, self._lexicon.lookup(pieces)))
        phonemes = phonemes.with_flat_values(PHONEME_MARK + phonemes.flat_values)
        letters = tf.strings.unicode_split(tf.where(given, "", pieces), "UTF-8")
        return letters, phonemes, tf.boolean_mask(characters, unknown)
