"""A waveform from STFT magnitudes, with no trained model.

The loop passes no input on unchanged in another's place, since LiteRT then gives a wrong result and no error.
"""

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


def random_phase(frames: tf.Tensor | int, audio: AudioSettings, seed: tf.Tensor) -> tf.Tensor:
    """Angles [frames + 1, bins], for a `seed` of int64 [2]."""
    return tf.random.stateless_uniform([frames + 1, audio.fft_bins], seed, 0.0, 2 * np.pi, alg="philox")


def griffin_lim(magnitudes: tf.Tensor, audio: AudioSettings, phase: tf.Tensor) -> tf.Tensor:
    """STFT magnitudes [T, bins] to [T * hop] samples, by Griffin-Lim with momentum from a `phase` [T + 1, bins]."""
    target = stft.with_closing_frame(magnitudes)
    covered = stft.coverage(tf.shape(target)[0], audio)

    def to_waveform(estimate: stft.Spectrum) -> tf.Tensor:
        gain = target / (stft.magnitude(estimate) + 1e-12)
        return stft.inverse_stft(stft.scale(estimate, gain), audio, covered)

    def refine(index: tf.Tensor, waveform: tf.Tensor, ahead: tf.Tensor) -> tuple[tf.Tensor, ...]:
        # The STFT is linear, so momentum can act on the waveform, which is smaller.
        better = to_waveform(stft.stft(ahead, audio))
        return index + 1, better, better + MOMENTUM * (better - waveform)

    first = to_waveform(stft.Spectrum(tf.cos(phase), tf.sin(phase)))
    samples = tf.TensorShape([None])
    return tf.while_loop(
        lambda index, *_: index < ITERATIONS,
        refine,
        (0, first, first),
        shape_invariants=(tf.TensorShape([]), samples, samples),
    )[1]
