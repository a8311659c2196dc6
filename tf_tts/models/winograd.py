"""Convolutions of width 3 or 5 with half the multiplications or fewer: F(4, 3) and F(4, 5) of Lavin and Gray (2016).

Four outputs come from six or eight products. The sums on either side of those are thin matmuls, which make one pass
over memory.
"""

import numpy as np
import tensorflow as tf

from tf_tts.models import layers

_TILE = 4
_POINTS = {3: [0, 1, -1, 0.5, -2], 5: [0, 1, -1, 0.5, -0.5, 2, -2]}  # by width; the last point is at infinity
_LEAST_KERNEL = 128 * 256  # inputs times outputs; below this, the sums cost more than they save


def is_exact(dtype: tf.DType) -> bool:
    """The sums need all of float32's digits, and a GPU's matmuls may keep only ten bits."""
    return dtype == tf.float32 and not tf.config.get_visible_devices("GPU")


def gains(kernel: tf.Tensor) -> bool:
    width, inputs, outputs = kernel.shape
    return width in _POINTS and inputs * outputs >= _LEAST_KERNEL


def _evaluation(width: int, terms: int) -> np.ndarray:
    return np.vstack([np.vander(_POINTS[width], terms, increasing=True), np.eye(terms)[-1]])


def _mix(matrix: np.ndarray, stack: tf.Tensor) -> tf.Tensor:
    """[rows, columns] by [columns, ...] to [rows, everything else]."""
    return tf.constant(matrix, stack.dtype) @ tf.reshape(stack, [matrix.shape[1], -1])


def convolve(x: tf.Tensor, kernel: tf.Tensor, dilation: int = 1) -> tf.Tensor:
    """As `layers.convolve`, to which it leaves the kernels that would gain nothing."""
    (width, inputs, outputs), (batch, length) = kernel.shape, tf.unstack(tf.shape(x))[:2]
    if not gains(kernel):
        return layers.convolve(x, kernel, dilation)
    products, span, margin = _TILE + width - 1, _TILE * dilation, width // 2 * dilation
    kernel = tf.reshape(_mix(_evaluation(width, width), kernel), [products, inputs, outputs])
    padded = tf.pad(x, [[0, 0], [margin, -length % span + span - margin], [0, 0]])
    # A gather and a concatenation reorder the tiles in fewer passes than transposes do.
    rows = tf.reshape(padded, [-1, dilation * inputs])
    firsts = tf.reshape(tf.range(0, tf.shape(rows)[0], _TILE), [batch, -1])[:, :-1]
    stack = tf.gather(rows, tf.range(products)[:, None, None] + firsts)
    spread = tf.reshape(_mix(np.linalg.inv(_evaluation(width, products)).T, stack), [products, -1, inputs])
    mixed = _mix(_evaluation(width, _TILE).T, spread @ kernel)
    ordered = tf.concat(tf.split(tf.reshape(mixed, [-1, dilation * outputs]), _TILE), axis=1)
    return tf.reshape(ordered, [batch, -1, outputs])[:, :length]
