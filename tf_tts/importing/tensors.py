"""A PyTorch state_dict, read in our layouts."""

import re
from collections.abc import Mapping

import numpy as np

Weights = dict[str, np.ndarray]


class Tensors:
    """Raises `KeyError` for a name that is missing, and remembers which were never asked for."""

    def __init__(self, tensors: Mapping[str, np.ndarray]) -> None:
        # DistributedDataParallel and half-precision wrappers each add to the names.
        self._tensors = {re.sub(r"^(module\.)+(1\.)?", "", name): value for name, value in tensors.items()}
        self._used: set[str] = set()

    def __contains__(self, name: str) -> bool:
        return name in self._tensors

    def __getitem__(self, name: str) -> np.ndarray:
        self._used.add(name)
        return self._tensors[name]

    def count(self, prefix: str) -> int:
        """How many numbered modules a list has."""
        return len({match[1] for name in self._tensors if (match := re.match(rf"{re.escape(prefix)}\.(\d+)\.", name))})

    def unused(self) -> list[str]:
        return sorted(
            n for n in set(self._tensors) - self._used if not n.endswith(("num_batches_tracked", "W_inverse"))
        )


def under(prefix: str, weights: Weights) -> Weights:
    return {f"{prefix}/{name}": value for name, value in weights.items()}
