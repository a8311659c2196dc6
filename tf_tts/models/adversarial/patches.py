"""A discriminator over patches of a spectrogram. Patches do not overlap, so it is far cheaper than a convolution."""

from collections.abc import Callable

import tensorflow as tf

from tf_tts.models.adversarial.losses import DiscriminatorOutput
from tf_tts.models.layers import Dense, Module, like

_SLOPE = 0.1
_NEIGHBOURS = ((-1, 0), (1, 0), (0, -1), (0, 1))  # in frames and bins


def _shifted(x: tf.Tensor, frames: int, bins: int) -> tf.Tensor:
    """Each patch of [B, T, F, C] gets the value that lies so far on from it, or zero."""
    return tf.slice(tf.pad(x, [[0, 0], [1, 1], [1, 1], [0, 0]]), [0, 1 + frames, 1 + bins, 0], [-1, *x.shape[1:]])


@tf.custom_gradient
def _neighbourhoods(x: tf.Tensor) -> tuple[tf.Tensor, Callable[[tf.Tensor], tf.Tensor]]:
    """[B, T, F, C] to [B, T, F, 5 * C]: each patch beside the four that it touches. A slice's own gradient is slow."""

    def gradient(upstream: tf.Tensor) -> tf.Tensor:
        own, *others = tf.split(upstream, 5, axis=3)
        return tf.add_n([own, *(_shifted(each, -t, -f) for each, (t, f) in zip(others, _NEIGHBOURS, strict=True))])

    return tf.concat([x, *(_shifted(x, *offset) for offset in _NEIGHBOURS)], axis=3), gradient


class PatchDiscriminator(Module):
    """`patch` is frames by bins. It judges `ratio` [B, T, bins], given the mean of `level` in each patch."""

    def __init__(self, name: str, bins: int, patch: tuple[int, int], channels: int) -> None:
        super().__init__(name)
        self._patch = patch
        self.embed = Dense("embed", patch[0] * patch[1] + 1, 2 * channels)
        self.place = self.weight("place", [bins // patch[1], 2 * channels], "zeros")
        self.narrow = Dense("narrow", 2 * channels, channels)
        self.hidden = [Dense(f"hidden_{index}", 5 * channels, channels) for index in range(3)]
        self.score = Dense("score", channels, 1)

    def call(self, ratio: tf.Tensor, level: tf.Tensor) -> DiscriminatorOutput:
        x = self.embed(tf.concat([self._patches(ratio), tf.reduce_mean(self._patches(level), 3, True)], axis=3))
        x, features = self.narrow(tf.nn.leaky_relu(x + like(self.place, x), _SLOPE)), []
        for layer in self.hidden:
            x += tf.nn.leaky_relu(layer(_neighbourhoods(x)), _SLOPE)
            features.append(x)
        return DiscriminatorOutput(self.score(x), features)

    def _patches(self, x: tf.Tensor) -> tf.Tensor:
        frames, bins = self._patch
        rows, columns = x.shape[1] // frames, x.shape[2] // bins
        split = tf.reshape(x[:, : rows * frames, : columns * bins], [-1, rows, frames, columns, bins])
        return tf.reshape(tf.transpose(split, [0, 1, 3, 2, 4]), [-1, rows, columns, frames * bins])
