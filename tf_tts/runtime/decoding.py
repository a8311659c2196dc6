"""The decoding loop: an `Acoustic` made of a backend that can take an attention decoder's steps."""

import collections
import dataclasses
import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from tf_tts.audio.settings import AudioSettings
from tf_tts.errors import UserError
from tf_tts.runtime import draws
from tf_tts.runtime.frames import WHOLE, Arrays, Frames, apply_in_windows
from tf_tts.runtime.options import CAP_SECONDS, CAP_SECONDS_A_SYMBOL, SynthesisOptions
from tf_tts.runtime.protocols import Timing
from tf_tts.runtime.word_tracking import Levels, WordTracker, kinds_of
from tf_tts.text.front_end import NO_CUES, Cues

_FIRST_SECONDS, _DOUBLINGS = 0.15, 4  # the first audio comes soon, and later blocks waste less on their margins
RETRY_DROPOUT, _RETRY_WINDOW = 0.25, 6
REPEATS = 2  # of a run that drops its first word
_LONGEST_MOVE = 4  # symbols in a step; fast speech at a large r passes several


class DecoderSpec(NamedTuple):
    reduction: int  # frames a step
    prenet_units: int  # of all of its layers
    prenet_dropout: float  # the voice's own
    postnet_reach: int | None  # how many frames to either side an output depends on, or None for all
    takes_window: bool = True


class Steps(NamedTuple):
    frames: np.ndarray  # [S * r, mels], before the postnet
    stop: np.ndarray  # [S], probabilities
    alignment: np.ndarray  # [S, symbols]


class DecoderBackend(Protocol):
    stride: int  # the most steps to ask for at once; those past a sentence's end are wasted

    def encode(self, ids: np.ndarray, speaker: np.ndarray, window: int | None) -> Any:
        """The state before the first step. A `window` of None is the voice's own."""

    def step(self, state: Any, prenet_factors: np.ndarray) -> tuple[Any, Steps]:
        """Takes a step for each row of the factors [S, prenet_units]."""

    def postnet(self, frames: np.ndarray) -> Arrays:
        """[T, mels] to `mel` and, if the voice predicts it, `linear`."""


class Autoregressive:
    takes_cues = False

    def __init__(
        self, backend: DecoderBackend, spec: DecoderSpec, audio: AudioSettings, symbols: Sequence[str]
    ) -> None:
        self.backend, self.spec, self.audio, self.kinds = backend, spec, audio, kinds_of(symbols)

    def check(self, options: SynthesisOptions) -> None:
        if options.attention_window is not None and not self.spec.takes_window:
            raise UserError("--attention_window is fixed in a version 1 LiteRT export. Leave it out, or export again.")

    def second_try(self, options: SynthesisOptions) -> SynthesisOptions:
        """Other dropout may lead the decoder out of a loop, and a window keeps attention from going back."""
        return dataclasses.replace(
            options,
            seed=options.seed ^ 1,
            prenet_dropout=options.prenet_dropout or self.spec.prenet_dropout or RETRY_DROPOUT,
            attention_window=(options.attention_window or _RETRY_WINDOW) if self.spec.takes_window else None,
        )

    def __call__(
        self,
        ids: np.ndarray,
        speaker: np.ndarray,
        options: SynthesisOptions,
        lead: int | None = None,
        cues: Cues = NO_CUES,
    ) -> "_Decoding":
        return _Decoding(self, ids, speaker, options, lead)


class _Decoding:
    """One sentence's `SentenceStream`."""

    def __init__(
        self, model: Autoregressive, ids: np.ndarray, speaker: np.ndarray, options: SynthesisOptions, lead: int | None
    ) -> None:
        self._backend, self._spec, self._frame_rate = model.backend, model.spec, model.audio.frames_per_second
        self._ids, self._speaker, self._options, self._lead = ids, speaker, options, lead
        self._kinds = model.kinds[ids] * (not options.runs_to_cap)  # one unbroken run is wanted, so no word is tracked
        self._step_seconds = model.spec.reduction / self._frame_rate
        self._alignments: list[np.ndarray] = []  # each step's, over the symbols of its run
        self._dropped: list[int] = []
        self._stopped = False

    def __iter__(self) -> Iterator[Frames]:
        return apply_in_windows(
            self._decode(), lambda frames, _: self._backend.postnet(frames.decoded), self._spec.postnet_reach
        )

    def timing(self) -> Timing:
        alignment = np.zeros((len(self._alignments), len(self._ids)), np.float32)
        for row, weights in zip(alignment, self._alignments, strict=True):
            row[-len(weights) :] = weights
        path = best_path(alignment)
        starts = self._spec.reduction * np.searchsorted(path, np.arange(path[-1] + 1))
        return Timing(starts, alignment, not self._stopped, tuple(self._dropped))

    def _cap(self) -> int:
        # In float32, so that it rounds as a SavedModel's does.
        seconds = np.float32(CAP_SECONDS) + np.float32(CAP_SECONDS_A_SYMBOL) * np.float32(len(self._ids))
        return self._options.max_frames or int(seconds * np.float32(self._frame_rate))

    def _block_sizes(self) -> Iterator[int]:
        if self._lead is None or self._spec.postnet_reach is None:
            return iter([WHOLE])
        first = round(_FIRST_SECONDS * self._frame_rate)
        later = (first << min(index, _DOUBLINGS) for index in itertools.count(1))
        return itertools.chain([first + self._lead + self._spec.postnet_reach], later)

    def _decode(self) -> Iterator[Frames]:
        cap, reduction, sizes = self._cap(), self._spec.reduction, self._block_sizes()
        made, given, wanted = list[np.ndarray](), 0, next(sizes)
        for frames in self._steps(math.ceil(cap / reduction)):
            if len(made) * reduction >= wanted:
                yield Frames(decoded=np.concatenate(made), last=False)
                made, given, wanted = [], given + len(made) * reduction, next(sizes)
            made.append(frames)
        yield Frames(decoded=np.concatenate(made)[: cap - given])

    def _steps(self, most: int) -> Iterator[np.ndarray]:
        """Each step's frames, once they are sure to stay. From a word that is dropped, the decoder starts anew."""
        start, repeats, after_pause, levels = 0, 0, False, Levels()
        threshold = float(np.float32(self._options.stop_threshold))  # rounded as a SavedModel's is
        while room := most - len(self._alignments):
            tracker = WordTracker(
                self._kinds[start:], self._step_seconds, levels, after_pause=after_pause, last_try=repeats == REPEATS
            )
            held, given = collections.deque[tuple[np.ndarray, np.ndarray]](), 0
            for frames, stop, weights in self._run(self._ids[start:], room, repeats):
                tracker.add(frames, stop > threshold, weights)
                held.append((frames, weights))
                at_cap = tracker.steps == room and not tracker.ended
                for _ in range((room if at_cap else tracker.steps_before_due) - given):
                    frames, weights = held.popleft()
                    self._alignments.append(weights)
                    given += 1
                    yield frames
                if tracker.ended:
                    break
            if tracker.last_try_failed:
                self._dropped.append(start)
            if not tracker.ended or not (word := tracker.due):
                self._stopped = tracker.ended
                return
            start, repeats = start + word.first, 0 if word.first else repeats + 1
            after_pause, levels = word.must_be_loud, tracker.levels

    def _run(self, ids: np.ndarray, steps: int, repeats: int) -> Iterator[tuple[np.ndarray, float, np.ndarray]]:
        """Each step's frames, stop and alignment. A run that `repeats` another differs from it by its dropout."""
        backend, spec, options = self._backend, self._spec, self._options
        dropout = spec.prenet_dropout if options.prenet_dropout is None else options.prenet_dropout
        dropout = max(dropout, RETRY_DROPOUT) if repeats else dropout
        factors = draws.prenet_factors(options.seed ^ repeats, dropout, steps, spec.prenet_units)
        state = backend.encode(ids, self._speaker, options.attention_window)
        for taken in range(0, steps, backend.stride):
            state, made = backend.step(state, factors[taken : taken + backend.stride])
            frames = made.frames.reshape(len(made.stop), spec.reduction, -1)
            yield from zip(frames, made.stop.tolist(), made.alignment, strict=True)


def best_path(alignment: np.ndarray) -> np.ndarray:
    """The symbol at each step, [steps], on the likeliest way through [steps, symbols] that never goes back."""
    scores = np.log(np.nan_to_num(alignment) + 1e-8)
    padded = np.full((len(scores), _LONGEST_MOVE + scores.shape[1]), -np.inf)
    totals, origins = padded[:, _LONGEST_MOVE:], np.lib.stride_tricks.sliding_window_view(padded, _LONGEST_MOVE + 1, 1)
    totals[0] = scores[0]
    for step in range(1, len(scores)):
        totals[step] = scores[step] + origins[step - 1].max(axis=1)
    path = [int(totals[-1].argmax())]
    for step in range(len(scores) - 2, -1, -1):
        path.append(path[-1] - _LONGEST_MOVE + int(origins[step, path[-1]].argmax()))
    return np.array(path[::-1])
