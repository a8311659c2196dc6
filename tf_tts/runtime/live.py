"""Speaking a text that arrives in pieces."""

from collections.abc import Iterator

from tf_tts.errors import UserError
from tf_tts.runtime.engine import Engine
from tf_tts.runtime.options import SynthesisOptions
from tf_tts.runtime.speech import Speech
from tf_tts.text.arriving import ArrivingText, Taken
from tf_tts.text.front_end import ParsedText, Segment


def arriving_text(engine: Engine, options: SynthesisOptions, limit: int, default: str | None = None) -> ArrivingText:
    """Refuses wrong options now. `limit` and `default` are those of an `ArrivingText`."""
    if options.dialogue_voice:
        raise UserError("dialogue_voice needs the whole text, to find where its quotations end. Join the pieces first.")
    engine.check(options)
    return ArrivingText(
        lambda text, text_format: engine.read_as(text, text_format, options),
        options.sentence_pause,
        limit,
        options.text_format,
        default,
    )


class LiveSpeech:
    """Says what is taken from its `text`, and counts the words' times on. It may follow `start` samples of others."""

    def __init__(
        self, engine: Engine, options: SynthesisOptions, limit: int, *, early: bool, retry: bool = False, start: int = 0
    ) -> None:
        self._engine, self._options, self._early, self._retry = engine, options, early, retry
        self.text, self.samples = arriving_text(engine, options, limit), start
        self._reported, self._has_words, self._last = set[str](), False, (ParsedText([], ""), "")

    def say(self, taken: Taken) -> Iterator[Speech]:
        if taken.text:
            parsed = self._engine.read_as(taken.text, self.text.text_format, self._options)
            parsed.warn(self._reported)
            self._last = parsed, taken.text
        follows_other = self.samples and not self._has_words and taken.parts and isinstance(taken.parts[0], Segment)
        parts = [self._options.sentence_pause, *taken.parts] if follows_other else taken.parts
        self._has_words |= any(isinstance(part, Segment) for part in parts)
        for part in self._engine.speak(parts, self._options, early=self._early, retry=self._retry, start=self.samples):
            self.samples += len(part.audio)
            yield part

    def require_speech(self) -> None:
        """Once the text has ended."""
        if not self._has_words:
            self._engine.front_end.require_speech(*self._last)
