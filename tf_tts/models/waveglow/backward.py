"""A coupling's network in training, with a backward pass that keeps few activations, or none.

Autodiff would keep every intermediate result of every flow. Here the backward pass runs the network again, and only
the results of its large matmuls are kept to spare it those. All flows share two compiled functions.
Recomputing keeps each flow's input, which is eight channels, so inverting the flow would save nothing.
"""

import functools
from collections.abc import Callable, Mapping
from typing import Any

import tensorflow as tf

from tf_tts.models import winograd
from tf_tts.models.waveglow.folded import fold, run_folded
from tf_tts.models.waveglow.settings import WaveGlowSettings

Weights = dict[str, tf.Tensor]


class TrainedNetworks:
    def __init__(self, settings: WaveGlowSettings, *, jit: bool) -> None:
        self._layers, self._recompute = settings.layers, settings.recompute
        self._kept, self._outputs = settings.group // 2, settings.group + settings.group % 2
        compiled = functools.partial(tf.function, jit_compile=jit, autograph=False)
        self._forward, self._backward = compiled(self._run_and_keep), compiled(self._differentiate)

    def __call__(self, variables: Mapping[str, tf.Variable], kept: tf.Tensor, conditioning: tf.Tensor) -> tf.Tensor:
        """`Flow.network`, for the flow with these `variables`."""
        weights = {name: tf.convert_to_tensor(value) for name, value in variables.items() if name != "mixing"}
        # Later flows have fewer channels. Zeros give them the first one's shapes.
        outputs, spare = weights["end/bias"].shape[0], self._kept - kept.shape[2]
        weights["start/kernel"] = tf.pad(weights["start/kernel"], [[0, 0], [0, spare], [0, 0]])
        weights["end/kernel"] = tf.pad(weights["end/kernel"], [[0, 0], [0, self._outputs - outputs]])
        weights["end/bias"] = tf.pad(weights["end/bias"], [[0, self._outputs - outputs]])
        structure = (weights, tf.pad(kept, [[0, 0], [0, 0], [0, spare]]), conditioning)

        @tf.custom_gradient
        def network(*flat: tf.Tensor) -> tuple[tf.Tensor, Callable[[tf.Tensor], list[tf.Tensor]]]:
            # With no gradient wanted of it, TensorFlow adds no outputs to the forward function.
            inputs = tf.nest.pack_sequence_as(structure, [tf.stop_gradient(each) for each in flat])
            result, activations = self._forward(*inputs)
            return result, lambda upstream: tf.nest.flatten(self._backward(inputs, activations, upstream))

        return network(*tf.nest.flatten(structure))[:, :, :outputs]

    def _run(self, weights: Weights, kept: tf.Tensor, conditioning: tf.Tensor, activation: Callable) -> tf.Tensor:
        kernels, exact = fold(weights.__getitem__, self._layers), winograd.is_exact(kept.dtype)
        return run_folded(kernels, kept, conditioning, by_winograd=exact, activation=activation)

    def _run_and_keep(
        self, weights: Weights, kept: tf.Tensor, conditioning: tf.Tensor
    ) -> tuple[tf.Tensor, list[tf.Tensor]]:
        activations: list[tf.Tensor] = []

        def keep(x: tf.Tensor) -> tf.Tensor:
            activations.append(x)
            return x

        outputs = self._run(weights, kept, conditioning, keep)
        return outputs, [] if self._recompute else activations

    def _differentiate(
        self, inputs: tuple[Weights, tf.Tensor, tf.Tensor], activations: list[tf.Tensor], upstream: tf.Tensor
    ) -> Any:
        remaining = iter(activations)

        def substitute(x: tf.Tensor) -> tf.Tensor:
            """Nothing then needs the value of `x`, so the matmuls that make it are pruned."""
            known = next(remaining)
            return tf.custom_gradient(lambda _: (tf.identity(known), tf.identity))(x)

        with tf.GradientTape() as tape:
            tape.watch(inputs)
            outputs = self._run(*inputs, substitute if activations else tf.identity)
        return tape.gradient(outputs, inputs, upstream)
