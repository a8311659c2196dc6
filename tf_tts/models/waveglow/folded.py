"""A coupling's network with fewer multiplications. It equals `Flow.network`, within rounding.

- `start` is linear, so it joins the first layer's kernel, which then reads a few channels and not hundreds.
- Each `skip` is linear, so it joins `end`, and gives a few channels likewise.
- The sigmoid is a scaled tanh, so one tanh serves both halves of a gate.
"""

from typing import NamedTuple

import tensorflow as tf

from tf_tts.models.layers import convolve, like, project
from tf_tts.models.waveglow import winograd
from tf_tts.models.waveglow.flow import Flow, GatedLayer

_WINOGRAD_CHANNELS = 128  # below this, its sums cost more than the multiplications that it saves


class _Layer(NamedTuple):
    dilated: tf.Tensor  # [width or 6, inputs, 2 * channels]
    condition: tf.Tensor  # [conditioning, 2 * channels]
    bias: tf.Tensor
    output: tf.Tensor  # [channels, the network's outputs]
    residual: tuple[tf.Tensor, ...]  # a kernel and a bias, or nothing in the last layer


class _Kernels(NamedTuple):
    start: tf.Tensor  # [kept + 1, channels]; the last row is the bias
    layers: list[_Layer]
    bias: tf.Tensor


class FoldedNetwork:
    def __init__(self, flow: Flow, *, by_winograd: bool) -> None:
        """`by_winograd` allows that rewrite, which needs float32's digits."""
        width, channels, _ = flow.gated_layers[0].dilated.kernel.shape
        self._by_winograd = by_winograd and width == winograd.WIDTH and channels >= _WINOGRAD_CHANNELS
        start, end = tf.concat([flow.start.full_kernel()[0], flow.start.bias[None]], axis=0), flow.end.kernel
        halved = tf.repeat([1.0, 0.5], channels)  # sigmoid(x) = (1 + tanh(x / 2)) / 2

        def fold(layer: GatedLayer) -> _Layer:
            dilated, residual = layer.dilated.full_kernel() * halved, layer.residual
            if layer is flow.gated_layers[0]:
                dilated = tf.einsum("kc,wco->wko", start, dilated)
            elif self._by_winograd:
                dilated = winograd.transform(dilated)
            return _Layer(
                dilated,
                layer.condition.full_kernel()[0] * halved,
                (layer.dilated.bias + layer.condition.bias) * halved,
                layer.skip.full_kernel()[0] @ end / 2,
                () if residual is None else (residual.full_kernel()[0] / 2, tf.convert_to_tensor(residual.bias)),
            )

        skip_bias = tf.add_n([layer.skip.bias for layer in flow.gated_layers])
        bias = tf.linalg.matvec(end, skip_bias, transpose_a=True) + flow.end.bias
        self._kernels = _Kernels(start, list(map(fold, flow.gated_layers)), bias)

    def freeze(self) -> list[tf.Variable]:
        """Keeps today's values in variables, which an export can store, and returns those."""
        self._kernels = tf.nest.map_structure(lambda value: tf.Variable(value, trainable=False), self._kernels)
        return tf.nest.flatten(self._kernels)

    def __call__(self, kept: tf.Tensor, conditioning: tf.Tensor) -> tf.Tensor:
        start, layers, outputs = tf.nest.map_structure(lambda kernel: like(kernel, kept), self._kernels)
        # A channel of ones carries the start's bias, and is padded with zeros as the start's output would be.
        kept = tf.pad(kept, [[0, 0], [0, 0], [0, 1]], constant_values=1)
        x = project(kept, start)
        for index, layer in enumerate(layers):
            convolution = winograd.convolve if self._by_winograd and index else convolve
            mixed = convolution(x if index else kept, layer.dilated, 2**index)
            signal, gate = tf.split(tf.tanh(mixed + project(conditioning, layer.condition, layer.bias)), 2, axis=-1)
            gated = signal * (1 + gate)
            outputs += project(gated, layer.output)
            if layer.residual:
                x += project(gated, *layer.residual)
        return outputs
