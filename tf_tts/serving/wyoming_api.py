"""Home Assistant's Wyoming protocol: describe, synthesize, and text that comes in pieces."""

import asyncio
import contextlib
import itertools
import json
from collections.abc import Iterator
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
from tf_tts.runtime.speech import silence
from tf_tts.serving.errors import for_clients
from tf_tts.serving.metrics import CLIENT_LEFT
from tf_tts.serving.report import Report
from tf_tts.serving.scheduler import Busy, Step
from tf_tts.serving.settings import MAX_BODY_BYTES, STALL_SECONDS
from tf_tts.serving.speaking import Reading, Service
from tf_tts.serving.utterance import Utterance
from tf_tts.serving.voices import VoiceTable
from tf_tts.text.front_end import NothingToSay

_CHUNK_BYTES, _SAMPLE_BYTES = 4096, 2
_LULL_SECONDS = 0.5  # after which a closing mark is taken to end its sentence, with no space seen after it


def _info(voices: VoiceTable) -> Info:
    about: dict[str, Any] = {"attribution": Attribution("tf_tts", ""), "installed": True, "version": None}
    listed = [
        TtsVoice(
            name=name,
            description=name,  # which Home Assistant's menu shows
            languages=[voice.engine.front_end.language],
            speakers=[TtsVoiceSpeaker(each) for each in voice.engine.speakers.names] or None,
            **about,
        )
        for name, voice in voices.voices.items()
    ]
    program = TtsProgram("tf_tts", description="tf_tts", voices=listed, supports_synthesize_streaming=True, **about)
    return Info(tts=[program])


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
    def __init__(self, service: Service, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._service, self._reader, self._writer = service, cast(asyncio.StreamReader, _LimitedReader(reader)), writer
        self._reading: asyncio.Future[Event | None] | None = None

    async def run(self, closing: asyncio.Future[None]) -> None:
        """Until the client leaves or errs, or the server is `closing` and nothing is under way."""
        try:
            while not closing.done():
                await asyncio.wait((self._read(), closing), return_when=asyncio.FIRST_COMPLETED)
                if self._read().done():
                    await self._answer(await self._next_event())
        except (UserError, Busy) as error:
            # Home Assistant waits for audio until the connection closes.
            self._count(429 if isinstance(error, Busy) else 400)
            with contextlib.suppress(OSError):
                await self._send(Error(for_clients(str(error)), "busy" if isinstance(error, Busy) else "bad-request"))
        except EOFError:
            pass
        except (OSError, asyncio.TimeoutError):
            self._writer.transport.abort()
        finally:
            if self._reading and not self._reading.cancel():
                self._reading.exception()  # or asyncio logs it
            self._writer.close()

    def _count(self, status: int) -> None:
        self._service.metrics.requests.labels("wyoming", status).inc()

    def _read(self) -> asyncio.Future[Event | None]:
        self._reading = self._reading or asyncio.ensure_future(async_read_event(self._reader))
        return self._reading

    async def _next_event(self) -> Event:
        reading, self._reading = self._read(), None
        try:
            event = await asyncio.wait_for(reading, STALL_SECONDS)
        except (AttributeError, KeyError, TypeError, RecursionError) as error:
            raise UserError("That is not a Wyoming event. Send a line of JSON with a type.") from error
        if event is None:
            raise EOFError
        require_type("data", event.data, dict, "an object")
        return event

    async def _send(self, message: Eventable) -> None:
        if self._writer.is_closing():
            raise ConnectionResetError
        await asyncio.wait_for(async_write_event(message.event(), self._writer), STALL_SECONDS)

    async def _answer(self, event: Event) -> None:
        """The protocol has a server ignore what it does not know."""
        if Describe.is_type(event.type):
            await self._send(_info(self._service.voices))
        elif Ping.is_type(event.type):
            text = event.data.get("text")
            await self._send(Pong(text and str(text).encode(errors="replace").decode()))
        elif (streamed := SynthesizeStart.is_type(event.type)) or Synthesize.is_type(event.type):
            utterance = Utterance.asked_for(self._service, event.data)
            with self._service.scheduler.admitted():
                try:
                    await (self._take_pieces(utterance) if streamed else self._take_whole(utterance, event))
                except (OSError, EOFError):
                    self._count(CLIENT_LEFT)
                    raise
            self._count(200)

    async def _take_whole(self, utterance: Utterance, event: Event) -> None:
        utterance.add(event.data)
        await self._say(utterance, utterance.pending, must_speak=True)
        await self._send(AudioStop())

    async def _take_pieces(self, utterance: Utterance) -> None:
        """All of the text also comes in a synthesize event, for servers that cannot stream. That is only a fallback."""
        whole, has_pieces = None, False
        while True:
            arrived, _ = await asyncio.wait([self._read()], timeout=_LULL_SECONDS)
            if not arrived:
                await self._say_sentences(utterance, after_lull=True)
            if SynthesizeStop.is_type((event := await self._next_event()).type):
                break
            if SynthesizeChunk.is_type(event.type):
                has_pieces = True
                utterance.add(event.data)
                await self._say_sentences(utterance, after_lull=False)
            elif Synthesize.is_type(event.type):
                whole = event
            elif SynthesizeStart.is_type(event.type):
                raise UserError("The last text has not ended. Send synthesize-stop before another synthesize-start.")
            else:
                await self._answer(event)
        if whole and not has_pieces:
            utterance.add(whole.data)
        await self._say(utterance, utterance.pending)
        if not utterance.has_spoken:
            await self._send(AudioStart(utterance.voice.engine.audio.sample_rate, _SAMPLE_BYTES, 1))
        await self._send(AudioStop())
        await self._send(SynthesizeStopped())

    async def _say_sentences(self, utterance: Utterance, *, after_lull: bool) -> None:
        if utterance.may_have_sentence:
            text = await self._service.scheduler.run(lambda: utterance.take_sentences(after_lull=after_lull))
            await self._say(utterance, text)

    async def _say(self, utterance: Utterance, text: str, *, must_speak: bool = False) -> None:
        rate = utterance.voice.engine.audio.sample_rate
        with contextlib.suppress(*[] if must_speak else [NothingToSay]):
            async for content, _ in self._service.scheduler.steps(self._job(utterance, text)):
                if not utterance.has_spoken:
                    await self._send(AudioStart(rate, _SAMPLE_BYTES, 1))
                    utterance.has_spoken = True
                for start in range(0, len(content), _CHUNK_BYTES):
                    await self._send(AudioChunk(rate, _SAMPLE_BYTES, 1, content[start : start + _CHUNK_BYTES]))

    def _job(self, utterance: Utterance, text: str) -> Iterator[Step]:
        report = Report(self._service.metrics, utterance.voice.name)
        reading = Reading(self._service, utterance.voice, text, utterance.options, report)
        utterance.voice.engine.front_end.require_speech(reading.parsed, text)
        speech = reading.speech(reading.parsed.parts, streamed=True)
        pause = silence(utterance.options.sentence_pause * utterance.has_spoken, utterance.voice.engine.audio)
        for part in itertools.chain(pause, speech):
            yield Step(to_pcm(part.audio).tobytes())
        yield Step(b"", last=True)
