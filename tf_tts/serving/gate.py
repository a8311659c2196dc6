"""What every request and WebSocket passes first: its host, the key, the limit on its size, and the count."""

import asyncio
import contextlib
import hmac
import logging
import urllib.parse
from collections.abc import Collection, Iterator
from typing import NamedTuple

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tf_tts.serving.errors import RequestError, error_response
from tf_tts.serving.hosts import AllowedHosts, host_name
from tf_tts.serving.metrics import CLIENT_LEFT, Metrics
from tf_tts.serving.origins import may_connect, origin
from tf_tts.serving.settings import (
    CLONES_PATH,
    KEY_PROTOCOL,
    MAX_BODY_BYTES,
    MAX_CHARACTERS,
    MAX_CLIP_BYTES,
    MAX_UPLOADS,
)
from tf_tts.serving.stopping import arrives

log = logging.getLogger(__name__)

_BODY_SECONDS = 30


class _Limit(NamedTuple):
    size: int  # of a body, in bytes
    remedy: str


_TEXT = _Limit(MAX_BODY_BYTES, f"Send at most {MAX_CHARACTERS:,} characters at a time.")
_CLIP = _Limit(MAX_CLIP_BYTES, "Send a shorter clip; 15 seconds are enough.")


def key_among_protocols(scope: Scope) -> str:
    """Some releases of uvicorn leave a WebSocket's list of them as one string."""
    first, _, key = ",".join(scope.get("subprotocols", ())).partition(",")
    return key.strip() if first == KEY_PROTOCOL else ""


class Gate:
    def __init__(
        self,
        app: ASGIApp,
        metrics: Metrics,
        hosts: AllowedHosts,
        origins: Collection[str],
        key: str,
        open_paths: Collection[str],
        stopping: asyncio.Future[None],
    ) -> None:
        self._app, self._metrics, self._stopping = app, metrics, stopping
        self._hosts, self._key, self._open_paths = hosts, key, open_paths
        self._origins, self._uploads = origins, 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await (self._pass_socket if scope["type"] == "websocket" else self._count_request)(scope, receive, send)

    async def _pass_socket(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        try:
            self._check_host(scope, headers)
            if not may_connect(headers.get("origin"), headers.get("host", ""), self._origins):
                remedy = f"Start it with --allow_origin={(origin(headers['origin']) or 'ORIGIN')[:255]}"
                raise RequestError(f"The server does not answer this page. {remedy}")
            self._check_key(scope, headers)
        except RequestError as refusal:
            self._metrics.requests.labels("other", 403).inc()
            log.warning("Refused a WebSocket. %s", refusal)  # a browser would show its page no reason
            await send({"type": "websocket.close"})
        else:
            await self._app(scope, receive, send)

    async def _count_request(self, scope: Scope, receive: Receive, send: Send) -> None:
        status = promised = CLIENT_LEFT  # a reply's own status counts only once all of it is sent

        async def send_counted(message: Message) -> None:
            nonlocal status, promised
            await send(message)
            if message["type"] == "http.response.start":
                promised = message["status"]
            elif not message.get("more_body"):
                status = promised

        try:
            await self._pass(scope, receive, send_counted)
        except Exception:
            status = 500
            raise
        finally:
            self._metrics.requests.labels(getattr(scope.get("route"), "path", "other"), status).inc()

    async def _pass(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers, is_upload = Headers(scope=scope), scope["path"] == CLONES_PATH
        with contextlib.ExitStack() as stack:
            try:
                self._check_host(scope, headers)
                self._check_key(scope, headers)
                if is_upload:
                    stack.enter_context(self._uploading())
                waiting = [await self._body(headers, receive, _CLIP if is_upload else _TEXT)]
            except RequestError as refusal:
                await error_response(refusal)(scope, receive, send)
                return

            async def receive_again() -> Message:
                return waiting.pop() if waiting else await receive()

            if waiting[0]["type"] == "http.request":
                await self._app(scope, receive_again, send)

    @contextlib.contextmanager
    def _uploading(self) -> Iterator[None]:
        """Each clip is in memory from its first byte until it is analysed."""
        if self._uploads >= MAX_UPLOADS:
            message = f"The server is taking {MAX_UPLOADS} clips already. Try again shortly."
            raise RequestError(message, None, 429, "rate_limit_exceeded")
        self._uploads += 1
        try:
            yield
        finally:
            self._uploads -= 1

    async def _body(self, headers: Headers, receive: Receive, limit: _Limit) -> Message:
        body = asyncio.ensure_future(_whole_body(headers, receive, limit))
        try:
            if not await arrives(body, self._stopping, _BODY_SECONDS):
                raise RequestError("The body never came.", None, 408)
            return body.result()
        finally:
            body.cancel()

    def _check_host(self, scope: Scope, headers: Headers) -> None:
        """A browser always sends the header, so a request without one may pass."""
        for header in headers.getlist("host"):
            if not self._hosts.allows(header, scope["server"][0]):
                remedy = f"Use localhost, or start it with --allow_host={(host_name(header) or 'NAME')[:255]}"
                raise RequestError(f"The server does not answer for this host. {remedy}", None, 403, "host_not_allowed")

    def _check_key(self, scope: Scope, headers: Headers) -> None:
        scheme, _, given = headers.get("authorization", "").partition(" ")
        if offered := key_among_protocols(scope):
            scheme, given = KEY_PROTOCOL, urllib.parse.unquote(offered, "latin-1")
        fits = scheme.lower() == "bearer" and hmac.compare_digest(given.strip().encode("latin-1"), self._key.encode())
        if self._key and not fits and scope["path"] not in self._open_paths:
            message = "The API key is missing or wrong. Send the header Authorization: Bearer KEY."
            raise RequestError(message, None, 401, "invalid_api_key")


async def _whole_body(headers: Headers, receive: Receive, limit: _Limit) -> Message:
    """As one message, or else the one that says the client left."""
    body, more = bytearray(), True
    while max(int(headers.get("content-length", 0)), len(body)) <= limit.size:
        if not more:
            return {"type": "http.request", "body": bytes(body)}
        if (message := await receive())["type"] != "http.request":
            return message
        body += message.get("body", b"")
        more = message.get("more_body", False)
    raise RequestError(f"The request is over {limit.size:,} bytes. {limit.remedy}", None, 413, "request_too_large")
