"""Teacher forcing of the main decoder, and of the auxiliary ones that regularise its alignment in training.

The reverse decoder reads reversed text, so that attentions which only move forward can serve it.
"""

from typing import NamedTuple

import tensorflow as tf

from tf_tts.models.layers import masked
from tf_tts.models.mode import Mode
from tf_tts.models.tacotron.aligner_path import path_of, reversed_ends
from tf_tts.models.tacotron.attention import mean_place
from tf_tts.models.tacotron.decoder import DecodedSteps, Decoder
from tf_tts.models.tacotron.teacher_forcing import force, swap_batch_and_time


class DecoderTargets(NamedTuple):
    """The inputs of teacher forcing."""

    frames: tf.Tensor  # standardised [B, T, mels], zero past their lengths
    frame_lengths: tf.Tensor  # int32 [B]
    encoded: tf.Tensor  # [B, N, encoder_dim]
    id_lengths: tf.Tensor  # int32 [B]
    speaker_mean: tuple[tf.Tensor, ...]  # as `Memory` has it
    symbol_ends: tf.Tensor | None  # the aligner's, in frames, [B, N]


class DecoderOutputs(NamedTuple):
    """One decoder's outputs over S steps of its own r. Frames and alignment run forwards."""

    frames: tf.Tensor  # standardised float32 [B, T, mels], zero past their lengths
    stop_logits: tf.Tensor  # [B, S]
    alignment: tf.Tensor  # [B, S, N]
    path: tf.Tensor | None = None  # what the aligner says that the alignment should be


def step_counts(frame_lengths: tf.Tensor, reduction: int) -> tf.Tensor:
    return (frame_lengths + reduction - 1) // reduction


def ungroup(decoded: DecodedSteps, lengths: tf.Tensor, reduction: int, mel_bins: int) -> DecoderOutputs:
    """From a decoder's time-major outputs, with r frames a step."""
    grouped, stop_logits, alignment = map(swap_batch_and_time, decoded)
    frames = tf.reshape(grouped, [tf.shape(grouped)[0], tf.shape(grouped)[1] * reduction, mel_bins])
    frames = masked(tf.cast(frames, tf.float32), tf.sequence_mask(lengths, tf.shape(frames)[1]))
    return DecoderOutputs(frames, stop_logits, alignment)


def force_forward(
    decoder: Decoder, targets: DecoderTargets, reduction: int, mode: Mode, *, tuned: bool
) -> DecoderOutputs:
    """With an aligner, attention takes each step from the true place of the last."""
    path = places = None
    if targets.symbol_ends is not None:
        path = path_of(targets.symbol_ends, targets.id_lengths, tf.shape(targets.frames)[1], reduction)
        places = mean_place(path)
    mask = tf.sequence_mask(targets.id_lengths, tf.shape(targets.encoded)[1])
    memory = decoder.attention.make_memory(targets.encoded, mask)._replace(speaker_mean=targets.speaker_mean)
    decoded = force(decoder, targets.frames, memory, places, reduction, mode, tuned=tuned)
    return ungroup(decoded, targets.frame_lengths, reduction, decoder.mel_bins)._replace(path=path)


def force_reversed(
    decoder: Decoder, targets: DecoderTargets, reduction: int, mode: Mode, *, tuned: bool
) -> DecoderOutputs:
    """Reverses the text as well as the frames, so that attention which only moves forward can follow."""
    backwards = targets._replace(
        frames=_reverse(targets.frames, targets.frame_lengths), encoded=_reverse(targets.encoded, targets.id_lengths)
    )
    if (ends := targets.symbol_ends) is not None:
        backwards = backwards._replace(symbol_ends=reversed_ends(ends, targets.id_lengths, targets.frame_lengths))
    frames, stop_logits, *grids = force_forward(decoder, backwards, reduction, mode, tuned=tuned)
    steps = step_counts(targets.frame_lengths, reduction)
    alignment, path = (None if x is None else _reverse(_reverse(x, steps), targets.id_lengths, axis=2) for x in grids)
    return DecoderOutputs(_reverse(frames, targets.frame_lengths), stop_logits, alignment, path)


def force_coarse(
    decoder: Decoder, targets: DecoderTargets, reduction: int, mode: Mode, *, tuned: bool
) -> DecoderOutputs:
    """A large r aligns easily but is crude, so its gradient stops before the encoder."""
    length = tf.shape(targets.frames)[1]
    padded = tf.pad(targets.frames, [[0, 0], [0, -length % reduction], [0, 0]])
    coarse = targets._replace(frames=padded, encoded=tf.stop_gradient(targets.encoded))
    result = force_forward(decoder, coarse, reduction, mode, tuned=tuned)
    return result._replace(frames=tf.ensure_shape(result.frames[:, :length], targets.frames.shape))


def _reverse(x: tf.Tensor, lengths: tf.Tensor, axis: int = 1) -> tf.Tensor:
    return tf.reverse_sequence(x, lengths, seq_axis=axis, batch_axis=0)
