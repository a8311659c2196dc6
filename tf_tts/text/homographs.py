"""Choosing a homograph's reading from its sentence. `tools/build/train_homographs.py` makes the weights.

A reading scores by how likely the tagger finds the classes of word that it can be. One that had labelled examples also
has weights of its own, which is how "bass" is told from "bass".
"""

import collections
import csv
import functools
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from tf_tts.text import lstm
from tf_tts.text.endings import with_s
from tf_tts.text.tagger import CLASSES, TOKEN, Tagged, Tagger

WEIGHTS = lstm.DATA / "homographs.npz"
LEAST_PROBABILITY = 1e-4


class HomographReading(NamedTuple):
    name: str
    classes: str  # the initials of `CLASSES`
    phonemes: str


@functools.cache
def readings() -> Mapping[str, Sequence[HomographReading]]:
    """Of each homograph. A form in -s has its stem's names."""
    table = collections.defaultdict(list)
    with (lstm.DATA / "homographs.tsv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            sounds = (row["phonemes"], with_s(row["phonemes"]))
            for word, phonemes in zip(row["words"].split(), sounds, strict=False):
                table[word].append(HomographReading(row["reading"], row["classes"], phonemes))
    return dict(table)


def class_mask(reading: HomographReading) -> list[bool]:
    return [name in reading.classes for name in CLASSES]


def context_features(tokens: Sequence[str], tagged: Tagged, index: int) -> np.ndarray:
    """[features]: the tagger's state, the two neighbours, the sentence's topic, the word's case, and a constant."""
    padded = np.pad(tagged.vectors, [(1, 1), (0, 0)])
    distances = np.abs(np.arange(len(tokens)) - index)
    weights = tagged.rarity * (distances > 0) / np.sqrt(2 + distances)
    topic = weights @ tagged.vectors / max(np.linalg.norm(weights), 1e-3)
    capital = tokens[index][0].isupper()
    flags = [capital and index == 0, capital and index > 0, True]
    return np.concatenate(
        [tagged.states[index], 0.2 * padded[index], 0.2 * padded[index + 2], 0.3 * topic, 3.0 * np.array(flags)],
        dtype=np.float32,
    )


class Classifier:
    def __init__(self, weights: lstm.Weights) -> None:
        self._weights, self._tag = weights, Tagger(weights)
        self._own = dict(zip(weights["readings"].tolist(), weights["reading/kernel"], strict=True))

    def __call__(self, tokens: Sequence[str], indices: Sequence[int]) -> Iterator[HomographReading]:
        """The readings of the homographs at `indices`."""
        tagged = self._tag(tokens)
        for index in indices:
            features = context_features(tokens, tagged, index)
            classes = (tagged.classes[index] + LEAST_PROBABILITY) * np.exp(
                tagged.states[index] @ self._weights["class/kernel"]
            )
            choices = readings()[tokens[index].lower()]
            scores = [
                np.log(classes[class_mask(reading)].sum())
                + (features @ self._own[reading.name] if reading.name in self._own else 0)
                for reading in choices
            ]
            yield choices[int(np.argmax(scores))]


@functools.cache
def _classifier() -> Classifier:
    return Classifier(lstm.read_weights(WEIGHTS, in_int8=["vectors"]))


def choose(text: str) -> dict[str, Iterator[str]]:
    """For each homograph in normalised text, the phonemes of its occurrences in turn."""
    tokens = re.findall(TOKEN, text)
    clitics = [token.lower() if token[0] == "'" else "" for token in [*tokens[1:], "."]]
    indices = [
        index for index, token in enumerate(tokens) if token.lower() in readings() and clitics[index] in ("", "'s")
    ]
    chosen = collections.defaultdict(list)
    for index, reading in zip(indices, _classifier()(tokens, indices) if indices else (), strict=True):
        sounds = with_s(reading.phonemes) if clitics[index] else reading.phonemes
        chosen[tokens[index].lower() + clitics[index]].append(sounds)
    return {word: iter(sounds) for word, sounds in chosen.items()}
