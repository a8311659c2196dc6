"""One .tflite file, as a function from named arrays to named arrays."""

import contextlib
import os
import threading
from collections.abc import Mapping

import numpy as np

from tf_tts.dependencies import import_extra, is_installed, without_native_notices
from tf_tts.errors import UserError
from tf_tts.runtime.vocoding import Arrays
from tf_tts.store import storage

_MOST_THREADS = 8  # each model has a pool of its own


def is_available() -> bool:
    return is_installed("ai_edge_litert")


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Model:
    def __init__(self, folder: str, name: str) -> None:
        litert = import_extra("ai_edge_litert.interpreter", "litert", "A LiteRT export")
        path = storage.join(folder, f"{name}.tflite")
        try:
            interpreter = litert.Interpreter(
                model_content=storage.read_bytes(path), num_threads=min(_usable_cores(), _MOST_THREADS)
            )
            self._run = interpreter.get_signature_runner()
        except ValueError as error:
            raise UserError(f"{folder} is not a whole LiteRT export: {path} is damaged. Copy it again.") from error
        self.inputs: list[str] = list(self._run.get_input_details())
        self._lock, self._started = threading.Lock(), False  # an interpreter holds the tensors of one call

    def __call__(self, arrays: Mapping[str, np.ndarray]) -> Arrays:
        """Takes its own inputs from among the `arrays`."""
        with self._lock, contextlib.nullcontext() if self._started else without_native_notices():
            self._started = True
            return self._run(**{name: arrays[name] for name in self.inputs})
