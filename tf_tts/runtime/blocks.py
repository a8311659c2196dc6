"""Working on a sentence's frames as they arrive, with the result that all of them at once would give."""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

PITCH_CHANNELS = 2  # hertz and voicing, where they follow a mel
WHOLE = 1 << 24  # more frames than any sentence has
_BLOCK_FRAMES, _BLOCK_REACHES = 1024, 8  # a block's limit is the greater, so that its margins cost a quarter at most


class Block(NamedTuple):
    frames: np.ndarray  # [T, channels]
    last: bool


def apply_in_windows(
    blocks: Iterable[Block],
    apply: Callable[[np.ndarray, int], np.ndarray],
    reach: int | None,
    window: int | None = None,
) -> Iterator[Block]:
    """Runs `apply(frames, index of the first)`, which gives a row for each frame, on windows of bounded length.

    A row may depend on `reach` frames to either side, or with None on all of them. A `window` is another bound.
    """
    reach = WHOLE if reach is None else max(reach, 1)
    held, first, done = None, 0, 0  # `held` starts at frame `first`, and `done` rows have been given
    for block in blocks:
        held = block.frames if held is None else np.concatenate([held, block.frames])
        ready = first + len(held) - (0 if block.last else reach)
        while done < ready:
            stop = min(ready, done + max(window or _BLOCK_FRAMES, _BLOCK_REACHES * reach))
            rows = apply(held[: stop + reach - first], first)
            yield Block(rows[done - first : stop - first], block.last and stop == ready)
            spent = max(stop - reach - first, 0)
            held, first, done = held[spent:], first + spent, stop


def at_speaking_rate(blocks: Iterable[Block], rate: float) -> Iterator[Block]:
    """Steps through spectra `rate` frames at a time. A frame keeps its harmonics, so the pitch stays."""
    held, first, done = None, 0, 0
    for block in blocks:
        held = block.frames if held is None else np.concatenate([held, block.frames])
        newest = first + len(held) - 1
        places = np.arange(done, math.floor(newest / rate) + 1) * rate - first
        below = np.clip(places.astype(int), 0, len(held) - 1)
        above, share = np.minimum(below + 1, len(held) - 1), (places - below)[:, None].astype(np.float32)
        yield Block(held[below] + share * (held[above] - held[below]), block.last)
        held, first, done = held[-1:], newest, done + len(places)
