"""Speech at a set level, a passage at a time. A passage waits in a temporary file until its gains are known."""

import contextlib
import dataclasses
import logging
import tempfile
from collections.abc import Generator, Iterable, Iterator

import numpy as np

from tf_tts.audio.leveling import Level, Measures, find_gains, leveled
from tf_tts.audio.loudness import BLOCK, CONTEXT, STRETCH, whole_windows
from tf_tts.outputs.background import made_ahead
from tf_tts.outputs.paths import OutputPaths
from tf_tts.runtime.speech import Speech
from tf_tts.store import storage
from tf_tts.store.output_files import draft_folder, naming_failure

log = logging.getLogger(__name__)

PASSAGE_SECONDS = 300  # a longer chapter has several
_LIVE_SECONDS = 60  # of earlier speech, by which a sentence that cannot wait is measured
_BRIEF_SECONDS = 2
_MOST_MISS = 0.4  # decibels
_BLOCK_BYTES = BLOCK * np.dtype(np.float32).itemsize


class _Passage:
    """Whole sentences of one chapter."""

    def __init__(self, chapter: int, first: Speech, targets: OutputPaths) -> None:
        self.chapter, self.rate, self.samples = chapter, first.sample_rate, 0
        self._keeps_spectra = bool(targets.mel or targets.plot)
        self._empty = Speech(first.audio[:0].copy(), self.rate, first.mel[:0].copy())
        self._notes: list[Speech] = []  # parts without their audio
        self._turns: list[tuple[int, str | None]] = [(0, first.voice)]  # the block at which each voice starts
        path = storage.join(targets.audio, "0001") if targets.ending else targets.audio
        folder = draft_folder(path) if targets.is_stored else None  # the system's own may be in memory
        self._file = tempfile.SpooledTemporaryFile(1 << 20, dir=folder)  # noqa: SIM115

    @property
    def _blocks(self) -> int:
        return -(-self.samples // BLOCK) or 1

    def add(self, part: Speech) -> None:
        if part.voice != self._turns[-1][1] and part.audio.any():  # a pause is nobody's
            self._turns.append((self.samples // BLOCK, part.voice))
        self._file.write(part.audio.astype(np.float32, copy=False).tobytes())
        self.samples += len(part.audio)
        if self._keeps_spectra:
            self._notes.append(dataclasses.replace(part, audio=self._empty.audio))
        elif part.words:
            self._notes.append(dataclasses.replace(self._empty, words=part.words))

    def as_whole_file(self) -> "_Passage":
        """Meters differ over a last window that is not whole, which tells in a brief file. Silence completes it."""
        if self.samples < _BRIEF_SECONDS * self.rate:
            missing = whole_windows(self.samples, self.rate) - self.samples
            self.add(dataclasses.replace(self._empty, audio=np.zeros(missing, np.float32)))
        return self

    def close(self) -> None:
        self._file.close()

    def _stretches(self, voices: dict[str | None, int]) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Blocks with their context, and the index of each one's voice. New names are added to `voices`."""
        starts = [start for start, _ in self._turns[1:]]
        indices = np.array([voices.setdefault(name, len(voices)) for _, name in self._turns], np.uint16)
        for first in range(-CONTEXT, self._blocks - CONTEXT, STRETCH):
            blocks = np.zeros((STRETCH + 2 * CONTEXT, BLOCK), np.float32)
            within = blocks[max(-first, 0) :].reshape(-1)
            self._file.seek(max(first, 0) * _BLOCK_BYTES)
            samples = np.frombuffer(self._file.read(within.nbytes), np.float32)
            within[: len(samples)] = samples
            yield blocks, indices[np.searchsorted(starts, np.arange(first, first + len(blocks)), "right")]

    def measures(self, voices: dict[str | None, int]) -> Measures:
        whole = Measures.joined(Measures.of(*stretch, self.rate) for stretch in self._stretches(voices))
        return Measures(*(values[: self._blocks] for values in whole))

    def parts(self, voices: dict[str | None, int], gains: np.ndarray, ceiling: float) -> Iterator[Speech]:
        """First its words and spectra, and then its audio."""
        yield from self._notes
        left = self.samples
        for blocks, indices in self._stretches(voices):
            audio = leveled(blocks, gains[indices], ceiling, self.rate)[:left]
            left -= len(audio)
            yield dataclasses.replace(self._empty, audio=audio)


def _passages(
    parts: Iterable[tuple[int, Speech]], targets: OutputPaths, seconds: float
) -> Generator[_Passage | None, None, None]:
    """Gives None after each part that completes none, so that it can be stopped there."""
    passage, last, opens_file = None, None, True
    try:
        for chapter, part in parts:
            if last is not None and chapter != last:
                yield passage.as_whole_file() if passage and opens_file and targets.ending else passage
                passage, opens_file = None, bool(targets.ending)
            last = chapter
            passage = passage or _Passage(chapter, part, targets)
            passage.add(part)
            if passage.samples > seconds * passage.rate and (part.words or not part.audio.any()):
                yield passage
                passage, opens_file = None, False
            else:
                yield None
        yield passage.as_whole_file() if passage and opens_file else passage
    except BaseException:
        if passage:
            passage.close()
        raise


def at_level(
    parts: Iterable[tuple[int, Speech]], targets: OutputPaths, *, live: bool, ahead: bool = False
) -> Generator[tuple[int, Speech], None, None]:
    """Each part has its chapter's index. The level is the one that `targets` asks for.

    A `live` passage is a sentence. With `ahead`, another thread takes the next passage's parts meanwhile.
    """
    level, passages = targets.level, _passages(parts, targets, 0 if live else PASSAGE_SECONDS)
    seconds, chapter, has_warned = _LIVE_SECONDS if live else PASSAGE_SECONDS, None, False
    earlier: list[Measures] = []
    voices: dict[str | None, int] = {}
    with naming_failure(targets.audio), contextlib.closing(made_ahead(passages) if ahead else passages) as waiting:
        for passage in filter(None, waiting):
            with contextlib.closing(passage):
                own, rate = passage.measures(voices), passage.rate
                # A short passage alone would say little of a voice's usual level, so what came before it counts too.
                recent = Measures.joined([*earlier, own] if passage.chapter == chapter else [own])
                earlier, chapter = [recent.last(max(len(own.peak), seconds * rate // BLOCK))], passage.chapter
                gains, miss = find_gains(earlier[0], level, rate)
                if abs(miss) > _MOST_MISS and not has_warned:
                    has_warned = True
                    log.warning(
                        "Some speech stays %.1f dB too soft, as its peaks leave no room. %s", -miss, _remedy(level)
                    )
                gains = np.pad(gains, (0, len(voices) - len(gains)))
                yield from ((chapter, part) for part in passage.parts(voices, gains, level.ceiling))


def _remedy(level: Level) -> str:
    return "Shorten its pauses." if np.isfinite(level.rms[0]) else "Lower --loudness, or write WAV or FLAC."


def mastered(parts: Iterable[Speech], targets: OutputPaths, *, live: bool = False) -> Iterable[Speech]:
    """One chapter's parts, at a level if `targets` asks for one."""
    if not targets.mastering:
        return parts
    return (part for _, part in at_level(((0, part) for part in parts), targets, live=live))
