"""Decoding when the true frames are known: the plain way, and the fast way that must equal it."""

import tensorflow as tf

from tf_tts.models.cells import CellState
from tf_tts.models.layers import like
from tf_tts.models.mode import Mode
from tf_tts.models.recurrence import Affine, DeferredMatmul, scan
from tf_tts.models.tacotron.attention import Memory
from tf_tts.models.tacotron.decoder import (
    Decoded,
    Decoder,
    DecoderState,
    Keep,
    ReaderState,
    coloured,
    side_by_side,
    uncoloured,
)


def force(decoder: Decoder, frames: tf.Tensor, memory: Memory, reduction: int, mode: Mode, *, tuned: bool) -> Decoded:
    """Predicts standardised `frames` [B, T, mels] from the ones before.

    T is a multiple of `reduction`, and the outputs are time-major.
    """
    fed = tf.pad(frames[:, reduction - 1 :: reduction], [[0, 0], [1, 0], [0, 0]])[:, :-1]
    keep = Keep(*map(swap_batch_and_time, decoder.draw_keep(mode, tf.shape(fed)[1])))
    run = _force_tuned if tuned else _force_plainly
    return run(decoder, swap_batch_and_time(tf.cast(fed, mode.dtype)), memory, keep, reduction)


def swap_batch_and_time(x: tf.Tensor | None) -> tf.Tensor | None:
    return None if x is None else tf.transpose(x, [1, 0, *range(2, x.shape.rank)])


def _force_plainly(decoder: Decoder, frames: tf.Tensor, memory: Memory, keep: Keep, reduction: int) -> Decoded:
    def step(carried: tuple[DecoderState, Decoded], time: tf.Tensor) -> tuple[DecoderState, Decoded]:
        now = Keep(*(None if factors is None else factors[time] for factors in keep))
        return decoder.step(carried[0], frames[time], memory, now, reduction)

    state, batch = decoder.initial_state(memory), tf.shape(frames)[1]
    blank = Decoded(
        tf.zeros([batch, reduction * decoder.mel_bins], frames.dtype), tf.zeros([batch]), state.reader.attention.weights
    )
    return tf.scan(step, tf.range(tf.shape(frames)[0]), (state, blank))[1]


def _force_tuned(decoder: Decoder, frames: tf.Tensor, memory: Memory, keep: Keep, reduction: int) -> Decoded:
    """Only attention needs its own last output, so all else leaves its loop and runs on whole sequences."""
    start, factors = decoder.initial_state(memory), side_by_side(keep.lstms, len(decoder.lstms))

    def read(
        state: ReaderState, gates: Affine, query: Affine, now: tf.Tensor | None
    ) -> tuple[ReaderState, list[tf.Tensor]]:
        state = decoder.read(state, gates, query, now, memory)
        return state, _reader_outputs(state)

    def recur(state: CellState, gates: Affine, now: tf.Tensor | None) -> tuple[CellState, list[tf.Tensor]]:
        state = decoder.recur(state, gates, now)
        return state, [state.output]

    def run(index: int, x: tf.Tensor) -> tf.Tensor:
        first = start.lstms[index]
        return scan(recur, first, [factors[index]], [decoder.lstms[index].gates_over_time(x)], [first.output])[0]

    gates = decoder.query_cell.gates_over_time(decoder.bottleneck(uncoloured(frames, memory), keep.prenet))
    kernel = like(decoder.attention.query.kernel, frames)
    query = DeferredMatmul(kernel, tf.zeros([*tf.unstack(tf.shape(frames))[:2], kernel.shape[1]], frames.dtype))
    queries, contexts, alignment = scan(read, start.reader, [keep.query], [gates, query], _reader_outputs(start.reader))
    emitted, stop_logits = decoder.emit(queries, contexts, run, reduction)
    return Decoded(coloured(emitted, memory, reduction), stop_logits, alignment)


def _reader_outputs(state: ReaderState) -> list[tf.Tensor]:
    return [state.cell.output, state.context, state.attention.weights]
