"""The duration model's losses, on a recording's own durations and pitch."""

from typing import NamedTuple

import numpy as np
import tensorflow as tf

from tf_tts.models.aligner import STATES, after_pause
from tf_tts.models.duration.analyser import Analyser, pairs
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


def _total(values: tf.Tensor, counted: tf.Tensor) -> tf.Tensor:
    return tf.reduce_sum(tf.where(counted, values, 0.0))


def frame_terms(
    model: DurationModel, decoded: DecodedFrames, mel: tf.Tensor, voiced: tf.Tensor, present: tf.Tensor
) -> dict[str, Term]:
    """The decoder's, against a recording's `mel` [B, T, mels] and its voicing [B, T]."""
    error = tf.reduce_mean(tf.abs(decoded.mel - mel) / model.statistics.deviation, axis=2)
    voicing = tf.nn.sigmoid_cross_entropy_with_logits(voiced, decoded.voicing_logits)
    return {"mel": Term(_total(error, present), "frames", 1), "voicing": Term(_total(voicing, present), "frames", 0.05)}


def duration_terms(model: DurationModel, forced: Forced, batch: Recordings) -> dict[str, Term]:
    present, voiced = tf.sequence_mask(batch.mel_lengths, tf.shape(batch.mel)[1]), batch.pitch[:, :, 1]
    encoded, frames = forced.encoded, tf.cast(forced.durations, tf.float32)
    off = forced.log_hz - _true_log_hz(batch)
    pitch = tf.maximum(voiced, _UNVOICED_WEIGHT) * tf.sqrt(tf.square(off / PITCH_SPREAD) + 0.1)
    # A gamma deviance: its best guess is the mean, where that of a squared error of logs would speak too fast.
    log_ratio = tf.math.log(tf.maximum(frames, 1.0)) - encoded.log_frames
    pause = tf.nn.sigmoid_cross_entropy_with_logits(tf.minimum(frames, 1.0), encoded.pause_logits)
    return frame_terms(model, forced.decoded, batch.mel, voiced, present) | {
        "pitch": Term(_total(pitch, present), "frames", 0.15),
        "duration": Term(_total(tf.exp(log_ratio) - log_ratio - 1, frames > 0), "symbols", 0.1),
        "pause": Term(_total(pause, encoded.states.pausing), "symbols", 0.1),
        "pitch_semitones": Term(_total(voiced * tf.abs(off) * (12 / np.log(2)), present), "frames", 0),
    }


def analyser_terms(
    analyser: Analyser, noisy_mel: tf.Tensor, forced: Forced, batch: Recordings, mode: Mode
) -> dict[str, Term]:
    """From a recording in another room, it learns the sounds that the aligner found, and the recording as it was."""
    frames = tf.shape(batch.mel)[1]
    present, ends = tf.sequence_mask(batch.mel_lengths, frames), tf.cumsum(forced.durations, axis=1)
    states = tf.reduce_sum(tf.cast(tf.range(frames)[:, None] >= ends[:, None, :-1], tf.int32), axis=2)
    classes = tf.gather(tf.gather(analyser.classes, after_pause(batch.ids)), states // STATES, batch_dims=1)
    wanted = analyser.targets(classes, batch.mel, batch.pitch, present, mode)
    found = analyser(noisy_mel, present=present, mode=mode)

    def term(values: tf.Tensor, weight: float) -> Term:
        return Term(2 * _total(values, pairs(present)[1]), "frames", weight)

    # A pause's spectrum is the room's, which no profile holds.
    spectra = (1 - wanted.sounds[:, :, 0]) * tf.reduce_mean(tf.abs(found.spectra - wanted.spectra), axis=2)
    return {
        "reference_sounds": term(-tf.reduce_sum(wanted.sounds * tf.nn.log_softmax(found.sounds), axis=2), 0.1),
        "reference_spectra": term(spectra, 0.5),
        "reference_pitch": term(wanted.voicing * tf.abs(found.pitch - wanted.pitch), 0.5),
        "reference_voicing": term(tf.nn.sigmoid_cross_entropy_with_logits(wanted.voicing, found.voicing), 0.03),
    }
