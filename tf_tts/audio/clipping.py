"""Telling that a recording was clipped, at whatever level it has since been saved.

In speech, larger samples are always rarer. Clipping piles them up at one level.
"""

import numpy as np

_FRAME, _QUIET = 256, 0.1  # frames whose peak is below this share of the clip's are pauses, and are not counted
_FLAT_SHARE = 0.007  # of the samples, on one side of zero
_BINS, _MODE_BINS, _LOWEST_BIN = 40, 4, 14  # a histogram's bins, a mode's width, and the first bin where one counts
_MODE_SHARE, _MODE_RATIO = 0.01, 1.5  # by how much a mode stands above the dip before it, as a difference and a ratio
_CHANCE_SHARE = 0.0015  # added to both, so that a few samples make no mode
_OVERSHOOT = 0.04  # of the peak: the least by which a ripple rises above the top that was flat
_IMPURITY = 0.002  # of a tone's power


class _Distribution:
    """Of samples' values. Each is spread over the step below it, or the steps of 8-bit audio would be modes."""

    def __init__(self, samples: np.ndarray) -> None:
        self._values, counts = np.unique(samples, return_counts=True)
        self._below = np.cumsum(counts) / len(samples)
        self.peak, self.near_peak = self._values[-1], np.interp(0.999, self._below, self._values)

    def shares(self, edges: np.ndarray) -> np.ndarray:
        return np.diff(np.interp(edges, self._values, self._below))


def is_clipped(samples: np.ndarray, rate: int) -> bool:
    """Whether any channel of [samples, channels] is, heavily. A few flattened peaks do not count."""
    for channel in samples.T if len(samples) >= _FRAME else ():
        if channel.std() <= _QUIET * samples.std(axis=0).max():  # unused
            continue
        frames = (channel - channel.mean())[: len(channel) // _FRAME * _FRAME].reshape(-1, _FRAME)
        peaks = np.abs(frames).max(axis=1)
        if not len(speech := frames[(peaks >= _QUIET * peaks.max()) & ~_are_tones(frames, rate)].ravel()):
            continue
        sides = [side for side in map(_Distribution, (speech, -speech)) if side.near_peak > 0]
        if any(_has_flat_top(side) or _has_rippled_top(side, len(speech) / rate) for side in sides):
            return True
    return False


def _are_tones(frames: np.ndarray, rate: int) -> np.ndarray:
    """A sine's samples pile up at its peak too. Only in a sine is each a fixed multiple of its neighbours' sum."""
    lag = min(max(rate // 1000, 1), _FRAME // 4)
    middle = frames[:, lag:-lag]
    around = frames[:, : -2 * lag] + frames[:, 2 * lag :]
    power = (middle**2).sum(axis=1)
    factor = (middle * around).sum(axis=1) / np.maximum(power, 1e-20)
    return ((around - factor[:, None] * middle) ** 2).sum(axis=1) < _IMPURITY * power


def _has_flat_top(side: _Distribution) -> bool:
    """More samples lie just under the peak than in four times that span below."""
    bands = (side.shares(side.peak * (1 - span * np.array([5, 1, 0]))) for span in (0.01, _OVERSHOOT))
    return any(top >= _FLAT_SHARE and top > below for below, top in bands)


def _has_rippled_top(side: _Distribution, seconds: float) -> bool:
    """Lossy encoding and resampling spread a flat top out, into a second mode that lies short of the peak."""
    edges = np.linspace(0, side.near_peak, _BINS + 1)
    shares = np.convolve(side.shares(edges), np.ones(_MODE_BINS), "valid")
    dips = np.minimum.accumulate(shares)
    chance = _CHANCE_SHARE / min(seconds, 1) ** 3  # one held vowel has modes of its own
    modes = shares * (shares - dips >= _MODE_SHARE) * (shares + chance >= _MODE_RATIO * (dips + chance))
    mode = _LOWEST_BIN + int(np.argmax(modes[_LOWEST_BIN:]))
    return bool(modes[mode] and side.peak > (1 + _OVERSHOOT) * edges[mode + _MODE_BINS])
