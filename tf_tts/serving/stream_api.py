"""The WebSocket: text in pieces goes in, and audio and word times come out."""

import asyncio
import contextlib
import json
from collections.abc import AsyncIterator
from typing import Any, Literal

from fastapi import APIRouter, WebSocket, WebSocketDisconnect
from pydantic import BaseModel, ConfigDict, ValidationError, create_model

from tf_tts.audio.formats import TELEPHONE_RATE
from tf_tts.errors import UserError
from tf_tts.runtime.options import require_type
from tf_tts.serving import stopping
from tf_tts.serving.controls import CONTROLS, given_controls
from tf_tts.serving.errors import RequestError, for_clients
from tf_tts.serving.gate import key_among_protocols
from tf_tts.serving.live import LiveJob
from tf_tts.serving.metrics import CLIENT_LEFT
from tf_tts.serving.scheduler import Busy
from tf_tts.serving.settings import KEY_PROTOCOL, MAX_WAITING_CHARACTERS, STALL_SECONDS, STREAM_PATH
from tf_tts.serving.speaking import Service
from tf_tts.text.live_async import abandon

# By HTTP status, an error's code and the WebSocket's.
_CODES = {400: ("bad_request", 1008), 429: ("busy", 1013), 503: ("stopping", 1012)}
_MESSAGES = 'Send JSON as text: {"type": "text", "text": "Hello. "}, {"type": "flush"} or {"type": "cancel"}.'


class _Audio(BaseModel):
    model_config = ConfigDict(extra="forbid")

    voice: str | None = None
    format: Literal["pcm", "mulaw", "ulaw", "alaw"] = "pcm"


_Query: Any = create_model("Query", __base__=_Audio, **CONTROLS)


def _parsed_query(socket: WebSocket) -> _Audio:
    try:
        return _Query(**socket.query_params)
    except ValidationError as error:
        first = error.errors()[0]
        fault = f"Choose from: {', '.join(_Query.model_fields)}" if first["type"] == "extra_forbidden" else first["msg"]
        raise UserError(f"The address has a wrong {str(first['loc'][0])[:80]}. {fault}.") from error


class _Connection:
    """One task listens, so that a cancel is heard at once, and another speaks the texts in turn."""

    def __init__(self, service: Service, socket: WebSocket, stop: asyncio.Future[None]) -> None:
        self._service, self._socket, self._stopping = service, socket, stop
        query = _parsed_query(socket)
        self._voice, self._format, given = service.voices.named(query.voice), query.format, given_controls(query)
        if self._format != "pcm":
            given.setdefault("sample_rate", TELEPHONE_RATE)
        self._options = service.options(self._voice, given)
        self._voice.engine.check(self._options)
        self._waiting, self._size = asyncio.Queue[str | None](), 0  # None is a flush

    async def run(self) -> None:
        """Until the client leaves or errs, or the server is stopping and nothing is under way."""
        rate = self._voice.engine.sample_rate(self._options)
        await self._socket.send_json({"type": "ready", "format": self._format, "sample_rate": rate})
        while True:
            speaking, listening = tasks = [asyncio.create_task(each) for each in (self._speak(), self._listen())]
            try:
                await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
                (speaking if speaking.done() else listening).result()
            finally:
                for task in tasks:
                    abandon(task)
                await asyncio.wait(tasks)
            self._waiting, self._size = asyncio.Queue(), 0
            await self._socket.send_json({"type": "cancelled"})

    async def _listen(self) -> None:
        """Until a cancel."""
        while (message := await self._next_message())["type"] != "cancel":
            if message["type"] == "text":
                require_type("text", message.get("text"), str, "a string")
            if (piece := message.get("text")) != "":
                self._size += len(piece or " ")
                if self._size > MAX_WAITING_CHARACTERS:
                    raise UserError(f"Over {MAX_WAITING_CHARACTERS:,} characters are waiting. Read the audio first.")
                self._waiting.put_nowait(piece)

    async def _next_message(self) -> dict[str, Any]:
        if (received := await self._socket.receive())["type"] == "websocket.disconnect":
            raise WebSocketDisconnect
        try:
            message = json.loads(received.get("text") or "")
        except (ValueError, RecursionError) as error:
            raise UserError(_MESSAGES) from error
        kind = message.get("type") if isinstance(message, dict) else None
        if kind not in ("text", "flush", "cancel") or message.keys() - {"type", *["text"] * (kind == "text")}:
            raise UserError(_MESSAGES)
        return message

    async def _speak(self) -> None:
        while not (self._stopping.done() and self._waiting.empty()):
            first = asyncio.ensure_future(self._waiting.get())
            try:
                await asyncio.wait((first, self._stopping), return_when=asyncio.FIRST_COMPLETED)
                if first.done():
                    with self._service.scheduler.admitted():
                        await self._say(first.result())
            finally:
                first.cancel()
        raise RequestError("The server is stopping, and has said the text that it had. Connect again.", status=503)

    async def _pieces(self, piece: str | None) -> AsyncIterator[str]:
        """Up to a flush."""
        while piece is not None:
            self._size -= len(piece)
            yield piece
            piece = await self._next_piece() if self._waiting.empty() else self._waiting.get_nowait()
        self._size = max(self._size - 1, 0)

    async def _next_piece(self) -> str | None:
        """A client that stays idle is taken to have flushed. It hears what it has sent, and gives up its place."""
        coming = asyncio.ensure_future(self._waiting.get())
        try:
            return coming.result() if await stopping.arrives(coming, self._stopping, STALL_SECONDS) else None
        finally:
            coming.cancel()

    async def _say(self, first: str | None) -> None:
        job = LiveJob(self._service, self._voice, self._options, early=True)
        try:
            async with contextlib.aclosing(job.of_pieces(self._pieces(first))) as parts:
                async for part in parts:
                    if len(part.audio):
                        await self._socket.send_bytes(part.to_bytes(self._format))
                    if part.words:
                        await self._socket.send_json(
                            {"type": "words", "words": [each._asdict() for each in part.words]}
                        )
        except (asyncio.CancelledError, WebSocketDisconnect):
            _count(self._service, CLIENT_LEFT)
            raise
        _count(self._service, 200)
        await self._socket.send_text(
            json.dumps({"type": "done", "seconds": job.samples / job.rate} | job.report.fields())
        )


def _count(service: Service, status: int) -> None:
    service.metrics.requests.labels(STREAM_PATH, status).inc()


def routes(service: Service, stop: asyncio.Future[None]) -> APIRouter:
    router = APIRouter()

    @router.websocket(STREAM_PATH)
    async def stream(socket: WebSocket) -> None:
        # A browser cannot read why a handshake was refused, so a fault in the address is told after it.
        await socket.accept(KEY_PROTOCOL if key_among_protocols(socket.scope) else None)
        with contextlib.suppress(WebSocketDisconnect):
            try:
                await _Connection(service, socket, stop).run()
            except (UserError, Busy) as error:
                _count(service, status := 429 if isinstance(error, Busy) else getattr(error, "status", 400))
                code, closing = _CODES[status]
                event = {"type": "error", "message": for_clients(str(error)), "code": getattr(error, "code", 0) or code}
                await socket.send_text(json.dumps(event))
                await socket.close(closing)

    return router
