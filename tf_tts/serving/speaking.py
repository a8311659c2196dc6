"""One request's speech, within the server's limits."""

import dataclasses
from collections.abc import Iterator
from typing import NamedTuple

from tf_tts.errors import UserError
from tf_tts.runtime.options import SynthesisOptions
from tf_tts.runtime.speech import Speech
from tf_tts.serving import warnings
from tf_tts.serving.encoding import ReplyEncoder
from tf_tts.serving.metrics import Metrics
from tf_tts.serving.scheduler import Scheduler
from tf_tts.serving.settings import MAX_AUDIO_SECONDS, MAX_FRAMES, MAX_PAUSE_SECONDS, ServerSettings
from tf_tts.serving.voices import ServedVoice, VoiceTable
from tf_tts.text.documents.formats import format_of
from tf_tts.text.front_end import with_pauses
from tf_tts.text.pauses import check_total


class Service(NamedTuple):
    """What every protocol shares."""

    voices: VoiceTable
    scheduler: Scheduler
    metrics: Metrics
    settings: ServerSettings


class Reading:
    """Made on a worker, since reading a long text takes a while."""

    def __init__(self, service: Service, voice: ServedVoice, text: str, options: SynthesisOptions) -> None:
        if (options.max_frames or 0) > MAX_FRAMES:
            options.refuse("max_frames", f"must be at most {MAX_FRAMES} in a server")
        options = dataclasses.replace(
            options,
            max_frames=options.max_frames or (None if options.split_sentences else MAX_FRAMES),
            text_format=options.text_format or (None if format_of(text) == "ssml" else service.settings.text_format),
        )
        self._service, self._voice, self._options = service, voice, options
        self.rate, self.warnings = voice.engine.audio.sample_rate, list[str]()
        with warnings.collected(self.warnings):
            self.parsed = voice.engine.read(text, options)
            self.parsed.warn()
        check_total(with_pauses(self.parsed.parts, options.sentence_pause), MAX_PAUSE_SECONDS)
        self.is_one_part = len(self.parsed.parts) == 1 and not service.settings.early_audio

    def speech(self, *, streamed: bool) -> Iterator[Speech]:
        metrics, seconds, early = self._service.metrics, 0.0, streamed and self._service.settings.early_audio
        for part in self._voice.engine.speak(self.parsed.parts, self._options, early=early, retry=True):
            metrics.audio.labels(self._voice.name).inc(len(part.audio) / self.rate)
            metrics.cut_off.inc(part.truncated)
            if (seconds := seconds + len(part.audio) / self.rate) > MAX_AUDIO_SECONDS:
                raise UserError(f"The speech runs past {MAX_AUDIO_SECONDS // 60} minutes. Send less text at a time.")
            yield part

    def encoded(self, encoder: ReplyEncoder, *, streamed: bool) -> Iterator[tuple[bytes, list[Speech], bool]]:
        """The bytes of each turn on a worker, the parts that it made, and whether it is the last."""
        content, parts = b"", list[Speech]()
        try:
            for part in self.speech(streamed=streamed):
                content, parts = content + encoder.write(part.audio), [*parts, part]
                if not self.is_one_part and (part.audio.any() or len(parts) > 1):  # a pause is not worth a turn
                    yield content, parts, False
                    content, parts = b"", []
        finally:  # PyAV can crash if it is left to collect an open container
            content += encoder.close()
        yield content, parts, True
