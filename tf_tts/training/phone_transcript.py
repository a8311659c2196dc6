"""Transcribing a reference into sounds, by the cloning voice's own analyser.

Adapting a decoder needs each frame's sound, and not the words. So this takes no recogniser and no network, and any
language will do. The word breaks and stresses are guesses, which make the text look like what the encoder knows.
"""

import itertools
from collections.abc import Sequence

import numpy as np

_CHANGE_COST = 2.5  # in nats; with none, a sound's edges would become sounds of their own
_WEAK_VOWELS, _STRESSED_SECONDS, _COMMA_SECONDS = ("AH", "IH", "ER", "IY"), 0.09, 0.15


def likeliest_sounds(shares: np.ndarray) -> np.ndarray:
    """From each step's `shares` [steps, sounds] to the best path through them, [steps]."""
    scores, own = np.log(shares + 1e-6), np.arange(shares.shape[1])
    totals, origins = np.zeros(len(own)), []
    for score in scores:
        changed = totals.max() - _CHANGE_COST
        origins.append(np.where(totals >= changed, own, totals.argmax()))
        totals = np.maximum(totals, changed) + score
    path = [int(totals.argmax())]
    for origin in reversed(origins[1:]):
        path.append(origin[path[-1]])
    return np.array(path[::-1])


def in_arpabet(path: np.ndarray, names: Sequence[str], step_seconds: float) -> str:
    """Such as "{DH AH0} {K AE1 T}.", from a path through the sounds with those `names`, of which 0 is a pause."""
    phrases: list[list[list[str]]] = [[[]]]
    for sound, run in itertools.groupby(path):
        name, seconds, words = names[sound], len(list(run)) * step_seconds, phrases[-1]
        if not sound:
            phrases += [[[]]] * (seconds >= _COMMA_SECONDS)
        elif name[0] not in "AEIOU":
            words[-1].append(name)
        elif name in _WEAK_VOWELS and seconds < _STRESSED_SECONDS:
            words[-1].append(name + "0")
        else:
            if any(each[-1].isdigit() for each in words[-1]):  # most English words begin with their stress
                words.append([] if words[-1][-1][-1].isdigit() else [words[-1].pop()])
            words[-1].append(name + "1")
    said = (" ".join(f"{{{' '.join(word)}}}" for word in words if word) for words in phrases)
    return ", ".join(filter(None, said)) + "."
