"""Phonemes for a word that no dictionary has. `tools/build/train_letter_to_sound.py` makes the weights.

Each letter gets a label of zero to two phonemes. The labels are chosen from the last letter to the first,
since English stress is counted from a word's end.
"""

import enum
import functools
import math
import string
from collections.abc import Mapping

import numpy as np

from tf_tts.text import lstm
from tf_tts.text.analogies import Analogies, align_letters
from tf_tts.text.lexicon import cmu_dictionary
from tf_tts.text.symbols import without_stress

WEIGHTS = lstm.DATA / "letter_to_sound.npz"
LETTERS = string.ascii_lowercase + "'"
ENCODER_LAYERS = ("encoder1", "encoder2")
_BEAM = 4
_EXPECTED_CHANCE = 0.2


class WordKind(enum.IntEnum):
    ANY = 0
    ORDINARY = 1
    NAME = 2
    UNCHECKED = 3  # only in training, for the words of a less reliable dictionary


class LetterToSound:
    def __init__(self, weights: lstm.Weights, dictionary: Mapping[str, str]) -> None:
        """The `dictionary` gives the analogies."""
        self._weights, self._dictionary, self._labels = weights, dictionary, weights["labels"].tolist()
        self._label_ids = {label: index for index, label in enumerate(self._labels)}
        self._label_gates = lstm.project(weights["label_embedding"], weights["decoder/label_kernel"])
        pairs = ((pair[0], pair[1:]) for pair in weights["pairs"].tolist())
        self._pair_scores = dict(zip(pairs, weights["pair_scores"].tolist(), strict=True))
        self._analogies = Analogies(dictionary, self._labels_of)

    def __call__(self, word: str, kind: WordKind = WordKind.ANY, expected: str = "") -> str:
        """The likeliest ARPAbet with one main stress, for a word of `LETTERS`. Where that is unsure, the `expected`."""
        readings = self._readings(word, kind) + [(expected, _EXPECTED_CHANCE)] * bool(expected)

        def merit(reading: tuple[str, float]) -> tuple[bool, float, float]:
            """Readings that differ only in stress count together."""
            sounds, chance = reading
            together = sum(each for other, each in readings if without_stress(other) == without_stress(sounds))
            return sounds.count("1") == 1, together, chance

        return max(readings, key=merit)[0]

    def _readings(self, word: str, kind: WordKind) -> list[tuple[str, float]]:
        """With their probabilities."""
        weights = self._weights
        output = cell = np.zeros((1, len(weights["decoder/recurrent"])), np.float32)
        scores, last, readings = np.zeros(1, np.float32), np.zeros(1, int), [""]
        for gates in lstm.project(self._encoded(word, kind), weights["decoder/kernel"]) + weights["decoder/bias"]:
            output, cell = lstm.step(
                gates + self._label_gates[last] + lstm.project(output, weights["decoder/recurrent"]), cell
            )
            logits = lstm.project(output, weights["output/kernel"]) + weights["output/bias"]
            logits[:, 0] = -np.inf  # the label that stands for none
            totals = scores[:, None] + lstm.log_softmax(logits)
            rows, last = np.divmod(np.argpartition(-totals.ravel(), _BEAM)[:_BEAM], len(self._labels))
            output, cell, scores = output[rows], cell[rows], totals[rows, last]
            readings = [f"{self._labels[label]} {readings[row]}" for row, label in zip(rows, last, strict=True)]
        return [(" ".join(each.split()), math.exp(score)) for each, score in zip(readings, scores, strict=True)]

    def _encoded(self, word: str, kind: WordKind) -> np.ndarray:
        """[letters, features], from the last letter to the first."""
        weights, found = self._weights, self._analogies(word)[::-1]
        analogies = (weights["analogy_embedding"][found[..., 0]] * weights["match_embedding"][found[..., 1]]).sum(1)
        letters = weights["letter_embedding"][[LETTERS.index(letter) for letter in reversed(word)]]
        x = np.hstack([letters + weights["kind_embedding"][kind], analogies])
        for name in ENCODER_LAYERS:
            x = lstm.bidirectional(weights, name, x)
        return np.hstack([x, analogies])

    def _labels_of(self, word: str) -> list[int]:
        path = align_letters(word, self._dictionary[word], self._pair_scores)
        return [self._label_ids.get(label, 0) for label in path]


@functools.cache
def letter_to_sound() -> LetterToSound:
    return LetterToSound(lstm.read_weights(WEIGHTS), cmu_dictionary())
