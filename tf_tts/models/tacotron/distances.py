"""Distances between two spectrograms [B, T, C] that are zero outside a bool mask [B, T]. Each gives [B, T, C]."""

from collections.abc import Callable

import numpy as np
import tensorflow as tf

from tf_tts.models.layers import project

_SSIM_REACH, _SSIM_DEVIATION = 5, 1.5
_SSIM_RANGE = 6.0  # standardised values lie within about three deviations of their mean


def _difference(ours: tf.Tensor, theirs: tf.Tensor) -> tf.Tensor:
    """The error in each frame's change from the one before; the first frame has none."""
    error = ours - theirs
    return tf.pad(tf.abs(error[:, 1:] - error[:, :-1]), [[0, 0], [1, 0], [0, 0]])


def _blur(x: tf.Tensor) -> tf.Tensor:
    """A Gaussian filter over both axes, with zeros beyond the edges."""
    bell = np.exp(-0.5 * (np.arange(-_SSIM_REACH, _SSIM_REACH + 1) / _SSIM_DEVIATION) ** 2)
    bell = (bell / bell.sum()).astype(np.float32)
    bins = x.shape[-1]
    x = project(x, tf.constant(sum(w * np.eye(bins, k=k - _SSIM_REACH, dtype=np.float32) for k, w in enumerate(bell))))
    padded = tf.pad(x, [[0, 0], [_SSIM_REACH, _SSIM_REACH], [0, 0]])
    return tf.add_n([weight * padded[:, tap : tap + 1 - len(bell) or None] for tap, weight in enumerate(bell)])


def _dissimilarity(ours: tf.Tensor, theirs: tf.Tensor) -> tf.Tensor:
    """One minus SSIM (Wang et al., 2004)."""
    small, large = (0.01 * _SSIM_RANGE) ** 2, (0.03 * _SSIM_RANGE) ** 2
    our_mean, their_mean = _blur(ours), _blur(theirs)
    product, squares = our_mean * their_mean, tf.square(our_mean) + tf.square(their_mean)
    covariance, variances = _blur(ours * theirs) - product, _blur(tf.square(ours) + tf.square(theirs)) - squares
    return 1 - (2 * product + small) / (squares + small) * (2 * covariance + large) / (variances + large)


DISTANCES: dict[str, Callable[[tf.Tensor, tf.Tensor], tf.Tensor]] = {
    "l1": lambda ours, theirs: tf.abs(ours - theirs),
    "mse": lambda ours, theirs: tf.square(ours - theirs),
    "difference": _difference,
    "ssim": _dissimilarity,
}
