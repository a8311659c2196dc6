"""Kokoro's residual blocks, which are nine tenths of its work, with a third of the multiplications.

Their kernels are up to 11 wide, so tiles of the signal are convolved by way of their Fourier transforms.
"""

import functools
from collections.abc import Mapping

import numba
import numpy as np

_TILES = {3: 16, 7: 24, 11: 32}  # samples in a tile, for each width of kernel
_ROWS = 240  # tiles at a time, so that their transforms stay in the cache
_DILATIONS = (1, 3, 5)


@functools.cache
def _transforms(width: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For a tile [products, tile], for the kernel [products, width], and for the result [outputs, products].

    Gauss's trick makes each complex product of three real ones.
    """
    size = _TILES[width]
    forward = np.fft.rfft(np.eye(size)).T
    (a, b), (c, d) = (forward.real, forward.imag), (forward.real[:, :width], -forward.imag[:, :width])
    real, imaginary = (np.fft.irfft(unit * np.eye(len(a)))[:, : size - width + 1] for unit in (1, 1j))
    inner = slice(1, -1)  # the first and last bins are real, and need only one
    tile, kernel, result = (
        np.concatenate([first, second[inner], third[inner]]).astype(np.float32)
        for first, second, third in ((a + b, a, b), (c, d - c, c + d), (real + imaginary, imaginary, -real))
    )
    return tile, kernel, result.T.copy()


@numba.njit(fastmath=True)
def _normed_snake(x: np.ndarray, scale: np.ndarray, offset: np.ndarray, alpha: np.ndarray, out: np.ndarray) -> None:
    """Instance norm of [samples, channels], and then z + sin(alpha * z)^2 / alpha."""
    sums, squares = np.zeros(x.shape[1]), np.zeros(x.shape[1])
    for row in range(x.shape[0]):
        for c in range(x.shape[1]):
            sums[c] += x[row, c]
            squares[c] += np.float64(x[row, c]) ** 2
    mean = sums / len(x)
    gain = (scale / np.sqrt(squares / len(x) - mean**2 + 1e-5)).astype(np.float32)
    shift, pi, one = (offset - gain * mean).astype(np.float32), np.float32(np.pi), np.float32(1)
    turns, depth = alpha / pi, one / alpha
    for row in range(x.shape[0]):
        for c in range(x.shape[1]):
            z = x[row, c] * gain[c] + shift[c]
            angle = pi * (z * turns[c] - np.rint(z * turns[c]))
            sine, square = one, angle * angle
            for factor in (1 / 110, 1 / 72, 1 / 42, 1 / 20, 1 / 6):  # its series, since libm's sine is not vectorised
                sine = one - square * np.float32(factor) * sine
            out[row, c] = z + depth[c] * square * sine * sine


class _Layer:
    """A norm that the style sets, the snake function, and a convolution."""

    def __init__(self, weights: Mapping[str, np.ndarray], name: str, dilation: int) -> None:
        """`name` has a {} for the kind of weight."""
        kernel, self._bias = (weights[name.format("convs") + part] for part in (".weight", ".bias"))
        self._styling = [weights[name.format("adain") + part] for part in (".fc.weight", ".fc.bias")]
        self._alpha, self._width, self._dilation = weights[name.format("alpha")].ravel(), kernel.shape[2], dilation
        self._kernel = np.tensordot(_transforms(self._width)[1], kernel.T, 1)

    def __call__(self, x: np.ndarray, style: np.ndarray) -> np.ndarray:
        (to_products, _, to_result), step, channels = _transforms(self._width), self._dilation, x.shape[1]
        (products, size), outputs = to_products.shape, len(to_result)
        count, margin = -(-len(x) // (outputs * step)), self._width // 2 * step
        padded = np.empty((count * outputs * step + 2 * margin, channels), np.float32)
        padded[:margin] = padded[margin + len(x) :] = 0
        scale, offset = np.split(self._styling[0] @ style + self._styling[1], 2)
        _normed_snake(x, 1 + scale, offset, self._alpha, padded[margin : margin + len(x)])
        # With `step` samples side by side, a dilated convolution is a plain one.
        tiles = np.lib.stride_tricks.sliding_window_view(padded.reshape(-1, step * channels), size, 0)[::outputs]
        result = np.empty((count, outputs, step * channels), np.float32)
        for part in np.array_split(np.arange(count), -(-count * step // _ROWS)):
            own = slice(part[0], part[-1] + 1)
            spectra = np.empty((products, len(part), step * channels), np.float32)
            np.matmul(to_products, tiles[own].swapaxes(1, 2), out=spectra.swapaxes(0, 1))
            filtered = (spectra.reshape(products, -1, channels) @ self._kernel).reshape(spectra.shape)
            np.matmul(to_result, filtered.swapaxes(0, 1), out=result[own])
            result[own] += np.tile(self._bias, step)
        return result.reshape(-1, channels)[: len(x)]


class ResidualBlock:
    def __init__(self, weights: Mapping[str, np.ndarray], name: str) -> None:
        self._pairs = [
            (_Layer(weights, f"{name}.{{}}1.{index}", dilation), _Layer(weights, f"{name}.{{}}2.{index}", 1))
            for index, dilation in enumerate(_DILATIONS)
        ]

    def __call__(self, x: np.ndarray, style: np.ndarray) -> np.ndarray:
        """[samples, channels], and the acoustic half of a style [128]."""
        for first, second in self._pairs:
            change = second(first(x, style), style)
            x = np.add(change, x, out=change)
        return x
