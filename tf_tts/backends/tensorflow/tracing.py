"""Tracing a graph when it is first run."""

import threading
from collections.abc import Callable, Mapping
from typing import Any

import tensorflow as tf

from tf_tts.runtime.frames import Arrays, Function
from tf_tts.runtime.once import once

Tensors = dict[str, tf.Tensor]
_TRACING = threading.RLock()  # a model's layers are shared by its graphs


def trace(function: Callable, *signature: Any, jit: bool = False) -> Any:
    """One graph for all that fits the `signature`."""
    with _TRACING:
        return tf.function(function, autograph=False, jit_compile=jit).get_concrete_function(*signature)


def by_name(function: Callable[[Tensors], Tensors], inputs: Mapping[str, tf.TensorSpec]) -> Function:
    """As a LiteRT model runs: it takes its own inputs from among the arrays."""
    graph = once(lambda: trace(function, dict(inputs)))

    def run(arrays: Arrays) -> Arrays:
        outputs = graph()({name: tf.constant(arrays[name]) for name in inputs})
        return {name: value.numpy() for name, value in outputs.items()}

    return run
