"""Which clips make each batch. The order follows from the seed alone, so a cursor can resume it."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

_MAX_CANDIDATES = 64


class Cursor(NamedTuple):
    epoch: int = 0
    batch: int = 0


class Plan(NamedTuple):
    bucket: int
    clips: np.ndarray  # indices into the split


def choose_buckets(lengths: Sequence[int], count: int, batch_size: int) -> list[np.ndarray]:
    """Groups clip indices by length into at most `count` buckets, so as to pad the fewest frames."""
    order = np.argsort(lengths, kind="stable")
    longest = np.asarray(lengths)[order]
    # Cuts fall on whole batches, so only the last bucket can have a batch that needs filling up.
    stride = batch_size * -(-len(order) // (batch_size * _MAX_CANDIDATES))
    cuts = [*range(0, max(len(order) - batch_size + 1, 1), stride), len(order)]
    best = {0: (0, [0])}  # cut: the frames up to it, and the cuts that give so few
    for _ in range(count):
        best |= {
            end: min(
                (frames + (end - start) * int(longest[end - 1]), [*path, end])
                for start, (frames, path) in best.items()
                if start < end
            )
            for end in cuts[1:]
        }
    return [order[start:end] for start, end in itertools.pairwise(best[len(order)][1])]


class Order:
    """Shuffled epochs of full batches, each from one bucket."""

    def __init__(self, buckets: Sequence[np.ndarray], batch_size: int, seed: int) -> None:
        self.buckets, self._batch_size, self._seed = buckets, batch_size, seed
        self.batches_per_epoch = sum(-(-len(bucket) // batch_size) for bucket in buckets)

    def epoch(self, number: int) -> list[Plan]:
        """Every clip once; a bucket's last batch is filled up with its first clips."""
        random = np.random.RandomState([self._seed, number])  # the one NumPy stream that is frozen
        plans = []
        for index, bucket in enumerate(self.buckets):
            shape = (-(-len(bucket) // self._batch_size), self._batch_size)
            plans += [Plan(index, clips) for clips in np.resize(random.permutation(bucket), shape)]
        return [plans[index] for index in random.permutation(len(plans))]

    def starting_at(self, cursor: Cursor) -> Iterator[Plan]:
        yield from self.epoch(cursor.epoch)[cursor.batch :]
        for number in itertools.count(cursor.epoch + 1):
            yield from self.epoch(number)

    def advance(self, cursor: Cursor, batches: int) -> Cursor:
        epochs, batch = divmod(cursor.batch + batches, self.batches_per_epoch)
        return Cursor(cursor.epoch + epochs, batch)


class SpeakerOrder(Order):
    """Batches of different speakers with `crops` clips each, one speaker after another."""

    def __init__(self, speakers: Sequence[np.ndarray], batch_size: int, crops: int, seed: int) -> None:
        super().__init__([np.concatenate(speakers)], batch_size, seed)
        self._speakers, self._crops = speakers, crops

    def epoch(self, number: int) -> list[Plan]:
        """As many clips as there are. A clip comes twice in a batch only if its speaker has too few."""
        random, plans = np.random.RandomState([self._seed, number]), []
        for _ in range(self.batches_per_epoch):
            chosen = random.permutation(len(self._speakers))[: self._batch_size // self._crops]
            clips = [np.resize(random.permutation(self._speakers[speaker]), self._crops) for speaker in chosen]
            plans.append(Plan(0, np.concatenate(clips)))
        return plans


def balanced(speakers: Sequence[str]) -> np.ndarray:
    """Clip indices, with each speaker's repeated until there are as many as the best-recorded one has."""
    classes = np.unique(speakers, return_inverse=True)[1]
    return np.concatenate(
        [np.resize(np.flatnonzero(classes == c), np.bincount(classes).max()) for c in range(classes.max() + 1)]
    )
