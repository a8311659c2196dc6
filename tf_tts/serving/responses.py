"""Sending a request's steps as they are made."""

import asyncio
from collections.abc import Iterator

from fastapi import Response
from starlette.types import Message, Receive, Scope, Send

from tf_tts.errors import UserError
from tf_tts.serving.report import Report
from tf_tts.serving.scheduler import Scheduler, Step
from tf_tts.serving.settings import STALL_SECONDS

_SLICE_BYTES = 1 << 18


class StepResponse(Response):
    """The headers wait for the first content, so a fault in the text is still a 400. A client that leaves ends it."""

    def __init__(self, scheduler: Scheduler, job: Iterator[Step], media_type: str, report: Report) -> None:
        super().__init__(media_type=media_type)
        self._scheduler, self._job, self._report = scheduler, job, report

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with self._scheduler.admitted():
            # The body has been read, so all that can still come is the news that the client has left.
            leaving = asyncio.ensure_future(receive())
            sending = asyncio.ensure_future(self._send_steps(send, leaving))
            try:
                await asyncio.wait((sending, leaving), return_when=asyncio.FIRST_COMPLETED)
            finally:
                leaving.cancel()
                sending.cancel()
            await asyncio.wait([sending])
            if not sending.cancelled():
                sending.result()

    async def _send_steps(self, send: Send, leaving: asyncio.Future[Message]) -> None:
        started = False
        try:
            async for content, last in self._scheduler.steps(self._job):
                if not started:
                    # Without the second, nginx holds a stream back.
                    framing = (b"content-length", b"%d" % len(content)) if last else (b"x-accel-buffering", b"no")
                    headers = [(b"content-type", str(self.media_type).encode()), framing]
                    headers += [(name.encode(), value.encode()) for name, value in self._report.headers().items()]
                    await send({"type": "http.response.start", "status": 200, "headers": headers})
                    started = True
                # In slices, so that a client which stops reading is noticed while it still holds its place.
                for start in range(0, max(len(content), 1), _SLICE_BYTES):
                    more = not last or start + _SLICE_BYTES < len(content)
                    sent = send(
                        {"type": "http.response.body", "body": content[start : start + _SLICE_BYTES], "more_body": more}
                    )
                    await (asyncio.wait_for(sent, STALL_SECONDS) if more else sent)
                    if leaving.done():  # before Python 3.12, wait_for can swallow the cancellation
                        return
        except (UserError, asyncio.TimeoutError):
            if not started:  # otherwise the connection closes with the body unfinished, which a client notices
                raise
