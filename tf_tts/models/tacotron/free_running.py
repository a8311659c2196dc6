"""Decoding from the decoder's own frames. It can pause after any step and go on, which is how speech streams."""

from typing import Any, NamedTuple

import tensorflow as tf

from tf_tts.models.mode import keep_factors
from tf_tts.models.recurrence import shaped_like
from tf_tts.models.tacotron.attention import Memory, within_window
from tf_tts.models.tacotron.decoder import Decoded, Decoder, DecoderState, Keep


class Steering(NamedTuple):
    max_steps: tf.Tensor  # int32 [B]
    stop_threshold: tf.Tensor | float
    prenet_dropout: tf.Tensor | float
    seed: tf.Tensor | int  # one for all rows, or [B]
    window: tf.Tensor | int


class Place(NamedTuple):
    """How far a batch has come."""

    time: tf.Tensor  # int32: the steps taken, by the longest row
    stopped: tf.Tensor  # bool [B]: whether a row's stop net has fired
    steps: tf.Tensor  # int32 [B]: the steps that count, of each row
    state: DecoderState
    frame: tf.Tensor  # the last one, standardised [B, mels]


def first_place(decoder: Decoder, memory: Memory) -> Place:
    batch = tf.shape(memory.mask)[0]
    stopped, steps = tf.zeros([batch], tf.bool), tf.zeros([batch], tf.int32)
    return Place(tf.constant(0), stopped, steps, decoder.initial_state(memory), tf.zeros([batch, decoder.mel_bins]))


def running(place: Place, steering: Steering) -> tf.Tensor:
    """Which rows have more to say, bool [B]."""
    return ~place.stopped & (place.time < steering.max_steps)


def advance(
    decoder: Decoder,
    place: Place,
    memory: Memory,
    steering: Steering,
    reduction: int,
    limit: tf.Tensor | int,
    room: int = 0,
) -> tuple[Place, Decoded]:
    """Takes from 1 to `limit` steps, and fewer only when every row has ended. The outputs are time-major.

    XLA needs their size, so with `room` they are padded to that many steps.
    """
    seeds, width = tf.reshape(tf.cast(steering.seed, tf.int64), [-1]), 2 * decoder.settings.prenet_dim
    middle = tf.reduce_sum(tf.cast(memory.mask, tf.int32), axis=1) // 2

    def more(taken: tf.Tensor, now: Place, _: Any) -> tf.Tensor:
        return tf.equal(taken, 0) | (taken < limit) & tf.reduce_any(running(now, steering))

    def body(taken: tf.Tensor, now: Place, stacks: list[tf.TensorArray]) -> tuple[Any, ...]:
        keys = tf.stack([seeds, tf.zeros_like(seeds) + tf.cast(now.time, tf.int64)], axis=1)
        keep = keep_factors(keys, "prenet", steering.prenet_dropout, 1, width)[:, 0]
        visible = within_window(memory, now.state.reader.attention, steering.window)
        state, decoded = decoder.step(now.state, now.frame, visible, Keep(keep), reduction)
        live = running(now, steering)
        # On a very short text the stop net fires at once, so it is heeded only in the text's second half.
        late = tf.argmax(decoded.alignment, axis=1, output_type=tf.int32) >= middle
        stopped = now.stopped | live & late & (tf.sigmoid(decoded.stop_logits) > steering.stop_threshold)
        steps, frame = now.steps + tf.cast(live, tf.int32), decoded.frames[:, -decoder.mel_bins :]
        stacks = [stack.write(taken, value) for stack, value in zip(stacks, decoded, strict=True)]
        return taken + 1, shaped_like(Place(now.time + 1, stopped, steps, state, frame), now), stacks

    empty = [tf.TensorArray(tf.float32, room, dynamic_size=not room) for _ in Decoded._fields]
    _, place, stacks = tf.while_loop(more, body, (0, place, empty))
    return place, Decoded(*(stack.stack() for stack in stacks))
