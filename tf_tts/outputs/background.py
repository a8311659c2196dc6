"""Making the next item on another thread while this one is used."""

import contextlib
import itertools
import threading
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")


def made_ahead(items: Generator[T | None, None, None]) -> Generator[T, None, None]:
    """Leaves out each None, which marks a place where the work may stop. An error comes in its item's turn."""
    stopped = threading.Event()

    def take() -> T | None:
        return next(filter(None, itertools.takewhile(lambda _: not stopped.is_set(), items)), None)

    with contextlib.closing(items), ThreadPoolExecutor(1, "speech") as pool:
        try:
            coming = pool.submit(take)
            while item := coming.result():
                coming = pool.submit(take)
                yield item
        finally:
            stopped.set()
