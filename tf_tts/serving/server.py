"""Listening, and stopping without cutting anyone off."""

import asyncio
import contextlib
import gc
import logging
import os
import signal
import socket
from collections.abc import Mapping
from pathlib import Path
from types import FrameType
from typing import Any

import uvicorn
from starlette.types import ASGIApp
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

from tf_tts import dependencies
from tf_tts.backends.litert import model as litert
from tf_tts.cores import usable_cores
from tf_tts.errors import UserError
from tf_tts.packs.finding import VoiceChoice
from tf_tts.packs.pack import Pack
from tf_tts.serving import warnings
from tf_tts.serving.app import make_app
from tf_tts.serving.hosts import AllowedHosts, is_loopback
from tf_tts.serving.metrics import Metrics
from tf_tts.serving.scheduler import Scheduler
from tf_tts.serving.settings import KEY_VARIABLE, MAX_BODY_BYTES, STALL_SECONDS, ServerSettings
from tf_tts.serving.speaking import Service, refusal
from tf_tts.serving.stopping import drop_clients_that_do_not_read
from tf_tts.serving.voices import VoiceTable
from tf_tts.serving.wyoming_api import Connection

log = logging.getLogger(__name__)

_UNSENT_BYTES = 1 << 17


class _WebSocket(WebSocketsSansIOProtocol):
    def shutdown(self) -> None:
        """uvicorn would close it in mid-sentence. The route closes it once its text is said."""


_UVICORN: dict[str, Any] = {"log_level": "error", "access_log": False, "lifespan": "off", "ws": _WebSocket}
# A client that plays as it reads answers a ping only after the audio before it.
_UVICORN |= {"ws_max_size": MAX_BODY_BYTES, "ws_ping_timeout": STALL_SECONDS, "ws_per_message_deflate": False}


def _listen(host: str, port: int, flag: str) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (")[0]
        raise UserError(f"Cannot listen on --host={host} --{flag}={port}: {cause}. Choose another.") from error
    # Its connections inherit this. Without it, a reply's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if hasattr(socket, "TCP_USER_TIMEOUT"):  # closing a connection would wait for its last bytes to be read
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, 1000 * STALL_SECONDS)
    if hasattr(socket, "TCP_NOTSENT_LOWAT"):  # or the kernel takes megabytes, and a slow reader looks like an idle one
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, _UNSENT_BYTES)
    return listener


def _address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


class Server(uvicorn.Server):
    """All protocols on one event loop."""

    def __init__(self, service: Service, key: str, http: socket.socket, wyoming: socket.socket | None) -> None:
        super().__init__(uvicorn.Config(self._make_app, factory=True, **_UVICORN))
        self._service, self._key, self._http, self._wyoming = service, key, http, wyoming
        self._wyoming_transports: dict[asyncio.Task[None], asyncio.WriteTransport] = {}
        self._announcing: asyncio.Task[None] | None = None

    def _make_app(self) -> ASGIApp:
        """uvicorn calls this once its event loop runs."""
        self._stopping: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        settings = self._service.settings
        hosts = AllowedHosts(self._http.getsockname()[0], settings.host, settings.allow_host or ())
        return make_app(self._service, self._key, hosts, self._stopping)

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup([self._http])
        if self._wyoming:
            self.servers.append(await asyncio.start_server(self._connected, sock=self._wyoming, limit=MAX_BODY_BYTES))
            log.info("Wyoming is at tcp://%s", _address(self._wyoming))
            host, port = self._wyoming.getsockname()[:2]
            if self._service.settings.zeroconf and not is_loopback(host):
                from tf_tts.serving.announcing import announce

                self._announcing = asyncio.create_task(announce(host, port, self._stopping))
        log.info("Serving %s at http://%s", ", ".join(self._service.voices.voices), _address(self._http))

    def _connected(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        task = asyncio.create_task(Connection(self._service, reader, writer, self._stopping).run())
        # uvicorn waits for these tasks as it shuts down.
        self.server_state.tasks.add(task)
        task.add_done_callback(self.server_state.tasks.discard)
        self._wyoming_transports[task] = writer.transport
        task.add_done_callback(self._wyoming_transports.pop)

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        if self.should_exit and sig == signal.SIGINT:  # uvicorn would cancel each request, and log its traceback
            os._exit(130)
        super().handle_exit(sig, frame)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        log.info("Finishing what is under way. Ctrl-C stops at once.")
        self._stopping.set_result(None)
        dropping = asyncio.create_task(drop_clients_that_do_not_read(self._transports))
        await super().shutdown()
        dropping.cancel()
        if self._announcing:
            await self._announcing

    def _transports(self) -> list[asyncio.WriteTransport]:
        return [*self._wyoming_transports.values(), *(each.transport for each in self.server_state.connections)]


def _check_defaults(defaults: Mapping[str, Any], voices: VoiceTable) -> None:
    """One that only some of the voices take is left out for the others."""
    for name, value in defaults.items():
        if all(errors := [refusal(voice, name, value) for voice in voices.voices.values()]):
            raise UserError(str(errors[0]))


def serve(
    settings: ServerSettings, packs: Mapping[str, Pack | Path], cloning: VoiceChoice, defaults: Mapping[str, Any]
) -> None:
    """Returns after SIGTERM or SIGINT. `defaults` are options, for the requests that do not give them."""
    if (key := os.environ.get(KEY_VARIABLE, "").strip()) == "" and KEY_VARIABLE in os.environ:
        raise UserError(f"{KEY_VARIABLE} is empty. Give it a key, or unset it to let anyone in.")
    with contextlib.ExitStack() as stack:
        http, wyoming = stack.enter_context(_listen(settings.host, settings.port, "port")), None
        if settings.wyoming_port is not None:
            wyoming = stack.enter_context(_listen(settings.host, settings.wyoming_port, "wyoming_port"))
        if not is_loopback(http.getsockname()[0]) and not key:
            log.warning("Anyone who can reach this machine can use the server. Set %s to ask for a key.", KEY_VARIABLE)
        if key and wyoming:
            log.warning("Wyoming has no keys, so anyone who can reach its port can use it.")
        workers = settings.workers or usable_cores() + 1  # so that no core idles while one waits for the GIL
        with litert.concurrent_calls(workers):
            voices = VoiceTable(packs, cloning)
        _check_defaults(defaults, voices)
        voices.warm_up()
        dependencies.hide_native_notices = False  # they have been printed, and hiding them would hide our log too
        gc.freeze()  # so that a collection does not search the voices
        metrics = Metrics()
        scheduler = stack.enter_context(contextlib.closing(Scheduler(workers, settings.max_requests, metrics)))
        stack.enter_context(warnings.diverted())
        # uvicorn raises the signal again once it has stopped, which would make a clean stop look like a kill.
        for number in (signal.SIGTERM, signal.SIGINT):
            stack.callback(signal.signal, number, signal.signal(number, lambda *_: None))
        Server(Service(voices, scheduler, metrics, settings, defaults), key, http, wyoming).run()
