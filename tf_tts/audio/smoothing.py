"""Gaussian smoothing of spectra, over time and over frequency."""

import math

import numpy as np
import tensorflow as tf

from tf_tts.audio.settings import AudioSettings


def over_time(frames: tf.Tensor, seconds: float, audio: AudioSettings) -> tf.Tensor:
    """[T, C] to [T, C], with a deviation of `seconds`. The first and last frames go on for ever."""
    deviation, count = seconds * audio.frames_per_second, tf.shape(frames)[0]
    reach = math.ceil(3 * deviation)
    bell = np.exp(-0.5 * (np.arange(-reach, reach + 1) / deviation) ** 2)
    kernel = np.tile(bell[:, None, None, None] / bell.sum(), [1, 1, frames.shape[1], 1]).astype(np.float32)
    padded = tf.gather(frames, tf.clip_by_value(tf.range(-reach, count + reach), 0, count - 1))
    return tf.nn.depthwise_conv2d(padded[None, :, None], kernel, [1, 1, 1, 1], "VALID")[0, :, 0]


def along(places: np.ndarray, deviation: float) -> np.ndarray:
    """The matrix [N, N] that smooths a row of values, which stand at `places` [N]."""
    bells = np.exp(-0.5 * ((places[:, None] - places) / deviation) ** 2)
    return bells / bells.sum(axis=0)
