"""The training step: compiled gradients on each replica, an all-reduce, then one update."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, Protocol

import tensorflow as tf

from tf_tts.data.pipeline import Batch
from tf_tts.models.mode import Mode
from tf_tts.models.recurrence import shaped_like
from tf_tts.models.terms import Term
from tf_tts.store.weights import DISCRIMINATOR
from tf_tts.training.cluster import Cluster
from tf_tts.training.optimizer import Optimizer
from tf_tts.training.settings import TrainingSettings

Tensors = dict[str, tf.Tensor]


class Loss(Protocol):
    """What a step needs of a `Task`."""

    crosses_replicas: bool
    compiles_parts: bool

    @property
    def discriminators(self) -> object: ...

    def counts(self, batch: Batch) -> Tensors: ...

    def terms(self, batch: Batch, mode: Mode) -> dict[str, Term]: ...


class _PartialSums(NamedTuple):
    """The contribution of some of a batch's rows. They are summed over replicas and accumulation steps."""

    gradients: Tensors
    statistics: Tensors
    figures: Tensors


def _objective_of(weight: str) -> str:
    return DISCRIMINATOR if weight.startswith(f"{DISCRIMINATOR}/") else ""


def _loss_name(objective: str) -> str:
    return f"{objective}_loss" if objective else "loss"


def mean_figures(terms: Mapping[str, Term], counts: Mapping[str, tf.Tensor]) -> Tensors:
    """Each term divided by its unit's count, and each objective's weighted sum."""
    figures = {name: term.total / counts[term.unit] for name, term in terms.items()}
    losses: Tensors = {}
    for name, term in terms.items():
        if term.weight:
            losses[_loss_name(term.objective)] = losses.get(_loss_name(term.objective), 0) + term.weight * figures[name]
    return losses | figures


class TrainStep:
    def __init__(
        self, task: Loss, optimizer: Optimizer, cluster: Cluster, settings: TrainingSettings, parts: int, *, jit: bool
    ) -> None:
        self._task, self._optimizer, self._cluster, self._settings = task, optimizer, cluster, settings
        self._parts, self._jit = parts, jit  # each replica works through its rows in so many `parts`
        # XLA cannot compile across replicas, so the all-reduce lies between the compiled gradients and updates.
        self._share: Callable[[Batch, Tensors], _PartialSums] = self._compute_share
        if not task.crosses_replicas or cluster.replicas == 1:
            self._share = tf.function(self._share, jit_compile=jit and not task.compiles_parts, autograph=False)

    def trace(self, batch_spec: Any) -> tf.types.experimental.ConcreteFunction:
        """Traces once for all shapes. The result takes a batch for each local replica, and the learning rate."""
        specs = [batch_spec] * len(self._cluster.devices)
        return tf.function(self._run, autograph=False).get_concrete_function(specs, tf.TensorSpec([]))

    def _run(self, batches: list[Batch], learning_rate: tf.Tensor) -> Tensors:
        strategy, batch = self._cluster.strategy, self._cluster.distribute(batches)
        totals = strategy.experimental_local_results(strategy.run(self._replica_step, (batch,)))
        results = []
        for replica, (device, total) in enumerate(zip(self._cluster.devices, totals, strict=True)):
            with tf.device(device):
                results.append(self._update(replica, total, learning_rate))
        norm, finite = results[0]
        return {**totals[0].figures, "gradient_norm": norm, "finite": finite}

    def _replica_step(self, batch: Batch) -> _PartialSums:
        context = tf.distribute.get_replica_context()
        counts = context.all_reduce("SUM", self._task.counts(batch))
        share = self._accumulate(batch, counts)
        if (replicas := self._cluster.replicas) == 1:
            return share
        mine = tf.one_hot(context.replica_id_in_sync_group, replicas) * replicas * share.figures["loss"]
        share.figures.update({f"replica_{index}_loss": loss for index, loss in enumerate(tf.unstack(mine))})
        return context.all_reduce("SUM", share)

    def _accumulate(self, batch: Batch, counts: Tensors) -> _PartialSums:
        parts = self._parts
        if parts == 1:
            return self._share(batch, counts)

        def share_of(index: tf.Tensor | int) -> _PartialSums:
            return self._share({name: value[index::parts] for name, value in batch.items()}, counts)

        def add(index: tf.Tensor, total: _PartialSums) -> tuple[tf.Tensor, _PartialSums]:
            return index + 1, shaped_like(tf.nest.map_structure(tf.add, total, share_of(index)), total)

        return tf.while_loop(lambda index, _: index < parts, add, (1, share_of(0)), parallel_iterations=1)[1]

    def _compute_share(self, batch: Batch, counts: Tensors) -> _PartialSums:
        optimizer = self._optimizer
        mode, scale = Mode(batch["key"], tf.as_dtype(self._settings.precision), self._jit), optimizer.loss_scale()
        # All objectives share one forward pass, and so are updated at the same time rather than in turns.
        with tf.GradientTape(persistent=self._task.discriminators is not None) as tape:
            terms = self._task.terms(batch, mode)
            figures = mean_figures(terms, counts)
            objectives = sorted({term.objective for term in terms.values() if term.weight})
            losses = {objective: figures[_loss_name(objective)] * scale for objective in objectives}
        gradients: Tensors = {}
        for objective, loss in losses.items():
            weights = {name: optimizer.weights[name] for name in optimizer.trained if _objective_of(name) == objective}
            if weights:
                gradients |= tape.gradient(loss, weights, unconnected_gradients=tf.UnconnectedGradients.ZERO)
        unscaled = (lambda x: x / scale) if self._settings.precision == "float16" else (lambda x: x)
        shares = self._cluster.replicas * self._parts
        return _PartialSums(
            {name: unscaled(tf.convert_to_tensor(gradient)) for name, gradient in gradients.items()},
            {
                name: mode.updates[id(weight)] / shares
                for name, weight in optimizer.weights.items()
                if id(weight) in mode.updates and not optimizer.is_frozen(name)
            },
            figures,
        )

    def _update(self, replica: int, total: _PartialSums, learning_rate: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        def local(variable: tf.Variable) -> tf.Variable:
            return self._cluster.strategy.experimental_local_results(variable)[replica]

        return self._optimizer.apply(local, total.gradients, total.statistics, total.figures["loss"], learning_rate)
