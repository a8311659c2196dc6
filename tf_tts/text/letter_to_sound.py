"""Phonemes for a word that no dictionary has. `tools/build/train_letter_to_sound.py` makes the weights.

Each letter gets a label of zero to two phonemes. The labels are chosen from the last letter to the first,
since English stress is counted from a word's end.
"""

import functools
import string

import numpy as np

from tf_tts.text import lstm

WEIGHTS = lstm.DATA / "letter_to_sound.npz"
LETTERS = string.ascii_lowercase + "'"
ENCODER_LAYERS = ("encoder1", "encoder2")
_BEAM = 4


class LetterToSound:
    def __init__(self, weights: lstm.Weights) -> None:
        self._weights, self._labels = weights, weights["labels"].tolist()
        self._label_gates = weights["label_embedding"] @ weights["decoder/label_kernel"]

    def __call__(self, word: str) -> str:
        """The likeliest ARPAbet with one main stress, for a word of `LETTERS`."""
        weights = self._weights
        x = weights["letter_embedding"][[LETTERS.index(letter) for letter in reversed(word)]]
        for name in ENCODER_LAYERS:
            x = lstm.bidirectional(weights, name, x)
        output = cell = np.zeros((1, len(weights["decoder/recurrent"])), np.float32)
        scores, last, readings = np.zeros(1, np.float32), np.array([len(self._labels)]), [""]
        for gates in lstm.project(x, weights["decoder/kernel"]) + weights["decoder/bias"]:
            output, cell = lstm.step(
                gates + self._label_gates[last] + lstm.project(output, weights["decoder/recurrent"]), cell
            )
            totals = scores[:, None] + lstm.log_softmax(output @ weights["output/kernel"] + weights["output/bias"])
            rows, last = np.divmod(np.argpartition(-totals.ravel(), _BEAM)[:_BEAM], len(self._labels))
            output, cell, scores = output[rows], cell[rows], totals[rows, last]
            readings = [f"{self._labels[label]} {readings[row]}" for row, label in zip(rows, last, strict=True)]
        best = max(range(len(readings)), key=lambda row: (readings[row].count("1") == 1, scores[row]))
        return " ".join(readings[best].split())


@functools.cache
def letter_to_sound() -> LetterToSound:
    return LetterToSound(lstm.read_weights(WEIGHTS))
