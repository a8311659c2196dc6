"""Recurrent cells in parts, so that a caller can move their input projections out of a loop."""

import abc
from typing import NamedTuple

import keras
import numpy as np
import tensorflow as tf

from tf_tts.models.layers import Module, like, masked, project
from tf_tts.models.recurrence import Affine, DeferredMatmul, scan


class CellState(NamedTuple):
    output: tf.Tensor  # [B, units]
    cell: tf.Tensor  # [B, units]; a GRU has no other state than its output, and repeats it here


class Cell(Module):
    """Its gates, [B, 4 * units], are an affine function of its input and of what is fed back.

    What is fed back is `feedback` inputs from the step before, and then the cell's own output.
    """

    bias: tf.Variable

    def __init__(self, name: str, units: int) -> None:
        super().__init__(name)
        self.units = units

    @abc.abstractmethod
    def input_kernel(self) -> tf.Tensor:
        """[inputs, 4 * units]."""

    @abc.abstractmethod
    def feedback_kernel(self) -> tf.Tensor:
        """[feedback + units, 4 * units]."""

    @staticmethod
    @abc.abstractmethod
    def update(gates: tf.Tensor, state: CellState) -> CellState: ...

    def zero_state(self, batch: tf.Tensor, dtype: tf.DType) -> CellState:
        return CellState(*[tf.zeros([batch, self.units], dtype)] * 2)

    def gates_now(self, x: tf.Tensor) -> Affine:
        """For one step's inputs [B, inputs], the function from what is fed back to the gates."""
        offsets = project(x, like(self.input_kernel(), x)) + like(self.bias, x)
        return lambda recurrent: recurrent @ like(self.feedback_kernel(), x) + offsets

    def gates_over_time(self, x: tf.Tensor) -> DeferredMatmul:
        """`gates_now` for every step of [T, B, inputs], to be used in a `scan`."""
        offsets = project(x[::-1], like(self.input_kernel(), x))
        return DeferredMatmul(like(self.feedback_kernel(), x), like(self.bias, x), offsets)


class Lstm(Cell):
    """Gates are ordered input, forget, candidate, output."""

    def __init__(self, name: str, inputs: int, units: int, feedback: int = 0) -> None:
        super().__init__(name, units)
        self.kernel = self.weight("kernel", [inputs, 4 * units], "glorot_uniform")
        self.recurrent_kernel = self.weight("recurrent_kernel", [feedback + units, 4 * units], "glorot_uniform")
        remember = np.repeat([0.0, 1.0, 0.0, 0.0], units)
        self.bias = self.weight("bias", [4 * units], lambda shape, dtype: keras.ops.cast(remember, dtype))

    def input_kernel(self) -> tf.Tensor:
        return self.kernel

    def feedback_kernel(self) -> tf.Tensor:
        return self.recurrent_kernel

    @staticmethod
    def update(gates: tf.Tensor, state: CellState) -> CellState:
        admit, forget, candidate, emit = tf.split(gates, 4, axis=-1)
        cell = tf.sigmoid(forget) * state.cell + tf.sigmoid(admit) * tf.tanh(candidate)
        return CellState(tf.sigmoid(emit) * tf.tanh(cell), cell)


class Gru(Cell):
    """Gates are ordered: the inputs' part of the candidate, reset, update, the state's part of the candidate."""

    def __init__(self, name: str, inputs: int, units: int, feedback: int = 0) -> None:
        super().__init__(name, units)
        self.kernel = self.weight("kernel", [inputs, 3 * units], "glorot_uniform")
        self.feedback = self.weight("feedback_kernel", [feedback, 3 * units], "glorot_uniform") if feedback else None
        self.recurrent_kernel = self.weight("recurrent_kernel", [units, 3 * units], "glorot_uniform")
        self.bias = self.weight("bias", [4 * units], "zeros")

    def input_kernel(self) -> tf.Tensor:
        return tf.pad(self.kernel, [[0, 0], [0, self.units]])

    def feedback_kernel(self) -> tf.Tensor:
        own = tf.pad(self.recurrent_kernel, [[0, 0], [self.units, 0]])
        return own if self.feedback is None else tf.concat([tf.pad(self.feedback, [[0, 0], [0, self.units]]), own], 0)

    @staticmethod
    def update(gates: tf.Tensor, state: CellState) -> CellState:
        new, reset, keep, old = tf.split(gates, 4, axis=-1)
        candidate = tf.tanh(new + tf.sigmoid(reset) * old)
        output = candidate + tf.sigmoid(keep) * (state.output - candidate)
        return CellState(output, output)


class Bidirectional(Module):
    def __init__(self, name: str, kind: type[Lstm | Gru], inputs: int, units: int) -> None:
        super().__init__(name)
        self.directions = [kind(direction, inputs, units) for direction in ("forward", "backward")]

    def call(self, x: tf.Tensor, mask: tf.Tensor, *, tuned: bool) -> tf.Tensor:
        """[B, N, inputs] with a bool `mask` [B, N] to [B, N, 2 * units]."""
        steps, valid = tf.transpose(x, [1, 0, 2]), tf.cast(tf.expand_dims(tf.transpose(mask), 2), x.dtype)
        forward = run_cell(self.directions[0], steps, valid, tuned=tuned)
        backward = run_cell(self.directions[1], steps[::-1], valid[::-1], tuned=tuned)[::-1]
        return masked(tf.transpose(tf.concat([forward, backward], axis=-1), [1, 0, 2]), mask)


def run_cell(cell: Cell, steps: tf.Tensor, valid: tf.Tensor, *, tuned: bool) -> tf.Tensor:
    """[T, B, inputs] to [T, B, units]. `valid` [T, B, 1] is 1, or 0 over padding."""
    return (_run_deferred if tuned else _run_plain)(cell, steps, valid)


def _masked_step(cell: Cell, state: CellState, gates: Affine, valid: tf.Tensor) -> CellState:
    """The state is zero over padding, so a reversed sequence starts afresh at its true end."""
    return CellState(*(part * valid for part in cell.update(gates(state.output), state)))


def _run_plain(cell: Cell, steps: tf.Tensor, valid: tf.Tensor) -> tf.Tensor:
    def step(state: CellState, now: tuple[tf.Tensor, tf.Tensor]) -> CellState:
        return _masked_step(cell, state, cell.gates_now(now[0]), now[1])

    return tf.scan(step, (steps, valid), cell.zero_state(tf.shape(steps)[1], steps.dtype)).output


def _run_deferred(cell: Cell, steps: tf.Tensor, valid: tf.Tensor) -> tf.Tensor:
    def step(state: CellState, gates: Affine, valid: tf.Tensor) -> tuple[CellState, list[tf.Tensor]]:
        state = _masked_step(cell, state, gates, valid)
        return state, [state.output]

    start = cell.zero_state(tf.shape(steps)[1], steps.dtype)
    return scan(step, start, [valid], [cell.gates_over_time(steps)], [start.output])[0]
