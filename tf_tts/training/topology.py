"""Which workers make up the cluster, and which of them this process is: from TF_CONFIG, or else from Slurm."""

import dataclasses
import itertools
import json
import logging
import os
import re
import zlib

from tf_tts.errors import UserError
from tf_tts.training.settings import LaunchOptions

log = logging.getLogger(__name__)

_JOBS = ("chief", "worker")
_SLURM_PORTS = range(20000, 30000)  # below the ports that Linux gives to outgoing connections
_SLURM_GPU_BINDINGS = ("SLURM_GPUS_PER_TASK", "SLURM_GPU_BIND", "SLURM_TRES_BIND", "SLURM_TRES_PER_TASK")


@dataclasses.dataclass(frozen=True)
class Topology:
    addresses: tuple[str, ...] = ()  # as HOST:PORT, the chief's first
    rank: int = 0
    gpu_share: tuple[int, int] = (0, 1)  # this worker's index among those that see the same GPUs, and their number

    @property
    def is_cluster(self) -> bool:
        return len(self.addresses) > 1

    def endpoint(self, rank: int) -> tuple[str, int]:
        host, _, port = self.addresses[rank].rpartition(":")
        if not host or not 0 < int(port) < 1 << 16:
            raise ValueError(f"{self.addresses[rank]} is not HOST:PORT")
        return host.strip("[]"), int(port)

    def name(self, rank: int) -> str:
        return f"{f'worker {rank}' if rank else 'the chief'} ({self.addresses[rank]})"

    def tf_config(self) -> str:
        return json.dumps({"cluster": {"worker": self.addresses}, "task": {"type": "worker", "index": self.rank}})


def find_topology(options: LaunchOptions) -> Topology:
    config = os.environ.get("TF_CONFIG")
    topology = _from_tf_config(config) if config else _from_slurm(options.slurm_port)
    if topology.is_cluster and options.replicas > 1:
        raise UserError("--replicas cannot go with TF_CONFIG or Slurm's tasks. Start one worker for each CPU replica.")
    return topology


def _from_tf_config(text: str) -> Topology:
    try:
        config = json.loads(text)
        if not (jobs := dict(config.get("cluster", {}))):
            return Topology()
        if set(jobs) - set(_JOBS):
            raise ValueError("only chief and worker jobs train")
        addresses = tuple(address for job in _JOBS for address in jobs.get(job, []))
        own = jobs[config["task"]["type"]][config["task"]["index"]]
        topology = Topology(addresses, addresses.index(own))
        if topology.is_cluster and len({topology.endpoint(rank) for rank in range(len(addresses))}) < len(addresses):
            raise ValueError("two workers have the same address")
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise UserError(
            f"TF_CONFIG is wrong ({error!r}). It should look like "
            '{"cluster": {"worker": ["a:2222", "b:2222"]}, "task": {"type": "worker", "index": 0}}.'
        ) from error
    return topology


def _from_slurm(first_port: int) -> Topology:
    """TensorFlow's `SlurmClusterResolver` needs GPUs, sorts the nodes, and gives every job the same ports."""
    environment = os.environ
    # Only srun sets the step's variables. A batch script has the job's, though it runs just once.
    if "SLURM_STEP_NUM_TASKS" not in environment and environment.get("SLURM_NTASKS", "1") != "1":
        log.warning("The Slurm job has several tasks, but this process trains alone. To use all, start it with srun.")
    try:
        if (tasks := int(environment.get("SLURM_STEP_NUM_TASKS", 1))) <= 1:
            return Topology()
        hosts = expand_hosts(environment["SLURM_STEP_NODELIST"])
        counts = _expand_counts(environment["SLURM_STEP_TASKS_PER_NODE"])
        if len(hosts) != len(counts) or sum(counts) != tasks:
            raise ValueError(f"{len(hosts)} nodes with {counts} tasks do not make {tasks} tasks")
        places = [(node, local) for node, count in enumerate(counts) for local in range(count)]
        if "SLURM_NODEID" in environment and "SLURM_LOCALID" in environment:  # right for any --distribution
            node, local = int(environment["SLURM_NODEID"]), int(environment["SLURM_LOCALID"])
        else:
            node, local = places[int(environment["SLURM_PROCID"])]
        rank = places.index((node, local))
    except (ValueError, LookupError) as error:
        raise UserError(
            f"Slurm's variables do not describe a cluster ({error!r}). "
            "Start the command with srun, or name the workers in TF_CONFIG."
        ) from error
    # A shell from `srun --pty --ntasks=4` has the same variables, though no other task will come.
    log.info("Slurm's %d tasks train as one cluster. For this one to train alone, set TF_CONFIG={}.", tasks)
    # Jobs that share a node must not share ports.
    step = f"{environment.get('SLURM_JOB_ID')}.{environment.get('SLURM_STEP_ID')}"
    port = first_port or _SLURM_PORTS[zlib.crc32(step.encode()) % len(_SLURM_PORTS)]
    addresses = tuple(f"{hosts[index]}:{port + offset}" for index, offset in places)
    return Topology(addresses, rank, (0, 1) if _slurm_binds_gpus() else (local, counts[node]))


def _slurm_binds_gpus() -> bool:
    """Whether each task sees only GPUs of its own."""
    settings = [f"{name}={os.environ[name]}".lower() for name in _SLURM_GPU_BINDINGS if os.environ.get(name)]
    for_gpus = [setting for setting in settings if "gpu" in setting]
    return bool(for_gpus) and not any(setting.endswith("none") for setting in for_gpus)


def expand_hosts(hostlist: str) -> list[str]:
    """Slurm's "a,n[08-10,12]" as a, n08, n09, n10 and n12. A name may have several brackets."""
    names = re.findall(r"(?:[^,\[\]]|\[[^\[\]]*\])+", hostlist)
    if ",".join(names) != hostlist:
        raise ValueError(f"{hostlist} is not a list of nodes")
    hosts: list[str] = []
    for name in names:
        parts = re.split(r"[\[\]]", name)
        choices = (_expand_numbers(part) if index % 2 else [part] for index, part in enumerate(parts))
        hosts += map("".join, itertools.product(*choices))
    return hosts


def _expand_numbers(ranges: str) -> list[str]:
    bounds = (each.partition("-")[::2] for each in ranges.split(","))
    return [str(number).zfill(len(low)) for low, high in bounds for number in range(int(low), int(high or low) + 1)]


def _expand_counts(counts: str) -> list[int]:
    """Slurm's "2(x3),1" as 2, 2, 2 and 1."""
    repeats = (each.removesuffix(")").partition("(x")[::2] for each in counts.split(","))
    return [int(count) for count, times in repeats for _ in range(int(times or 1))]
