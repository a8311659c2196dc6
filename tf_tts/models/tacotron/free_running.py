"""Decoding a batch from the decoder's own frames, inside one graph, as a SavedModel must."""

from typing import Any, NamedTuple

import tensorflow as tf

from tf_tts.models.mode import keep_factors
from tf_tts.models.recurrence import shaped_like
from tf_tts.models.tacotron.attention import Memory, within_window
from tf_tts.models.tacotron.decoder import Decoded, Decoder, DecoderState, DropoutMasks


class LoopControls(NamedTuple):
    max_steps: tf.Tensor  # int32 [B]
    stop_threshold: tf.Tensor | float
    prenet_dropout: tf.Tensor | float
    seed: tf.Tensor | int  # one for all rows, or [B]
    window: tf.Tensor | int


class LoopState(NamedTuple):
    """What the loop carries from step to step."""

    time: tf.Tensor  # int32: the steps taken, by the longest row
    stopped: tf.Tensor  # bool [B]: whether a row's stop net has fired
    steps: tf.Tensor  # int32 [B]: the steps that count, of each row
    state: DecoderState
    frame: tf.Tensor  # the last one, standardised [B, mels]


def run_freely(decoder: Decoder, memory: Memory, controls: LoopControls, reduction: int) -> tuple[LoopState, Decoded]:
    """Takes at least one step, and goes on until every row has ended. The outputs are time-major."""
    seeds, width = tf.reshape(tf.cast(controls.seed, tf.int64), [-1]), 2 * decoder.settings.prenet_dim
    middle = tf.reduce_sum(tf.cast(memory.mask, tf.int32), axis=1) // 2

    def running(now: LoopState) -> tf.Tensor:
        return ~now.stopped & (now.time < controls.max_steps)

    def more(now: LoopState, _: Any) -> tf.Tensor:
        return tf.equal(now.time, 0) | tf.reduce_any(running(now))

    def body(now: LoopState, stacks: list[tf.TensorArray]) -> tuple[Any, ...]:
        keys = tf.stack([seeds, tf.zeros_like(seeds) + tf.cast(now.time, tf.int64)], axis=1)
        keep = keep_factors(keys, "prenet", controls.prenet_dropout, 1, width)[:, 0]
        visible = within_window(memory, now.state.attention.alignment, controls.window)
        state, decoded = decoder.step(now.state, now.frame, visible, DropoutMasks(keep), reduction)
        live = running(now)
        # On a very short text the stop net fires at once, so it is heeded only in the text's second half.
        late = tf.argmax(decoded.alignment, axis=1, output_type=tf.int32) >= middle
        stopped = now.stopped | live & late & (tf.sigmoid(decoded.stop_logits) > controls.stop_threshold)
        steps, frame = now.steps + tf.cast(live, tf.int32), decoded.frames[:, -decoder.mel_bins :]
        stacks = [stack.write(now.time, value) for stack, value in zip(stacks, decoded, strict=True)]
        return shaped_like(LoopState(now.time + 1, stopped, steps, state, frame), now), stacks

    batch = tf.shape(memory.mask)[0]
    stopped, steps = tf.zeros([batch], tf.bool), tf.zeros([batch], tf.int32)
    first = LoopState(
        tf.constant(0), stopped, steps, decoder.initial_state(memory), tf.zeros([batch, decoder.mel_bins])
    )
    empty = [tf.TensorArray(tf.float32, 0, dynamic_size=True) for _ in Decoded._fields]
    last, stacks = tf.while_loop(more, body, (first, empty))
    return last, Decoded(*(stack.stack() for stack in stacks))
