"""The arithmetic of the front end's two small networks, in NumPy."""

from collections.abc import Collection, Mapping
from pathlib import Path

import numpy as np

DATA = Path(__file__).with_name("data")
SCALE = ".scale"  # ends the name of the factors that turn an int8 matrix back into floats

Weights = Mapping[str, np.ndarray]


def read_weights(path: Path, in_int8: Collection[str] = ()) -> dict[str, np.ndarray]:
    """The tables `in_int8` stay so, at a quarter of the memory, and are only for `rows`."""
    with np.load(path) as file:
        weights = dict(file)
    for name in [name for name in weights if name + SCALE in weights and name not in in_int8]:
        weights[name] = weights[name] * weights.pop(name + SCALE).astype(np.float32)
    return weights


def rows(weights: Weights, name: str, ids: np.ndarray) -> np.ndarray:
    """Of a table, as floats."""
    found = weights[name][ids]
    return found * weights[name + SCALE][ids].astype(np.float32) if name + SCALE in weights else found


def project(x: np.ndarray, kernel: np.ndarray) -> np.ndarray:
    """[..., T, N] by [..., N, M], a row at a time. For more at once, BLAS wakes threads, which then spin for 0.1 s."""
    return (x[..., None, :] @ kernel[..., None, :, :])[..., 0, :]


def step(gates: np.ndarray, cell: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From the gates' inputs [B, 4 * units] in Keras's order, to the next output and cell, each [B, units]."""
    units = cell.shape[-1]
    opened = 0.5 * np.tanh(0.5 * gates) + 0.5
    cell = opened[:, units : 2 * units] * cell + opened[:, :units] * np.tanh(gates[:, 2 * units : 3 * units])
    return opened[:, 3 * units :] * np.tanh(cell), cell


def bidirectional(weights: Weights, name: str, x: np.ndarray) -> np.ndarray:
    """[T, features] to [T, 2 * units]. The layer's weights lead with an axis for its two directions."""
    inputs = project(np.stack([x, x[::-1]]), weights[f"{name}/kernel"]) + weights[f"{name}/bias"][:, None]
    recurrent = weights[f"{name}/recurrent"]
    outputs = np.zeros((len(x) + 1, *recurrent.shape[:2]), np.float32)
    cell = outputs[0]
    for time in range(len(x)):
        outputs[time + 1], cell = step(inputs[:, time] + (outputs[time, :, None] @ recurrent)[:, 0], cell)
    return np.concatenate([outputs[1:, 0], outputs[:0:-1, 1]], axis=1)


def log_softmax(logits: np.ndarray) -> np.ndarray:
    shifted = logits - logits.max(axis=-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
