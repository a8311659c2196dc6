"""Finding which frames belong to each symbol: a hidden Markov model with one Gaussian for each half of a sound.

It learns by Viterbi re-estimation from each batch, not by gradients, and so settles within some fifty steps.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy.fft
import tensorflow as tf

from tf_tts.audio import spectrogram
from tf_tts.audio.settings import AudioSettings
from tf_tts.models.layers import Module, WarmStart, masked, project
from tf_tts.models.mode import Mode
from tf_tts.text.ipa import STRESS_MARKS
from tf_tts.text.symbols import is_sound

STATES = 2  # of each symbol
_CEPSTRA = 13
_RANGE, _QUIET = 8.0, 4.0  # natural logs below a clip's loudest: where all sounds alike, and what is surely a pause
_MEMORY, _PRIOR_FRAMES, _LEAST_VARIANCE = 0.97, 0.5, 0.1
_PAUSE_COST = 25.0  # or the closure of a stop would pass for one
_NEVER = -1e7


class States(NamedTuple):
    """Each [B, symbols * STATES]. A run of marks and spaces has one state, its last, which may take no frames."""

    sounding: tf.Tensor  # bool
    pausing: tf.Tensor  # bool


def sounds_among(symbols: Sequence[str]) -> np.ndarray:
    """Whether each symbol takes frames of its own."""
    return np.array([is_sound(symbol) and symbol not in STRESS_MARKS for symbol in symbols])


def after_pause(ids: tf.Tensor) -> tf.Tensor:
    """Padding's id stands for the pause before the first sound."""
    return tf.pad(ids, [[0, 0], [1, 0]])


def symbol_ends(durations: tf.Tensor) -> tf.Tensor:
    """From each state's frames [B, S] to the frame at which each symbol ends, [B, N]."""
    return tf.cumsum(durations, axis=1)[:, STATES - 1 :: STATES]


def states_of(sounds: tf.Tensor, present: tf.Tensor) -> States:
    """From whether each symbol is a sound, and is not padding: bool [B, N]."""
    mark = tf.cast(present & ~sounds, tf.int32)
    last_mark = mark > tf.pad(mark[:, 1:], [[0, 0], [0, 1]])
    halves = ([sounds & present] * STATES, [tf.zeros_like(present)] * (STATES - 1) + [last_mark])
    return States(*map(by_state, halves))


def by_state(halves: Sequence[tf.Tensor]) -> tf.Tensor:
    """From [B, N] for each of the states to [B, N * STATES]."""
    # With `tf.stack`, LiteRT's converter writes an int64 constant that its runtime may warn of as unaligned.
    return tf.reshape(tf.concat([tf.expand_dims(half, 2) for half in halves], axis=2), [tf.shape(halves[0])[0], -1])


class Aligner(Module):
    def __init__(self, symbols: int, audio: AudioSettings) -> None:
        super().__init__("aligner")
        self._audio, self._basis = audio, scipy.fft.dct(np.eye(audio.mel_bins), norm="ortho")[:, :_CEPSTRA]
        self._width = 1 + 4 * self._basis.shape[1]
        # For each state: its frames, and the sums of their features and squares. The first state stands for pauses.
        self.moments = self.weight(
            "moments", [symbols, STATES * self._width], "zeros", trainable=False, warm_start=WarmStart.ROWS_BY_SYMBOL
        )

    def call(self, ids: tf.Tensor, states: States, mel: tf.Tensor, lengths: tf.Tensor, *, mode: Mode) -> tf.Tensor:
        """The frames of each state, int32 [B, N * STATES], for `ids` [B, N] and mels [B, T, mels] of `lengths` [B]."""
        present = tf.sequence_mask(lengths, tf.shape(mel)[1])
        powers, quiet = self._features(mel, present)
        own = tf.reshape(ids[:, :, None] * STATES + np.arange(STATES, dtype=np.int32), tf.shape(states.sounding))
        used = tf.cast(states.sounding | states.pausing, tf.int32)
        # The search wants the states in use side by side.
        places = tf.cumsum(used, axis=1) - 1
        gather = tf.one_hot(places, tf.shape(used)[1], dtype=tf.int32) * used[:, :, None]
        classes = tf.reduce_sum(gather * tf.where(states.sounding, own, 0)[:, :, None], axis=1)
        scores = tf.matmul(powers, tf.gather(self._log_densities(), classes), transpose_b=True)
        path = _best_path(scores, tf.equal(classes, 0), places[:, -1] + 1, present)
        taken = masked(tf.one_hot(path, tf.shape(used)[1]), present)
        if mode.training:
            self._learn(powers, quiet, taken, classes, mode)
        return used * tf.gather(tf.cast(tf.reduce_sum(taken, axis=1), tf.int32), tf.maximum(places, 0), batch_dims=1)

    def _features(self, mel: tf.Tensor, present: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        """1, the features and their squares, [B, T, width]; and 1 for each very quiet frame, [B, T]."""
        logs, weights = spectrogram.natural_log(mel, self._audio), tf.cast(present, tf.float32)[:, :, None]
        logs = tf.where(present[:, :, None], logs, _NEVER)
        level = tf.reduce_max(logs, axis=2)
        loudest = tf.reduce_max(level, axis=1, keepdims=True)
        cepstra = project(tf.maximum(logs, loudest[:, :, None] - _RANGE), self._basis.astype(np.float32))
        change = tf.pad((cepstra[:, 1:] - cepstra[:, :-1]) * weights[:, 1:], [[0, 0], [1, 1], [0, 0]])
        features = tf.concat([cepstra, change[:, 1:] + change[:, :-1]], axis=2)
        shares = weights / tf.reduce_sum(weights, axis=1, keepdims=True)
        features -= tf.reduce_sum(shares * features, axis=1, keepdims=True)
        features *= tf.math.rsqrt(tf.reduce_sum(shares * tf.square(features), axis=1, keepdims=True) + 1e-4)
        powers = weights * tf.concat([weights, features, tf.square(features)], axis=2)
        return powers, tf.cast(level < loudest - _QUIET, tf.float32)

    def _log_densities(self) -> tf.Tensor:
        """[states, width]: what to multiply a frame's powers by."""
        moments = tf.reshape(self.moments, [-1, self._width])
        frames, (sums, squares) = moments[:, :1] + _PRIOR_FRAMES, tf.split(moments[:, 1:], 2, axis=1)
        mean = sums / frames
        variance = tf.maximum((squares + _PRIOR_FRAMES) / frames - tf.square(mean), _LEAST_VARIANCE)
        constant = tf.reduce_sum(tf.square(mean) / variance + tf.math.log(variance), axis=1, keepdims=True)
        return tf.concat([-constant / 2, mean / variance, -0.5 / variance], axis=1)

    def _learn(self, powers: tf.Tensor, quiet: tf.Tensor, taken: tf.Tensor, classes: tf.Tensor, mode: Mode) -> None:
        count = self.moments.shape[0] * STATES
        sums = tf.reshape(tf.matmul(taken, powers, transpose_a=True), [-1, self._width])
        found = tf.math.unsorted_segment_sum(sums, tf.reshape(classes, [-1]), count)
        found += tf.one_hot(0, count)[:, None] * tf.reduce_sum(quiet[:, :, None] * powers, axis=[0, 1])
        found = tf.reshape(found, self.moments.shape) / tf.cast(tf.shape(powers)[0], tf.float32)
        mode.updates[id(self.moments)] = _MEMORY * self.moments + found


def _best_path(scores: tf.Tensor, optional: tf.Tensor, counts: tf.Tensor, present: tf.Tensor) -> tf.Tensor:
    """The state at each frame, [B, T], through the first `counts` [B] states of `scores` [B, T, S], in order."""
    frames, states = (tf.range(tf.shape(scores)[axis]) for axis in (1, 2))
    # Before anything is learned, this shares the frames out evenly.
    heard = (tf.cast(frames, tf.float32) + 0.5) / tf.reduce_sum(tf.cast(present, tf.float32), axis=1, keepdims=True)
    read = (tf.cast(states, tf.float32) + 0.5) / tf.cast(counts, tf.float32)[:, None]
    scores -= 2 * tf.square(heard[:, :, None] - read[:, None])
    entering = tf.where(optional, -_PAUSE_COST, 0.0)
    leaping = tf.where(tf.pad(optional[:, :-1], [[0, 0], [1, 0]]), 0.0, _NEVER)

    def forward(carried: tuple[tf.Tensor, tf.Tensor], frame: tuple[tf.Tensor, tf.Tensor]) -> tuple[tf.Tensor, ...]:
        stay, (score, counted) = carried[0], frame
        earlier = tf.pad(stay, [[0, 0], [2, 0]], constant_values=_NEVER)
        step, leap = earlier[:, 1:-1] + entering, earlier[:, :-2] + leaping
        best = tf.maximum(stay, tf.maximum(step, leap))
        move = tf.where(counted & (best > stay), tf.where(leap > step, 2, 1), 0)
        return tf.ensure_shape(tf.where(counted, best + score, stay), stay.shape), tf.ensure_shape(move, stay.shape)

    # The first state is always a pause, which is free to leave at once.
    first = tf.where(tf.equal(states, 0), tf.zeros_like(entering), _NEVER)
    by_frame = tf.transpose(scores, [1, 0, 2]), tf.transpose(present)[:, :, None]
    totals, moves = tf.scan(forward, by_frame, (first, tf.zeros_like(first, tf.int32)))
    last = counts - 1
    ends = tf.gather(totals[-1], tf.stack([last, tf.maximum(last - 1, 0)], axis=1), batch_dims=1)
    last -= tf.cast(tf.gather(optional, last, batch_dims=1) & (ends[:, 1] > ends[:, 0]), tf.int32)

    def back(state: tf.Tensor, move: tf.Tensor) -> tf.Tensor:
        return tf.ensure_shape(tf.maximum(state - tf.gather(move, state, batch_dims=1), 0), state.shape)

    return tf.transpose(tf.concat([tf.scan(back, moves, last, reverse=True)[1:], last[None]], axis=0))
