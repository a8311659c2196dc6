"""What `runtime.limiter` does, in TensorFlow ops."""

import numpy as np
import tensorflow as tf

from tf_tts.runtime.limiter import CEILING, REACH


def at_volume(audio: tf.Tensor, hop: int, decibels: tf.Tensor) -> tf.Tensor:
    """Of [frames * hop] samples."""
    samples = 10 ** (tf.maximum(decibels, 0.0) / 20) * tf.reshape(audio, [-1, hop])
    samples = tf.clip_by_value(tf.where(tf.math.is_nan(samples), 0.0, samples), tf.float32.min, tf.float32.max)
    peaks = tf.reduce_max(tf.abs(samples), axis=1)
    allowed = tf.pad(CEILING / tf.maximum(peaks, CEILING), [[REACH, REACH]], constant_values=1.0)
    held = tf.reduce_min([allowed[:-3], allowed[1:-2], allowed[2:-1], allowed[3:]], axis=0)
    edges = ((held[:-2] + held[1:-1] + held[2:]) / 3)[:, None]
    ramp = np.arange(hop, dtype=np.float32) / hop
    limited = samples * (edges[:-1] * (1 - ramp) + edges[1:] * ramp)
    return 10 ** (tf.minimum(decibels, 0.0) / 20) * tf.reshape(limited, [-1])
