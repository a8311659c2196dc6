"""How the dictionary says the letters of the words that start, or end, most like a given one."""

import bisect
import os
from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np

from tf_tts.text.symbols import without_stress

NEIGHBOURS = 4  # from each end
_REACH, _SEARCHED, _KEY_BYTES = 5, 12, 16
MATCHES = 1 + 2 * 3 * _REACH  # none; or which end, how the lengths compare, and how far the match goes on
_UNSEEN_PAIR = -2.0

PairScores = Mapping[tuple[str, str], float]  # of a letter, and its zero to two phonemes without stress


def align_letters(word: str, arpabet: str, scores: PairScores) -> list[str]:
    """Each letter's zero to two phonemes; nothing for a word with too many for that."""
    sounds, plain = arpabet.split(), without_stress(arpabet).split()
    best: dict[int, tuple[float, list[str]]] = {0: (0.0, [])}  # by the number of phonemes taken
    for left, letter in zip(reversed(range(len(word))), word, strict=True):
        earlier, best = best, {}
        for start, (score, path) in earlier.items():
            for end in range(max(start, len(sounds) - 2 * left), min(start + 2, len(sounds)) + 1):
                total = score + scores.get((letter, " ".join(plain[start:end])), _UNSEEN_PAIR)
                if end not in best or total > best[end][0] + 1e-6:  # so that a tie always falls one way
                    best[end] = total, [*path, " ".join(sounds[start:end])]
    return best[len(sounds)][1] if len(sounds) in best else []


def family(word: str) -> str:
    """What a word shares with its plural and its possessives."""
    return word.rstrip("'s")


class Analogies:
    def __init__(self, words: Iterable[str], labels_of: Callable[[str], Sequence[int]]) -> None:
        """`labels_of` gives a label from 1 for each letter of one of the `words`, or none."""
        self._words, self._labels_of = sorted(words), labels_of
        endings = np.fromiter((word[::-1] for word in self._words), f"S{_KEY_BYTES}", len(self._words))
        halves = endings.view(">u8").reshape(-1, 2)  # numbers sort faster than strings
        self._orders = range(len(self._words)), np.lexsort(halves.T[::-1]).astype(np.int32).data

    def __call__(self, word: str) -> np.ndarray:
        """int16 [letters, 2 * NEIGHBOURS, 2]: each neighbour's label for the letter, and the kind of match."""
        found = np.zeros((len(word), 2 * NEIGHBOURS, 2), np.int16)
        for side, step in enumerate((1, -1)):
            for slot, (shared, other) in enumerate(self._nearest(word, side, step), side * NEIGHBOURS):
                length = 0 if shared == len(other) else 1 if abs(len(other) - len(word)) < 2 else 2
                for index, label in enumerate(self._labels_of(other)[::step][:shared]):
                    found[::step][index, slot] = label, (3 * side + length) * _REACH + min(shared - index, _REACH)
        return found

    def _nearest(self, word: str, side: int, step: int) -> list[tuple[int, str]]:
        """With the number of letters that each shares. The word's own family never counts, as in training."""
        place = bisect.bisect_left(self._orders[side], word[::step], key=lambda index: self._words[index][::step])
        near = (self._words[index] for index in self._orders[side][max(place - _SEARCHED, 0) : place + _SEARCHED])
        others = (other for other in near if family(other) != family(word))
        matches = [(len(os.path.commonprefix([word[::step], other[::step]])), other) for other in others]
        return sorted(matches, key=lambda match: (-match[0], len(match[1]) - match[0]))[:NEIGHBOURS]
