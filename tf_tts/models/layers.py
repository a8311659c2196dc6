"""Building blocks. Weights are float32, and each layer computes in the type of its input."""

import enum
from collections.abc import Callable, Iterator
from typing import Any

import keras
import tensorflow as tf

from tf_tts.models.mode import Mode
from tf_tts.packs.one_speaker import BY_SPEAKER

_NORM_EPSILON = 1e-5


class WarmStart(enum.Enum):
    """What a new run takes of this weight from the model that it starts from."""

    WHOLE = enum.auto()
    ROWS_BY_SYMBOL = enum.auto()
    ROWS_BY_SPEAKER = enum.auto()  # if both models learn their speakers' vectors
    IF_MORE_SPEAKERS = enum.auto()  # a fit to the speakers, which is better the more it had
    NOTHING = enum.auto()  # a fit to the corpus


class Module(keras.layers.Layer):
    """A layer that makes its weights in its constructor. The names of both are part of the stored formats."""

    def __init__(self, name: str) -> None:
        super().__init__(name=name, autocast=False)
        self._own: dict[str, tf.Variable] = {}
        self._warm_starts: dict[str, WarmStart] = {}
        self.built = True

    def weight(
        self,
        name: str,
        shape: list[int],
        initializer: Any,
        *,
        trainable: bool = True,
        warm_start: WarmStart = WarmStart.WHOLE,
    ) -> tf.Variable:
        variable = self.add_weight(name=name, shape=shape, initializer=initializer, trainable=trainable)
        self._own[name], self._warm_starts[name] = variable.value, warm_start
        return variable.value

    def symbol_embedding(self, symbols: int, width: int, deviation: float) -> tf.Variable:
        initializer = keras.initializers.RandomNormal(stddev=deviation)
        return self.weight("embedding", [symbols, width], initializer, warm_start=WarmStart.ROWS_BY_SYMBOL)

    def named_weights(self) -> dict[str, tf.Variable]:
        """Every weight by its path, such as "decoder/attention_lstm/bias"."""
        return {path + name: weight for path, module in self._modules() for name, weight in module._own.items()}

    def warm_starts(self) -> dict[str, WarmStart]:
        return {path + name: rule for path, module in self._modules() for name, rule in module._warm_starts.items()}

    def _modules(self, path: str = "") -> Iterator[tuple[str, "Module"]]:
        yield path, self
        for attribute, value in vars(self).items():
            for child in value if isinstance(value, list) else [value]:
                if isinstance(child, Module) and not attribute.startswith("_"):
                    yield from child._modules(f"{path}{child.name}/")


def like(weight: tf.Variable | tf.Tensor, x: tf.Tensor) -> tf.Tensor:
    return tf.cast(tf.convert_to_tensor(weight), x.dtype)


def project(x: tf.Tensor, kernel: tf.Tensor, bias: tf.Tensor | None = None) -> tf.Tensor:
    """[..., I] times [I, O]. At rank 3, matmul's gradient would make a kernel for every row."""
    if x.shape.rank == 2:
        return x @ kernel if bias is None else tf.nn.bias_add(x @ kernel, bias)  # which TensorFlow fuses
    flat = project(tf.reshape(x, [-1, kernel.shape[0]]), kernel, bias)
    leading = x.shape[:-1].as_list()
    if leading.count(None) > 1:
        return tf.reshape(flat, [*tf.unstack(tf.shape(x))[:-1], kernel.shape[1]])
    # LiteRT's fast kernels take only graphs that compute no shapes.
    return tf.reshape(flat, [*(-1 if size is None else size for size in leading), kernel.shape[1]])


def regroup(x: tf.Tensor, channels: int) -> tf.Tensor:
    """[B, ...] to [B, T, channels]."""
    return tf.reshape(x, [x.shape[0] or tf.shape(x)[0], -1, channels])


def masked(x: tf.Tensor, mask: tf.Tensor) -> tf.Tensor:
    """Zeroes [B, T, C] where the bool `mask` [B, T] is false, whatever was there."""
    return tf.where(tf.expand_dims(mask, 2), x, tf.zeros([], x.dtype))


class Dense(Module):
    def __init__(self, name: str, inputs: int, units: int, *, bias: bool = True, zero: bool = False) -> None:
        super().__init__(name)
        self.kernel = self.weight("kernel", [inputs, units], "zeros" if zero else "glorot_uniform")
        self.bias = self.weight("bias", [units], "zeros") if bias else None

    def call(self, x: tf.Tensor) -> tf.Tensor:
        y = project(x, like(self.kernel, x))
        return y if self.bias is None else y + like(self.bias, x)


class Conv(Module):
    """A centred convolution over time, [B, T, inputs] to [B, T, units], optionally with weight norm."""

    def __init__(
        self, name: str, inputs: int, units: int, width: int, *, dilation: int = 1, weight_norm: bool = False
    ) -> None:
        super().__init__(name)
        self.dilation = dilation
        self.kernel = self.weight("kernel", [width, inputs, units], "glorot_uniform")
        self.bias = self.weight("bias", [units], "zeros")
        # The expected length of a kernel column, so that weight norm starts out changing little.
        length = keras.initializers.Constant((2 * inputs / (inputs + units)) ** 0.5)
        self.gain = self.weight("gain", [units], length) if weight_norm else None

    def full_kernel(self) -> tf.Tensor:
        """With any weight norm applied."""
        kernel = tf.convert_to_tensor(self.kernel)
        return kernel if self.gain is None else normed_kernel(kernel, self.gain)

    def call(self, x: tf.Tensor) -> tf.Tensor:
        return self.apply(convolve, x)

    def apply(self, convolution: Callable[..., tf.Tensor], x: tf.Tensor) -> tf.Tensor:
        """With `convolve`, or a faster equal of it."""
        return convolution(x, like(self.full_kernel(), x), self.dilation) + like(self.bias, x)


def normed_kernel(kernel: tf.Tensor, gain: tf.Tensor) -> tf.Tensor:
    """Weight norm: each output's column of [width, I, O] gets the length in `gain` [O]."""
    return kernel * (gain * tf.math.rsqrt(tf.reduce_sum(tf.square(kernel), axis=[0, 1])))


def shifts(x: tf.Tensor, width: int, dilation: int = 1, ahead: int | None = None) -> list[tf.Tensor]:
    """[B, T, C] as each of a convolution's `width` taps sees it. The last `ahead` of them see later steps."""
    ahead = width // 2 if ahead is None else ahead
    padded = tf.pad(x, [[0, 0], [(width - 1 - ahead) * dilation, ahead * dilation], [0, 0]])
    return [padded[:, tap * dilation : (tap + 1 - width) * dilation or None] for tap in range(width)]


def taps(x: tf.Tensor, width: int, dilation: int = 1, ahead: int | None = None) -> tf.Tensor:
    """[B, T, C] to [B, T, width * C]: each step beside its neighbours, `ahead` of them later ones."""
    return x if width == 1 else tf.concat(shifts(x, width, dilation, ahead), axis=-1)


def convolve(x: tf.Tensor, kernel: tf.Tensor, dilation: int = 1) -> tf.Tensor:
    """[B, T, I] by [width, I, O], as one matmul: on a CPU, dilated convolutions have no fast gradient."""
    return project(taps(x, kernel.shape[0], dilation), tf.reshape(kernel, [-1, kernel.shape[2]]))


class LayerNorm(Module):
    def __init__(self, name: str, units: int) -> None:
        super().__init__(name)
        self.scale = self.weight("scale", [units], "ones")
        self.offset = self.weight("offset", [units], "zeros")

    def call(self, x: tf.Tensor, mask: tf.Tensor | None = None, *, mode: Mode) -> tf.Tensor:
        """[B, T, C], with a bool `mask` [B, T] of the steps that count, which only batch norm needs."""
        return self._normalized(x, self.scale, self.offset, mask, mode)

    def _normalized(
        self, x: tf.Tensor, scale: tf.Tensor, offset: tf.Tensor, mask: tf.Tensor | None, mode: Mode
    ) -> tf.Tensor:
        wide = tf.cast(x, tf.float32)
        mean, variance = self.moments(wide, mask, mode)
        return like((wide - mean) * tf.math.rsqrt(variance + _NORM_EPSILON) * scale + offset, x)

    def moments(self, x: tf.Tensor, mask: tf.Tensor | None, mode: Mode) -> tuple[tf.Tensor, tf.Tensor]:
        mean = tf.reduce_mean(x, axis=-1, keepdims=True)  # `tf.nn.moments` would take a third pass
        return mean, tf.reduce_mean(tf.square(x - mean), axis=-1, keepdims=True)


class SpeakerNorm(LayerNorm):
    """A speaker's vector moves its scale and its offset. It starts as a plain norm, which is what a `size` of 0 is."""

    def __init__(self, name: str, units: int, size: int) -> None:
        super().__init__(name, units)
        parts = ("scale", "offset") if size else ()
        self._by_speaker = [self.weight(part + BY_SPEAKER, [size, units], "zeros") for part in parts]

    def call(self, x: tf.Tensor, speaker: tf.Tensor | None = None, *, mode: Mode) -> tf.Tensor:
        """[B, T, C], and vectors [B, size]."""
        if not self._by_speaker:
            return super().call(x, mode=mode)
        scale, offset = (tf.expand_dims(speaker @ kernel, 1) for kernel in self._by_speaker)
        return self._normalized(x, self.scale + scale, self.offset + offset, None, mode)


class BatchNorm(LayerNorm):
    """Takes its moments over one replica's unpadded steps."""

    MOMENTUM = 0.9

    def __init__(self, name: str, units: int) -> None:
        super().__init__(name, units)
        self.mean = self.weight("mean", [units], "zeros", trainable=False)
        self.variance = self.weight("variance", [units], "ones", trainable=False)

    def moments(self, x: tf.Tensor, mask: tf.Tensor | None, mode: Mode) -> tuple[tf.Tensor, tf.Tensor]:
        if not mode.training:
            return self.mean, self.variance
        count = tf.reduce_sum(tf.cast(mask, tf.float32))
        mean = tf.reduce_sum(masked(x, mask), axis=[0, 1]) / count
        variance = tf.reduce_sum(masked(tf.square(x - mean), mask), axis=[0, 1]) / count
        for running, value in ((self.mean, mean), (self.variance, variance)):
            mode.updates[id(running)] = self.MOMENTUM * running + (1 - self.MOMENTUM) * value
        return mean, variance


NORMS = {"layer": LayerNorm, "batch": BatchNorm}


class Standardizer(Module):
    """The corpus's mel statistics, kept as weights so that mels are unstandardised outside a model."""

    def __init__(self, mel_bins: int, name: str = "mel_statistics", warm_mean: WarmStart = WarmStart.WHOLE) -> None:
        super().__init__(name)
        self.mean = self.weight("mean", [mel_bins], "zeros", trainable=False, warm_start=warm_mean)
        self.deviation = self.weight("deviation", [mel_bins], "ones", trainable=False)

    def call(self, mel: tf.Tensor) -> tf.Tensor:
        return (mel - self.mean) / self.deviation

    def undo(self, frames: tf.Tensor) -> tf.Tensor:
        return tf.cast(frames, tf.float32) * self.deviation + self.mean
