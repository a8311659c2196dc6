"""Bringing speech to a loudness under a true peak limit: a gain for each voice, and a look-ahead limiter.

The gains are found from each block's power and peak, so that the samples are read only twice.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from tf_tts.audio.loudness import BLOCK, CONTEXT, decibels, gated_loudness, k_weighted, powers, sample_peaks, true_peaks

_REACH_SECONDS = 0.003  # the limiter's gain falls for twice as long before a peak, and rises as long after it
_MOST_LIMITING = 15.0  # decibels of gain that may make up for the limiter
_TOLERANCE, _MOST_TRIES = 0.02, 12
_RAMP = np.arange(BLOCK, dtype=np.float32) / BLOCK


class Level(NamedTuple):
    loudness: float  # LUFS
    ceiling: float  # dBTP
    rms: tuple[float, float] = (-np.inf, np.inf)  # bounds in decibels, to which the loudness gives way


class Measures(NamedTuple):
    """Each has a value for each block."""

    weighted_power: np.ndarray
    power: np.ndarray
    peak: np.ndarray
    voice: np.ndarray  # an index

    @classmethod
    def of(cls, blocks: np.ndarray, voices: np.ndarray, rate: int) -> "Measures":
        """Leaves out the `CONTEXT` at each end."""
        inner = slice(CONTEXT, -CONTEXT)
        weighted = powers(k_weighted(blocks, rate)[inner]).astype(np.float32)
        return cls(weighted, powers(blocks[inner]), sample_peaks(blocks[inner]), voices[inner])

    @classmethod
    def joined(cls, several: Iterable["Measures"]) -> "Measures":
        return cls(*map(np.concatenate, zip(*several, strict=True)))

    def last(self, count: int) -> "Measures":
        return Measures(*(values[-count:] for values in self))


def _amplitude(level: float | np.ndarray) -> np.ndarray:
    return np.asarray(10 ** (level / 20), np.float32)


def _edge_gains(gains: np.ndarray, peaks: np.ndarray, ceiling: float, rate: int) -> np.ndarray:
    """The gain at each block's start, and at the last one's end."""
    reach = max(round(_REACH_SECONDS * rate / BLOCK), 1)
    held = np.pad(np.minimum(gains, _amplitude(ceiling) / np.maximum(peaks, 1e-9)), 2 * reach + 1, "edge")
    for _ in range(2 * reach + 1):
        held = np.minimum(held[:-1], held[1:])
    # Each value in a mean covers the blocks on both sides of its edge, so the mean is low enough for both.
    return np.convolve(held, np.full(2 * reach + 1, 1 / (2 * reach + 1), np.float32), "valid")


def leveled(blocks: np.ndarray, gains: np.ndarray, ceiling: float, rate: int) -> np.ndarray:
    """The samples of [blocks, BLOCK], with a gain in decibels for each block, and without the `CONTEXT` at each end."""
    gains = _amplitude(gains)
    edges = _edge_gains(gains, true_peaks(blocks, _amplitude(ceiling) / gains), ceiling, rate)[CONTEXT:-CONTEXT]
    return (blocks[CONTEXT:-CONTEXT] * (edges[:-1, None] + np.diff(edges)[:, None] * _RAMP)).ravel()


def find_gains(measures: Measures, level: Level, rate: int) -> tuple[np.ndarray, float]:
    """The decibels for each voice that make all equally loud, and by how many the limited whole misses the `level`."""
    voices = [measures.voice == index for index in range(measures.voice.max() + 1)]

    def loudness_of_each(weighted_power: np.ndarray) -> np.ndarray:
        return np.array([gated_loudness(weighted_power[own], rate) for own in voices])

    gains = level.loudness - loudness_of_each(measures.weighted_power)
    heard = np.isfinite(gains)
    gains = np.where(heard, gains, 0)
    if not heard.any():
        return gains, 0.0
    most, shares = gains + _MOST_LIMITING, [own.sum() for own in voices] * heard
    slope, step, miss = 1.0, 0.0, 0.0
    for _ in range(_MOST_TRIES):
        edges = _edge_gains(_amplitude(gains)[measures.voice], measures.peak, level.ceiling, rate)
        change = edges[:-1] * edges[1:]
        weighted_power, rms = measures.weighted_power * change, decibels((measures.power * change).mean())
        before, miss = miss, gated_loudness(weighted_power, rate) - level.loudness
        miss = min(max(miss, rms - level.rms[1]), rms - level.rms[0])
        each = np.where(heard, loudness_of_each(weighted_power), 0) if heard.sum() > 1 else np.zeros(len(voices))
        apart = (each - np.average(each, weights=shares)) * heard
        if np.abs(miss + apart).max() < _TOLERANCE:
            break
        if step:  # the harder the limiter works, the less a decibel of gain adds
            slope = min(max((miss - before) / step, 0.1), 1.0)
        wanted = np.minimum(gains - (miss / slope + apart) * heard, most)
        step, gains = np.average(wanted - gains, weights=shares), wanted
    return gains, miss
