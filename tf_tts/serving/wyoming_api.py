"""Home Assistant's Wyoming protocol: describe, synthesize, and text that comes in pieces.

The connection's loop is ours, since the package's server closes connections in mid-sentence on SIGTERM.
"""

import asyncio
import contextlib
import json
import time
from collections.abc import AsyncGenerator, AsyncIterator
from typing import Any, cast

from wyoming.audio import AudioChunk, AudioStart, AudioStop
from wyoming.error import Error
from wyoming.event import Event, Eventable, async_read_event, async_write_event
from wyoming.info import Attribution, Describe, Info, TtsProgram, TtsVoice, TtsVoiceSpeaker
from wyoming.ping import Ping, Pong
from wyoming.tts import Synthesize, SynthesizeChunk, SynthesizeStart, SynthesizeStop, SynthesizeStopped

from tf_tts.errors import UserError
from tf_tts.runtime.options import require_type
from tf_tts.runtime.speech import Speech
from tf_tts.serving import stopping
from tf_tts.serving.errors import for_clients
from tf_tts.serving.languages import language_tags
from tf_tts.serving.live import LiveJob
from tf_tts.serving.metrics import CLIENT_LEFT
from tf_tts.serving.scheduler import Busy
from tf_tts.serving.settings import MAX_BODY_BYTES, STALL_SECONDS
from tf_tts.serving.speaking import Service
from tf_tts.serving.voices import VoiceTable
from tf_tts.text.live_async import abandon
from tf_tts.text.tags import closeness

_CHUNK_BYTES, _SAMPLE_BYTES = 4096, 2
_STOPPING = "The server is stopping, and has said the text that it had. Send the rest when it is back."


def _info(voices: VoiceTable) -> Info:
    about: dict[str, Any] = {"attribution": Attribution("tf_tts", ""), "installed": True, "version": None}
    listed = [
        TtsVoice(
            name=name,
            description=name,  # which Home Assistant's menu shows
            languages=language_tags(voice.engine.front_end.language),
            speakers=[TtsVoiceSpeaker(each) for each in voice.engine.speakers.names] or None,
            **about,
        )
        for name, voice in voices.voices.items()
    ]
    program = TtsProgram("tf_tts", description="tf_tts", voices=listed, supports_synthesize_streaming=True, **about)
    return Info(tts=[program])


def _job_for(service: Service, data: dict[str, Any]) -> LiveJob:
    require_type("voice", wanted := data.get("voice") or {}, dict, "an object")
    name, language = (str(wanted[key]) if wanted.get(key) else None for key in ("name", "language"))
    voice = service.voices.for_language(language) if language and not name else service.voices.named(name)
    given = {"speaker": wanted["speaker"]} if wanted.get("speaker") else {}
    given |= {"text_format": "ssml"} if data.get("text_format") == "ssml" else {}
    job = LiveJob(service, voice, service.options(voice, given), early=service.settings.early_audio)
    if language and not closeness(language, voice.engine.front_end.language):
        job.report.warn("The voice is not for the language %s. Serve one that is, with --voice.", language[:80])
    return job


def _text_of(event: Event) -> str:
    require_type("text", event.data.get("text"), str, "a string")
    return event.data["text"]


class _Stopping(Exception):
    """The server is stopping, and a text that has not ended is idle."""


class _LimitedReader:
    """The library reads as many bytes as an event claims, and takes a bad line for the connection's end."""

    def __init__(self, reader: asyncio.StreamReader) -> None:
        self._reader = reader

    async def readline(self) -> bytes:
        try:
            if line := await self._reader.readline():
                json.loads(line)
        except ValueError as error:
            raise UserError(f"Send each event as a line of JSON, of at most {MAX_BODY_BYTES:,} bytes.") from error
        return line

    async def readexactly(self, size: int) -> bytes:
        if size > MAX_BODY_BYTES:
            raise UserError(f"The event is over {MAX_BODY_BYTES:,} bytes. Send less text at a time.")
        return await self._reader.readexactly(size)


class Connection:
    def __init__(
        self, service: Service, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, stop: asyncio.Future[None]
    ) -> None:
        self._service, self._reader, self._writer = service, cast(asyncio.StreamReader, _LimitedReader(reader)), writer
        self._stopping, self._was_idle = stop, False
        self._reading: asyncio.Future[Event | None] | None = None

    async def run(self) -> None:
        """Until the client leaves or errs, or the server is stopping and nothing is under way."""
        try:
            while not self._stopping.done():
                await asyncio.wait((self._read(), self._stopping), return_when=asyncio.FIRST_COMPLETED)
                if self._read().done():
                    await self._answer(await self._next_event())
        except (UserError, Busy, _Stopping) as error:
            # Home Assistant waits for audio until the connection closes.
            status, code = {Busy: (429, "busy"), _Stopping: (503, "stopping")}.get(type(error), (400, "bad-request"))
            self._count(status)
            with contextlib.suppress(OSError):
                await self._send(Error(for_clients(str(error)), code))
        except EOFError:
            pass
        except (OSError, asyncio.TimeoutError):
            self._writer.transport.abort()
        finally:
            if self._reading:
                abandon(self._reading)
            self._writer.close()
            with contextlib.suppress(OSError):  # so that a server which is stopping sends the last of the audio
                await self._writer.wait_closed()

    def _count(self, status: int) -> None:
        self._service.metrics.requests.labels("wyoming", status).inc()

    def _read(self) -> asyncio.Future[Event | None]:
        self._reading = self._reading or asyncio.ensure_future(async_read_event(self._reader))
        return self._reading

    async def _next_event(self) -> Event:
        reading, self._reading = self._read(), None
        try:
            event = await reading
        except (AttributeError, KeyError, TypeError, RecursionError) as error:
            raise UserError("That is not a Wyoming event. Send a line of JSON with a type.") from error
        if event is None:
            raise EOFError
        require_type("data", event.data, dict, "an object")
        return event

    async def _send(self, message: Event | Eventable) -> None:
        if self._writer.is_closing():
            raise ConnectionResetError
        event = message if isinstance(message, Event) else message.event()
        await asyncio.wait_for(async_write_event(event, self._writer), STALL_SECONDS)

    async def _answer(self, event: Event) -> None:
        """The protocol has a server ignore what it does not know."""
        if Describe.is_type(event.type):
            await self._send(_info(self._service.voices))
        elif Ping.is_type(event.type):
            text = event.data.get("text")
            await self._send(Pong(text and str(text).encode(errors="replace").decode()))
        elif (streamed := SynthesizeStart.is_type(event.type)) or Synthesize.is_type(event.type):
            job = _job_for(self._service, event.data)
            with self._service.scheduler.admitted():
                try:
                    await self._say(job, job.of_pieces(self._pieces()) if streamed else job.of_whole(_text_of(event)))
                    if self._was_idle:
                        raise _Stopping(_STOPPING)
                    if streamed:
                        await self._send(SynthesizeStopped())
                except (OSError, EOFError):
                    self._count(CLIENT_LEFT)
                    raise
            self._count(200)

    async def _pieces(self) -> AsyncIterator[str]:
        """All of the text also comes in a synthesize event, for servers that cannot stream. That is only a fallback."""
        whole, has_pieces, last_text = "", False, time.monotonic()
        while await self._event_arrives(last_text):
            if SynthesizeStop.is_type((event := await self._next_event()).type):
                break
            if SynthesizeChunk.is_type(event.type):
                has_pieces = True
                if piece := _text_of(event):
                    yield piece
                    last_text = time.monotonic()
            elif Synthesize.is_type(event.type):
                whole, last_text = _text_of(event), time.monotonic()
            elif SynthesizeStart.is_type(event.type):
                raise UserError("The last text has not ended. Send synthesize-stop before another synthesize-start.")
            else:
                await self._answer(event)
        if not has_pieces:
            yield whole

    async def _event_arrives(self, last_text: float) -> bool:
        """A server that is stopping does not wait for an idle client, which pings alone do not keep busy."""
        is_idle = self._stopping.done() and time.monotonic() - last_text > stopping.IDLE_SECONDS
        self._was_idle = is_idle or not await stopping.arrives(self._read(), self._stopping, STALL_SECONDS)
        if self._was_idle and not self._stopping.done():
            raise asyncio.TimeoutError
        return not self._was_idle

    async def _say(self, job: LiveJob, parts: AsyncGenerator[Speech, None]) -> None:
        """The protocol has no headers, so audio-stop carries the report. Clients ignore unknown fields."""
        async with contextlib.aclosing(parts):
            has_started = False
            async for part in parts:
                if not has_started:
                    await self._send(AudioStart(job.rate, _SAMPLE_BYTES, 1))
                    has_started = True
                content = part.to_bytes()
                for start in range(0, len(content), _CHUNK_BYTES):
                    await self._send(AudioChunk(job.rate, _SAMPLE_BYTES, 1, content[start : start + _CHUNK_BYTES]))
        stop = AudioStop().event()
        await self._send(Event(stop.type, stop.data | job.report.fields()))
