"""One .tflite file, as a function from named arrays to named arrays."""

import contextlib
import contextvars
import threading
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from tf_tts.backends.litert.pool import Pool
from tf_tts.cores import usable_cores
from tf_tts.dependencies import import_extra, is_installed, without_native_notices
from tf_tts.errors import UserError
from tf_tts.runtime.vocoding import Arrays
from tf_tts.store import storage

_MOST_THREADS = 8  # each model has a pool of its own
_SHARED_WINDOW = 256  # frames; a vocoder's interpreter keeps 90 kB for each frame of its longest call
_SMALL = ("encoder", "decoder", "postnet", "pitch")  # the models that make no samples
_NOTHING = contextlib.nullcontext()


class _Shared(NamedTuple):
    calls: int
    # Apart, or small interpreters would take the spares from the large ones, in which most of the time is spent.
    large: "Pool[_Runner]"
    small: "Pool[_Runner]"
    models: "dict[tuple[str, str], Model]"


_SHARED = contextvars.ContextVar[_Shared | None]("concurrent_calls", default=None)


def is_available() -> bool:
    return is_installed("ai_edge_litert")


@contextlib.contextmanager
def concurrent_calls(count: int) -> Iterator[None]:
    """The models that are loaded within this take so many calls at once between them, each on a share of the cores."""
    token = _SHARED.set(_Shared(count, Pool(spares=count - 1), Pool(spares=count - 1), {}) if count > 1 else None)
    try:
        yield
    finally:
        _SHARED.reset(token)


class _Runner:
    """As LiteRT's signature runner, but it resizes only what has changed: a decoder's steps all have one shape."""

    def __init__(self, interpreter: Any) -> None:
        signature = interpreter.get_signature_runner()
        self.inputs = {name: details["index"] for name, details in signature.get_input_details().items()}
        self._outputs = {name: details["index"] for name, details in signature.get_output_details().items()}
        self._interpreter, self.shapes = interpreter, list[tuple[int, ...]]()

    def __call__(self, arrays: Mapping[str, np.ndarray], shapes: list[tuple[int, ...]]) -> Arrays:
        interpreter = self._interpreter
        if shapes != self.shapes:
            self.shapes = []
            for index, shape in zip(self.inputs.values(), shapes, strict=True):
                interpreter.resize_tensor_input(index, shape)
            interpreter.allocate_tensors()
            self.shapes = shapes
        for name, index in self.inputs.items():
            interpreter.set_tensor(index, arrays[name])
        interpreter.invoke()
        return {name: interpreter.get_tensor(index) for name, index in self._outputs.items()}


class Model:
    """An interpreter holds the tensors of one call, so threads take turns at one, or borrow from a pool."""

    def __init__(self, folder: str, name: str) -> None:
        self._litert = import_extra("ai_edge_litert.interpreter", "litert", "A LiteRT export")
        path, shared = storage.join(folder, f"{name}.tflite"), _SHARED.get()
        self._content = storage.read_bytes(path)
        self._threads = min(usable_cores() // (shared.calls if shared else 1), _MOST_THREADS) or 1
        try:
            first = self._new_runner()
        except ValueError as error:
            raise UserError(f"{folder} is not a whole LiteRT export: {path} is damaged. Copy it again.") from error
        self.inputs: list[str] = list(first.inputs)
        self._turns, self._started = threading.Lock(), False
        self._runners: _Runner | Pool[_Runner] = first
        if shared:
            self._runners = shared.small if name in _SMALL else shared.large
            self._runners.add(self._new_runner, first)

    def _new_runner(self) -> _Runner:
        return _Runner(self._litert.Interpreter(model_content=self._content, num_threads=self._threads))

    def __call__(self, arrays: Mapping[str, np.ndarray]) -> Arrays:
        """Takes its own inputs from among the `arrays`."""
        shapes = [arrays[name].shape for name in self.inputs]
        if isinstance(self._runners, _Runner):
            with self._turns:
                return self._run(self._runners, arrays, shapes)
        with self._runners.borrowed(self._new_runner, lambda runner: runner.shapes == shapes) as runner:
            return self._run(runner, arrays, shapes)

    def _run(self, runner: _Runner, arrays: Mapping[str, np.ndarray], shapes: list[tuple[int, ...]]) -> Arrays:
        with _NOTHING if self._started else without_native_notices():
            self._started = True
            return runner(arrays, shapes)


def load(folder: str, name: str) -> Model:
    """Voices that are loaded within one `concurrent_calls` share a vocoder that they both name."""
    models = shared.models if (shared := _SHARED.get()) else {}
    if (folder, name) not in models:
        models[folder, name] = Model(folder, name)
    return models[folder, name]


def vocoder_window() -> int | None:
    """The most frames for one call, if the vocoder that is being loaded will have several interpreters."""
    return _SHARED_WINDOW if _SHARED.get() else None
