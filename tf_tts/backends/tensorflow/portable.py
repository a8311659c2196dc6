"""What a model declares of its own export, as plain functions that LiteRT can convert."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import tensorflow as tf

from tf_tts.backends.tensorflow.tracing import Tensors, by_name
from tf_tts.runtime.frames import Function


class Subgraph(NamedTuple):
    """What becomes one .tflite file."""

    function: Callable[[Tensors], Tensors]
    inputs: Mapping[str, tf.TensorSpec]
    quantizable: bool = False  # whether its kernels are learned ones, which 8 bits can hold

    def traced(self) -> Function:
        """The same, run by TensorFlow."""
        return by_name(self.function, self.inputs)


class Portable(NamedTuple):
    """The fields are those of a card's `Graphs`."""

    runner: str
    parts: Mapping[str, Subgraph]
    spec: Mapping[str, Any]
    defaults: Mapping[str, float] = {}

    def functions(self) -> dict[str, Function]:
        return {name: part.traced() for name, part in self.parts.items()}
