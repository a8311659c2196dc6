"""The weights of one speaker of a duration model with --duration.conditioning=blocks, as a model of their own."""

from collections.abc import Mapping

import numpy as np

BY_SPEAKER = "_by_speaker"  # ends the name of a matrix from a speaker's vector to a change in the weight of that name


def one_speaker(weights: Mapping[str, np.ndarray], row: int) -> dict[str, np.ndarray]:
    """All that a speaker changes is a sum with some weight, so the result says just what that speaker said."""
    vector, means = weights["speakers/table"][row].astype(np.float32), weights["speakers/means"][row]
    changes = {"encoder/place/bias": vector @ weights["speakers/projection/kernel"]}
    return with_changes(weights, vector, changes | {"corpus/mean": means[:-1], "corpus/log_hz": means[-1]})


def with_changes(
    weights: Mapping[str, np.ndarray], vector: np.ndarray, changes: dict[str, np.ndarray]
) -> dict[str, np.ndarray]:
    """With those `changes` added, and what the speaker's `vector` does to the norms; without the speakers' weights."""
    changes = changes | {n.removesuffix(BY_SPEAKER): vector @ weights[n] for n in weights if n.endswith(BY_SPEAKER)}
    kept = (name for name in weights if not name.startswith("speakers/") and not name.endswith(BY_SPEAKER))
    return {name: np.asarray(weights[name] + changes[name]) if name in changes else weights[name] for name in kept}
