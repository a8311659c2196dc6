"""The part of the Python interface that gives speech in memory."""

import contextlib
from collections.abc import AsyncIterable, AsyncIterator, Callable, Iterable, Iterator
from typing import Any

import numpy as np

from tf_tts.errors import UserError
from tf_tts.runtime.engine import Engine
from tf_tts.runtime.live import LiveSpeech
from tf_tts.runtime.options import SynthesisOptions, require_type
from tf_tts.runtime.speech import Speech, join
from tf_tts.runtime.vocoding import vocode_mel
from tf_tts.text.documents.form import Chapter, Document, characters_in, parts_of
from tf_tts.text.front_end import ParsedText
from tf_tts.text.live import takes

MAX_TEXT_CHARACTERS = 100_000  # about two hours of speech, which `synthesize` holds in memory


class Synthesizer:
    """Threads may share one."""

    def __init__(self, engine: Engine, load_cloning: Callable[[], Engine] | None = None) -> None:
        """`load_cloning` gives what speaks in place of `engine` when there is a reference."""
        self._engine, self._load_cloning = engine, load_cloning

    @property
    def sample_rate(self) -> int:
        return self._engine.audio.sample_rate

    @property
    def speakers(self) -> tuple[str, ...]:
        """The names that `speaker` takes; none for a voice of one speaker."""
        return self._engine.speakers.names

    def synthesize(self, text: str | Document | Chapter, **options: Any) -> Speech:
        """Speaks a string, a document or one of its chapters, a sentence at a time.

        The options are `seed`, `speaker`, `reference`, `dialogue_voice`, `speaking_rate`, `pitch`, `volume`,
        `sentence_pause`, `prenet_dropout`, `stop_threshold`, `max_frames`, `attention_window`, `split_sentences`,
        `date_order`, `text_format`, `sample_rate`, `sigma` and `denoise`.
        """
        if isinstance(text, Document | Chapter):
            _check_length(characters_in(parts_of(text)), "Use stream, or give")
        return join(self._speak(text, SynthesisOptions.from_keywords(options), early=False))

    def stream(self, text: str | Document | Chapter | Iterable[str], **options: Any) -> Iterator[Speech]:
        """Yields what `synthesize` returns in parts, as they are made. It takes the same options.

        A sentence's last part has its `words`, its alignment and `truncated`. Wrong input raises at once.
        A document may be of any length, and is read only as far as it is spoken.
        So may an iterable of a text's pieces, such as a language model's tokens. Another thread reads it.
        """
        chosen = SynthesisOptions.from_keywords(options)
        if isinstance(text, Iterable) and not isinstance(text, str | bytes | Document | Chapter):
            return _stream_pieces(self._live(chosen), text)
        if isinstance(text, AsyncIterable):
            raise UserError("The text is an async iterable. Give it to astream.")
        return self._speak(text, chosen, early=True)

    async def astream(
        self, text: str | Document | Chapter | Iterable[str] | AsyncIterable[str], **options: Any
    ) -> AsyncIterator[Speech]:
        """`stream` for `async for`, which also takes an async iterable. The work is done on other threads."""
        import asyncio

        from tf_tts.text.live_async import async_takes

        if not isinstance(text, AsyncIterable):
            parts = await asyncio.to_thread(self.stream, text, **options)
            while part := await asyncio.to_thread(next, parts, None):
                yield part
            return
        live = await asyncio.to_thread(self._live, SynthesisOptions.from_keywords(options))
        async with contextlib.aclosing(async_takes(live.text, text, asyncio.to_thread)) as all_taken:
            async for taken in all_taken:
                parts = live.say(taken)
                while part := await asyncio.to_thread(next, parts, None):
                    yield part
        live.require_speech()

    def vocode(self, mel: np.ndarray, **options: Any) -> Speech:
        """From log-mels [frames, mels]. It takes `seed`, `pitch`, `volume`, `sample_rate`, `sigma` and `denoise`."""
        if idle := sorted(set(options) - {"seed", "pitch", "volume", "sample_rate", "sigma", "denoise"}):
            raise UserError(f"{idle[0]} does nothing for a mel. Leave it out.")
        return vocode_mel(self._engine.vocoder, mel, SynthesisOptions.from_keywords(options))

    def sentences(self, text: str) -> list[str]:
        """The normalised pieces that `synthesize` would speak. Raises `UserError` if there are none."""
        return [segment.text for segment in self._read(text, SynthesisOptions()).segments]

    def pronounce(self, text: str, *, date_order: str = "mdy") -> list[str]:
        """The same pieces as the model gets them, with phonemes in braces. A SavedModel takes each as its `text`."""
        parsed = self._read(text, SynthesisOptions(date_order=date_order))
        parsed.warn()
        return [self._engine.symbols(segment) for segment in parsed.segments]

    def _engine_for(self, options: SynthesisOptions) -> Engine:
        return self._load_cloning() if options.references and self._load_cloning else self._engine

    def _live(self, options: SynthesisOptions) -> LiveSpeech:
        return LiveSpeech(self._engine_for(options), options, MAX_TEXT_CHARACTERS, early=True)

    def _speak(self, text: str | Document | Chapter, options: SynthesisOptions, *, early: bool) -> Iterator[Speech]:
        engine = self._engine_for(options)
        if isinstance(text, Document | Chapter):
            require_no_text_format(options)
            engine.require_speech(text, options)
            parts = (part for parsed in engine.read_sections(text, options) for part in parsed.parts)
            return engine.speak(parts, options, early=early, retry=True)
        parsed = self._read(text, options)
        parsed.warn()
        return engine.speak(parsed.parts, options, early=early)

    def _read(self, text: str, options: SynthesisOptions) -> ParsedText:
        require_type("text", text, str, "a string")
        _check_length(len(text))
        return self._engine_for(options).read(text, options)


def require_no_text_format(options: SynthesisOptions) -> None:
    if options.text_format:
        raise UserError("text_format does nothing for a document, which is already parsed. Leave it out.")


def _stream_pieces(live: LiveSpeech, pieces: Iterable[str]) -> Iterator[Speech]:
    for taken in takes(live.text, pieces):
        yield from live.say(taken)
    live.require_speech()


def _check_length(characters: int, remedy: str = "Give") -> None:
    if characters > MAX_TEXT_CHARACTERS:
        raise UserError(f"The text has {characters:,} characters. {remedy} at most {MAX_TEXT_CHARACTERS:,} at a time.")
