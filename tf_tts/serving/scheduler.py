"""Sharing the workers among requests.

A request is a generator, each of whose steps is about a sentence. It waits its turn for every step, so a long one
does not hold up others, and takes the next only when the last is sent, so one that is dropped does no more.
"""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, TypeVar

from tf_tts.serving.metrics import Metrics

T = TypeVar("T")


class Step(NamedTuple):
    content: bytes  # empty while a whole reply is still being made
    last: bool = False


class Busy(Exception):
    """The queue is full."""


class Scheduler:
    def __init__(self, workers: int, max_requests: int, metrics: Metrics) -> None:
        self._pool, self._max_requests, self._metrics = ThreadPoolExecutor(workers, "speech"), max_requests, metrics
        self._under_way = 0  # only the event loop changes it
        metrics.under_way.set_function(lambda: self._under_way)

    @contextlib.contextmanager
    def admitted(self) -> Iterator[None]:
        if self._under_way >= self._max_requests:
            raise Busy(f"The server has {self._max_requests} requests under way. Try again shortly.")
        self._under_way += 1
        try:
            yield
        finally:
            self._under_way -= 1

    async def run(self, work: Callable[[], T]) -> T:
        def timed() -> T:
            start = time.perf_counter()
            try:
                return work()
            finally:
                self._metrics.work.inc(time.perf_counter() - start)

        future = self._pool.submit(timed)
        try:
            return await asyncio.wrap_future(future)
        except asyncio.CancelledError:
            if not future.cancel():  # its request keeps its place until the worker is free again
                await asyncio.gather(asyncio.wrap_future(future), return_exceptions=True)
            raise

    async def steps(self, job: Iterator[Step]) -> AsyncIterator[Step]:
        """Those that have content, and the last."""
        start, step, first = time.perf_counter(), Step(b""), True
        while not step.last:
            step = await self.run(job.__next__)
            if step.content and first:
                self._metrics.first_audio.observe(time.perf_counter() - start)
                first = False
            if step.content or step.last:
                yield step

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)
