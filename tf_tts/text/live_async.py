"""`live.takes` on an event loop. It is apart, since asyncio is slow to import."""

import asyncio
import contextlib
import time
from collections.abc import AsyncGenerator, AsyncIterable, Awaitable, Callable
from typing import Any

from tf_tts.text.arriving import ArrivingText, Taken
from tf_tts.text.live import END, Pace, adding


def abandon(task: asyncio.Future[Any]) -> None:
    """Cancels it, or keeps asyncio from logging the exception that it has ended in."""
    if not task.cancel() and not task.cancelled():
        task.exception()


async def async_takes(
    text: ArrivingText, pieces: AsyncIterable[str], run: Callable[[Callable[[], Taken]], Awaitable[Taken]]
) -> AsyncGenerator[Taken, None]:
    """`run` does the reading off the loop."""
    pace, pieces = Pace(text), aiter(pieces)
    while True:
        coming: Awaitable[Any] = anext(pieces, END)
        start = time.monotonic()
        with contextlib.ExitStack() as stack:
            if (lull := pace.lull()) is not None:
                coming = task = asyncio.ensure_future(coming)
                stack.callback(abandon, task)
                if not (await asyncio.wait([task], timeout=lull))[0]:
                    yield await run(lambda: text.take(after_lull=True))
            if (piece := await coming) is END:
                break
        pace.note_gap(time.monotonic() - start)
        for _ in adding(text, piece):
            yield await run(text.take)
    yield await run(text.finish)
