"""Decoding when the true frames are known: the plain way, and the fast way that must equal it.

The fast way moves the prenet, the input projections and the second LSTM out of the attention loop.
"""

import tensorflow as tf

from tf_tts.models.cells import CellState
from tf_tts.models.layers import like
from tf_tts.models.mode import Mode
from tf_tts.models.recurrence import Affine, DeferredMatmul, scan
from tf_tts.models.tacotron.attention import Align, Memory
from tf_tts.models.tacotron.decoder import (
    AttentionState,
    DecodedSteps,
    Decoder,
    DecoderState,
    DropoutMasks,
    add_speaker_mean,
    split_masks,
    subtract_speaker_mean,
)


def force(
    decoder: Decoder,
    frames: tf.Tensor,
    memory: Memory,
    places: tf.Tensor | None,
    reduction: int,
    mode: Mode,
    *,
    tuned: bool,
) -> DecodedSteps:
    """Predicts standardised `frames` [B, T, mels] from the ones before, and from any true `places` [B, S] before.

    T is a multiple of `reduction`, and the outputs are time-major.
    """
    fed = tf.pad(frames[:, reduction - 1 :: reduction], [[0, 0], [1, 0], [0, 0]])[:, :-1]
    keep = DropoutMasks(*map(swap_batch_and_time, decoder.draw_masks(mode, tf.shape(fed)[1])))
    places = None if places is None else tf.pad(places, [[0, 0], [1, 0]])[:, :-1]
    run = _force_tuned if tuned else _force_plainly
    return run(
        decoder, swap_batch_and_time(tf.cast(fed, mode.dtype)), memory, keep, swap_batch_and_time(places), reduction
    )


def swap_batch_and_time(x: tf.Tensor | None) -> tf.Tensor | None:
    return None if x is None else tf.transpose(x, [1, 0, *range(2, x.shape.rank)])


def _steered(align: Align, decoder: Decoder, place: tf.Tensor | None) -> Align:
    if place is None:
        return align
    return lambda query, state, memory: align(query, decoder.attention.steer(state, place, memory), memory)


def _force_plainly(
    decoder: Decoder, frames: tf.Tensor, memory: Memory, keep: DropoutMasks, places: tf.Tensor | None, reduction: int
) -> DecodedSteps:
    def step(carried: tuple[DecoderState, DecodedSteps], time: tf.Tensor) -> tuple[DecoderState, DecodedSteps]:
        now = DropoutMasks(*(None if factors is None else factors[time] for factors in keep))
        align = _steered(decoder.attention, decoder, None if places is None else places[time])
        return decoder.step(carried[0], frames[time], memory, now, reduction, align)

    state, batch = decoder.initial_state(memory), tf.shape(frames)[1]
    blank = DecodedSteps(
        tf.zeros([batch, reduction * decoder.mel_bins], frames.dtype),
        tf.zeros([batch]),
        state.attention.alignment.weights,
    )
    return tf.scan(step, tf.range(tf.shape(frames)[0]), (state, blank))[1]


def _force_tuned(
    decoder: Decoder, frames: tf.Tensor, memory: Memory, keep: DropoutMasks, places: tf.Tensor | None, reduction: int
) -> DecodedSteps:
    """Only attention needs its own last output, so all else leaves its loop and runs on whole sequences."""
    start, factors = decoder.initial_state(memory), split_masks(keep.lstms, len(decoder.lstms))

    def attend(
        state: AttentionState, gates: Affine, query: Affine, now: tf.Tensor | None, place: tf.Tensor | None
    ) -> tuple[AttentionState, list[tf.Tensor]]:
        state = decoder.attend(
            state, gates, query, now, memory, _steered(decoder.attention.for_training(), decoder, place)
        )
        return state, _attention_outputs(state)

    def lstm_step(state: CellState, gates: Affine, now: tf.Tensor | None) -> tuple[CellState, list[tf.Tensor]]:
        state = decoder.lstm_step(state, gates, now)
        return state, [state.output]

    def run(index: int, x: tf.Tensor) -> tf.Tensor:
        first = start.lstms[index]
        return scan(lstm_step, first, [factors[index]], [decoder.lstms[index].gates_over_time(x)], [first.output])[0]

    gates = decoder.query_cell.gates_over_time(decoder.apply_prenet(subtract_speaker_mean(frames, memory), keep.prenet))
    kernel = like(decoder.attention.query.kernel, frames)
    zeros = tf.zeros([*tf.unstack(tf.shape(frames))[:2], kernel.shape[1]], frames.dtype)
    query = DeferredMatmul(kernel, zeros[0, 0], zeros)
    queries, contexts, alignment = scan(
        attend, start.attention, [keep.query, places], [gates, query], _attention_outputs(start.attention)
    )
    emitted, stop_logits = decoder.project_outputs(queries, contexts, run, reduction)
    return DecodedSteps(add_speaker_mean(emitted, memory, reduction), stop_logits, alignment)


def _attention_outputs(state: AttentionState) -> list[tf.Tensor]:
    return [state.cell.output, state.context, state.alignment.weights]
