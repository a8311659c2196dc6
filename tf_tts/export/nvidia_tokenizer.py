"""A SavedModel's tokeniser for a voice that reads as NVIDIA's Tacotron 2 does."""

from collections.abc import Sequence

import tensorflow as tf

from tf_tts.data.lookup import table
from tf_tts.export.tokenizer import Tokens, cut_at_braces
from tf_tts.text import rules
from tf_tts.text.english.language import NvidiaEnglish
from tf_tts.text.symbols import ENGLISH, PHONEME_MARK

_UNKNOWN = "\x1f"


class NvidiaTokenizer(tf.Module):
    """Lower-case letters and punctuation as they come, phonemes in braces, and no end mark."""

    def __init__(self, symbols: Sequence[str]) -> None:
        super().__init__()
        self._forms = table(NvidiaEnglish(ENGLISH).character_forms(symbols), _UNKNOWN)
        self._ids = table(rules.symbol_ids(symbols), 0)

    def __call__(self, text: tf.Tensor) -> Tokens:
        pieces = cut_at_braces(tf.strings.unicode_transcode(text, "UTF-8", "UTF-8"))
        braced = tf.range(tf.size(pieces)) % 2 == 1
        phonemes = tf.strings.split(tf.strings.regex_replace(tf.where(braced, pieces, ""), "[{}]", ""))
        characters = tf.strings.unicode_split(tf.strings.lower(tf.where(braced, "", pieces), "utf-8"), "UTF-8")
        forms = self._forms.lookup(characters.flat_values)
        unknown = tf.equal(forms, _UNKNOWN)
        clean = tf.strings.reduce_join(characters.with_flat_values(tf.where(unknown, "", forms)), axis=1)
        letters = tf.strings.bytes_split(tf.strings.regex_replace(clean, " +", " "))
        symbols = tf.concat([letters, phonemes.with_flat_values(PHONEME_MARK + phonemes.flat_values)], 1).flat_values
        spoken = tf.reduce_any(tf.strings.regex_full_match(symbols, "[a-z]|@.+"))
        ids = tf.pad(self._ids.lookup(symbols), [[0, tf.maximum(1 - tf.size(symbols), 0)]])
        return Tokens(ids, tf.boolean_mask(characters.flat_values, unknown), spoken)
