"""A part-of-speech tagger, which is what the homograph classifier knows of grammar and meaning."""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tf_tts.text import lstm

TOKEN = r"[A-Za-z]+|(?<=[A-Za-z])'[A-Za-z]+|[.,;:!?\"()-]"
LAYERS = ("context1", "context2")
# Nouns, proper nouns, present and past verbs, adjectives with adverbs, and the rest, by how their Penn tags start.
CLASSES = {"P": ("NNP",), "N": ("NN",), "D": ("VBD", "VBN"), "V": ("VB",), "J": ("JJ", "RB"), "O": ("",)}
_CONTENT_WORDS = 300  # about where they begin, by frequency
SUFFIXES, SHAPES = 2048, 4
COMMON_WORDS = 1500  # which learn a vector for their grammar, beside the fixed one for their meaning


def class_of(tag: str) -> str:
    return next(name for name, starts in CLASSES.items() if tag.startswith(starts))


class Vocabulary:
    def __init__(self, words: Sequence[str]) -> None:
        self._ids = dict(zip(words, range(1, len(words) + 1), strict=True))

    def features(self, tokens: Sequence[str]) -> np.ndarray:
        """int32 [T, 4]: each token's word, that again if it is common, its suffix and its case. 0 is unknown."""
        rows = []
        for token in tokens:
            word = self._ids.get(token.lower(), 0)
            shape = 0 if not token[0].isupper() else 3 if len(token) == 1 else 2 if token.isupper() else 1
            rows.append((word, word * (word < COMMON_WORDS), zlib.crc32(token[-3:].lower().encode()) % SUFFIXES, shape))
        return np.array(rows, np.int32)


class Tagged(NamedTuple):
    vectors: np.ndarray  # [T, 64]: what each word means
    rarity: np.ndarray  # [T]: from 0 for the commonest words to 1
    states: np.ndarray  # [T, units]
    classes: np.ndarray  # [T, CLASSES]: probabilities


class Tagger:
    def __init__(self, weights: lstm.Weights) -> None:
        self._weights, self._vocabulary = weights, Vocabulary(weights["words"].tobytes().decode().split("\n"))
        self._classes = np.array([[class_of(tag) == name for name in CLASSES] for tag in weights["tags"]], np.float32)

    def __call__(self, tokens: Sequence[str]) -> Tagged:
        weights, features = self._weights, self._vocabulary.features(tokens).T
        parts = [
            lstm.rows(weights, name, ids)
            for name, ids in zip(("vectors", "common", "suffix", "shape"), features, strict=True)
        ]
        x = np.concatenate(parts, axis=1)
        for name in LAYERS:
            x = lstm.bidirectional(weights, name, x)
        tags = np.exp(lstm.log_softmax(x @ weights["output/kernel"] + weights["output/bias"]))
        return Tagged(parts[0], np.minimum(features[0] / _CONTENT_WORDS, 1), x, tags @ self._classes)
