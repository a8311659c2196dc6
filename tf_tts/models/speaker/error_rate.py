"""How well embeddings tell speakers apart."""

import math
from collections.abc import Sequence

import numpy as np


def equal_error_rate(embeddings: np.ndarray, speakers: Sequence[str], sessions: Sequence[str] = ()) -> float:
    """Over all pairs of unit vectors [N, D], the share of errors where false accepts equal false rejects.

    Pairs from one of the `sessions` are left out, since their room and microphone give them away.
    """
    one, other = np.triu_indices(len(speakers), 1)
    if len(sessions):
        apart = np.array(sessions)[one] != np.array(sessions)[other]
        one, other = one[apart], other[apart]
    classes = np.unique(speakers, return_inverse=True)[1]
    same = (classes[one] == classes[other])[np.argsort(-(embeddings @ embeddings.T)[one, other], kind="stable")]
    if same.all() or not same.any():
        return math.nan
    accepted, rejected = np.cumsum(~same) / (~same).sum(), 1 - np.cumsum(same) / same.sum()
    crossing = np.argmin(np.abs(accepted - rejected))
    return float(accepted[crossing] + rejected[crossing]) / 2
