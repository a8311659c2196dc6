"""HiFi-GAN's discriminators: five that fold the waveform by a period, and three that hear it at a scale."""

import math

import tensorflow as tf

from tf_tts.models.adversarial.losses import DiscriminatorOutput
from tf_tts.models.hifigan.layers import SLOPE, SignalConv, SpectralConv
from tf_tts.models.layers import Module
from tf_tts.models.mode import Mode
from tf_tts.store.weights import DISCRIMINATOR

_PERIODS, _SCALES = (2, 3, 5, 7, 11), 3
# Each layer: how many times narrower it is than the widest, and its kernel's width, stride and groups.
_PERIOD_LAYERS = ((32, 5, 3, 1), (8, 5, 3, 1), (2, 5, 3, 1), (1, 5, 3, 1), (1, 5, 1, 1))
_SCALE_LAYERS = (
    (8, 15, 1, 1),
    (8, 41, 2, 4),
    (4, 41, 2, 16),
    (2, 41, 4, 16),
    (1, 41, 4, 16),
    (1, 41, 1, 16),
    (1, 5, 1, 1),
)
_PAPERS_CHANNELS = 1024


class _Stack(Module):
    def __init__(self, name: str, shapes: tuple[tuple[int, ...], ...], channels: int, kind: type[SignalConv]) -> None:
        super().__init__(name)
        layers, inputs = [], 1
        for index, (narrower, width, stride, groups) in enumerate(shapes):
            units = channels // narrower
            groups = math.gcd(max(groups * channels // _PAPERS_CHANNELS, 1), inputs, units)
            layers.append(kind(f"layer_{index}", inputs, units, width, stride=stride, groups=groups))
            inputs = units
        self.hidden, self.score = layers, kind("score", inputs, 1, 3)

    def call(self, x: tf.Tensor, *, mode: Mode) -> DiscriminatorOutput:
        features = []
        for layer in self.hidden:
            features.append(x := tf.nn.leaky_relu(layer(x, mode=mode), SLOPE))
        scores = self.score(x, mode=mode)
        return DiscriminatorOutput(scores, [*features, scores])


class WaveformDiscriminators(Module):
    def __init__(self, channels: int) -> None:
        super().__init__(DISCRIMINATOR)
        self.periods = [_Stack(f"period_{period}", _PERIOD_LAYERS, channels, SignalConv) for period in _PERIODS]
        self.scales = [
            _Stack(f"scale_{index}", _SCALE_LAYERS, channels, SignalConv if index else SpectralConv)
            for index in range(_SCALES)
        ]

    def call(self, signal: tf.Tensor, *, mode: Mode) -> list[DiscriminatorOutput]:
        """Of [B, samples]."""
        signal, outputs = tf.cast(signal, mode.dtype), []
        for period, member in zip(_PERIODS, self.periods, strict=True):
            padded = tf.pad(signal, [[0, 0], [0, -signal.shape[1] % period]], "REFLECT")
            outputs.append(member(tf.reshape(padded, [-1, padded.shape[1] // period, period, 1]), mode=mode))
        x = signal[:, :, None, None]
        for member in self.scales:
            outputs.append(member(x, mode=mode))
            x = tf.nn.avg_pool2d(tf.pad(x, [[0, 0], [2, 2], [0, 0], [0, 0]]), [4, 1], [2, 1], "VALID")
        return outputs
