"""One request's speech, within the server's limits."""

import dataclasses
import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from tf_tts.errors import UserError
from tf_tts.runtime.options import SynthesisOptions
from tf_tts.runtime.speech import Speech
from tf_tts.serving import warnings
from tf_tts.serving.encoding import ReplyEncoder
from tf_tts.serving.metrics import Metrics
from tf_tts.serving.report import Report
from tf_tts.serving.scheduler import Scheduler
from tf_tts.serving.settings import MAX_AUDIO_SECONDS, MAX_FRAMES, MAX_PAUSE_SECONDS, ServerSettings
from tf_tts.serving.voices import ServedVoice, VoiceTable
from tf_tts.text.documents.formats import parts_to_say, unless_ssml
from tf_tts.text.front_end import Segment, with_pauses
from tf_tts.text.pauses import check_total
from tf_tts.text.unreadable import unreadable_words

_SILENCE_SECONDS = 0.25


class Service(NamedTuple):
    """What every protocol shares."""

    voices: VoiceTable
    scheduler: Scheduler
    metrics: Metrics
    settings: ServerSettings
    defaults: Mapping[str, Any] = {}  # the options that its flags give

    def options(self, voice: ServedVoice, given: Mapping[str, Any]) -> SynthesisOptions:
        """A request's, over those of the defaults that suit its voice."""
        suited = {name: value for name, value in self.defaults.items() if not refusal(voice, name, value)}
        return SynthesisOptions(**suited | dict(given))


def refusal(voice: ServedVoice, option: str, value: Any) -> UserError | None:
    try:
        _check_frames(options := SynthesisOptions(**{option: value}))
        voice.engine.check(options)
    except UserError as error:
        return error
    return None


def _check_frames(options: SynthesisOptions) -> None:
    if (options.max_frames or 0) > MAX_FRAMES:
        options.refuse("max_frames", f"must be at most {MAX_FRAMES} in a server")


def or_silence(parts: Sequence[Segment | float]) -> Sequence[Segment | float]:
    """Chat apps send a reply a piece at a time, and give up on the rest if "---" or an emoji gets an error."""
    has_sound = any(isinstance(part, Segment) or part >= _SILENCE_SECONDS for part in parts)
    return parts if has_sound else [_SILENCE_SECONDS]


def _count(words: Iterable[str]) -> int:
    return sum(len(word.split()) for word in words)


def _with_cut_off(speech: Iterable[Speech], parts: Sequence[Segment | float]) -> Iterator[tuple[Speech, int]]:
    """Each with the number of words that it lost at the cap: those that were not reached, and at least one."""
    sizes = (_count(word.written for word in part.words) for part in parts if isinstance(part, Segment))
    ends, done = list(itertools.accumulate(sizes)), 0
    for part in speech:
        reached = done + _count(word.text for word in part.words)
        done = next((end for end in ends if end > done), reached) if part.truncated else reached
        yield part, max(done - reached, int(part.truncated))


class SpeechJob:
    """Made on a worker, since reading a long text takes a while."""

    def __init__(
        self, service: Service, voice: ServedVoice, text: str, options: SynthesisOptions, report: Report
    ) -> None:
        _check_frames(options)
        options = dataclasses.replace(
            options,
            max_frames=options.max_frames or (None if options.split_sentences else MAX_FRAMES),
            text_format=options.text_format or unless_ssml(text, service.settings.text_format),
        )
        self._service, self._voice, self._options, self._report = service, voice, options, report
        self.rate = voice.engine.sample_rate(options)
        with warnings.collected() as records:
            document = parts_to_say(text, options.text_format, split=options.split_sentences)
            self.parsed = voice.engine.read_parts(document, options)
            self.parsed.warn()
        check_total(with_pauses(self.parsed.parts, options.sentence_pause), MAX_PAUSE_SECONDS)
        if self.parsed.other_language:  # it quotes no text, so the log may have all of it
            report.warn(self.parsed.other_language)
        report.add_reading(unreadable_words(document, self.parsed), records)
        self._parts = or_silence(self.parsed.parts)
        self.is_one_part = len(self._parts) == 1 and not service.settings.early_audio

    def speech(self, parts: Sequence[Segment | float], early: bool, start: int = 0) -> Iterator[Speech]:
        """`parts` are its own, or those that its text has within a longer one, after `start` samples."""
        metrics, seconds = self._service.metrics, 0.0
        speech = self._voice.engine.speak(parts, self._options, early=early, retry=True, start=start)
        for part, cut_off in _with_cut_off(speech, parts):
            metrics.audio.labels(self._voice.name).inc(len(part.audio) / self.rate)
            self._report.add_speech(part.dropped, cut_off)
            if (seconds := seconds + len(part.audio) / self.rate) > MAX_AUDIO_SECONDS:
                raise UserError(f"The speech runs past {MAX_AUDIO_SECONDS // 60} minutes. Send less text at a time.")
            yield part

    def encoded(self, encoder: ReplyEncoder, *, streamed: bool) -> Iterator[tuple[bytes, list[Speech], bool]]:
        """The bytes of each turn on a worker, the parts that it made, and whether it is the last."""
        content, parts = b"", list[Speech]()
        try:
            for part in self.speech(self._parts, streamed and self._service.settings.early_audio):
                content, parts = content + encoder.write(part.audio), [*parts, part]
                if not self.is_one_part and (part.audio.any() or len(parts) > 1):  # a pause is not worth a turn
                    yield content, parts, False
                    content, parts = b"", []
        finally:  # PyAV can crash if it is left to collect an open container
            content += encoder.close()
        yield content, parts, True
