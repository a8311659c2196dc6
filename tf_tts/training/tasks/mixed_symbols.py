"""Transcripts as symbol ids, with a random share of the words in letters, so that a voice learns to read names."""

from collections.abc import Iterable

import numpy as np
import tensorflow as tf

from tf_tts.data.lookup import table
from tf_tts.text.config import TextConfig
from tf_tts.text.pronunciation import Pronouncer
from tf_tts.text.symbol_ids import SymbolTable


class MixedSymbols:
    """Pronounces every text once, in Python, so that the input pipeline only chooses between two forms of a word."""

    def __init__(self, config: TextConfig, texts: Iterable[str]) -> None:
        pronounce, symbols = Pronouncer(config), SymbolTable(config)
        self._letter_share = config.settings.letter_share
        self.longest: dict[str, int] = {}  # the most ids that any mix gives for each text
        self.unreadable: set[str] = set()
        packed = {}
        for text in texts:
            tokens, unreadable = pronounce(config.spell(text))
            # Each id comes with 0, or with its token's number if there is a choice: negative for the letters.
            rows, spare = [], 0
            for number, token in enumerate(tokens, start=1):
                letters, phonemes = symbols.of_letters(token), symbols.of_phonemes(token)
                choice = number if letters and phonemes else 0
                rows += [(index, -choice) for index in letters] + [(index, choice) for index in phonemes]
                spare += min(len(letters), len(phonemes))
            rows = rows + [(index, 0) for index in symbols.ending] or [(0, 0)]
            packed[text], self.longest[text] = np.array(rows, "<i2").tobytes(), len(rows) - spare
            self.unreadable.update(unreadable)
        self._packed = table(packed, b"")

    def __call__(self, text: tf.Tensor, seed: tf.Tensor | None) -> tf.Tensor:
        """One of the texts to int32 [N]. Without a `seed` (int64 [2]), every known word is in phonemes."""
        rows = tf.reshape(tf.io.decode_raw(self._packed.lookup(text), tf.int16), [-1, 2])
        ids, choices = tf.unstack(tf.cast(rows, tf.int32), axis=1)
        if seed is None:
            return tf.boolean_mask(ids, choices >= 0)
        draws = tf.random.stateless_uniform([tf.reduce_max(choices) + 1], seed, alg="philox")
        in_letters = tf.gather(draws, tf.maximum(tf.abs(choices) - 1, 0)) < self._letter_share
        return tf.boolean_mask(ids, tf.equal(choices, 0) | tf.equal(in_letters, choices < 0))
