"""ConvNeXt blocks over time (Liu et al., 2022). Nearly all of their work is in matmuls, which CPUs are good at."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import keras
import tensorflow as tf

from tf_tts.models.layers import Dense, Module, SpeakerNorm, like, masked, shifts
from tf_tts.models.mode import Mode

_EXPANSION = 3
_WIDEST_OP = 9  # taps, with zeros between dilated ones; with 17, TensorFlow 2.16's oneDNN takes all memory


def _shifted_sum(x: tf.Tensor, taps: tf.Tensor, dilation: int) -> tf.Tensor:
    """The depthwise convolution of [B, T, C] by [width, C]."""
    terms = (shifted * taps[n] for n, shifted in enumerate(shifts(x, taps.shape[0], dilation)))
    return functools.reduce(tf.add, terms)  # LiteRT has no fast kernel for add_n


def _trained_depthwise(x: tf.Tensor, taps: tf.Tensor, dilation: int) -> tf.Tensor:
    """XLA's gradient of the op is slow, and that of the sum computes all that follows it once for each tap."""

    @tf.custom_gradient
    def convolution(x: tf.Tensor, taps: tf.Tensor) -> tuple[tf.Tensor, Callable[..., Any]]:
        def gradient(upstream: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
            by_tap = [tf.reduce_sum(each * upstream, [0, 1]) for each in shifts(x, taps.shape[0], dilation)]
            return _shifted_sum(upstream, taps[::-1], dilation), tf.stack(by_tap)

        return _shifted_sum(x, taps, dilation), gradient

    return convolution(x, taps)


class _Block(Module):
    def __init__(self, name: str, units: int, width: int, dilation: int, depth: int, speaker_size: int) -> None:
        super().__init__(name)
        self.dilation = dilation
        self.taps = self.weight("taps", [width, units], keras.initializers.RandomNormal(stddev=width**-0.5))
        self.norm = SpeakerNorm("norm", units, speaker_size)
        self.expand = Dense("expand", units, _EXPANSION * units)
        self.contract = Dense("contract", _EXPANSION * units, units)
        self.gain = self.weight("gain", [units], keras.initializers.Constant(depth**-0.5))

    def call(self, x: tf.Tensor, speaker: tf.Tensor | None, *, mode: Mode) -> tf.Tensor:
        hidden = self.expand(self.norm(self._depthwise(x, mode), speaker=speaker, mode=mode))
        return self.contract(tf.nn.relu(hidden)) * like(self.gain, x)

    def _depthwise(self, x: tf.Tensor, mode: Mode) -> tf.Tensor:
        taps, width, step = like(self.taps, x), self.taps.shape[0], self.dilation
        if mode.training:
            return _trained_depthwise(x, taps, step)
        if (span := (width - 1) * step + 1) <= _WIDEST_OP:
            spaced = tf.reshape(tf.pad(taps[:, None], [[0, 0], [0, step - 1], [0, 0]]), [1, width * step, -1, 1])
            return tf.squeeze(tf.nn.depthwise_conv2d(tf.expand_dims(x, 1), spaced[:, :span], [1] * 4, "SAME"), 1)
        return _shifted_sum(x, taps, step)


class ConvNeXt(Module):
    """[B, T, units] to the same, normalised. An output depends on `reach` steps to either side."""

    def __init__(
        self, name: str, units: int, width: int, dilations: Sequence[int], dropout: float = 0.0, speaker_size: int = 0
    ) -> None:
        super().__init__(name)
        self.blocks = [
            _Block(f"block_{n}", units, width, step, len(dilations), speaker_size) for n, step in enumerate(dilations)
        ]
        self.norm = SpeakerNorm("norm", units, speaker_size)
        self.reach, self.dropout = width // 2 * sum(dilations), dropout

    def call(
        self, x: tf.Tensor, present: tf.Tensor | None = None, speaker: tf.Tensor | None = None, *, mode: Mode
    ) -> tf.Tensor:
        """Steps that are not `present` [B, T] are padding, and change nothing. `speaker` is [B, speaker_size]."""
        for block in self.blocks:
            change = block(x if present is None else masked(x, present), speaker=speaker, mode=mode)
            x += mode.dropout(change, f"{self.name}/{block.name}", self.dropout)
        return self.norm(x, speaker=speaker, mode=mode)
