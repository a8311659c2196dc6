"""The STFT pair, in TensorFlow ops so that it exports."""

import contextlib
import contextvars
import functools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import tensorflow as tf

from tf_tts.audio.settings import AudioSettings

_BY_MATMUL = contextvars.ContextVar("by_matmul", default=False)


class Spectrum(NamedTuple):
    real: tf.Tensor  # [frames, bins]
    imaginary: tf.Tensor


@contextlib.contextmanager
def by_matmul() -> Iterator[None]:
    """Within this, transforms are matmuls. LiteRT has no inverse FFT, and its forward one needs a power of two."""
    token = _BY_MATMUL.set(True)
    try:
        yield
    finally:
        _BY_MATMUL.reset(token)


def _half_bases(audio: AudioSettings) -> tuple[np.ndarray, np.ndarray]:
    """The DFT's real and imaginary parts, each [half a window, bins], for the samples from a frame's centre on.

    About the centre one is even and the other odd, so they serve the samples before it too.
    """
    centre = audio.fft_size // 2
    transform = np.fft.rfft(np.eye(audio.fft_size)[centre : centre + (audio.window_size + 1) // 2])
    return transform.real.astype(np.float32), transform.imag.astype(np.float32)


def _forward(frames: tf.Tensor, audio: AudioSettings) -> Spectrum:
    """Of windowed frames [frames, fft_size]."""
    if not _BY_MATMUL.get():
        transform = tf.signal.rfft(frames, [audio.fft_size])
        return Spectrum(tf.math.real(transform), tf.math.imag(transform))
    (even, odd), centre = _half_bases(audio), audio.fft_size // 2
    after, before = (
        frames[:, centre : centre + len(even)],
        tf.reverse(frames[:, centre + 1 - len(even) : centre + 1], [1]),
    )
    even[0] /= 2  # the centre is in both halves
    return Spectrum((after + before) @ even, (after - before) @ odd)


def _backward(spectrum: Spectrum, audio: AudioSettings) -> tf.Tensor:
    """To frames [frames, fft_size], which are exact wherever the window is not zero."""
    if not _BY_MATMUL.get():
        return tf.signal.irfft(tf.complex(*spectrum), [audio.fft_size])
    # Each inner bin stands for two.
    mirrored = np.array([1, *[2] * (audio.fft_bins - 2), 1], np.float32) / audio.fft_size
    even, odd = (part @ (basis * mirrored).T for part, basis in zip(spectrum, _half_bases(audio), strict=True))
    spare = audio.fft_size // 2 - even.shape[1]
    return tf.pad(tf.concat([tf.reverse((even - odd)[:, 1:], [1]), even + odd], axis=1), [[0, 0], [spare + 1, spare]])


def _window(audio: AudioSettings) -> np.ndarray:
    """A periodic Hann window, centred in [fft_size]."""
    spare = audio.fft_size - audio.window_size
    hann = np.hanning(audio.window_size + 1)[:-1]
    return np.pad(hann, (spare // 2, spare - spare // 2)).astype(np.float32)


def windowed_frames(waveform: tf.Tensor, audio: AudioSettings, padding: str = "CONSTANT") -> tf.Tensor:
    """[samples] to [samples // hop + 1, fft_size]. Frame t is centred on sample t * hop."""
    half = audio.fft_size // 2
    return tf.signal.frame(tf.pad(waveform, [[half, half]], padding), audio.fft_size, audio.hop_size) * _window(audio)


def stft(waveform: tf.Tensor, audio: AudioSettings, padding: str = "CONSTANT") -> Spectrum:
    """[samples] to [samples // hop + 1, bins]."""
    return _forward(windowed_frames(waveform, audio, padding), audio)


def _overlap_add(frames: tf.Tensor, audio: AudioSettings) -> tf.Tensor:
    """[frames, fft_size] to [(frames - 1) * hop + fft_size]. `tf.signal`'s own does not convert to LiteRT."""
    spare = -audio.fft_size % audio.hop_size
    hops = tf.split(tf.pad(frames, [[0, 0], [0, spare]]), (audio.fft_size + spare) // audio.hop_size, axis=1)
    shifted = (tf.pad(hop, [[index, len(hops) - 1 - index], [0, 0]]) for index, hop in enumerate(hops))
    rows = functools.reduce(tf.add, shifted)  # LiteRT has no fast kernel for add_n
    return tf.reshape(rows, [-1])[: -spare or None]


def coverage(frames: tf.Tensor, audio: AudioSettings) -> tf.Tensor:
    """The sum of the squared windows at each sample that so many frames span."""
    return _overlap_add(tf.tile(_window(audio)[None] ** 2, [frames, 1]), audio)


def inverse_stft(spectrum: Spectrum, audio: AudioSettings, covered: tf.Tensor | None = None) -> tf.Tensor:
    """[samples // hop + 1, bins] to the [samples] whose `stft` is nearest, for whole hops.

    A loop can work out the `coverage` once, and give it as `covered`.
    """
    return from_frames(_backward(spectrum, audio), audio, covered)


def from_frames(frames: tf.Tensor, audio: AudioSettings, covered: tf.Tensor | None = None) -> tf.Tensor:
    """Undoes `windowed_frames`."""
    covered = coverage(tf.shape(frames)[0], audio) if covered is None else covered
    half = audio.fft_size // 2
    return _overlap_add(frames * _window(audio), audio)[half:-half] / covered[half:-half]


def with_closing_frame(frames: tf.Tensor) -> tf.Tensor:
    """[T, C] to [T + 1, C]. Vocoders give T * hop samples, whose STFT has one frame more than the mel."""
    return tf.concat([frames, frames[-1:]], axis=0)


def scale(spectrum: Spectrum, gain: tf.Tensor) -> Spectrum:
    return Spectrum(spectrum.real * gain, spectrum.imaginary * gain)


def magnitude(spectrum: Spectrum) -> tf.Tensor:
    return tf.sqrt(tf.square(spectrum.real) + tf.square(spectrum.imaginary))
