"""One .tflite file, as a function from named arrays to named arrays."""

import contextlib
import contextvars
import struct
import threading
from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import Any, NamedTuple, TypeVar

import numpy as np

from tf_tts.backends.litert.pool import Pool
from tf_tts.cores import usable_cores
from tf_tts.dependencies import is_installed, without_native_notices
from tf_tts.errors import UserError
from tf_tts.packs.files import PackFiles
from tf_tts.runtime.frames import Arrays

T = TypeVar("T")
_MOST_THREADS = 8  # each model has a pool of its own
# Frames, enough for most sentences. A vocoder's interpreter keeps 90 kB for each frame of its longest call.
_SHARED_WINDOW = 448
_SMALL = ("encoder", "decoder", "postnet", "pitch", "magnitudes")  # the models that make no samples
_SMALL_A_VOICE = 3  # as a Tacotron has
_NOTHING = contextlib.nullcontext()


class _Shared(NamedTuple):
    calls: int
    # Apart, or small interpreters would take the spares from the large ones, in which most of the time is spent.
    large: "Pool[_Runner]"
    small: "Pool[_Runner]"
    made: dict[Hashable, Any]


_SHARED = contextvars.ContextVar[_Shared | None]("concurrent_calls", default=None)


def is_available() -> bool:
    return is_installed("ai_edge_litert")


@contextlib.contextmanager
def concurrent_calls(count: int) -> Iterator[None]:
    """The models that are loaded within this take so many calls at once between them, each on a share of the cores."""
    spares = min(count, usable_cores()) - 1  # a further call would only wait for a core
    token = _SHARED.set(_Shared(count, Pool(spares), Pool(_SMALL_A_VOICE * spares), {}))
    try:
        yield
    finally:
        _SHARED.reset(token)


class _Runner:
    """As LiteRT's signature runner, but it resizes only what has changed: a decoder's steps all have one shape."""

    def __init__(self, interpreter: Any) -> None:
        signature = interpreter.get_signature_runner()
        self.inputs = {name: details["index"] for name, details in signature.get_input_details().items()}
        self.outputs = {name: details["index"] for name, details in signature.get_output_details().items()}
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
        return {name: interpreter.get_tensor(index) for name, index in self.outputs.items()}


class Model:
    """An interpreter holds the tensors of one call, so threads take turns at one, or borrow from a pool."""

    def __init__(self, files: PackFiles, name: str, content: bytes) -> None:
        if not is_available():
            raise UserError(f"{files.path} has only LiteRT graphs. Install their runtime: pip install ai-edge-litert")
        self._path, self._content, pools = files.path_of(f"{name}.tflite"), content, _SHARED.get()
        self._threads = min(usable_cores() // (pools.calls if pools else 1), _MOST_THREADS) or 1
        try:
            _require_built_in_ops(self._content)
            first = self._new_runner()
        except (ValueError, RuntimeError, IndexError, TypeError, struct.error) as error:
            raise self._damaged(error) from error
        self.inputs, self.outputs = list(first.inputs), list(first.outputs)
        self._turns, self._started = threading.Lock(), False
        self._runners: _Runner | Pool[_Runner] = first
        if pools and pools.calls > 1:
            self._runners = pools.small if name in _SMALL else pools.large
            self._runners.add(self._new_runner, first)

    def _new_runner(self) -> _Runner:
        from ai_edge_litert.interpreter import Interpreter

        return _Runner(Interpreter(model_content=self._content, num_threads=self._threads))

    def _damaged(self, error: Exception) -> UserError:
        return UserError(f"{self._path} is damaged, or does not fit its card ({error!s:.200}). Copy the voice again.")

    def __call__(self, arrays: Mapping[str, np.ndarray]) -> Arrays:
        """Takes its own inputs from among the `arrays`."""
        try:
            shapes = [arrays[name].shape for name in self.inputs]
            if isinstance(self._runners, _Runner):
                with self._turns:
                    return self._run(self._runners, arrays, shapes)
            with self._runners.borrowed(self._new_runner, lambda runner: runner.shapes == shapes) as runner:
                return self._run(runner, arrays, shapes)
        except (KeyError, ValueError, RuntimeError) as error:
            raise self._damaged(error) from error

    def _run(self, runner: _Runner, arrays: Mapping[str, np.ndarray], shapes: list[tuple[int, ...]]) -> Arrays:
        with _NOTHING if self._started else without_native_notices():
            self._started = True
            return runner(arrays, shapes)


def _require_built_in_ops(content: bytes) -> None:
    """Beside TensorFlow, LiteRT hands a custom op to it, and some of its ops read and write files."""
    from ai_edge_litert import schema_py_generated as schema

    model = schema.Model.GetRootAs(content)
    if any(model.OperatorCodes(index).CustomCode() for index in range(model.OperatorCodesLength())):
        raise ValueError("it has an op that is not built into LiteRT")


def shared(key: Hashable, make: Callable[[], T]) -> T:
    """Voices that are loaded within one `concurrent_calls` share what they have in common, such as a vocoder."""
    if not (scope := _SHARED.get()):
        return make()
    if key not in scope.made:
        scope.made[key] = make()
    return scope.made[key]


def load(files: PackFiles, name: str) -> Model:
    """The packs of several languages have the same graphs."""

    def by_content() -> Model:
        content = files.read(f"{name}.tflite")
        return shared(content, lambda: Model(files, name, content))

    return shared(files.path_of(name), by_content)


def vocoder_window() -> int | None:
    """The most frames for one call, if the vocoder that is being loaded will have several interpreters."""
    return _SHARED_WINDOW if (scope := _SHARED.get()) and scope.calls > 1 else None
