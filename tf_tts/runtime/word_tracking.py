"""Following an attention decoder through its words: whether each gets time, and when it may stop.

A Tacotron drops a word in three ways. It stops before the word, its attention leaps over the word, or its frames
stay silent after a pause while attention moves through the word.
"""

import enum
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tf_tts.text.symbols import is_sound

FOCUSED = 0.2  # a lower peak says nothing of where attention is, unless it is over half of the voice's usual one
SECONDS_A_SOUND = 0.005  # of attention; a quick "a" gets four times as much
# A word after a pause counts only the time in which it is loud. A first try that is in doubt costs little to repeat.
LOUD_SECONDS, RETRIED_LOUD_SECONDS = 0.055, 0.015
LOUD = (0.65, 0.85)  # where a step starts to be loud and where it wholly is, between the softest and the loudest so far
PASSED_SECONDS = 0.1  # attention must stay past a word for so long, since its peak can flicker
STALLED_SECONDS = 0.4  # after a stop that came too early, attention has so long to move on


class Kind(enum.IntEnum):
    OTHER = 0
    SOUND = 1
    APOSTROPHE = 2  # part of a word, between two sounds
    PAUSE = 3


def kinds_of(symbols: Sequence[str]) -> np.ndarray:
    marks = {"'": Kind.APOSTROPHE} | dict.fromkeys(",;:.!?", Kind.PAUSE)
    return np.array([Kind.SOUND if is_sound(each) else marks.get(each, Kind.OTHER) for each in symbols], np.int32)


class Levels(NamedTuple):
    """Of a sentence's steps so far. Frames are standardised, so only their range tells what is loud."""

    softest: float = math.inf
    loudest: float = -math.inf


def low_bands(mel_bins: int) -> int:
    """How many bands make a step's level. Those hold a vowel, and not a breath."""
    return math.ceil(mel_bins / 3)


class _Word(NamedTuple):
    first: int
    end: int
    seconds: float  # that it must get
    must_be_loud: bool


class WordTracker:
    """For one run of the decoder, over symbols of these `kinds` [N].

    The run may start at a word that was dropped `after_pause`. On its `last_try`, that word cannot fail the run.
    """

    def __init__(
        self, kinds: np.ndarray, step_seconds: float, levels: Levels, *, after_pause: bool, last_try: bool
    ) -> None:
        self._words, self._step_seconds, self.levels = _words_in(kinds, after_pause), step_seconds, levels
        self._final = min(self._words[-1].end if self._words else 0, len(kinds) - 1)
        self._times = np.zeros((2, len(kinds)), np.float32)  # each symbol's steps of attention: all, and the loud ones
        self._arrivals = [0]  # for each symbol up to the peak, the step since which the peak has been there or past it
        self._due = int(last_try)  # the first word that has not had its time
        self._last_try, self._furthest, self._heights = last_try, 0, 0.0  # the sum of the peaks' weights
        self._stalled: int | None = None  # steps since a stop that came too early
        self.steps, self.ended = 0, False

    def add(self, frames: np.ndarray, stops: bool, weights: np.ndarray) -> None:
        """One step: its `frames` [r, mels], whether the stop net fired, and its attention `weights` [N]."""
        self._times[0] += weights
        self._times[1] += self._loudness(frames) * weights
        self._heights += (height := float(weights[peak := int(weights.argmax())]))
        if height >= min(FOCUSED, self._heights / (self.steps + 1) / 2):
            del self._arrivals[peak + 1 :]
            self._arrivals += [self.steps] * (peak + 1 - len(self._arrivals))
        peak, words, self.steps = len(self._arrivals) - 1, self._words, self.steps + 1
        while self._due < len(words) and words[self._due].first <= peak and self._had_time(words[self._due]):
            self._due += 1
        if peak > self._furthest:
            self._furthest, self._stalled = peak, None
        if self._stalled is not None or stops:
            self._stalled = (self._stalled or 0) + 1
        passed = self._due + 1 < len(words) and self._lasts(self._since(words[self._due + 1].first), PASSED_SECONDS)
        self.ended = passed or (stops and peak >= self._final) or self._lasts(self._stalled or 0, STALLED_SECONDS)

    @property
    def due(self) -> _Word | None:
        """The first word that has not had its time. Once the run has ended, it was dropped."""
        return self._words[self._due] if self._due < len(self._words) else None

    @property
    def steps_before_due(self) -> int:
        """No later step can take these back."""
        return self.steps - (self._since(self.due.first) if self.due else 0)

    @property
    def last_try_failed(self) -> bool:
        return self._last_try and not self._had_time(self._words[0])

    def _since(self, symbol: int) -> int:
        return self.steps - self._arrivals[symbol] if symbol < len(self._arrivals) else 0

    def _lasts(self, steps: int, seconds: float) -> bool:
        return steps >= steps_in(seconds, self._step_seconds)

    def _had_time(self, word: _Word) -> bool:
        steps = self._times[int(word.must_be_loud), word.first : word.end].sum()
        return bool(steps * self._step_seconds >= word.seconds)

    def _loudness(self, frames: np.ndarray) -> float:
        low = frames[:, : low_bands(frames.shape[1])]
        level = float(low.sum()) / low.size
        softest, loudest = self.levels = Levels(min(self.levels.softest, level), max(self.levels.loudest, level))
        share = 1 - (loudest - level) / max(loudest - softest, 1e-6)
        return min(max((share - LOUD[0]) / (LOUD[1] - LOUD[0]), 0.0), 1.0)


def steps_in(seconds: float, step_seconds: float) -> int:
    return math.ceil(seconds / step_seconds)


def _words_in(kinds: np.ndarray, first_after_pause: bool) -> list[_Word]:
    sounds = np.pad(kinds == Kind.SOUND, 1)
    inside = sounds[1:-1] | (kinds == Kind.APOSTROPHE) & sounds[:-2] & sounds[2:]
    pauses, words = np.cumsum(kinds == Kind.PAUSE).tolist(), list[_Word]()
    for first, end in np.flatnonzero(np.diff(inside, prepend=False, append=False)).reshape(-1, 2).tolist():
        if pauses[first] > pauses[words[-1].first] if words else first_after_pause:
            words.append(_Word(first, end, LOUD_SECONDS if words else RETRIED_LOUD_SECONDS, True))
        else:
            words.append(_Word(first, end, SECONDS_A_SOUND * (end - first), False))
    return words
