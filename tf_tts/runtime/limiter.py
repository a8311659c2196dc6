"""The volume control, and the limiter that keeps all speech below full scale."""

from collections.abc import Iterable, Iterator

import numpy as np

from tf_tts.runtime.frames import WHOLE, Arrays, Frames, apply_in_windows

CEILING = 10 ** (-1 / 20)  # leaves room for the overshoot of resampling and of lossy codecs
REACH = 3  # frames over which the gain falls before a peak, and rises after it


def at_volume(blocks: Iterable[Frames], decibels: float) -> Iterator[Frames]:
    """For a `Vocoder`'s frames. A lower volume comes after the limiter, so that it changes nothing but the level."""
    before, after = (np.float32(10 ** (part / 20)) for part in (max(decibels, 0), min(decibels, 0)))

    def apply(frames: Frames, _: int) -> Arrays:
        samples = limit(before * frames.samples)
        return frames.fields | {"samples": after * samples if decibels < 0 else samples}

    return apply_in_windows(blocks, apply, REACH, window=WHOLE)


def limit(samples: np.ndarray) -> np.ndarray:
    """Turns [frames, hop] down smoothly around each frame that would pass the ceiling."""
    if samples.min() >= -CEILING and samples.max() <= CEILING:  # which is false of NaN
        return samples
    peaks = np.abs(samples := np.nan_to_num(samples)).max(axis=1)
    allowed = np.pad(np.float32(CEILING) / np.maximum(peaks, np.float32(CEILING)), REACH, constant_values=1)
    held = np.minimum.reduce([allowed[:-3], allowed[1:-2], allowed[2:-1], allowed[3:]])
    # Each of the three covers the frames on both sides of an edge, so their mean is low enough for both.
    edges = ((held[:-2] + held[1:-1] + held[2:]) / 3)[:, None]
    ramp = np.arange(samples.shape[1], dtype=np.float32) / samples.shape[1]
    return samples * (edges[:-1] * (1 - ramp) + edges[1:] * ramp)
