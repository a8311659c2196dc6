"""The one Trainer. It knows no model: a Task supplies that."""

import contextlib
import logging
import math
import time
from collections.abc import Callable
from typing import Any

import keras
import tensorflow as tf

from tf_tts.data.order import Cursor
from tf_tts.errors import UserError
from tf_tts.models.catalog import CATALOG
from tf_tts.store.weights import DISCRIMINATOR
from tf_tts.training import heap
from tf_tts.training.batches import TrainingBatches
from tf_tts.training.budget import Budget
from tf_tts.training.checkpoints import Checkpoints
from tf_tts.training.cluster import Cluster
from tf_tts.training.compiling import repays_compiling
from tf_tts.training.hooks import Hooks
from tf_tts.training.journal import LineFile
from tf_tts.training.optimizer import Group, Optimizer
from tf_tts.training.progress import Progress
from tf_tts.training.request import TrainRequest
from tf_tts.training.run import Run
from tf_tts.training.schedules import learning_rate
from tf_tts.training.stages import parse_stages, stage_after, stage_table
from tf_tts.training.step import TrainStep
from tf_tts.training.task import Task
from tf_tts.training.warm_start import warm_start

log = logging.getLogger(__name__)


class Trainer:
    """Building one restores the run, or starts it, and writes nothing new."""

    def __init__(self, run: Run, cluster: Cluster, request: TrainRequest) -> None:
        self._started = time.monotonic()
        self._run, self._cluster, self._options, self._settings = run, cluster, request.options, run.training
        self._on_validation = request.on_validation
        settings = run.training
        self._stages = parse_stages(settings.stages, settings.learning_rate, settings.batch_size)
        for stage in self._stages:
            cluster.check_batch(stage.batch_size, settings.accumulate)
        keras.utils.set_random_seed(settings.seed)
        with cluster.strategy.scope():
            self.task: Task = CATALOG[run.card.model].make_task(run.card, run.data, run.embeddings)
            weights, groups = self.task.model.named_weights(), self.task.optimizer_groups()
            if (discriminators := self.task.discriminators) is not None:
                weights |= {f"{DISCRIMINATOR}/{name}": each for name, each in discriminators.named_weights().items()}
                groups = [Group(f"^{DISCRIMINATOR}/"), *groups]
            self._jit = repays_compiling(self.task, settings) if self._options.jit is None else self._options.jit
            self.optimizer = Optimizer(settings, weights, groups, jit=self._jit)
        if self.task.crosses_replicas and (settings.accumulate > 1 or settings.max_clips_at_once):
            flag = "accumulate" if settings.accumulate > 1 else "max_clips_at_once"
            settings.refuse(flag, f"cannot work for {run.card.model}, whose loss needs the whole batch at once")
        for stage in self._stages:
            self.task.check_stage(stage)
        self._checkpoints = Checkpoints(run.folder, self.optimizer, settings.keep_checkpoints)
        restored = self._checkpoints.restore(tidy=cluster.is_chief)
        self.progress = restored or Progress()
        self._earlier_seconds = self.progress.seconds
        self._bad_steps = 0
        self._compiled: set[tuple] = set()  # the batch shapes that have had a step

    def train(self, log_file: LineFile | None, stop_requested: Callable[[], bool]) -> bool:
        """Trains to the run's limit and returns True, or saves and returns False when asked to stop."""
        self._log_start()
        if not self.progress.step and self._run.source:
            warm_start(self.optimizer, self.task.model, self._run.card, self._run.source, self._options.reinit)
        with contextlib.ExitStack() as stack:
            hooks = None
            if log_file is not None:
                hooks = Hooks(
                    self._run,
                    self.task,
                    self.optimizer,
                    self._checkpoints,
                    self.progress,
                    log_file,
                    self._on_validation,
                )
                stack.callback(hooks.close)
            while (finished := self._train_stage(hooks, stop_requested)) is None:
                pass
        return finished

    def benchmark_input(self, count: int) -> float:
        """The batches a second that the input pipeline gives when nothing else runs."""
        stage = self._stages[stage_after(self._stages, self.progress.step)]
        self.task.enter_stage(stage)
        batches = TrainingBatches(self.task, self._settings, stage.batch_size)
        iterator = batches.distributed(self._cluster, Cursor(), 1)
        next(iterator)
        start = time.monotonic()
        for _ in range(count * len(self._cluster.devices)):
            next(iterator)
        seconds = time.monotonic() - start
        batches.drain(iterator)
        return count / seconds

    def _log_start(self) -> None:
        sizes = {name: math.prod(weight.shape) for name, weight in self.optimizer.weights.items() if weight.trainable}
        frozen = sum(sizes.values()) - sum(sizes[name] for name in self.optimizer.trained)
        log.info(
            "Training %s on %s: %s parameters%s.",
            self._run.card.model,
            self._cluster.describe(),
            f"{sum(sizes.values()):,}",
            f", {frozen:,} of them frozen" if frozen else "",
        )
        if self._settings.stages:
            log.info("Stages:\n%s", stage_table(self._stages))
        if self.progress.step:
            log.info("Resuming from step %d, after %.1f minutes.", self.progress.step, self.progress.seconds / 60)

    def _train_stage(self, hooks: Hooks | None, stop_requested: Callable[[], bool]) -> bool | None:
        """As `train`, or None at the end of a stage that is not the run's last."""
        settings, progress, cluster = self._settings, self.progress, self._cluster
        index = stage_after(self._stages, progress.step)
        stage = self._stages[index]
        self.task.enter_stage(stage)
        batches = TrainingBatches(self.task, settings, stage.batch_size)
        # Keep the position in the epoch when the batch size changes.
        done = progress.batch * progress.batch_size // stage.batch_size
        progress.batch, progress.batch_size = min(done, batches.order.batches_per_epoch - 1), stage.batch_size
        budget = Budget(settings, progress, index, self._stages[-1].until, batches.order.batches_per_epoch)
        if budget.spent:
            log.info("Nothing to do: step %d is the end. Raise --max_steps or --max_minutes to go on.", progress.step)
            return True
        log.info(
            "%d clips, %d batches an epoch. The first step of each of %d shape(s) takes longer.",
            sum(map(len, batches.order.buckets)),
            batches.order.batches_per_epoch,
            len(batches.paddings),
        )
        iterator = batches.distributed(cluster, Cursor(progress.epoch, progress.batch), progress.step + 1)
        parts = settings.parts(stage.batch_size // cluster.replicas)
        step = TrainStep(self.task, self.optimizer, cluster, settings, parts, jit=self._jit).trace(
            iterator.element_spec
        )
        if hooks:
            replica_batch = stage.batch_size // (cluster.replicas * parts)
            hooks.enter_stage(replica_batch, batches.order.batches_per_epoch)
            if budget.calibrating:
                hooks.time_inspection()  # traces them, so that the plan has their true cost
        stopping = self._sync_clock(stop_requested)

        while stage_after(self._stages, progress.step) == index:
            before = progress.seconds
            rate = learning_rate(settings, stage.learning_rate, progress.step + 1, budget.horizon)
            profiled = hooks and self._options.profiles(progress.step + 1)
            with hooks.dashboard.profiling(step.graph) if hooks and profiled else contextlib.nullcontext():
                figures, shape = self._take_step(step, iterator, rate)
            progress.epoch, progress.batch = batches.order.advance(Cursor(progress.epoch, progress.batch), 1)
            stopping = self._sync_clock(stop_requested)
            if budget.calibrating and budget.time_step(shape, progress.seconds - before):
                costs = cluster.agree(*(hooks.time_inspection() if hooks else (0.0, 0.0)))
                stopping = self._sync_clock(stop_requested)
                budget.plan(*costs)
            finished = budget.spent
            if hooks:
                hooks.after_step(
                    figures, budget.horizon, finished=finished, stopping=stopping, healthy=self._bad_steps < 2
                )
            if finished or stopping:
                self._sync_clock(stop_requested)  # no worker leaves before the chief has saved
                batches.drain(iterator)
                self._conclude(budget, finished)
                if finished and hooks and (verdict := hooks.verdict()):
                    log.info("%s", verdict)
                return finished
            if budget.calibrating:
                self._sync_clock(stop_requested)  # so that hooks do not count as the next step's time
        batches.drain(iterator)
        return None

    def _take_step(self, step: Any, iterator: Any, rate: float) -> tuple[dict[str, float], tuple]:
        """Returns the step's figures, and its batch's shape."""
        start = time.monotonic()
        shares = [next(iterator) for _ in self._cluster.devices]
        loaded, shape = time.monotonic(), tuple(tuple(value.shape) for value in shares[0].values())
        with heap.compiling() if self._jit and shape not in self._compiled else contextlib.nullcontext():
            figures = {name: float(value) for name, value in step(shares, tf.constant(rate, tf.float32)).items()}
        self._compiled.add(shape)
        self.progress.step += 1
        if figures.pop("finite"):
            self._bad_steps = 0
        else:
            self._skip_step()
        timing = {"step_seconds": time.monotonic() - start, "input_seconds": loaded - start}
        return figures | timing | {"learning_rate": rate}, shape

    def _skip_step(self) -> None:
        self.progress.skipped_steps += 1
        self._bad_steps += 1
        if self._bad_steps >= self._settings.max_bad_steps:
            raise UserError(
                f"{self._bad_steps} steps in a row, up to step {self.progress.step}, were not finite. "
                "Lower --learning_rate, or use --precision=float32, and run the command again."
            )
        if self._settings.precision != "float16":  # where finding the loss scale skips steps by design
            log.warning("Skipped step %d: its loss or gradient was not finite.", self.progress.step)

    def _sync_clock(self, stop_requested: Callable[[], bool]) -> bool:
        """Sets the run's clock, and says whether to stop. All workers get the same answers."""
        seconds = self._earlier_seconds + time.monotonic() - self._started
        self.progress.seconds, stop = self._cluster.agree(seconds, float(stop_requested()))
        return bool(stop)

    def _conclude(self, budget: Budget, finished: bool) -> None:
        progress = self.progress
        if not finished:
            log.info("Stopped at step %d. The same command goes on from there.", progress.step)
            return
        if budget.out_of_time and progress.step < (budget.horizon or 0):
            log.warning("Time ran out before the planned step %d, as the steps slowed down.", budget.horizon)
        log.info("Finished at step %d, after %.1f minutes: %s", progress.step, progress.seconds / 60, self._run.folder)
