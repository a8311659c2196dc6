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


def stft(waveform: tf.Tensor, audio: AudioSettings, padding: str = "CONSTANT") -> Spectrum:
    """[samples] to [samples // hop + 1, bins]. Frame t is centred on sample t * hop."""
    half = audio.fft_size // 2
    frames = tf.signal.frame(tf.pad(waveform, [[half, half]], padding), audio.fft_size, audio.hop_size)
    return _forward(frames * _window(audio), audio)


def _spare(audio: AudioSettings) -> int:
    """The samples from a frame's end to a whole number of hops."""
    return -audio.fft_size % audio.hop_size


def windowed_frames(waveform: tf.Tensor, audio: AudioSettings) -> tf.Tensor:
    """Those of `stft`, [hops + 1, fft_size], for whole hops and an even size. Slices are faster than its gather."""
    half, spare = audio.fft_size // 2, _spare(audio)
    hops = tf.reshape(tf.pad(waveform, [[half, half + spare]]), [-1, audio.hop_size])
    count = (audio.fft_size + spare) // audio.hop_size
    frames = tf.concat([hops[index : index + 1 - count or None] for index in range(count)], axis=1)
    return frames[:, : audio.fft_size] * _window(audio)


def _by_hop(frames: tf.Tensor, audio: AudioSettings) -> list[tf.Tensor]:
    """[frames, fft_size] as several [frames, hop], the last filled up with zeros."""
    spare = _spare(audio)
    whole = tf.pad(frames, [[0, 0], [0, spare]]) if spare else frames
    return tf.split(whole, (audio.fft_size + spare) // audio.hop_size, axis=1)


def _staggered(parts: list[tf.Tensor]) -> list[tf.Tensor]:
    """Each [frames, C] starts a row later than the one before."""
    return [tf.pad(part, [[index, len(parts) - 1 - index], [0, 0]]) for index, part in enumerate(parts)]


def coverage(frames: tf.Tensor, audio: AudioSettings) -> tf.Tensor:
    """The sum of the squared windows at each sample that so many frames span, and on to a whole hop."""
    squares = _by_hop(tf.constant(_window(audio)[None] ** 2), audio)
    present = tf.concat(_staggered([tf.ones([frames, 1])] * len(squares)), axis=1)
    return tf.reshape(present @ tf.concat(squares, axis=0), [-1])


def inverse_stft(spectrum: Spectrum, audio: AudioSettings, covered: tf.Tensor | None = None) -> tf.Tensor:
    """[samples // hop + 1, bins] to the [samples] whose `stft` is nearest, for whole hops.

    A loop can work out the `coverage` once, and give it as `covered`.
    """
    return from_frames(_backward(spectrum, audio), audio, covered)


def from_frames(frames: tf.Tensor, audio: AudioSettings, covered: tf.Tensor | None = None) -> tf.Tensor:
    """Undoes `windowed_frames`."""
    covered = coverage(tf.shape(frames)[0], audio) if covered is None else covered
    # `tf.signal`'s overlap-add does not convert to LiteRT, which has no fast kernel for add_n either.
    added = functools.reduce(tf.add, _staggered(_by_hop(frames * _window(audio), audio)))
    half = audio.fft_size // 2
    inner = slice(half, -(half + _spare(audio)))
    return tf.reshape(added, [-1])[inner] / covered[inner]


def with_closing_frame(frames: tf.Tensor) -> tf.Tensor:
    """[T, C] to [T + 1, C]. Vocoders give T * hop samples, whose STFT has one frame more than the mel."""
    return tf.concat([frames, frames[-1:]], axis=0)


def scale(spectrum: Spectrum, gain: tf.Tensor) -> Spectrum:
    return Spectrum(spectrum.real * gain, spectrum.imaginary * gain)


def magnitude(spectrum: Spectrum) -> tf.Tensor:
    return tf.sqrt(tf.square(spectrum.real) + tf.square(spectrum.imaginary))
