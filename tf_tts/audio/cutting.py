"""Where to cut a long recording, from its level over time."""

import itertools

import numpy as np

FRAMES_A_SECOND = 50
_LEAST_RANGE_DB = 10.0  # a recording whose level varies less than this holds no speech


def decibels(rms: np.ndarray) -> np.ndarray:
    return 20 * np.log10(np.maximum(rms, 1e-5))


def frame_powers(samples: np.ndarray, hop: int) -> np.ndarray:
    """From [samples, channels] to [frames, channels]. A DC offset does not count, nor what is short of a frame."""
    frames = samples[: len(samples) // hop * hop].T.reshape(samples.shape[1], -1, hop)
    return frames.var(axis=2).T


def channels_with_speech(powers: np.ndarray) -> np.ndarray:
    """Which channels of `frame_powers` hold more than silence or a steady noise. All of them, if none does."""
    if not len(levels := np.sort(decibels(np.sqrt(powers)), axis=0)):
        return np.ones(powers.shape[1], bool)
    outliers = len(levels) // 50  # but a guest may say only a few words of a long take
    spoken = levels[-1 - min(outliers, FRAMES_A_SECOND // 2)] - levels[outliers] >= _LEAST_RANGE_DB
    return spoken | (not spoken.any())


def loud_frames(levels: np.ndarray) -> np.ndarray:
    """Which of the `levels` (dB) stand out from the background."""
    floor, top = np.percentile(levels, [2, 98]) if len(levels) else (0, 0)
    return (levels > max(floor + (top - floor) / 4, top - 35)) & (top - floor >= _LEAST_RANGE_DB)


def cut_at_pauses(levels: np.ndarray, pause: int, shortest: int, longest: int) -> list[tuple[int, int]]:
    """Stretches of speech in frame `levels` (dB), as (start, end). All lengths are in frames.

    It cuts at each `pause` or longer, unless that leaves a stub, and at the quietest moment of what is too long.
    """
    if not len(loud := np.flatnonzero(loud_frames(levels))):
        return []
    stretches: list[tuple[int, int]] = []
    for run in np.split(loud, np.flatnonzero(np.diff(loud) > pause) + 1):
        start, end = int(run[0]), int(run[-1]) + 1
        if stretches:
            earlier, last = stretches[-1]
            if min(last - earlier, end - start) < shortest and start - last < 3 * pause and end - earlier <= longest:
                start = stretches.pop()[0]
        stretches.append((start, end))
    smooth = np.convolve(np.pad(levels, 3, "edge"), np.ones(7), "valid")  # a stop consonant is quiet, but brief
    pieces: list[tuple[int, int]] = []
    for start, end in stretches:
        cuts = [start]
        while end - cuts[-1] > longest:
            first = cuts[-1] + longest // 4
            cuts.append(first + int(np.argmin(smooth[first : min(cuts[-1] + longest, end - longest // 4)])))
        pieces += itertools.pairwise([*cuts, end])
    return pieces
