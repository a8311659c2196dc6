"""Intonation that follows the meaning: the tune at each phrase's end, exclamations, and emphasis.

A few hours of speech cannot teach these, so rules change the pitch that the model predicts. Each rule moves it to a
target, so a voice that already does the right thing is not changed twice.
"""

from typing import NamedTuple

import numpy as np
import tensorflow as tf

from tf_tts.audio.settings import AudioSettings
from tf_tts.models.aligner import sounds_among
from tf_tts.text import articulation
from tf_tts.text.config import TextConfig

_SEMITONES = 12 / np.log(2)  # in a natural log
_MARKS = ".!?,;:"  # the first three end a sentence
_TUNE_SECONDS = (0.28, 0.55)  # a tune runs from the last stressed vowel to the end of the voice, within these
_LEAD_IN = 0.3  # of a tune's length
_FADE_SECONDS = 0.05  # at the end of the last sonorant, in which no pitch is heard
# In semitones from the sentence's mean.
_QUESTION, _STATEMENT_END, _UNFINISHED_END, _HIGHEST = (0.0, 7.5), 0.5, 2.5, 13.0
_EXCLAIMED_RANGE, _EXCLAIMED_SEMITONES, _EXCLAIMED_DB = 1.25, 2.0, 2.0
EMPHASIS_STRETCH, _EMPHASIS_SEMITONES, _EMPHASIS_DB = 0.3, 3.5, 4.0  # at level 1
_SMOOTHING = np.array([1, 2, 3, 4, 3, 2, 1], np.float32) / 16


class Contour(NamedTuple):
    log_hz: tf.Tensor  # [T]
    decibels: tf.Tensor  # [T], to add
    least_voicing: tf.Tensor  # [T]: a phrase that rises must not end in a whisper, as one that falls may


def same_group(closes: tf.Tensor) -> tf.Tensor:
    """From a 1 at each symbol that closes a group, [N], to a 1 for each two symbols of one group, [N, N]."""
    number = tf.cumsum(closes, exclusive=True)
    return tf.nn.relu(1 - tf.abs(number[:, None] - number[None]))


def _smoothed(changes: tf.Tensor) -> tf.Tensor:
    """[T, C]."""
    width = len(_SMOOTHING)
    padded = tf.concat([changes[:1]] * (width // 2) + [changes] + [changes[-1:]] * (width // 2), axis=0)
    return sum(share * padded[tap : tap + 1 - width or None] for tap, share in enumerate(_SMOOTHING))


class Intonation:
    def __init__(self, text: TextConfig, audio: AudioSettings, pitch_range: float) -> None:
        self._frames_per_second, self._range = audio.frames_per_second, pitch_range
        sounds = articulation.features(text.symbols)
        # Letters do not show their stress, so any vowel may have it.
        is_letter = np.array([len(symbol) == 1 for symbol in text.symbols])
        stressed = np.maximum(sounds[:, articulation.STRESSED], sounds[:, articulation.VOWEL] * is_letter)
        has_tunes = text.language_rules.questions is not None or text.language_rules.written_in_ipa
        marks = [[has_tunes and symbol == mark for mark in _MARKS] for symbol in text.symbols]
        columns = [sounds_among(text.symbols), sounds[:, articulation.SONORANT], stressed, marks]
        self._table = np.column_stack(columns).astype(np.float32)

    def __call__(
        self, ids: tf.Tensor, ends: tf.Tensor, log_hz: tf.Tensor, emphasis: tf.Tensor, unfinished: tf.Tensor
    ) -> Contour:
        """For symbols `ids` [N] that end at frames `ends` [N], with their `emphasis` [N] and the pitch [T].

        `unfinished` is 1 if the sentence goes on after these symbols, and otherwise 0.
        """
        ends, rows = tf.cast(ends, tf.float32), tf.gather(self._table, ids)
        starts, times = tf.pad(ends[:-1], [[1, 0]]), tf.cumsum(tf.ones_like(log_hz)) - 0.5
        inside = tf.cast((times[:, None] > starts) & (times[:, None] < ends), tf.float32)
        sonorant, stressed = rows[:, 1], rows[:, 2]
        # A phrase ends with the pause after its mark, in which the voice is still fading.
        before_sound = tf.pad(rows[1:, 0], [[0, 1]], constant_values=1)
        marks = before_sound[:, None] * tf.minimum(same_group(before_sound) @ rows[:, 3:], 1.0)
        closes = tf.reduce_sum(marks, axis=1)
        is_last = closes * tf.nn.relu(2 - tf.cumsum(closes, reverse=True))
        marks += (unfinished * is_last)[:, None] * (np.eye(len(_MARKS), dtype=np.float32)[_MARKS.index(",")] - marks)
        phrase, sentence = same_group(closes), same_group(tf.reduce_sum(marks[:, :3], axis=1))

        weights = sonorant + 1e-3  # so that a sentence with no such sound has a mean too
        totals = sentence @ tf.stack(
            [weights * tf.reduce_sum(inside * log_hz[:, None], 0), weights * (ends - starts)], 1
        )
        voice_end, accent = (tf.reduce_max(phrase * each, axis=1) for each in (sonorant * ends, stressed * starts))
        length = tf.clip_by_value(voice_end - accent, *(self._frames_per_second * each for each in _TUNE_SECONDS))
        own = tf.stack([totals[:, 0] / (totals[:, 1] + 1e-9), voice_end, length, emphasis, sonorant], axis=1)
        by_frame = inside @ tf.concat([own, (phrase @ marks)[:, :4], sentence @ marks[:, 1:2]], axis=1)
        mean, voice_end, length, emphasis, sonorant, stop, cry, question, comma, exclaimed = tf.unstack(by_frame, 10, 1)

        progress = 1 + (times - voice_end + _FADE_SECONDS * self._frames_per_second) / length
        along, plain = tf.clip_by_value(progress, 0, 1), _SEMITONES * (log_hz - mean)
        pitch = plain * (self._range + exclaimed * (_EXCLAIMED_RANGE - 1)) + exclaimed * _EXCLAIMED_SEMITONES
        rise = _QUESTION[0] + along * (_QUESTION[1] - _QUESTION[0])
        rising = question * tf.clip_by_value(1 + progress / _LEAD_IN, 0, 1)
        pitch += rising * (rise - pitch)
        pitch += comma * along * tf.nn.relu(_UNFINISHED_END - pitch)
        falling = (stop + cry) * tf.square(along)
        pitch += emphasis * (1 - falling) * _EMPHASIS_SEMITONES - falling * tf.nn.relu(pitch - _STATEMENT_END)
        change = tf.minimum(pitch, tf.maximum(plain, _HIGHEST)) - plain
        decibels = emphasis * _EMPHASIS_DB + exclaimed * _EXCLAIMED_DB
        change, decibels, smooth = tf.unstack(_smoothed(tf.stack([change, decibels, plain], axis=1)), 3, 1)
        change += rising * (smooth - plain)  # or a sudden drop in the predicted pitch would show through the rise
        return Contour(log_hz + change / _SEMITONES, decibels, rising * sonorant)
