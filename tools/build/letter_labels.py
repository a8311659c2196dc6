"""Each letter's phonemes in the CMU dictionary, and the words that are kept from training."""

import collections
import zlib
from collections.abc import Mapping

import numpy as np

from tf_tts.text.analogies import PairScores, align_letters, family
from tf_tts.text.letter_to_sound import LETTERS
from tf_tts.text.symbols import without_stress

_ALIGNMENT_ROUNDS = 4


def is_held_out(word: str) -> bool:
    """One word in 25, together with its plural and possessives, which would give it away."""
    return zlib.crc32(family(word).encode()) % 25 == 0


def is_for_tuning(word: str) -> bool:
    """One in 50. Choices are made on these, and never on the held-out ones."""
    return zlib.crc32(family(word).encode()) % 50 == 1


def trained_part(dictionary: Mapping[str, str]) -> dict[str, str]:
    return {word: sounds for word, sounds in dictionary.items() if not (is_held_out(word) or is_for_tuning(word))}


def pair_scores(dictionary: Mapping[str, str]) -> PairScores:
    """By hard EM, on a sample."""
    counts = collections.Counter(
        (letter, sounds[index * len(sounds) // len(word)])
        for word, sounds in ((word, without_stress(sounds).split()) for word, sounds in dictionary.items())
        for index, letter in enumerate(word)
    )
    counts.update({(letter, ""): 500 for letter in LETTERS})
    for _ in range(_ALIGNMENT_ROUNDS):
        scores = {pair: float(np.log(count)) for pair, count in counts.items()}
        paths = ((word, align_letters(word, dictionary[word], scores)) for word in list(dictionary)[::5])
        counts = collections.Counter(
            pair for word, path in paths for pair in zip(word, map(without_stress, path), strict=False)
        )
    return {pair: float(np.float32(np.log(count))) for pair, count in counts.items()}
