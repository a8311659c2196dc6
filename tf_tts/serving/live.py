"""One text that a client sends in pieces, over Wyoming or a WebSocket."""

import contextlib
import dataclasses
import time
from collections.abc import AsyncGenerator, AsyncIterable, Iterator

from tf_tts.runtime.live import arriving_text
from tf_tts.runtime.options import SynthesisOptions
from tf_tts.runtime.speech import Speech
from tf_tts.serving.report import Report
from tf_tts.serving.settings import MAX_CHARACTERS
from tf_tts.serving.speaking import Service, SpeechJob, or_silence
from tf_tts.serving.voices import ServedVoice
from tf_tts.text.arriving import Taken
from tf_tts.text.live_async import async_takes


class LiveJob:
    def __init__(self, service: Service, voice: ServedVoice, options: SynthesisOptions, *, early: bool) -> None:
        self._service, self.voice, self._options, self._early = service, voice, options, early
        self._text = arriving_text(voice.engine, options, MAX_CHARACTERS, service.settings.text_format)
        self.report = Report(service.metrics, voice.name)
        self.rate, self.samples = voice.engine.sample_rate(options), 0

    async def of_pieces(self, pieces: AsyncIterable[str]) -> AsyncGenerator[Speech, None]:
        async with contextlib.aclosing(async_takes(self._text, pieces, self._service.scheduler.run)) as all_taken:
            async for taken in all_taken:
                async for part in self._say(taken):
                    yield part

    async def of_whole(self, text: str) -> AsyncGenerator[Speech, None]:
        self._text.add(text)
        async for part in self._say(await self._service.scheduler.run(self._text.finish)):
            yield part

    async def _say(self, taken: Taken) -> AsyncGenerator[Speech, None]:
        if taken.parts or taken.is_last:
            start, speech = time.perf_counter(), self._speech(taken)
            while part := await self._service.scheduler.run(lambda: next(speech, None)):
                if not self.samples:
                    self._service.metrics.first_audio.observe(time.perf_counter() - start)
                self.samples += len(part.audio)
                yield part

    def _speech(self, taken: Taken) -> Iterator[Speech]:
        options = dataclasses.replace(self._options, text_format=self._text.text_format)
        job = SpeechJob(self._service, self.voice, taken.text, options, self.report)
        yield from job.speech(taken.parts if self.samples else or_silence(taken.parts), self._early, self.samples)
