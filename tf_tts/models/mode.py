"""What differs between one pass through a model and another: randomness, precision and batch statistics."""

import dataclasses
import zlib

import tensorflow as tf


def site_seed(key: tf.Tensor, site: str) -> tf.Tensor:
    """A seed for `tf.random.stateless_*`, int64 [2], that differs for each named use of one key."""
    return key + tf.constant([zlib.crc32(site.encode()) >> 1 << 32, 0], tf.int64)


def _random_bytes(keys: tf.Tensor, site: str, length: tf.Tensor | int, width: int) -> tf.Tensor:
    """Whole numbers from 0 to 255, as float32 [B, length, width], for int64 `keys` [B, 2].

    A row depends on its own key alone, a greater `length` only appends to it, and XLA changes nothing.
    """
    words = -(-width // 4)  # XLA's Philox is slow on a CPU, so each 32-bit word makes four draws

    def draw(key: tf.Tensor) -> tf.Tensor:
        seed = tf.cast(site_seed(key, site), tf.uint64)
        counter = tf.concat([tf.zeros([1], tf.uint64), seed[1:]], axis=0)
        return tf.raw_ops.StatelessRandomUniformFullIntV2(
            shape=[length, words], key=seed[:1], counter=counter, alg=tf.random.Algorithm.PHILOX.value, dtype=tf.int32
        )

    bits = tf.ensure_shape(tf.map_fn(draw, keys, fn_output_signature=tf.int32), [None, None, words])
    draws = tf.concat([tf.bitwise.right_shift(bits, shift) & 255 for shift in (0, 8, 16, 24)], axis=-1)
    return tf.cast(draws[..., :width], tf.float32)


def keep_factors(keys: tf.Tensor, site: str, rate: float | tf.Tensor, length: tf.Tensor | int, width: int) -> tf.Tensor:
    """Dropout's factors [B, length, width] for int64 `keys` [B, 2]: 0, or what keeps the mean."""
    dropped = tf.round(256.0 * rate)
    return tf.cast(_random_bytes(keys, site, length, width) >= dropped, tf.float32) * (256 / (256 - dropped))


@dataclasses.dataclass(frozen=True)
class Mode:
    """The default is evaluation: float32, no dropout, and batch norm from its running statistics."""

    keys: tf.Tensor | None = None  # int64 [B, 2], one for each example; present only in training
    dtype: tf.DType = tf.float32
    jit: bool = False  # whether a model that compiles its own parts does so with XLA
    # Layers leave new values for their running statistics here, and the Trainer assigns them.
    updates: dict[object, tf.Tensor] = dataclasses.field(default_factory=dict)

    @property
    def training(self) -> bool:
        return self.keys is not None

    def keep(self, site: str, rate: float, length: tf.Tensor, width: int) -> tf.Tensor | None:
        """Dropout factors [B, length, width], or None."""
        if self.keys is None or not rate:
            return None
        return tf.cast(keep_factors(self.keys, site, rate, length, width), self.dtype)

    def noise(self, site: str, width: int) -> tf.Tensor:
        """Standard normal draws [B, width] in training, and otherwise zero."""
        if self.keys is None:
            return tf.zeros([])
        # Twelve uniform draws sum to a near-normal one, and XLA gives the same ones as plain TensorFlow.
        return tf.reduce_sum(_random_bytes(self.keys, site, 12, width) + 0.5, axis=1) / 256 - 6

    def dropout(self, x: tf.Tensor, site: str, rate: float) -> tf.Tensor:
        """Dropout on [B, T, C]."""
        return drop(x, self.keep(site, rate, tf.shape(x)[1], x.shape[-1]))


def drop(x: tf.Tensor, keep: tf.Tensor | None) -> tf.Tensor:
    return x if keep is None else x * keep
