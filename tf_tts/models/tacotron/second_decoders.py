"""Decoders that only train, and pull the first one towards an alignment that they agree with."""

from typing import NamedTuple

import tensorflow as tf

from tf_tts.models.layers import masked
from tf_tts.models.mode import Mode
from tf_tts.models.tacotron.decoder import Decoded, Decoder
from tf_tts.models.tacotron.teacher_forcing import force, swap_batch_and_time


class Lesson(NamedTuple):
    """What a decoder is forced on."""

    frames: tf.Tensor  # standardised [B, T, mels], zero past their lengths
    frame_lengths: tf.Tensor  # int32 [B]
    encoded: tf.Tensor  # [B, N, encoder_dim]
    id_lengths: tf.Tensor  # int32 [B]
    colour: tuple[tf.Tensor, ...]  # as `Memory` has it

    @property
    def id_mask(self) -> tf.Tensor:
        return tf.sequence_mask(self.id_lengths, tf.shape(self.encoded)[1])


class Attempt(NamedTuple):
    """One decoder's outputs over S steps of its own r. Frames and alignment run forwards."""

    frames: tf.Tensor  # standardised float32 [B, T, mels], zero past their lengths
    stop_logits: tf.Tensor  # [B, S]
    alignment: tf.Tensor  # [B, S, N]


def step_counts(frame_lengths: tf.Tensor, reduction: int) -> tf.Tensor:
    return (frame_lengths + reduction - 1) // reduction


def ungroup(decoded: Decoded, lengths: tf.Tensor, reduction: int, mel_bins: int) -> Attempt:
    """From a decoder's time-major outputs, with r frames a step."""
    grouped, stop_logits, alignment = map(swap_batch_and_time, decoded)
    frames = tf.reshape(grouped, [tf.shape(grouped)[0], tf.shape(grouped)[1] * reduction, mel_bins])
    frames = masked(tf.cast(frames, tf.float32), tf.sequence_mask(lengths, tf.shape(frames)[1]))
    return Attempt(frames, stop_logits, alignment)


def attempt(decoder: Decoder, lesson: Lesson, reduction: int, mode: Mode, *, tuned: bool) -> Attempt:
    memory = decoder.attention.remember(lesson.encoded, lesson.id_mask)._replace(colour=lesson.colour)
    decoded = force(decoder, lesson.frames, memory, reduction, mode, tuned=tuned)
    return ungroup(decoded, lesson.frame_lengths, reduction, decoder.mel_bins)


def attempt_reversed(decoder: Decoder, lesson: Lesson, reduction: int, mode: Mode, *, tuned: bool) -> Attempt:
    """Reverses the text as well as the frames, so that attention which only moves forward can follow."""
    backwards = lesson._replace(
        frames=_reverse(lesson.frames, lesson.frame_lengths), encoded=_reverse(lesson.encoded, lesson.id_lengths)
    )
    frames, stop_logits, alignment = attempt(decoder, backwards, reduction, mode, tuned=tuned)
    alignment = _reverse(_reverse(alignment, step_counts(lesson.frame_lengths, reduction)), lesson.id_lengths, axis=2)
    return Attempt(_reverse(frames, lesson.frame_lengths), stop_logits, alignment)


def attempt_coarsely(decoder: Decoder, lesson: Lesson, reduction: int, mode: Mode, *, tuned: bool) -> Attempt:
    """A large r aligns easily but is crude, so it is kept from teaching the encoder."""
    length = tf.shape(lesson.frames)[1]
    padded = tf.pad(lesson.frames, [[0, 0], [0, -length % reduction], [0, 0]])
    coarse = lesson._replace(frames=padded, encoded=tf.stop_gradient(lesson.encoded))
    result = attempt(decoder, coarse, reduction, mode, tuned=tuned)
    return result._replace(frames=tf.ensure_shape(result.frames[:, :length], lesson.frames.shape))


def _reverse(x: tf.Tensor, lengths: tf.Tensor, axis: int = 1) -> tf.Tensor:
    return tf.reverse_sequence(x, lengths, seq_axis=axis, batch_axis=0)
