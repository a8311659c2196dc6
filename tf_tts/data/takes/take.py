"""One long recording: its level over time, its pauses, and stretches of its audio. It is never held whole."""

import contextlib
import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tf_tts.audio.channels import mix_down
from tf_tts.audio.cutting import (
    FRAMES_A_SECOND,
    channels_with_speech,
    cut_at_pauses,
    decibels,
    frame_powers,
    loud_frames,
)
from tf_tts.audio.recordings import Recording, UnreadableAudio, open_recording, resample
from tf_tts.data.cues import TranscribedWord
from tf_tts.dependencies import without_native_notices
from tf_tts.errors import UserError

MARGIN_SECONDS = 0.15  # of quiet, left at each end of a clip
_CLICK_SECONDS = 0.15


class Passage(NamedTuple):
    """A stretch of a take, in seconds, that will be a clip or be left out."""

    start: float
    end: float
    text: str = ""
    words: tuple[TranscribedWord, ...] = ()  # timed from the take's start
    warnings: tuple[str, ...] = ()
    left_out: str = ""  # why

    def flagged(self, *warnings: str) -> "Passage":
        return self._replace(warnings=(*self.warnings, *warnings))


def _quietly(blocks: Iterator[np.ndarray]) -> Iterator[np.ndarray]:
    """The MP3 decoder prints a line for each flaw that it mends."""
    while True:
        with without_native_notices():
            block = next(blocks, None)
        if block is None:
            return
        yield block


class Take:
    def __init__(self, path: Path, name: str) -> None:
        self.path, self.name = path, name
        digest = hashlib.sha256()
        with self._opened() as recording:
            self.rate, self.kind = recording.rate, recording.kind
            hop, rest, samples = max(self.rate // FRAMES_A_SECOND, 1), np.zeros((0, recording.channels), "f4"), 0
            parts = [rest]
            for block in recording.blocks:
                samples += len(block)
                digest.update(block.tobytes())
                whole, rest = np.split(joined := np.concatenate([rest, block]), [len(joined) // hop * hop])
                parts.append(frame_powers(whole, hop))
        self.seconds, self.digest, self._frame = samples / self.rate, digest.hexdigest(), hop / self.rate
        powers = np.concatenate(parts)
        levels = decibels(np.sqrt(powers[:, channels_with_speech(powers)].mean(axis=1)))
        self._levels = np.concatenate([levels, levels[-1:]])  # the last stands for what is left over
        self._loud = loud_frames(self._levels)
        edges = np.flatnonzero(np.diff(self._loud, prepend=True, append=True))
        self._pauses = edges.reshape(-1, 2) * self._frame

    @contextlib.contextmanager
    def _opened(self) -> Iterator[Recording]:
        try:
            with contextlib.ExitStack() as stack:
                with without_native_notices():
                    recording = stack.enter_context(open_recording(self.path))
                yield recording._replace(blocks=_quietly(recording.blocks))
        except UnreadableAudio as reason:
            raise UserError(f"{self.path} {reason}.") from reason

    def stretches(self, min_pause: float, shortest: float, longest: float) -> list[Passage]:
        """Its speech, cut by level alone."""
        limits = (int(seconds / self._frame + 1e-6) for seconds in (min_pause, shortest, longest))
        found = [Passage(start * self._frame, end * self._frame) for start, end in cut_at_pauses(self._levels, *limits)]
        return [passage for passage in found if passage.end - passage.start >= _CLICK_SECONDS]

    def pauses(self, start: float, end: float) -> np.ndarray:
        """The starts and ends [pauses, 2] of all quiet, however brief, that touches that time."""
        first, last = np.searchsorted(self._pauses[:, 1], start - 1e-6), np.searchsorted(self._pauses[:, 0], end + 1e-6)
        return self._pauses[first:last]

    def loud_seconds(self, start: float, end: float) -> float:
        first, last = (max(round(time / self._frame), 0) for time in (start, end))
        return float(self._loud[first:last].sum() * self._frame)

    def with_margins(self, passage: Passage) -> tuple[float, float]:
        """Its times with some of the quiet on each side, but no more than half of the way to other sound."""
        start, end = passage.start, passage.end
        for first, last in self.pauses(start, start):
            start = max(start - MARGIN_SECONDS, min(start, (first + last) / 2) if first else 0)
        for first, last in self.pauses(end, end):
            end = min(end + MARGIN_SECONDS, max(end, (first + last) / 2) if last < self.seconds else last)
        return start, min(end, self.seconds)

    def read(self, spans: Iterable[tuple[float, float]]) -> Iterator[np.ndarray]:
        """float32 [samples, channels] for each span, in order of their starts. Not every format can seek."""
        with self._opened() as recording:
            held, offset = np.zeros((0, recording.channels), np.float32), 0
            for span in spans:
                start, end = (round(time * self.rate) for time in span)
                while True:
                    passed = min(max(start - offset, 0), len(held))
                    held, offset = held[passed:], offset + passed
                    if offset + len(held) >= end or (block := next(recording.blocks, None)) is None:
                        break
                    held = np.concatenate([held, block])
                yield held[: max(end - offset, 0)]

    def read_mono(self, spans: Iterable[tuple[float, float]], rate: int) -> Iterator[np.ndarray]:
        """Each span is mixed down by itself, since a take may be joined from several recordings."""
        return (resample(mix_down(audio, self.rate).waveform, self.rate, rate) for audio in self.read(spans))
