"""A sentence's frames, and working on them as they arrive, with the result that all of them at once would give."""

import math
from collections.abc import Callable, Iterable, Iterator

import numpy as np

Arrays = dict[str, np.ndarray]
Function = Callable[[Arrays], Arrays]  # one of a model's graphs, which takes its own inputs from among the arrays

PITCH_CHANNELS = 2  # hertz and voicing
WHOLE = 1 << 24  # more frames than any sentence has
_BLOCK_FRAMES, _BLOCK_REACHES = 1024, 8  # a block's limit is the greater, so that its margins cost a quarter at most


class Frames:
    """A block of T frames, as named fields that each lead with that axis. `last` says that it ends its sentence.

    An `Acoustic` gives `mel` [T, mels], and may add `linear` [T, bins] of log STFT magnitudes or `pitch` [T, 2].
    A `Vocoder` gives `mel` and `samples` [T, hop]. A model may pass other fields between its own steps.
    """

    def __init__(self, *, last: bool = True, **fields: np.ndarray) -> None:
        self.last, self.fields = last, fields

    def __getattr__(self, name: str) -> np.ndarray:
        try:
            return vars(self)["fields"][name]
        except KeyError:
            raise AttributeError(f"These frames have no {name}.") from None

    def __len__(self) -> int:
        return len(next(iter(self.fields.values())))

    def cut(self, start: int = 0, stop: int | None = None, *, last: bool = True) -> "Frames":
        return Frames(last=last, **{name: rows[start:stop] for name, rows in self.fields.items()})

    @staticmethod
    def joined(blocks: Iterable["Frames"]) -> "Frames":
        blocks = list(blocks)
        fields = {name: np.concatenate([block.fields[name] for block in blocks]) for name in blocks[0].fields}
        return Frames(last=blocks[-1].last, **fields)


def apply_in_windows(
    blocks: Iterable[Frames], apply: Callable[[Frames, int], Arrays], reach: int | None, window: int | None = None
) -> Iterator[Frames]:
    """Runs `apply(frames, index of the first)`, which gives new fields for those frames, on windows of bounded length.

    A result may depend on `reach` frames to either side, or with None on all of them. A `window` is another bound.
    """
    reach = WHOLE if reach is None else max(reach, 1)
    held, first, done = None, 0, 0  # `held` starts at frame `first`, and `done` frames have been given
    for block in blocks:
        held = block if held is None else Frames.joined([held, block])
        ready = first + len(held) - (0 if block.last else reach)
        while done < ready:
            stop = min(ready, done + max(window or _BLOCK_FRAMES, _BLOCK_REACHES * reach))
            made = Frames(last=False, **apply(held.cut(0, stop + reach - first), first))
            yield made.cut(done - first, stop - first, last=block.last and stop == ready)
            spent = max(stop - reach - first, 0)
            held, first, done = held.cut(spent), first + spent, stop


def at_speaking_rate(blocks: Iterable[Frames], rate: float) -> Iterator[Frames]:
    """Steps through an `Acoustic`'s frames `rate` at a time. A frame keeps its harmonics, so the pitch stays."""
    if rate == 1:
        yield from blocks
        return
    held, first, done = None, 0, 0
    for block in blocks:
        held = block if held is None else Frames.joined([held, block])
        newest = first + len(held) - 1
        places = np.arange(done, math.floor(newest / rate) + 1) * rate - first
        below = np.clip(places.astype(int), 0, len(held) - 1)
        above, share = np.minimum(below + 1, len(held) - 1), (places - below)[:, None].astype(np.float32)
        fields = {name: rows[below] + share * (rows[above] - rows[below]) for name, rows in held.fields.items()}
        yield Frames(last=block.last, **fields)
        held, first, done = held.cut(-1), newest, done + len(places)
