"""The devices that train, on one machine or several."""

import contextlib
import os
import socket
import sys
import zlib
from collections.abc import Sequence
from typing import Any

import tensorflow as tf
from tensorflow.python.distribute.collective_all_reduce_strategy import CollectiveAllReduceExtended
from tensorflow.python.eager import context as eager

from tf_tts.devices import use_gpus
from tf_tts.errors import UserError
from tf_tts.training.settings import LaunchOptions
from tf_tts.training.topology import Topology


class Cluster:
    """Must be made before TensorFlow runs its first op, which fixes the devices."""

    def __init__(self, strategy: tf.distribute.Strategy, worker: int = 0, workers: int = 1) -> None:
        self.strategy, self.worker, self.workers = strategy, worker, workers
        self.replicas: int = strategy.num_replicas_in_sync
        self.devices: Sequence[str] = strategy.extended.worker_devices
        self._maximum = tf.function(self._gather_maximum, autograph=False, reduce_retracing=True)

    @classmethod
    def start(cls, options: LaunchOptions, topology: Topology) -> "Cluster":
        if options.deterministic:
            tf.config.experimental.enable_op_determinism()
        if not topology.is_cluster:
            return cls.on_this_machine(options)
        # Left to itself, TensorFlow takes the ring between machines, even for GPUs.
        kinds = tf.distribute.experimental.CommunicationImplementation
        kind = kinds.NCCL if _choose_gpus(options, topology.gpu_share) and options.nccl else kinds.RING
        communication = tf.distribute.experimental.CommunicationOptions(implementation=kind)
        _disable_health_checks()
        os.environ["TF_CONFIG"] = topology.tf_config()  # only from there does the strategy count the visible GPUs
        strategy = tf.distribute.MultiWorkerMirroredStrategy(communication_options=communication)
        _clear_tcp_user_timeout(topology.endpoint(topology.rank)[1])
        return cls(strategy, topology.rank, len(topology.addresses))

    @classmethod
    def on_this_machine(cls, options: LaunchOptions) -> "Cluster":
        if gpus := _choose_gpus(options):
            reduction = None if options.nccl else tf.distribute.ReductionToOneDevice()  # NCCL is the default
            return cls(tf.distribute.MirroredStrategy([f"/gpu:{index}" for index in range(len(gpus))], reduction))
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

    def distribute(self, values: Sequence[Any]) -> Any:
        """One of `values` for each local replica, as an argument of `strategy.run`."""
        return self.strategy.experimental_distribute_values_from_function(
            lambda replica: values[replica.replica_id_in_sync_group % len(values)]
        )

    def agree(self, *values: float) -> list[float]:
        """The greatest of each value over the workers, which all wait here for each other."""
        if self.workers == 1:
            return list(values)
        return self._maximum(tf.constant(values, tf.float64)).numpy().tolist()

    def all_have(self, text: str) -> bool:
        """Whether every worker gives the same text."""
        checksum = zlib.crc32(text.encode())
        greatest, negated_least = self.agree(checksum, -checksum)
        return greatest == -negated_least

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


def _disable_health_checks() -> None:
    """`peers` does that job. TensorFlow's two checks have fixed timeouts, and no public switch."""
    # The coordination service also holds the GIL while it waits for a worker to start, for ever if that has died.
    eager.context().configure_coordination_service(service_type="")
    CollectiveAllReduceExtended._enable_check_health = False


def _clear_tcp_user_timeout(port: int) -> None:
    """On Linux, gRPC's server drops a connection that is cut for 20 s, and the other end then waits on it for ever.

    TensorFlow has no setting for that. Connections inherit it from the listening socket, so call this before any come.
    """
    if sys.platform != "linux":
        return
    for descriptor in os.listdir("/proc/self/fd"):
        with contextlib.suppress(OSError):  # most are no TCP sockets
            candidate = socket.socket(fileno=int(descriptor))
            try:
                if candidate.family in (socket.AF_INET, socket.AF_INET6) and candidate.getsockname()[1] == port:
                    candidate.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, 0)
            finally:
                candidate.detach()  # or it would be closed


def _choose_gpus(options: LaunchOptions, share: tuple[int, int] = (0, 1)) -> list[tf.config.PhysicalDevice]:
    """`share` is this worker's index among those that see the same GPUs, and their number."""
    if options.gpus:
        gpus = use_gpus(map(int, options.gpus.split(",")), f"--gpus={options.gpus}")
    else:
        gpus = use_gpus([] if options.replicas else None, "train")
        gpus = use_gpus([0], "--require_gpu") if options.require_gpu and not gpus else gpus
    index, workers = share
    if workers == 1 or len(gpus) <= 1:  # a single GPU is most often one that Slurm has bound to this task
        return gpus
    if len(gpus) % workers:
        raise UserError(
            f"{len(gpus)} GPUs do not divide over this node's {workers} tasks. "
            "Give srun --ntasks-per-node=1, or --gpus-per-task."
        )
    present, count = tf.config.list_physical_devices("GPU"), len(gpus) // workers
    return use_gpus(map(present.index, gpus[index * count : (index + 1) * count]), "train")
