"""A waveform from a mel with no trained model."""

import numpy as np
import tensorflow as tf

from tf_tts.audio import spectrogram
from tf_tts.audio.settings import AudioSettings

ITERATIONS = 40
MOMENTUM = 0.99
SHARPENING = 1.2


def mel_to_magnitudes(mel: tf.Tensor, audio: AudioSettings) -> tf.Tensor:
    """Log-mels [T, mels] to STFT magnitudes [T, bins], by the filters' clipped pseudo-inverse."""
    inverse = np.linalg.pinv(spectrogram.mel_filters(audio)).T
    return tf.maximum(tf.exp(mel) @ inverse, 1e-8)


def griffin_lim(mel: tf.Tensor, audio: AudioSettings, seed: tf.Tensor) -> tf.Tensor:
    """Log-mels [T, mels] to [T * hop] samples, by Griffin-Lim with momentum. `seed` is int64 [2]."""
    plain = spectrogram.with_closing_frame(mel_to_magnitudes(mel, audio))
    # Raising to a power deepens the valleys between harmonics; the level is then put back.
    sharpened = plain**SHARPENING
    target = sharpened * tf.norm(plain) / tf.norm(sharpened)

    def to_waveform(estimate: tf.Tensor) -> tf.Tensor:
        gain = target / (spectrogram.magnitude(estimate) + 1e-12)
        return spectrogram.inverse_stft(spectrogram.scale(estimate, gain), audio)

    def refine(index: tf.Tensor, waveform: tf.Tensor, previous: tf.Tensor) -> tuple[tf.Tensor, ...]:
        # The STFT is linear, so momentum can act on the waveform, which is smaller.
        ahead = waveform + MOMENTUM * (waveform - previous)
        return index + 1, to_waveform(spectrogram.stft(ahead, audio)), waveform

    phase = tf.random.stateless_uniform(tf.shape(target), seed, 0.0, 2 * np.pi, alg="philox")
    first = to_waveform(tf.complex(tf.cos(phase), tf.sin(phase)))
    samples = tf.TensorShape([None])
    return tf.while_loop(
        lambda index, *_: index < ITERATIONS,
        refine,
        (0, first, first),
        shape_invariants=(tf.TensorShape([]), samples, samples),
    )[1]
