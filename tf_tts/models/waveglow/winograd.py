"""A convolution of width 3 with half the multiplications: F(4, 3) of Lavin and Gray (2016).

Four outputs come from six products. The sums on either side of those are thin matmuls, which make one pass over memory.
"""

import numpy as np
import tensorflow as tf

WIDTH, _TILE = 3, 4
_POINTS = np.array([0, 1, -1, 0.5, -2])  # at which the polynomials are evaluated, and at infinity


def _evaluation(terms: int) -> np.ndarray:
    return np.vstack([np.vander(_POINTS, terms, increasing=True), np.eye(terms)[-1]])


_TO_PRODUCTS, _KERNEL, _TO_OUTPUTS = np.linalg.inv(_evaluation(6)).T, _evaluation(WIDTH), _evaluation(_TILE).T


def _mix(matrix: np.ndarray, stack: tf.Tensor) -> tf.Tensor:
    """[rows, columns] by [columns, ...] to [rows, everything else]."""
    return tf.constant(matrix, stack.dtype) @ tf.reshape(stack, [matrix.shape[1], -1])


def transform(kernel: tf.Tensor) -> tf.Tensor:
    """[3, I, O] to [6, I, O]."""
    return tf.reshape(_mix(_KERNEL, kernel), [-1, *kernel.shape[1:]])


def convolve(x: tf.Tensor, kernel: tf.Tensor, dilation: int) -> tf.Tensor:
    """[B, T, I] to [B, T, O], by a `kernel` that has been through `transform`."""
    (products, inputs, outputs), (batch, length) = kernel.shape, tf.unstack(tf.shape(x))[:2]
    span = _TILE * dilation
    padded = tf.pad(x, [[0, 0], [dilation, -length % span + span - dilation], [0, 0]])
    tiles = tf.reshape(padded, [batch, -1, _TILE, dilation * inputs])
    stack = tf.stack([tiles[:, :-1, i] if i < _TILE else tiles[:, 1:, i - _TILE] for i in range(products)])
    mixed = _mix(_TO_OUTPUTS, tf.reshape(_mix(_TO_PRODUCTS, stack), [products, -1, inputs]) @ kernel)
    ordered = tf.transpose(tf.reshape(mixed, [_TILE, -1, dilation * outputs]), [1, 0, 2])
    return tf.reshape(ordered, [batch, -1, outputs])[:, :length]
