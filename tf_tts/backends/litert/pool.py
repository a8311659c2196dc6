"""Lending interpreters to threads. Each holds its own copy of the weights, and room for its longest call."""

import contextlib
import threading
import time
from collections.abc import Callable, Iterator
from typing import Generic, TypeVar

T = TypeVar("T")
_STALE_SECONDS = 1.0  # making an interpreter takes up to 2% of this


class Pool(Generic[T]):
    """Each kind has one item for good. Beyond those there are at most `spares`, of the kinds that are most in use.

    A kind is known by the function that makes its items.
    """

    def __init__(self, spares: int) -> None:
        self._spares, self._changed = spares, threading.Condition()
        self._counts: dict[Callable[[], T], int] = {}
        self._idle: dict[Callable[[], T], list[tuple[float, T]]] = {}  # since when each has been idle, oldest first

    def add(self, kind: Callable[[], T], first: T) -> None:
        with self._changed:
            self._counts[kind], self._idle[kind] = 1, [(time.monotonic(), first)]

    @contextlib.contextmanager
    def borrowed(self, kind: Callable[[], T], is_best: Callable[[T], bool]) -> Iterator[T]:
        """Waits if all of its kind are in use, and no other can be made."""
        item = self._take(kind, is_best)
        try:
            yield item
        finally:
            with self._changed:
                self._idle[kind].append((time.monotonic(), item))
                self._changed.notify_all()

    def _take(self, kind: Callable[[], T], is_best: Callable[[T], bool]) -> T:
        with self._changed:
            while not (idle := self._idle[kind]) and not self._make_room():
                self._changed.wait(_STALE_SECONDS)
            if idle:  # the newest, so that those which are not needed grow stale
                return idle.pop(next((i for i in reversed(range(len(idle))) if is_best(idle[i][1])), -1))[1]
            item = kind()
            self._counts[kind] += 1
            return item

    def _make_room(self) -> bool:
        if sum(self._counts.values()) - len(self._counts) < self._spares:
            return True
        for kind, idle in self._idle.items():
            if idle and self._counts[kind] > 1 and time.monotonic() - idle[0][0] >= _STALE_SECONDS:
                del idle[0]
                self._counts[kind] -= 1
                return True
        return False
