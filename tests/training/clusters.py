"""Workers on hosts of their own, and the faults that a cluster must survive, for a run on a disk or in a store."""

import contextlib
import json
import re
import threading
import time

from tests.support import QUICK, TOY, assert_same, stored
from tests.training.forks import Fork

TIMEOUT = 10
SLACK = 20  # for a busy machine, so that only a hang fails
# With a large epsilon, the update depends on the gradient's size.
RECIPE = [*QUICK, *TOY, "--batch_size=6", "--epsilon=1", "--learning_rate=0.01", "--save_every=3"]


class Worker:
    def __init__(self, flags, environment, namespace):
        self.process, self.output = Fork("train", *flags, env=environment, namespace=namespace), ""
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self):
        for line in self.process.stdout:
            self.output += line

    def steps(self):
        return [int(step) for step in re.findall(r"\bstep (\d+) ", self.output)]

    def wait_for_steps(self, count):
        """So many more than it has logged by now."""
        wanted, deadline = len(self.steps()) + count, time.monotonic() + 200
        while len(self.steps()) < wanted:
            assert self._reader.is_alive() and time.monotonic() < deadline, self.output
            time.sleep(0.02)

    def end(self, status, within=200):
        """Returns its one error message, if it fails."""
        self._reader.join(within)
        assert not self._reader.is_alive(), f"still running after {within} s:\n{self.output}"
        assert self.process.wait() == status and "Traceback" not in self.output, self.output
        errors = re.findall("^error: (.*)", self.output, re.MULTILINE)
        assert len(errors) == bool(status), self.output
        return "".join(errors)


def by_tf_config(addresses, rank):
    cluster = {"chief": [f"{addresses[0]}:2222"], "worker": [f"{address}:2222" for address in addresses[1:]]}
    task = {"type": "worker", "index": rank - 1} if rank else {"type": "chief", "index": 0}
    return {"TF_CONFIG": json.dumps({"cluster": cluster, "task": task})}


def by_slurm(addresses, rank):
    nodes = len(set(addresses))
    each = len(addresses) // nodes
    variables = {"JOB_ID": 7, "STEP_ID": 0, "PROCID": rank, "NODEID": rank // each, "LOCALID": rank % each}
    variables |= {"STEP_NUM_TASKS": len(addresses), "STEP_TASKS_PER_NODE": f"{each}(x{nodes})"}
    variables |= {"STEP_NODELIST": f"192.0.2.[1-{nodes}]"}
    return {f"SLURM_{name}": str(value) for name, value in variables.items()}


class Cluster:
    def __init__(self, network, environment, data):
        self.network, self._environment = network, environment
        self._flags = [*RECIPE, f"--data_dir={data}", f"--heartbeat_timeout={TIMEOUT}"]

    @contextlib.contextmanager
    def running(self, run, *flags, size=3, per_host=1, ranks=None, named=by_tf_config, own_flags=None):
        """Starts the `ranks` of a cluster of that `size`, or else all of them."""
        addresses, workers = [self.network.addresses[rank // per_host] for rank in range(size)], []
        try:
            for rank in ranks or range(size):
                all_flags = [*self._flags, f"--run_dir={run}", *flags, *(own_flags or {}).get(rank, [])]
                environment = self._environment | named(addresses, rank)
                workers.append(Worker(all_flags, environment, self.network.namespaces[rank // per_host]))
            yield workers
        finally:
            for worker in workers:
                worker.process.kill()
                worker.process.wait()

    def train(self, run, *flags, **options):
        with self.running(run, *flags, **options) as workers:
            for worker in workers:
                worker.end(0)
        return workers[0].output


def check_faults_change_no_weight(cluster, folder, fetch):
    """`fetch` gives a run's copy on a disk."""
    broken, unbroken = f"{folder}/broken", f"{folder}/unbroken"

    with cluster.running(broken) as (chief, first, second):
        chief.wait_for_steps(5)
        second.process.kill()
        for worker in (chief, first):
            assert "Lost worker 2 (192.0.2.3:2222): its connection closed" in worker.end(75, SLACK)

    with cluster.running(broken, "--slurm_port=3333", named=by_slurm) as (chief, *others):
        chief.wait_for_steps(5)
        assert "Resuming from step" in chief.output and "is held by" not in chief.output
        chief.process.kill()
        for worker in others:
            assert "Lost the chief (192.0.2.1:3333): its connection closed" in worker.end(75, SLACK)

    with cluster.running(broken) as (chief, first, second):
        chief.wait_for_steps(5)
        with cluster.network.unplugged(1):
            for worker in (chief, second):
                message = worker.end(75, TIMEOUT + SLACK)
                assert f"Lost worker 1 (192.0.2.2:2222): no heartbeat for {TIMEOUT} s" in message, message
            # It is cut off from any store too, and may notice that first.
            causes = ("Lost the chief (192.0.2.1:2222) and worker 2 (192.0.2.3:2222)", "Lost the object store")
            assert first.end(75, SLACK).startswith(causes), first.output

    end = chief.steps()[-1] + 2
    assert "Resuming from step" in cluster.train(broken, f"--max_steps={end}")
    cluster.train(unbroken, f"--max_steps={end + 3}", f"--backup_every={end}")
    resumed, expected = fetch(broken), fetch(unbroken)
    for group in ("weights", "first_moment", "second_moment"):
        assert_same(stored(resumed, group), stored(expected, group, end))

    output = cluster.train(broken, f"--max_steps={end + 3}", size=2, per_host=2, named=by_slurm)
    assert f"Resuming from step {end}," in output and "2 replicas in all" in output
    assert_same(stored(fetch(broken)), stored(expected), 1e-6)
    assert (
        max(abs(stored(expected)[name] - weight).max() for name, weight in stored(expected, checkpoint=end).items())
        > 1e-5
    )
