"""A room's steady hiss and hum: finding it in recordings' mels, and taking it out of a predicted one."""

import numpy as np
import tensorflow as tf

from tf_tts.audio import spectrogram
from tf_tts.audio.distortion import DECIBELS_A_NEPER
from tf_tts.audio.settings import AudioSettings

NONE = -30.0  # a floor far below any mel
_QUIETEST = 0.05  # of the frames
_LEAST_RANGE_DB = 12.0  # below the usual frame; nearer than that, the quietest frames are speech too
_MARGIN = 2.0  # on the floor's magnitude, since noise is often above its own median
_RUMBLE_HZ, _ABOVE_RUMBLE_HZ = 130.0, 400.0


def estimate(mel: np.ndarray, audio: AudioSettings) -> np.ndarray:
    """From many frames [T, mels] to each band's natural log in the pauses, [mels]."""
    logs = spectrogram.natural_log(mel, audio)
    levels = np.log(np.exp(logs).sum(axis=1))
    quiet = levels <= np.quantile(levels, _QUIETEST)
    if DECIBELS_A_NEPER * (np.median(levels) - np.median(levels[quiet])) < _LEAST_RANGE_DB:
        return np.full(audio.mel_bins, NONE, np.float32)
    return np.median(logs[quiet], axis=0)


def subtract(logs: tf.Tensor, floor: tf.Tensor, most_db: float) -> tf.Tensor:
    """Spectral subtraction on natural logs [..., mels]. A predicted mel is smooth, so this leaves no warbling."""
    noise_share = tf.exp(2 * tf.minimum(floor + np.log(_MARGIN) - logs, 0.0))
    return logs + tf.math.log(tf.maximum(1 - noise_share, 10 ** (-most_db / 10))) / 2


def without_rumble(logs: tf.Tensor, voicing: tf.Tensor, audio: AudioSettings) -> tf.Tensor:
    """Where `voicing` [...] is 0, the lowest bands of `logs` [..., mels] are no louder than those just above."""
    centres = spectrogram.centres_hz(audio)
    low, above = centres < _RUMBLE_HZ, (centres >= _RUMBLE_HZ) & (centres < _ABOVE_RUMBLE_HZ)
    if not (low.any() and above.any()):
        return logs
    limit = tf.reduce_sum(logs * (above / above.sum()).astype(np.float32), axis=-1, keepdims=True)
    return logs - tf.expand_dims(1 - voicing, -1) * tf.nn.relu(logs - limit) * low.astype(np.float32)
