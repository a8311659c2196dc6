"""Bringing the clips that the shipped voices learn from to one level."""

import numpy as np

_LEVEL_DB, _PEAK, _FRAME = -21.0, 0.98, 300


def at_one_level(audio: np.ndarray) -> np.ndarray:
    powers = np.square(audio[: len(audio) // _FRAME * _FRAME]).reshape(-1, _FRAME).mean(axis=1)
    gain = 10 ** (_LEVEL_DB / 20) / np.sqrt(powers[powers > powers.max() / 1000].mean())
    return audio * min(gain, _PEAK / np.abs(audio).max())
