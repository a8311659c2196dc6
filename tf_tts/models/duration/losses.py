"""The duration model's losses, on a recording's own durations and pitch."""

from typing import NamedTuple

import numpy as np
import tensorflow as tf

from tf_tts.models.duration.model import PITCH_SPREAD, DecodedFrames, DurationModel, Encoded
from tf_tts.models.mode import Mode
from tf_tts.models.terms import Term

_UNVOICED_WEIGHT = 0.2


class Recordings(NamedTuple):
    ids: tf.Tensor  # int32 [B, N]
    id_lengths: tf.Tensor
    mel: tf.Tensor  # [B, T, mels]
    mel_lengths: tf.Tensor
    pitch: tf.Tensor  # [B, T, 2]: hertz and voicing


class Forced(NamedTuple):
    encoded: Encoded
    durations: tf.Tensor  # int32 [B, S], the recording's
    log_hz: tf.Tensor  # [B, T], predicted
    decoded: DecodedFrames


def _true_log_hz(batch: Recordings) -> tf.Tensor:
    present = tf.sequence_mask(batch.mel_lengths, tf.shape(batch.mel)[1])
    return tf.math.log(tf.where(present, batch.pitch[:, :, 0], 100.0))


def teacher_force(model: DurationModel, batch: Recordings, vectors: tf.Tensor | None, mode: Mode) -> Forced:
    speaker = model.speaker(vectors)
    encoded, frames = model.encode(batch.ids, batch.id_lengths, speaker, mode), tf.shape(batch.mel)[1]
    durations = model.align(batch.ids, encoded, batch.mel, batch.mel_lengths, mode)
    rows, present = model.expand(encoded, durations, frames), tf.sequence_mask(batch.mel_lengths, frames)
    decoded = model.decode(rows, _true_log_hz(batch), present, speaker, mode)
    return Forced(encoded, durations, model.log_pitch(rows, present, speaker, mode), decoded)


def duration_terms(model: DurationModel, forced: Forced, batch: Recordings) -> dict[str, Term]:
    present, voiced = tf.sequence_mask(batch.mel_lengths, tf.shape(batch.mel)[1]), batch.pitch[:, :, 1]
    encoded, frames = forced.encoded, tf.cast(forced.durations, tf.float32)

    def total(values: tf.Tensor, counted: tf.Tensor) -> tf.Tensor:
        return tf.reduce_sum(tf.where(counted, values, 0.0))

    mel = tf.reduce_mean(tf.abs(forced.decoded.mel - batch.mel) / model.statistics.deviation, axis=2)
    off = forced.log_hz - _true_log_hz(batch)
    pitch = tf.maximum(voiced, _UNVOICED_WEIGHT) * tf.sqrt(tf.square(off / PITCH_SPREAD) + 0.1)
    voicing = tf.nn.sigmoid_cross_entropy_with_logits(voiced, forced.decoded.voicing_logits)
    # A gamma deviance: its best guess is the mean, where that of a squared error of logs would speak too fast.
    log_ratio = tf.math.log(tf.maximum(frames, 1.0)) - encoded.log_frames
    pause = tf.nn.sigmoid_cross_entropy_with_logits(tf.minimum(frames, 1.0), encoded.pause_logits)
    return {
        "mel": Term(total(mel, present), "frames", 1),
        "pitch": Term(total(pitch, present), "frames", 0.15),
        "voicing": Term(total(voicing, present), "frames", 0.05),
        "duration": Term(total(tf.exp(log_ratio) - log_ratio - 1, frames > 0), "symbols", 0.1),
        "pause": Term(total(pause, encoded.states.pausing), "symbols", 0.1),
        "pitch_semitones": Term(total(voiced * tf.abs(off) * (12 / np.log(2)), present), "frames", 0),
    }
