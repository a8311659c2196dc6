"""The devices that train, on one machine or several."""

import json
import os
from collections.abc import Sequence

import tensorflow as tf

from tf_tts.errors import UserError
from tf_tts.training.settings import LaunchOptions


class Cluster:
    """Must be made before TensorFlow runs its first op, which fixes the devices."""

    def __init__(self, strategy: tf.distribute.Strategy, worker: int = 0, workers: int = 1) -> None:
        self.strategy, self.worker, self.workers = strategy, worker, workers
        self.replicas: int = strategy.num_replicas_in_sync
        self.devices: Sequence[str] = strategy.extended.worker_devices
        self._maximum = tf.function(self._gather_maximum, autograph=False, reduce_retracing=True)

    @classmethod
    def start(cls, options: LaunchOptions) -> "Cluster":
        gpus = _choose_gpus(options)
        jobs = _read_jobs()
        if sum(map(len, jobs.values())) > 1:
            if options.replicas > 1:
                raise UserError("--replicas cannot go with TF_CONFIG. Start one worker for each CPU replica.")
            strategy = tf.distribute.MultiWorkerMirroredStrategy()
            task, chiefs = strategy.cluster_resolver, len(jobs.get("chief", []))
            worker = task.task_id + (chiefs if task.task_type == "worker" else 0)
            return cls(strategy, worker, chiefs + len(jobs.get("worker", [])))
        if gpus:
            return cls(tf.distribute.MirroredStrategy())
        count = max(options.replicas, 1)
        if count > 1:
            cpu = tf.config.list_physical_devices("CPU")[0]
            if not tf.config.get_logical_device_configuration(cpu):
                tf.config.set_logical_device_configuration(cpu, [tf.config.LogicalDeviceConfiguration()] * count)
        devices = [f"/cpu:{index}" for index in range(count)]
        return cls(tf.distribute.MirroredStrategy(devices, tf.distribute.ReductionToOneDevice()))

    @property
    def is_chief(self) -> bool:
        return self.worker == 0

    @property
    def local_replicas(self) -> range:
        return range(self.worker * len(self.devices), (self.worker + 1) * len(self.devices))

    def describe(self) -> str:
        names = ", ".join(device.split("device:")[-1] for device in self.devices)
        return names + (f" of worker {self.worker}; {self.replicas} replicas in all" if self.workers > 1 else "")

    def agree(self, *values: float) -> list[float]:
        """The greatest of each value over the workers, which all wait here for each other."""
        if self.workers == 1:
            return list(values)
        return self._maximum(tf.constant(values, tf.float64)).numpy().tolist()

    def _gather_maximum(self, values: tf.Tensor) -> tf.Tensor:
        def share() -> tf.Tensor:
            context = tf.distribute.get_replica_context()
            mine = tf.one_hot(context.replica_id_in_sync_group, self.replicas, dtype=tf.float64)
            return tf.reduce_max(context.all_reduce("SUM", mine[:, None] * values), axis=0)

        return self.strategy.experimental_local_results(self.strategy.run(share))[0]

    def check_batch(self, batch_size: int, accumulate: int) -> None:
        parts = self.replicas * accumulate
        if batch_size % parts:
            below = batch_size // parts * parts
            sizes = " or ".join(str(size) for size in (below, below + parts) if size)
            over = f"{self.replicas} replicas" + (f" times --accumulate={accumulate}" if accumulate > 1 else "")
            raise UserError(f"A batch size of {batch_size} does not divide over {over}. Use --batch_size={sizes}.")


def _read_jobs() -> dict[str, list[str]]:
    try:
        config = json.loads(os.environ.get("TF_CONFIG") or "{}")
        jobs = dict(config.get("cluster", {}))
        if jobs and (set(jobs) - {"chief", "worker"} or not jobs[config["task"]["type"]][config["task"]["index"]]):
            raise ValueError("only chief and worker jobs train")
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise UserError(
            f"TF_CONFIG is wrong ({error!r}). It should look like "
            '{"cluster": {"worker": ["a:2222", "b:2222"]}, "task": {"type": "worker", "index": 0}}.'
        ) from error
    return jobs


def _choose_gpus(options: LaunchOptions) -> list[tf.config.PhysicalDevice]:
    present = tf.config.list_physical_devices("GPU")
    wanted = sorted({int(index) for index in options.gpus.split(",")}) if options.gpus else range(len(present))
    if (options.require_gpu and not present) or max(wanted, default=-1) >= len(present):
        flag = f"--gpus={options.gpus}" if options.gpus else "--require_gpu"
        raise UserError(
            f"{flag}, but TensorFlow sees {len(present)} GPUs, numbered from 0. "
            'Check the driver and CUDA_VISIBLE_DEVICES, and install the gpu extra: pip install ".[gpu]"'
        )
    chosen = [] if options.replicas else [present[index] for index in wanted]
    if chosen != tf.config.get_visible_devices("GPU"):
        tf.config.set_visible_devices(chosen, "GPU")
    return chosen
