"""An LSTM in parts, so that a caller can move its input projection out of a loop."""

from typing import NamedTuple

import keras
import numpy as np
import tensorflow as tf

from tf_tts.models.layers import Module, like, masked, project
from tf_tts.models.recurrence import Affine, DeferredMatmul, scan


class LstmState(NamedTuple):
    output: tf.Tensor  # [B, units]
    cell: tf.Tensor  # [B, units]


class Lstm(Module):
    """Gates are ordered input, forget, candidate, output.

    `feedback` counts inputs that, like the LSTM's own output, come from the step before.
    """

    def __init__(self, name: str, inputs: int, units: int, feedback: int = 0) -> None:
        super().__init__(name)
        self.units = units
        self.kernel = self.weight("kernel", [inputs, 4 * units], "glorot_uniform")
        self.recurrent_kernel = self.weight("recurrent_kernel", [feedback + units, 4 * units], "glorot_uniform")
        remember = np.repeat([0.0, 1.0, 0.0, 0.0], units)
        self.bias = self.weight("bias", [4 * units], lambda shape, dtype: keras.ops.cast(remember, dtype))

    def zero_state(self, batch: tf.Tensor, dtype: tf.DType) -> LstmState:
        return LstmState(*[tf.zeros([batch, self.units], dtype)] * 2)

    def offsets(self, x: tf.Tensor) -> tf.Tensor:
        """The inputs' part of the gates: [..., inputs] to [..., 4 * units]."""
        return project(x, like(self.kernel, x)) + like(self.bias, x)

    def gates_now(self, x: tf.Tensor) -> Affine:
        """For one step's inputs [B, inputs], the function from what is fed back to the gates."""
        return lambda recurrent: recurrent @ like(self.recurrent_kernel, x) + self.offsets(x)

    def gates_over_time(self, x: tf.Tensor) -> DeferredMatmul:
        """`gates_now` for every step of [T, B, inputs], to be used in a `scan`."""
        return DeferredMatmul(like(self.recurrent_kernel, x), self.offsets(x))

    @staticmethod
    def update(gates: tf.Tensor, state: LstmState) -> LstmState:
        admit, forget, candidate, emit = tf.split(gates, 4, axis=-1)
        cell = tf.sigmoid(forget) * state.cell + tf.sigmoid(admit) * tf.tanh(candidate)
        return LstmState(tf.sigmoid(emit) * tf.tanh(cell), cell)


class BidirectionalLstm(Module):
    def __init__(self, name: str, inputs: int, units: int) -> None:
        super().__init__(name)
        self.directions = [Lstm(direction, inputs, units) for direction in ("forward", "backward")]

    def call(self, x: tf.Tensor, mask: tf.Tensor, *, tuned: bool) -> tf.Tensor:
        """[B, N, inputs] with a bool `mask` [B, N] to [B, N, 2 * units]."""
        steps, valid = tf.transpose(x, [1, 0, 2]), tf.cast(tf.transpose(mask)[:, :, None], x.dtype)
        run = _run_deferred if tuned else _run_plain
        forward = run(self.directions[0], steps, valid)
        backward = run(self.directions[1], steps[::-1], valid[::-1])[::-1]
        return masked(tf.transpose(tf.concat([forward, backward], axis=-1), [1, 0, 2]), mask)


def _masked_step(state: LstmState, gates: Affine, valid: tf.Tensor) -> LstmState:
    """The state is zero over padding, so a reversed sequence starts afresh at its true end."""
    return LstmState(*(part * valid for part in Lstm.update(gates(state.output), state)))


def _run_plain(lstm: Lstm, steps: tf.Tensor, valid: tf.Tensor) -> tf.Tensor:
    start = lstm.zero_state(tf.shape(steps)[1], steps.dtype)
    return tf.scan(lambda state, now: _masked_step(state, lstm.gates_now(now[0]), now[1]), (steps, valid), start).output


def _run_deferred(lstm: Lstm, steps: tf.Tensor, valid: tf.Tensor) -> tf.Tensor:
    def step(state: LstmState, gates: Affine, valid: tf.Tensor) -> tuple[LstmState, list[tf.Tensor]]:
        state = _masked_step(state, gates, valid)
        return state, [state.output]

    start = lstm.zero_state(tf.shape(steps)[1], steps.dtype)
    return scan(step, start, [valid], [lstm.gates_over_time(steps)], [start.output])[0]
