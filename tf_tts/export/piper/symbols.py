"""From Piper's ids to a voice's, by a `Spelling`, in TensorFlow ops that ONNX has too. It has none for strings."""

import itertools
from collections.abc import Collection, Mapping, Sequence

import numpy as np
import tensorflow as tf

from tf_tts.export.piper.spelling import PAD, START, STOP, WORD_BREAKS, Spelling
from tf_tts.models.duration.intonation import same_group
from tf_tts.text.config import TextConfig
from tf_tts.text.question_words import STOPS
from tf_tts.text.symbol_ids import SymbolTable

_NONE = -1  # fills a row of ids
_PLACES = 64  # in a word, that its hash tells apart


def _rows(rows: Sequence[Sequence[int]]) -> np.ndarray:
    width = max([1, *map(len, rows)])
    return np.array([[*row, *[_NONE] * (width - len(row))] for row in rows], np.int32).reshape(-1, width)


def _flattened(rows: tf.Tensor) -> tf.Tensor:
    flat = tf.reshape(rows, [-1])
    return tf.boolean_mask(flat, flat > _NONE)


def _before(values: tf.Tensor) -> tf.Tensor:
    return tf.pad(values, [[1, 0]])[:-1]


def _number(flags: tf.Tensor) -> tf.Tensor:
    return tf.cast(flags, tf.int32)


class SymbolMapper:
    """While it works, Piper's ids stand for themselves, and the voice's own follow those."""

    def __init__(self, spelling: Spelling, text: TextConfig) -> None:
        self._spelling, self._own = spelling, len(spelling.characters)
        self._ids = {character: index for index, character in enumerate(spelling.characters)}
        self._size, self._symbols = self._own + len(text.symbols), text.symbols
        self._ending = np.array(SymbolTable(text).ending, np.int32)
        chance = np.random.default_rng(0)
        self._codes, self._weights = (chance.integers(1, 1 << 24, count) for count in (self._size, _PLACES))
        self._joins = np.zeros((self._size, self._size), np.int32)
        for first, second in (pair for sound in spelling.sounds for pair in itertools.pairwise(sound)):
            self._joins[self._ids[first], self._ids[second]] = 1

    def __call__(self, sent: tf.Tensor) -> tf.Tensor:
        """int32 [N] to int32 [symbols]."""
        spelling, space = self._spelling, self._ids[" "]
        # sherpa-onnx may send several sentences at once. The space in front makes every step's input not empty.
        kept = [[] if each in (PAD, START, *spelling.silent) else [self._ids[each]] for each in spelling.characters]
        kept[self._ids[STOP]] = [space]
        ids = tf.pad(_flattened(tf.gather(_rows(kept), sent)), [[1, 0]], constant_values=space)
        breaks = self._among(ids, WORD_BREAKS)
        starts = tf.maximum(breaks, _before(breaks))
        ids = self._replaced(self._with_full_stops(ids, starts, breaks), starts, spelling.words)
        ids = self._replaced(ids, 1 - tf.gather(self._joins.ravel(), _before(ids) * self._size + ids), spelling.sounds)
        own = [*spelling.characters.values(), *([index] for index in range(self._size - self._own))]
        return self._tidied(_flattened(tf.gather(_rows(own), ids)))

    def _among(self, ids: tf.Tensor, characters: str) -> tf.Tensor:
        places = [self._ids[each] for each in characters if each in self._ids]
        return tf.gather(np.isin(np.arange(self._size), places).astype(np.int32), ids)

    def _found(self, ids: tf.Tensor, starts: tf.Tensor, table: Collection[str]) -> tf.Tensor:
        """For each id, 1 + the place in `table` of its group's characters, or else 0. A 1 `starts` each group."""
        places, group = tf.cumsum(tf.ones_like(ids), exclusive=True), tf.cumsum(starts) - 1
        firsts = tf.boolean_mask(places, starts > 0)
        within = tf.minimum(places - tf.gather(firsts, group), _PLACES - 1)
        sums = tf.cumsum(tf.pad(tf.gather(self._codes, ids) * tf.gather(self._weights, within), [[1, 0]]))
        bounds = tf.gather(sums, tf.concat([firsts, tf.shape(ids)], axis=0))
        wanted = np.array([0, *map(self._hash, table)], np.int64)
        matches = _number(tf.equal((bounds[1:] - bounds[:-1])[:, None], wanted))
        return tf.gather(tf.reduce_max(matches * np.arange(len(wanted), dtype=np.int32), axis=1), group)

    def _hash(self, characters: str) -> int:
        known = [self._ids[each] for each in characters if each in self._ids]
        return int(self._codes[known] @ self._weights[np.minimum(np.arange(len(known)), _PLACES - 1)])

    def _replaced(self, ids: tf.Tensor, starts: tf.Tensor, table: Mapping[str, Sequence[int]]) -> tf.Tensor:
        if not table:
            return ids
        found = self._found(ids, starts, table)
        rows = tf.gather(_rows([[], *([self._own + each for each in own] for own in table.values())]), found * starts)
        return _flattened(tf.concat([tf.where(found > 0, _NONE, ids)[:, None], rows], axis=1))

    def _with_full_stops(self, ids: tf.Tensor, starts: tf.Tensor, breaks: tf.Tensor) -> tf.Tensor:
        """For the mark of each question that falls, by the rule of `Questions`."""
        if not any(self._spelling.question_words):
            return ids
        words = starts * (1 - breaks)
        falling, rising, passed_over = (
            words * tf.minimum(self._found(ids, starts, sorted(each)), 1) for each in self._spelling.question_words
        )
        counted = words * (1 - passed_over * (1 - falling))
        earlier = tf.cumsum(counted, exclusive=True)
        clause, sentence = (
            _number(same_group(tf.cast(self._among(ids, marks), tf.float32))) for marks in (WORD_BREAKS.strip(), STOPS)
        )
        opens = _number(tf.equal(earlier, tf.reduce_min(clause * earlier + (1 - clause) * tf.size(ids), axis=1)))
        asks, rises, count = (
            tf.reduce_sum(sentence * each, axis=1) for each in (opens * falling, opens * rising, words)
        )
        falls = (self._among(ids, "?") > 0) & (asks > 0) & (rises < 1) & (count > 1)
        return tf.where(falls, self._ids["."], ids)

    def _tidied(self, ids: tf.Tensor) -> tf.Tensor:
        """As our front end leaves them: at most a mark and a space between words, and a closing mark at the end."""

        def among(characters: str) -> tf.Tensor:
            return tf.gather(np.array([each in set(characters) for each in self._symbols], np.int32), ids)

        ids = tf.pad(ids, [[0, 1]], constant_values=self._symbols.index("."))
        sounds, marks = 1 - among(WORD_BREAKS), among(WORD_BREAKS.strip())
        needed = among(STOPS) + tf.cumsum(sounds, reverse=True) * (marks + tf.pad(sounds, [[0, 1]])[1:])
        ids = tf.boolean_mask(ids, sounds + tf.cumsum(sounds) * needed > 0)
        marks = among(WORD_BREAKS.strip())
        return tf.concat([tf.boolean_mask(ids, marks * _before(marks) < 1), self._ending], axis=0)
