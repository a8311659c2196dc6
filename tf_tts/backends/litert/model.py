"""One .tflite file, as a function from named arrays to named arrays."""

import contextlib
import contextvars
import os
import threading
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from tf_tts.dependencies import import_extra, is_installed, without_native_notices
from tf_tts.errors import UserError
from tf_tts.runtime.vocoding import Arrays
from tf_tts.store import storage

_MOST_THREADS = 8  # each model has a pool of its own
_CALLS = contextvars.ContextVar("concurrent_calls", default=1)
_NOTHING = contextlib.nullcontext()


def is_available() -> bool:
    return is_installed("ai_edge_litert")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextlib.contextmanager
def concurrent_calls(count: int) -> Iterator[None]:
    """A model that is loaded within this takes so many calls at once, each on its share of the cores."""
    token = _CALLS.set(count)
    try:
        yield
    finally:
        _CALLS.reset(token)


class Model:
    """An interpreter holds the tensors of one call, so there is one for each call that has been under way at once."""

    def __init__(self, folder: str, name: str) -> None:
        self._litert = import_extra("ai_edge_litert.interpreter", "litert", "A LiteRT export")
        path = storage.join(folder, f"{name}.tflite")
        self._content, self._threads = storage.read_bytes(path), min(usable_cores() // _CALLS.get(), _MOST_THREADS) or 1
        try:
            first = self._new_runner()
        except ValueError as error:
            raise UserError(f"{folder} is not a whole LiteRT export: {path} is damaged. Copy it again.") from error
        self.inputs: list[str] = list(first.get_input_details())
        self._idle, self._turns, self._started = [first], threading.Lock() if _CALLS.get() == 1 else None, False

    def _new_runner(self) -> Any:
        return self._litert.Interpreter(model_content=self._content, num_threads=self._threads).get_signature_runner()

    def __call__(self, arrays: Mapping[str, np.ndarray]) -> Arrays:
        """Takes its own inputs from among the `arrays`."""
        with self._turns or _NOTHING, _NOTHING if self._started else without_native_notices():
            self._started = True
            try:
                run = self._idle.pop()
            except IndexError:
                run = self._new_runner()
            try:
                return run(**{name: arrays[name] for name in self.inputs})
            finally:
                self._idle.append(run)
