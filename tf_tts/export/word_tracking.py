"""What `runtime.word_tracking` does, for a batch and in TensorFlow ops."""

from typing import NamedTuple

import tensorflow as tf

from tf_tts.runtime import word_tracking as rules
from tf_tts.runtime.word_tracking import Kind

_NEVER = 1 << 30


class Tracked(NamedTuple):
    """What a `BatchWordTracker` carries from step to step. Each is [B] unless it says otherwise."""

    steps: tf.Tensor
    times: tf.Tensor  # [B, N]: each symbol's steps of attention, of the kind that its word counts
    arrivals: tf.Tensor  # [B, N]: the step since which the peak has been at a symbol or past it
    heights: tf.Tensor  # the sum of the peaks' weights
    peak: tf.Tensor
    furthest: tf.Tensor
    due: tf.Tensor  # the first symbol of the first word that has not had its time, or N
    stalled: tf.Tensor  # steps since a stop that came too early, or 0
    levels: tf.Tensor  # [B, 2]: the softest and the loudest
    ended: tf.Tensor


def _at(values: tf.Tensor, places: tf.Tensor) -> tf.Tensor:
    """[B, N] at places [B] or [B, M], of which those past the end mean the last."""
    return tf.gather(values, tf.minimum(places, tf.shape(values)[1] - 1), batch_dims=1)


class BatchWordTracker:
    """For `kinds` [B, N] of `lengths` [B]. `after_pause` and `last_try` are bool [B]."""

    def __init__(
        self, kinds: tf.Tensor, lengths: tf.Tensor, step_seconds: float, after_pause: tf.Tensor, last_try: tf.Tensor
    ) -> None:
        self._size, self._step_seconds, self._last_try = tf.shape(kinds)[1], step_seconds, last_try
        self._places = places = tf.range(self._size)[None]
        kinds = tf.where(places < lengths[:, None], kinds, int(Kind.OTHER))
        sounds = tf.pad(tf.equal(kinds, int(Kind.SOUND)), [[0, 0], [1, 1]])
        inside = sounds[:, 1:-1] | tf.equal(kinds, int(Kind.APOSTROPHE)) & sounds[:, :-2] & sounds[:, 2:]
        around = tf.pad(inside, [[0, 0], [1, 1]])
        self._starts, ends = inside & ~around[:, :-2], inside & ~around[:, 2:]
        # Each symbol's word, counted from 1. What lies between two words goes with the former.
        numbers, ended = (tf.cumsum(tf.cast(each, tf.int32), axis=1) for each in (self._starts, ends))
        self._firsts, self._lasts, self._next_firsts, earlier_firsts = (
            tf.searchsorted(counts, numbers + shift)
            for counts, shift in ((numbers, 0), (ended, 0), (numbers, 1), (numbers, -1))
        )
        pauses = tf.cumsum(tf.cast(tf.equal(kinds, int(Kind.PAUSE)), tf.int32), axis=1)
        later = numbers > 1
        self._loud = tf.where(later, _at(pauses, self._firsts) > _at(pauses, earlier_firsts), after_pause[:, None])
        self._seconds = tf.where(
            self._loud,
            tf.where(later, rules.LOUD_SECONDS, rules.RETRIED_LOUD_SECONDS),
            rules.SECONDS_A_SOUND * tf.cast(self._lasts + 1 - self._firsts, tf.float32),
        )
        self._final = tf.minimum(tf.reduce_max(tf.where(inside, places + 1, 0), axis=1), lengths - 1)

    def start(self, levels: tf.Tensor) -> Tracked:
        zeros, due = tf.zeros_like(self._final), self._first_of(self._starts, tf.cast(self._last_try, tf.int32))
        arrivals = tf.where(self._places > 0, _NEVER, zeros[:, None])
        times = tf.zeros_like(self._seconds)
        return Tracked(zeros, times, arrivals, times[:, 0], zeros, zeros, due, zeros, levels, zeros > 0)

    def add(self, now: Tracked, frames: tf.Tensor, stops: tf.Tensor, weights: tf.Tensor) -> Tracked:
        """One step: its `frames` [B, r, mels], whether the stop net fired [B], and its attention `weights` [B, N]."""
        level = tf.reduce_mean(frames[:, :, : rules.low_bands(frames.shape[2])], axis=[1, 2])
        softest, loudest = tf.minimum(now.levels[:, 0], level), tf.maximum(now.levels[:, 1], level)
        share = 1 - (loudest - level) / tf.maximum(loudest - softest, 1e-6)
        loudness = tf.clip_by_value((share - rules.LOUD[0]) / (rules.LOUD[1] - rules.LOUD[0]), 0.0, 1.0)
        times = now.times + weights * tf.where(self._loud, loudness[:, None], 1.0)
        heights = now.heights + (height := tf.reduce_max(weights, axis=1))
        focused = height >= tf.minimum(rules.FOCUSED, heights / tf.cast(now.steps + 1, tf.float32) / 2)
        peak = tf.where(focused, tf.argmax(weights, axis=1, output_type=tf.int32), now.peak)
        reached = self._places <= peak[:, None]
        arrivals = tf.where(reached, tf.minimum(now.arrivals, now.steps[:, None]), _NEVER)
        due = self._first_of(self._starts & ~(reached & self._had_time(times)), now.due)
        stalled = tf.where(peak > now.furthest, 0, now.stalled)
        stalled += tf.cast((stalled > 0) | stops, tf.int32)
        levels, furthest = tf.stack([softest, loudest], axis=1), tf.maximum(peak, now.furthest)
        after = Tracked(now.steps + 1, times, arrivals, heights, peak, furthest, due, stalled, levels, now.ended)
        passed = self._lasts_for(self._since(after, _at(self._next_firsts, due)), rules.PASSED_SECONDS)
        ended = passed | stops & (peak >= self._final) | self._lasts_for(stalled, rules.STALLED_SECONDS)
        return after._replace(ended=ended)

    def is_due(self, now: Tracked) -> tf.Tensor:
        return now.due < self._size

    def due_must_be_loud(self, now: Tracked) -> tf.Tensor:
        return _at(self._loud, now.due)

    def steps_before_due(self, now: Tracked) -> tf.Tensor:
        return now.steps - self._since(now, now.due)

    def last_try_failed(self, now: Tracked) -> tf.Tensor:
        return self._last_try & ~self._had_time(now.times)[:, 0]

    def _first_of(self, chosen: tf.Tensor, least: tf.Tensor) -> tf.Tensor:
        return tf.reduce_min(tf.where(chosen & (self._places >= least[:, None]), self._places, self._size), axis=1)

    def _since(self, now: Tracked, symbol: tf.Tensor) -> tf.Tensor:
        return tf.where(symbol <= now.peak, now.steps - _at(now.arrivals, symbol), 0)

    def _lasts_for(self, steps: tf.Tensor, seconds: float) -> tf.Tensor:
        return steps >= rules.steps_in(seconds, self._step_seconds)

    def _had_time(self, times: tf.Tensor) -> tf.Tensor:
        """Bool [B, N], which means something at each word's first symbol."""
        totals = tf.cumsum(times, axis=1)
        return (_at(totals, self._lasts) - totals + times) * self._step_seconds >= self._seconds
