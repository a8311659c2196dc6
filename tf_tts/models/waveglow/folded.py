"""A coupling's network with fewer multiplications. It equals `Flow.network`, within rounding.

- `start` is linear, so it joins the first layer's kernel, which then reads a few channels and not hundreds.
- Each `skip` is linear, so it joins `end`, and gives a few channels likewise.
- The sigmoid is a scaled tanh, so one tanh serves both halves of a gate.
"""

from collections.abc import Callable
from typing import NamedTuple

import tensorflow as tf

from tf_tts.models import winograd
from tf_tts.models.layers import convolve, like, normed_kernel, project


class _Layer(NamedTuple):
    dilated: tf.Tensor  # [width, inputs, 2 * channels]
    condition: tf.Tensor  # [conditioning, 2 * channels]
    bias: tf.Tensor
    output: tf.Tensor  # [channels, the network's outputs]
    residual: tuple[tf.Tensor, ...]  # a kernel and a bias, or nothing in the last layer


class Kernels(NamedTuple):
    start: tf.Tensor  # [kept + 1, channels]; the last row is the bias
    layers: list[_Layer]
    bias: tf.Tensor


def fold(weight: Callable[[str], tf.Tensor], layers: int) -> Kernels:
    """`weight` gives each of one `Flow`'s weights by its name."""

    def kernel(name: str) -> tf.Tensor:
        return normed_kernel(weight(f"{name}/kernel"), weight(f"{name}/gain"))

    start, end = tf.concat([kernel("start")[0], weight("start/bias")[None]], axis=0), weight("end/kernel")
    halved = tf.repeat([1.0, 0.5], start.shape[1])  # sigmoid(x) = (1 + tanh(x / 2)) / 2

    def fold_layer(index: int) -> _Layer:
        dilated, condition, skip, residual = (
            f"layer_{index}/{part}" for part in ("dilated", "condition", "skip", "residual")
        )
        taps = kernel(dilated) * halved
        return _Layer(
            taps if index else tf.einsum("kc,wco->wko", start, taps),
            kernel(condition)[0] * halved,
            (weight(f"{dilated}/bias") + weight(f"{condition}/bias")) * halved,
            kernel(skip)[0] @ end / 2,
            () if index == layers - 1 else (kernel(residual)[0] / 2, weight(f"{residual}/bias")),
        )

    skip_bias = tf.add_n([weight(f"layer_{index}/skip/bias") for index in range(layers)])
    bias = tf.linalg.matvec(end, skip_bias, transpose_a=True) + weight("end/bias")
    return Kernels(start, list(map(fold_layer, range(layers))), bias)


def run_folded(
    kernels: Kernels,
    kept: tf.Tensor,
    conditioning: tf.Tensor,
    *,
    by_winograd: bool,
    activation: Callable[[tf.Tensor], tf.Tensor] = lambda x: x,
) -> tf.Tensor:
    """`by_winograd` allows that rewrite. The large matmuls' results pass through `activation`, in a fixed order."""
    start, layers, outputs = tf.nest.map_structure(lambda kernel: like(kernel, kept), kernels)
    convolution = winograd.convolve if by_winograd else convolve
    # A channel of ones carries the start's bias, and is padded with zeros as the start's output would be.
    kept = tf.pad(kept, [[0, 0], [0, 0], [0, 1]], constant_values=1)
    x = project(kept, start)
    for index, layer in enumerate(layers):
        # Or TensorFlow would condition every layer of every flow at once, and hold all of the results.
        with tf.control_dependencies([x]):
            mixed = convolution(x if index else kept, layer.dilated, 2**index)
            mixed += project(conditioning, layer.condition, layer.bias)
        signal, gate = tf.split(tf.tanh(activation(mixed)), 2, axis=-1)
        gated = signal * (1 + gate)
        outputs += project(gated, layer.output)
        if layer.residual:
            x = activation(x + project(gated, *layer.residual))
    return outputs
