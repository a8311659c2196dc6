"""Tracing a graph when it is first run."""

import threading
from collections.abc import Callable
from typing import Any

import tensorflow as tf

from tf_tts.runtime.once import once

Tensors = dict[str, tf.Tensor]
_TRACING = threading.RLock()  # a model's layers are shared by its graphs


def trace(function: Callable, *signature: Any, jit: bool = False) -> Any:
    """One graph for all that fits the `signature`."""
    with _TRACING:
        return tf.function(function, autograph=False, jit_compile=jit).get_concrete_function(*signature)


def traced_on_first_use(function: Callable, *signature: Any) -> Callable:
    graph = once(lambda: trace(function, *signature))
    return lambda *inputs: graph()(*map(tf.constant, inputs))
