"""NumPy's .npy format, without pickles."""

import io

import numpy as np

from tf_tts.store import storage


def npy_bytes(array: np.ndarray) -> bytes:
    buffer = io.BytesIO()
    np.save(buffer, array)
    return buffer.getvalue()


def read_npy(path: str) -> np.ndarray:
    return np.lib.format.read_array(io.BytesIO(storage.read_bytes(path)), allow_pickle=False)
