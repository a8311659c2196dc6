"""A server that is stopping waits for speech that is under way, and not for clients that do nothing."""

import asyncio
from collections.abc import Callable, Iterable
from typing import Any

IDLE_SECONDS = 2.0  # for a client's next text
UNREAD_SECONDS = 20  # for a client to read more: one that plays as it reads does so in bursts


async def arrives(awaited: asyncio.Future[Any], stopping: asyncio.Future[None], seconds: float) -> bool:
    """Whether `awaited` is done within `seconds`, and within `IDLE_SECONDS` of the server's starting to stop."""
    await asyncio.wait((awaited, stopping), timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
    if stopping.done() and not awaited.done():
        await asyncio.wait([awaited], timeout=min(seconds, IDLE_SECONDS))
    return awaited.done()


async def drop_clients_that_do_not_read(transports: Callable[[], Iterable[asyncio.WriteTransport]]) -> None:
    """Until it is cancelled."""
    unsent: dict[asyncio.WriteTransport, list[int]] = {}
    while True:
        for transport in list(transports()):
            sizes = unsent[transport] = [*unsent.get(transport, [])[-10:], transport.get_write_buffer_size()]
            if sizes[0] and sizes.count(sizes[0]) > 10:
                transport.abort()
        await asyncio.sleep(UNREAD_SECONDS / 10)
