"""Adam, AdamW, RAdam and Muon as one fused update of each weight, with state that is stored by weight name.

Keras's optimizers clip before the all-reduce, cannot accumulate inside `strategy.run`, lack RAdam, and store their
state by position.
"""

import functools
import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import tensorflow as tf

from tf_tts.errors import UserError
from tf_tts.training.settings import TrainingSettings

Variables = dict[str, tf.Variable]
_FIRST_LOSS_SCALE, _GOOD_STEPS_TO_DOUBLE = 2.0**15, 1000
_LEAST_MATRIX = 48  # rows and columns; Muon leaves smaller weights to AdamW
_NEWTON_SCHULZ, _ITERATIONS = (3.4445, -4.775, 2.0315), 5
_ADAM_SIZE = 0.2  # the usual root mean square of Adam's direction, so that one learning rate suits both


class Group(NamedTuple):
    """Weights with an optimizer of their own: clipped apart from the rest, at the schedule's rate or a constant."""

    pattern: str
    learning_rate: float | None = None


class Optimizer:
    """Make it in the strategy's scope. Each replica applies the same update to its own copy."""

    def __init__(
        self, settings: TrainingSettings, weights: Variables, groups: Sequence[Group] = (), *, jit: bool = False
    ) -> None:
        self._settings, self._groups, self.weights = settings, groups, weights
        trainable = {name: weight for name, weight in weights.items() if weight.trainable}
        self.trained = [name for name in trainable if not self.is_frozen(name)]
        if settings.freeze and len(self.trained) in (0, len(trainable)):
            tops = sorted({name.split("/")[0] for name in trainable})
            raise UserError(
                f"--freeze={settings.freeze} matches {'no' if self.trained else 'every'} weight. "
                f"Names begin with: {', '.join(tops)}."
            )

        def slots(initial: Callable[[tf.Variable], tf.Tensor]) -> Variables:
            return {name: tf.Variable(initial(weight), trainable=False) for name, weight in trainable.items()}

        counters = {"updates": 0.0, "loss_scale": _FIRST_LOSS_SCALE, "good_steps": 0.0}
        self.state: dict[str, Variables] = {
            "first_moment": slots(tf.zeros_like),
            "second_moment": slots(tf.zeros_like),
            "average": slots(tf.identity) if settings.average_decay else {},
            "counters": {
                name: tf.Variable(value, dtype=tf.float64, trainable=False) for name, value in counters.items()
            },
        }
        # One graph serves every weight. A graph for them all takes gigabytes to trace and compile, for a large model.
        self._slots = [slot for slot in ("first_moment", "second_moment", "average") if self.state[slot]]
        handles = [tf.TensorSpec([], tf.resource)] * (1 + len(self._slots))
        signature = [handles, tf.TensorSpec(None), tf.TensorSpec([7]), tf.TensorSpec([], tf.bool)]
        options = {"autograph": False, "jit_compile": jit, "experimental_attributes": {"_noinline": True}}
        self._update_weight = tf.function(self._update, signature, **options)
        update_matrix = functools.partial(self._update, orthogonal=True)
        self._update_matrix = tf.function(update_matrix, **options)  # traced for each shape

    def _is_matrix(self, name: str) -> bool:
        shape = self.weights[name].shape
        is_large = len(shape) > 1 and min(shape[:-1].num_elements(), shape[-1]) >= _LEAST_MATRIX
        return self._settings.optimizer == "muon" and name.endswith("kernel") and is_large

    def is_frozen(self, name: str) -> bool:
        return bool(self._settings.freeze and re.search(self._settings.freeze, name))

    def loss_scale(self) -> tf.Tensor:
        """What to multiply the loss by, so that float16 gradients do not vanish."""
        scaled = self._settings.precision == "float16"
        return tf.cast(self.state["counters"]["loss_scale"], tf.float32) if scaled else tf.ones([])

    def apply(
        self,
        local: Callable[[tf.Variable], tf.Variable],
        gradients: Mapping[str, tf.Tensor],
        statistics: Mapping[str, tf.Tensor],
        loss: tf.Tensor,
        learning_rate: tf.Tensor,
    ) -> tuple[tf.Tensor, tf.Tensor]:
        """Updates the copies that `local` picks, unless anything is non-finite.

        `gradients` are summed over the replicas, and `statistics` are new values for untrained weights.
        Returns the gradient's norm before clipping, and whether the update was made.
        """
        settings = self._settings
        counters = {name: local(variable) for name, variable in self.state["counters"].items()}
        members: dict[Group | None, list[str]] = {}
        for name in gradients:
            members.setdefault(next((g for g in self._groups if re.search(g.pattern, name)), None), []).append(name)
        norms = {group: tf.linalg.global_norm([gradients[name] for name in names]) for group, names in members.items()}
        norm = tf.norm(tf.stack(list(norms.values())))
        finite = tf.math.is_finite(norm) & tf.math.is_finite(loss)

        count = counters["updates"] + 1
        # The average forgets quickly at first, or it would hold on to the random first weights.
        memory = tf.minimum(tf.cast(settings.average_decay, tf.float64), count / (count + 9))
        shared = [tf.cast(value, tf.float32) for value in (*self._corrections(count), memory)]
        for group, names in members.items():
            rate = learning_rate if group is None or group.learning_rate is None else group.learning_rate
            clip = settings.clip_norm / tf.maximum(norms[group], settings.clip_norm) if settings.clip_norm else 1.0
            scalars = {decays: tf.stack([rate, clip, decays * settings.weight_decay, *shared]) for decays in (0.0, 1.0)}
            for name in names:
                variables = (self.weights[name], *(self.state[slot][name] for slot in self._slots))
                handles = [local(variable).handle for variable in variables]
                update = self._update_matrix if self._is_matrix(name) else self._update_weight
                update(handles, gradients[name], scalars[float(name.endswith("kernel"))], finite)
        for variable, value in (
            *((self.weights[name], value) for name, value in statistics.items()),
            (self.state["counters"]["updates"], count),
        ):
            local(variable).assign(tf.where(finite, value, local(variable)))
        if settings.precision == "float16":
            _adapt_loss_scale(counters["loss_scale"], counters["good_steps"], finite)
        return norm, finite

    def _corrections(self, count: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
        """For update number `count` (float64): what unbiases each moment, and RAdam's trust in the second."""
        beta1, beta2 = (tf.constant(beta, tf.float64) for beta in (self._settings.beta1, self._settings.beta2))
        # RAdam trusts the running square only as far as it has seen enough gradients.
        limit = 2 / (1 - beta2) - 1
        seen = limit - 2 * count * beta2**count / (1 - beta2**count)
        trust = tf.sqrt(tf.abs((seen - 4) * (seen - 2) * limit / ((limit - 4) * (limit - 2) * seen)))
        return 1 / (1 - beta1**count), 1 / (1 - beta2**count), tf.where(seen > 5, trust, 0)

    def _update(
        self,
        handles: list[tf.Tensor],
        gradient: tf.Tensor,
        scalars: tf.Tensor,
        finite: tf.Tensor,
        orthogonal: bool = False,
    ) -> None:
        """`handles` are those of one weight and its slots, of any shape."""
        settings = self._settings
        rate, clip, decay, mean_scale, square_scale, trust, memory = tf.unstack(scalars)
        old = [tf.raw_ops.ReadVariableOp(resource=handle, dtype=tf.float32) for handle in handles]
        weight, first, second, *averages = old
        gradient, decay = gradient * clip, decay * weight
        if settings.optimizer == "adam":
            gradient, decay = gradient + decay, 0.0
        mean = settings.beta1 * first + (1 - settings.beta1) * gradient
        square = settings.beta2 * second + (1 - settings.beta2) * tf.square(gradient)
        direction = mean * mean_scale / (tf.sqrt(square * square_scale) + settings.epsilon)
        if settings.optimizer == "radam":
            direction = tf.where(trust > 0, trust * direction, mean * mean_scale)
        if orthogonal:
            ahead = tf.ensure_shape(settings.beta1 * mean + (1 - settings.beta1) * gradient, gradient.shape)
            direction = tf.reshape(orthogonalized(tf.reshape(ahead, [-1, gradient.shape[-1]])), gradient.shape)
        weight -= rate * (direction + decay)
        new = [weight, mean, square, *(weight + memory * (average - weight) for average in averages)]
        for handle, before, after in zip(handles, old, new, strict=True):
            tf.raw_ops.AssignVariableOp(resource=handle, value=tf.where(finite, after, before))


def orthogonalized(matrix: tf.Tensor) -> tf.Tensor:
    """Muon's direction (Jordan et al., 2024): with all singular values made nearly equal.

    Each Newton-Schulz step takes the Gram matrix anew. Updating that alone is cheaper, but magnifies a GPU's rounding.
    """
    rows, columns = matrix.shape
    if rows > columns:
        return tf.transpose(orthogonalized(tf.transpose(matrix)))
    matrix /= tf.norm(matrix) + 1e-20
    a, b, c = _NEWTON_SCHULZ
    for _ in range(_ITERATIONS):
        gram = tf.matmul(matrix, matrix, transpose_b=True)
        matrix = a * matrix + (b * gram + c * (gram @ gram)) @ matrix
    return _ADAM_SIZE * columns**0.5 * matrix


def _adapt_loss_scale(scale: tf.Variable, good_steps: tf.Variable, finite: tf.Tensor) -> None:
    streak = (good_steps + 1) * tf.cast(finite, tf.float64)
    grow = streak >= _GOOD_STEPS_TO_DOUBLE
    scale.assign(tf.where(finite, tf.where(grow, 2 * scale, scale), tf.maximum(scale / 2, 1.0)))
    good_steps.assign(streak * tf.cast(~grow, tf.float64))
