"""Decoding when the true frames are known: the plain way, and the fast way that must equal it.

Both take the frames that each step is fed, [S, B, mels], and time-major dropout factors, and give
time-major outputs.
"""

import tensorflow as tf

from tf_tts.models.layers import like
from tf_tts.models.lstm import LstmState
from tf_tts.models.recurrence import Affine, DeferredMatmul, scan
from tf_tts.models.tacotron.attention import Memory
from tf_tts.models.tacotron.decoder import Decoded, Decoder, DecoderState, Keep, ReaderState


def force_plainly(decoder: Decoder, frames: tf.Tensor, memory: Memory, keep: Keep, reduction: int) -> Decoded:
    def step(carried: tuple[DecoderState, Decoded], time: tf.Tensor) -> tuple[DecoderState, Decoded]:
        now = Keep(*(None if factors is None else factors[time] for factors in keep))
        return decoder.step(carried[0], frames[time], memory, now, reduction)

    state, batch = decoder.initial_state(memory), tf.shape(frames)[1]
    blank = Decoded(
        tf.zeros([batch, reduction * decoder.mel_bins], frames.dtype), tf.zeros([batch]), state.reader.attention.weights
    )
    return tf.scan(step, tf.range(tf.shape(frames)[0]), (state, blank))[1]


def force_tuned(decoder: Decoder, frames: tf.Tensor, memory: Memory, keep: Keep, reduction: int) -> Decoded:
    """Only attention needs its own last output, so all else leaves its loop and runs on whole sequences."""

    def read(
        state: ReaderState, gates: Affine, query: Affine, factors: tf.Tensor | None
    ) -> tuple[ReaderState, list[tf.Tensor]]:
        state = decoder.read(state, gates, query, factors, memory)
        return state, _reader_outputs(state)

    def recur(state: LstmState, gates: Affine, factors: tf.Tensor | None) -> tuple[LstmState, list[tf.Tensor]]:
        state = decoder.recur(state, gates, factors)
        return state, [state.output]

    start = decoder.initial_state(memory)
    gates = decoder.attention_lstm.gates_over_time(decoder.bottleneck(frames, keep.prenet))
    kernel = like(decoder.attention.query.kernel, frames)
    query = DeferredMatmul(kernel, tf.zeros([*tf.unstack(tf.shape(frames))[:2], kernel.shape[1]], frames.dtype))
    queries, contexts, alignment = scan(
        read, start.reader, [keep.attention_lstm], [gates, query], _reader_outputs(start.reader)
    )
    gates = decoder.decoder_lstm.gates_over_time(tf.concat([queries, contexts], axis=-1))
    (outputs,) = scan(recur, start.lstm, [keep.decoder_lstm], [gates], [start.lstm.output])
    return Decoded(*decoder.emit(outputs, contexts, reduction), alignment)


def _reader_outputs(state: ReaderState) -> list[tf.Tensor]:
    return [state.lstm.output, state.context, state.attention.weights]
