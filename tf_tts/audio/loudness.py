"""Loudness and true peak, as ITU-R BS.1770 defines them, from a few numbers for each short block of samples."""

import functools
import math

import numpy as np

BLOCK = 32  # samples
CONTEXT = 32  # blocks on each side of a stretch, within which the filters' responses die away
STRETCH = 1984  # blocks, so that one with its context is a quick size for an FFT

# The standard's shelf and high-pass filters at 48 kHz: each one's numerator and denominator.
_K_WEIGHTING = (
    ((1.53512485958697, -2.69169618940638, 1.19839281085285), (1.0, -1.69065929318241, 0.73248077421585)),
    ((1.0, -2.0, 1.0), (1.0, -1.99004745483398, 0.99007225036621)),
)
_OFFSET, _ABSOLUTE_GATE, _RELATIVE_GATE = -0.691, -70.0, 0.1
_STEP_SECONDS, _STEPS = 0.1, 4  # in a gating window
_OVERSAMPLING = 8
_BATCH = 8  # blocks in one product. For more, BLAS would wake threads that then spin while speech is made


def decibels(power: float) -> float:
    return 10 * float(np.log10(power)) if power > 0 else -np.inf


@functools.cache
def _k_response(rate: int, size: int) -> np.ndarray:
    """Without the phase, which changes no power."""
    z = np.exp(2j * np.pi * np.minimum(np.fft.rfftfreq(size, 1 / rate) / 48_000, 0.5))
    shelf, high_pass = (np.polyval(above, z) / np.polyval(below, z) for above, below in _K_WEIGHTING)
    return np.abs(shelf * high_pass).astype(np.float32)


def k_weighted(blocks: np.ndarray, rate: int) -> np.ndarray:
    """Filters [blocks, BLOCK]. The `CONTEXT` at each end comes out wrong."""
    return np.fft.irfft(np.fft.rfft(blocks.ravel()) * _k_response(rate, blocks.size)).reshape(blocks.shape)


def powers(blocks: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", blocks, blocks) / BLOCK


def gated_loudness(weighted_powers: np.ndarray, rate: int) -> float:
    """In LUFS, from each block's K-weighted power. Less than one window is measured as if silence followed it."""
    step = _STEP_SECONDS * rate / BLOCK
    edges = np.round(step * np.arange(max(int((len(weighted_powers) + 0.5) / step), _STEPS) + 1)).astype(int)
    padded = np.pad(weighted_powers[: edges[-1]], (0, max(edges[-1] - len(weighted_powers), 0)))
    windows = np.convolve(np.add.reduceat(padded, edges[:-1]), np.full(_STEPS, 1 / (_STEPS * step)), "valid")
    if not len(windows := windows[windows > 10 ** ((_ABSOLUTE_GATE - _OFFSET) / 10)]):
        return -np.inf
    return _OFFSET + decibels(windows[windows > _RELATIVE_GATE * windows.mean()].mean())


def whole_windows(samples: int, rate: int) -> int:
    """The least length that holds so many samples, and that a gating window ends with."""
    step = math.ceil(round(_STEP_SECONDS * rate, 3))
    return step * max(-(-samples // step), _STEPS)


def sample_peaks(blocks: np.ndarray) -> np.ndarray:
    peaks = np.abs(blocks).ravel()
    while len(peaks) > len(blocks):  # several times as fast as a maximum along short rows
        peaks = np.maximum(peaks[::2], peaks[1::2])
    return peaks


@functools.cache
def _interpolator() -> np.ndarray:
    """A windowed sinc, from a block with its two neighbours to the block oversampled."""
    offsets = np.arange(BLOCK * _OVERSAMPLING) / _OVERSAMPLING - np.arange(-BLOCK, 2 * BLOCK)[:, None]
    return (np.sinc(offsets) * np.cos(np.pi / 2 * np.minimum(np.abs(offsets) / BLOCK, 1)) ** 2).astype(np.float32)


def true_peaks(blocks: np.ndarray, floor: float | np.ndarray = 0.0) -> np.ndarray:
    """Of each block but the first and the last. One that is far below its `floor` keeps its sample peak."""
    peaks = sample_peaks(blocks)
    near = 1 + np.flatnonzero((peaks > floor / 2)[1:-1])
    if len(near):
        near = np.resize(near, (-(-len(near) // _BATCH), _BATCH))
        oversampled = blocks[near[..., None] + (-1, 0, 1)].reshape(*near.shape, -1) @ _interpolator()
        peaks[near] = np.abs(oversampled).max(axis=-1)
    return peaks
