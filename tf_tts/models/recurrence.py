"""Loops over time whose kernels' gradients are deferred.

Autodiff adds an outer product to each recurrent kernel's gradient at every step, which costs a pass
over the whole kernel for a few rows of work. Here the kernel is a constant inside the loop, and its
gradient is one matmul over all steps afterwards.
The kernel is the matmul's left operand, which XLA's CPU kernels do not repack at each step.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import tensorflow as tf
from tensorflow.python.ops import list_ops

Affine = Callable[[tf.Tensor], tf.Tensor]


class DeferredMatmul:
    """`x @ kernel + bias + offsets[-1 - t]` at each step t of one `scan`: kernel [I, O], offsets [T, B, O].

    The loop pops the offsets from the end. They come reversed, as what they are made from is cheaper to reverse.
    """

    def __init__(self, kernel: tf.Tensor, bias: tf.Tensor, offsets: tf.Tensor) -> None:
        self.inputs: tf.Tensor  # [T, B, I], left here by `scan`

        @tf.custom_gradient
        def tap(kernel: tf.Tensor, bias: tf.Tensor, offsets: tf.Tensor) -> tuple[tf.Tensor, Callable[..., Any]]:
            # Each step's product has the same gradient as its offset, so all of them arrive here.
            def gradient(upstream: tf.Tensor) -> tuple[tf.Tensor, ...]:
                inputs = tf.reshape(self.inputs[::-1], [-1, kernel.shape[0]])
                flat = tf.reshape(upstream, [-1, kernel.shape[1]])
                return tf.transpose(inputs) @ flat, tf.reduce_sum(flat, axis=0), upstream

            return tf.identity(offsets), gradient

        self.input_width = kernel.shape[0]
        self.offsets = tap(kernel, bias, offsets)
        self._kernel, self._bias = tf.stop_gradient(kernel), tf.stop_gradient(bias)
        self._transposed = tf.stop_gradient(tf.transpose(kernel))

    def multiply(self, x: tf.Tensor) -> tf.Tensor:
        """`x @ kernel + bias`. With few rows, a CPU is about three times as fast with the kernel on the left."""

        @tf.custom_gradient
        def product(x: tf.Tensor) -> tuple[tf.Tensor, Affine]:
            return _from_left(self._transposed, x), lambda upstream: _from_left(self._kernel, upstream)

        return product(x) + self._bias


def _from_left(matrix: tf.Tensor, rows: tf.Tensor) -> tf.Tensor:
    # XLA would fold the outer transpose into the matmul, and undo the swap, but for this zero between them.
    return tf.transpose(matrix @ tf.transpose(rows) + 0 * rows[0, 0])


def scan(
    step: Callable[..., tuple[Any, Sequence[tf.Tensor]]],
    state: Any,
    inputs: Sequence[tf.Tensor | None],
    products: Sequence[DeferredMatmul],
    outputs_like: Sequence[tf.Tensor],
) -> list[tf.Tensor]:
    """Runs `state, outputs = step(state, *affines, *inputs_now)` over time and stacks the outputs.

    `inputs` are [T, ...] or None, and get no gradient. Each affine stands for one of `products` and is
    called once a step. `outputs_like` have the types and shapes of one step's outputs.
    """
    length, rows = tf.unstack(tf.shape(products[0].offsets))[:2]
    offsets = [_Stack.of(product.offsets) for product in products]
    blanks = [*outputs_like, *(tf.zeros([rows, p.input_width], p.offsets.dtype) for p in products)]
    stacks = [_Stack.empty(blank, length) for blank in blanks]

    def body(time: tf.Tensor, state: Any, pending: list[tf.Tensor], done: list[tf.Tensor]) -> tuple[Any, ...]:
        popped = [stack.pop(handle) for stack, handle in zip(offsets, pending, strict=True)]
        seen: dict[int, tf.Tensor] = {}

        def affine(index: int) -> Affine:
            def apply(x: tf.Tensor) -> tf.Tensor:
                seen[index] = tf.stop_gradient(x)
                return products[index].multiply(x) + popped[index][1]

            return apply

        now = [None if sequence is None else sequence[time] for sequence in inputs]
        new_state, outputs = step(state, *map(affine, range(len(products))), *now)
        values = [*outputs, *(seen[index] for index in range(len(products)))]
        done = [list_ops.tensor_list_push_back(handle, value) for handle, value in zip(done, values, strict=True)]
        return time + 1, shaped_like(new_state, state), [handle for handle, _ in popped], done

    start = (0, state, [stack.handle for stack in offsets], [stack.handle for stack in stacks])
    done = tf.while_loop(lambda time, *_: time < length, body, start, maximum_iterations=length)[3]
    stacked = [stack.stacked(handle) for stack, handle in zip(stacks, done, strict=True)]
    for product, seen in zip(products, stacked[len(outputs_like) :], strict=True):
        product.inputs = tf.stop_gradient(seen)
    return stacked[: len(outputs_like)]


def shaped_like(new: Any, old: Any) -> Any:
    """Gives a loop's new state the static shapes of its old one, as `tf.while_loop` demands."""
    return tf.nest.map_structure(lambda tensor, model: tf.ensure_shape(tensor, model.shape), new, old)


class _Stack(NamedTuple):
    """A tensor list. Unlike a `tf.TensorArray`'s, its gradient does not copy the whole list at each step."""

    handle: tf.Tensor
    element: tf.Tensor  # has an element's type and shape

    @classmethod
    def of(cls, sequence: tf.Tensor) -> "_Stack":
        return cls(list_ops.tensor_list_from_tensor(sequence, tf.shape(sequence)[1:]), sequence[0])

    @classmethod
    def empty(cls, element: tf.Tensor, capacity: tf.Tensor) -> "_Stack":
        return cls(list_ops.empty_tensor_list(tf.shape(element), element.dtype, capacity), element)

    def pop(self, handle: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        rest, top = list_ops.tensor_list_pop_back(handle, self.element.dtype)
        return rest, tf.ensure_shape(top, self.element.shape)

    def stacked(self, handle: tf.Tensor) -> tf.Tensor:
        return tf.ensure_shape(list_ops.tensor_list_stack(handle, self.element.dtype), [None, *self.element.shape])
