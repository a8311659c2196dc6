"""A waveform from STFT magnitudes, with no trained model."""

import numpy as np
import tensorflow as tf

from tf_tts.audio import stft
from tf_tts.audio.settings import AudioSettings

ITERATIONS = 40
MOMENTUM = 0.99
SHARPENING = 1.2


def sharpen(magnitudes: tf.Tensor) -> tf.Tensor:
    """Deepens the valleys between harmonics, which a mel has blurred, and puts the level back."""
    sharpened = magnitudes**SHARPENING
    return sharpened * tf.norm(magnitudes) / tf.norm(sharpened)


def griffin_lim(magnitudes: tf.Tensor, audio: AudioSettings, seed: tf.Tensor) -> tf.Tensor:
    """STFT magnitudes [T, bins] to [T * hop] samples, by Griffin-Lim with momentum. `seed` is int64 [2]."""
    target = stft.with_closing_frame(magnitudes)

    def to_waveform(estimate: tf.Tensor) -> tf.Tensor:
        gain = target / (stft.magnitude(estimate) + 1e-12)
        return stft.inverse_stft(stft.scale(estimate, gain), audio)

    def refine(index: tf.Tensor, waveform: tf.Tensor, previous: tf.Tensor) -> tuple[tf.Tensor, ...]:
        # The STFT is linear, so momentum can act on the waveform, which is smaller.
        ahead = waveform + MOMENTUM * (waveform - previous)
        return index + 1, to_waveform(stft.stft(ahead, audio)), waveform

    phase = tf.random.stateless_uniform(tf.shape(target), seed, 0.0, 2 * np.pi, alg="philox")
    first = to_waveform(tf.complex(tf.cos(phase), tf.sin(phase)))
    samples = tf.TensorShape([None])
    return tf.while_loop(
        lambda index, *_: index < ITERATIONS,
        refine,
        (0, first, first),
        shape_invariants=(tf.TensorShape([]), samples, samples),
    )[1]
