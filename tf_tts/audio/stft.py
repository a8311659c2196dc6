"""The STFT pair, in TensorFlow ops so that it exports."""

import numpy as np
import tensorflow as tf

from tf_tts.audio.settings import AudioSettings


def _window(audio: AudioSettings) -> np.ndarray:
    """A periodic Hann window, centred in [fft_size]."""
    spare = audio.fft_size - audio.window_size
    hann = np.hanning(audio.window_size + 1)[:-1]
    return np.pad(hann, (spare // 2, spare - spare // 2)).astype(np.float32)


def stft(waveform: tf.Tensor, audio: AudioSettings, padding: str = "CONSTANT") -> tf.Tensor:
    """[samples] to complex [samples // hop + 1, bins]. Frame t is centred on sample t * hop."""
    half = audio.fft_size // 2
    frames = tf.signal.frame(tf.pad(waveform, [[half, half]], padding), audio.fft_size, audio.hop_size)
    return tf.signal.rfft(frames * _window(audio), [audio.fft_size])


def inverse_stft(spectrum: tf.Tensor, audio: AudioSettings) -> tf.Tensor:
    """Complex [samples // hop + 1, bins] to the [samples] whose `stft` is nearest, for whole hops."""
    window = _window(audio)
    frames = tf.signal.irfft(spectrum, [audio.fft_size]) * window
    weights = tf.broadcast_to(window**2, tf.shape(frames))
    total, weight = (tf.signal.overlap_and_add(part, audio.hop_size) for part in (frames, weights))
    half = audio.fft_size // 2
    return total[half:-half] / weight[half:-half]


def with_closing_frame(frames: tf.Tensor) -> tf.Tensor:
    """[T, C] to [T + 1, C]. Vocoders give T * hop samples, whose STFT has one frame more than the mel."""
    return tf.concat([frames, frames[-1:]], axis=0)


def scale(spectrum: tf.Tensor, gain: tf.Tensor) -> tf.Tensor:
    """Multiplies a complex tensor by a real one."""
    return tf.complex(tf.math.real(spectrum) * gain, tf.math.imag(spectrum) * gain)


def magnitude(spectrum: tf.Tensor) -> tf.Tensor:
    """Like `tf.abs`, whose overflow-proof form is several times slower."""
    return tf.sqrt(tf.square(tf.math.real(spectrum)) + tf.square(tf.math.imag(spectrum)))
