"""Giving a predicted mel back its contrast. A model that is unsure predicts the mean of many mels, which has less."""

import numpy as np
import tensorflow as tf

from tf_tts.audio import smoothing
from tf_tts.models.layers import project

_FORMANT_BANDS = (1.5, 7.0)  # finer detail is harmonics, and coarser is the spectrum's tilt


def postfilter(logs: tf.Tensor, usual: tf.Tensor, sharpening: float, expansion: float) -> tf.Tensor:
    """Of natural logs [B, T, mels]. The peaks of the speaker's `usual` ones are their timbre, and stay as they are."""
    about, bands = logs - usual, np.arange(logs.shape[2])
    if sharpening:
        fine, coarse = (smoothing.along(bands, deviation) for deviation in _FORMANT_BANDS)
        sharp = logs + project(about, (sharpening * (fine - coarse)).astype(np.float32))
        before, after = (tf.reduce_sum(tf.exp(2 * each), axis=2, keepdims=True) for each in (logs, sharp))
        logs = sharp + tf.math.log(before / after) / 2  # higher peaks must not make a frame louder
    return logs + expansion * tf.minimum(about, 0.0) if expansion else logs
