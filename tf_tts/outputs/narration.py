"""Speaking a document of any length, a section at a time, in memory that does not grow."""

import contextlib
from collections.abc import Generator, Iterable, Iterator, Sequence

from tf_tts.outputs.progress import ProgressBar, Tally
from tf_tts.outputs.unfinished import UnfinishedWork
from tf_tts.runtime.engine import Engine
from tf_tts.runtime.options import SynthesisOptions
from tf_tts.runtime.speech import Speech, delayed, silence
from tf_tts.text.documents.form import Chapter, Document, characters_in, parts_of
from tf_tts.text.front_end import Segment

_Section = tuple[int, Sequence[Segment | float]]  # its share of the characters, and its parts


class Narration:
    def __init__(
        self,
        engine: Engine,
        options: SynthesisOptions,
        tally: Tally,
        kept: UnfinishedWork | None,
        *,
        early: bool,
        margins: tuple[float, float] | None = None,
    ) -> None:
        """`margins` are the seconds of silence before and after each chapter, in place of its text's own."""
        self._margins = margins
        self._engine, self._options, self._tally, self._kept, self._early = engine, options, tally, kept, early

    def speak(self, document: Document, *, joined: bool) -> Generator[tuple[int, Speech], None, None]:
        """Each part, with its chapter's index. Unless the chapters are `joined`, each starts its times anew."""
        rate, samples, last, after_words = self._engine.sample_rate(self._options), 0, 0, False
        with contextlib.closing(ProgressBar(characters_in(parts_of(document)))) as progress:
            for index, characters, parts in self._sections(document):
                if not joined and index != last:
                    samples, after_words = 0, False
                if after_words and isinstance(parts[0], Segment):
                    for part in silence(self._options.sentence_pause * parts[0].pause, self._engine.audio, rate):
                        samples += len(part.audio)
                        yield last, part
                if len(document.chapters) > 1:
                    progress.place = f"chapter {index + 1} of {len(document.chapters)}, "
                start, last, after_words = samples / rate, index, isinstance(parts[-1], Segment)
                for part in self._section(parts, document.chapters[index].number, characters, progress):
                    samples += len(part.audio)
                    yield index, delayed(part, start)

    def _sections(self, document: Document) -> Iterator[tuple[int, int, Sequence[Segment | float]]]:
        """Those with a word or a pause, each with its chapter's index and its share of the characters."""
        characters, reported = 0, set[str]()
        for index, chapter in enumerate(document.chapters):
            sections = self._read(chapter, reported)
            for size, parts in _within_margins(sections, *self._margins) if self._margins else sections:
                characters += size
                if parts:
                    yield index, characters, parts
                    characters = 0

    def _read(self, chapter: Chapter, reported: set[str]) -> Iterator[_Section]:
        for section in self._engine.sections(chapter, self._options):
            parsed = self._engine.read_parts(section, self._options)
            parsed.warn(reported)
            yield characters_in(section), parsed.parts

    def _section(
        self, parts: Sequence[Segment | float], chapter: int, characters: int, progress: ProgressBar
    ) -> Iterator[Speech]:
        name = self._kept.name_of(parts) if self._kept else ""
        if self._kept and (earlier := self._kept.replay(name)):
            yield from self._tally.counted(earlier)
            progress.advance(characters, skipped=True)
            return
        spoken = self._engine.speak(_counted(parts, characters, progress), self._options, early=self._early, retry=True)
        yield from (
            self._kept.keep(name, chapter, self._tally.timed(spoken)) if self._kept else self._tally.timed(spoken)
        )


def _within_margins(sections: Iterable[_Section], before: float, after: float) -> Iterator[_Section]:
    pauses: list[float] | None = None  # since the last words, once there are any
    for characters, parts in sections:
        kept: list[Segment | float] = []
        for part in parts:
            if isinstance(part, Segment):
                kept += [before, part] if pauses is None else [*pauses, part]
                pauses = []
            elif pauses is not None:
                pauses.append(part)
        yield characters, kept
    if pauses is not None:
        yield 0, [after]


def _counted(parts: Sequence[Segment | float], characters: int, progress: ProgressBar) -> Iterator[Segment | float]:
    for index, part in enumerate(parts):
        yield part
        progress.advance(characters * (index + 1) // len(parts) - characters * index // len(parts))
