"""Home Assistant's Wyoming protocol: describe, synthesize, and text that comes in pieces.

The connection's loop is ours, since the package's server closes connections in mid-sentence on SIGTERM.
"""

import asyncio
import collections
import contextlib
import dataclasses
import json
import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any, cast

from wyoming.audio import AudioChunk, AudioStart, AudioStop
from wyoming.error import Error
from wyoming.event import Event, Eventable, async_read_event, async_write_event
from wyoming.info import Attribution, Describe, Info, TtsProgram, TtsVoice, TtsVoiceSpeaker
from wyoming.ping import Ping, Pong
from wyoming.tts import Synthesize, SynthesizeChunk, SynthesizeStart, SynthesizeStop, SynthesizeStopped

from tf_tts.audio.files import to_pcm
from tf_tts.errors import UserError
from tf_tts.runtime.options import require_type
from tf_tts.serving import stopping
from tf_tts.serving.errors import for_clients
from tf_tts.serving.languages import language_tags
from tf_tts.serving.metrics import CLIENT_LEFT
from tf_tts.serving.scheduler import Busy, Step
from tf_tts.serving.settings import MAX_BODY_BYTES, STALL_SECONDS
from tf_tts.serving.speaking import Service, SpeechJob, or_silence
from tf_tts.serving.voices import VoiceTable
from tf_tts.serving.wyoming_audio import WyomingAudio
from tf_tts.text.arriving import Taken

_CHUNK_BYTES, _SAMPLE_BYTES = 4096, 2
# After a lull, a closing mark is taken to end its sentence, with no word seen after it.
_LULL_SECONDS, _LULL_GAPS, _MOST_GAP_SECONDS = 0.5, 3, 1.0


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


def _lull_seconds(gaps: Iterable[float]) -> float:
    """From the latest gaps between pieces. A slow language model's are no lulls, or "example." would lose its "com"."""
    return _LULL_SECONDS + _LULL_GAPS * min(max(gaps, default=0), _MOST_GAP_SECONDS)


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
        self._stopping = stop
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
            if self._reading and not self._reading.cancel():
                self._reading.exception()  # or asyncio logs it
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
            utterance = WyomingAudio(self._service, event.data)
            with self._service.scheduler.admitted():
                try:
                    await (self._take_pieces(utterance) if streamed else self._take_whole(utterance, event))
                except (OSError, EOFError):
                    self._count(CLIENT_LEFT)
                    raise
            self._count(200)

    async def _take_whole(self, utterance: WyomingAudio, event: Event) -> None:
        utterance.add(event.data)
        await self._finish(utterance)

    async def _take_pieces(self, utterance: WyomingAudio) -> None:
        """All of the text also comes in a synthesize event, for servers that cannot stream. That is only a fallback."""
        whole, has_pieces, last_text = None, False, time.monotonic()
        gaps = collections.deque[float](maxlen=8)
        while True:
            await self._await_event(utterance, last_text, _lull_seconds(gaps))
            if SynthesizeStop.is_type((event := await self._next_event()).type):
                break
            if SynthesizeChunk.is_type(event.type):
                gaps.append((time.monotonic() - last_text) * has_pieces)
                has_pieces = True
                utterance.add(event.data)
                await self._say_sentences(utterance, after_lull=False)
                last_text = time.monotonic() if event.data["text"] else last_text
            elif Synthesize.is_type(event.type):
                whole, last_text = event, time.monotonic()
            elif SynthesizeStart.is_type(event.type):
                raise UserError("The last text has not ended. Send synthesize-stop before another synthesize-start.")
            else:
                await self._answer(event)
        if whole and not has_pieces:
            utterance.add(whole.data)
        await self._finish(utterance)
        await self._send(SynthesizeStopped())

    async def _await_event(self, utterance: WyomingAudio, last_text: float, lull: float) -> None:
        """A server that is stopping does not wait for an idle client, and says the text that it has."""
        is_idle = self._stopping.done() and time.monotonic() - last_text > stopping.IDLE_SECONDS
        if not is_idle:  # pings alone do not make it wait
            if await stopping.arrives(self._read(), self._stopping, lull):
                return
            await self._say_sentences(utterance, after_lull=True)
            if await stopping.arrives(self._read(), self._stopping, STALL_SECONDS):
                return
        if not self._stopping.done():
            raise asyncio.TimeoutError
        await self._finish(utterance)
        raise _Stopping("The server is stopping, and has said the text that it had. Send the rest when it is back.")

    async def _finish(self, utterance: WyomingAudio) -> None:
        """The protocol has no headers, so audio-stop carries the report. Clients ignore unknown fields."""
        await self._say(utterance, utterance.text.finish, last=True)
        stop = AudioStop().event()
        await self._send(Event(stop.type, stop.data | utterance.report.fields()))

    async def _say_sentences(self, utterance: WyomingAudio, *, after_lull: bool) -> None:
        if utterance.text.may_have_sentence(after_lull=after_lull):
            await self._say(utterance, lambda: utterance.text.take(after_lull=after_lull))

    async def _say(self, utterance: WyomingAudio, take: Callable[[], Taken], *, last: bool = False) -> None:
        rate = utterance.voice.engine.audio.sample_rate
        async for content, _ in self._service.scheduler.steps(self._job(utterance, take, last)):
            if content and not utterance.has_spoken:
                await self._send(AudioStart(rate, _SAMPLE_BYTES, 1))
                utterance.has_spoken = True
            for start in range(0, len(content), _CHUNK_BYTES):
                await self._send(AudioChunk(rate, _SAMPLE_BYTES, 1, content[start : start + _CHUNK_BYTES]))

    def _job(self, utterance: WyomingAudio, take: Callable[[], Taken], last: bool) -> Iterator[Step]:
        text, parts = take()
        if parts or last:
            options = dataclasses.replace(utterance.options, text_format=utterance.text.text_format)
            job = SpeechJob(self._service, utterance.voice, text, options, utterance.report)
            for part in job.speech(parts if utterance.has_spoken else or_silence(parts), streamed=True):
                yield Step(to_pcm(part.audio).tobytes())
        yield Step(b"", last=True)
