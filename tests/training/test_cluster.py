"""Three hosts with a shared disk. tests/io/test_cluster_in_store.py has them with an object store."""

import os
import re
import signal
import time

import pytest

from tests.hosts import network_of
from tests.training.clusters import SLACK, TIMEOUT, Cluster, check_faults_change_no_weight

pytestmark = pytest.mark.slow


@pytest.fixture
def cluster(data):
    with network_of(3) as network:
        yield Cluster(network, dict(os.environ), data)


def test_a_lost_worker_a_lost_chief_and_a_cut_link_change_no_weight(cluster, tmp_path):
    check_faults_change_no_weight(cluster, tmp_path, lambda run: run)


def test_a_short_cut_and_a_suspended_job_are_waited_out(cluster, tmp_path):
    with cluster.running(tmp_path, "--heartbeat_timeout=60", size=2) as workers:
        workers[0].wait_for_steps(1)
        with cluster.network.unplugged(1):
            time.sleep(22)  # longer than TensorFlow and gRPC would wait by themselves
        workers[0].wait_for_steps(3)
    with cluster.running(tmp_path, "--heartbeat_timeout=5", size=2) as workers:
        workers[0].wait_for_steps(1)
        for number, seconds in ((signal.SIGSTOP, 6), (signal.SIGCONT, 1)):
            for worker in workers:
                worker.process.send_signal(number)
            time.sleep(seconds)
        workers[0].wait_for_steps(3)
        workers[1].process.send_signal(signal.SIGSTOP)
        assert "Lost worker 1 (192.0.2.2:2222): no heartbeat" in workers[0].end(75, 5 + SLACK)


def test_a_link_that_is_cut_between_two_workers_ends_the_chief_too(cluster, tmp_path):
    with cluster.running(tmp_path) as workers:
        workers[0].wait_for_steps(1)
        with cluster.network.cut_between(1, 2):
            messages = [worker.end(75, TIMEOUT + SLACK) for worker in workers]
    assert all("no heartbeat" in message for message in messages)
    assert "192.0.2.2" in messages[0] and "192.0.2.3" in messages[0]


def test_a_step_sends_the_bytes_of_a_ring_all_reduce(cluster, tmp_path):
    """The manual's estimate for more devices rests on this."""
    steps, output = 4, cluster.train(tmp_path, "--toy.width=3000", "--max_steps=4")
    parameters = int(re.search(r"([\d,]+) parameters", output)[1].replace(",", ""))
    ring = 2 * (3 - 1) / 3 * 4 * parameters
    # The chief also sends the first weights.
    assert 1 <= cluster.network.bytes_sent(2) / (steps * ring) < 1.05


def test_a_worker_that_never_starts_is_named(cluster, tmp_path):
    with cluster.running(tmp_path / "run", "--join_timeout=5", ranks=[0, 2]) as workers:
        for worker in workers:
            assert "No connection to worker 1 (192.0.2.2:2222) after 5 s" in worker.end(2)
    assert not os.listdir(tmp_path)


@pytest.mark.parametrize(
    ("own_flags", "cause"),
    [
        ({0: ["--data_dir=absent"]}, "absent"),
        ({1: ["--data_dir=absent"]}, "absent"),
        ({1: ["--require_gpu"]}, "--require_gpu"),  # while the chief starts TensorFlow's server
        ({1: ["--learning_rate=0.5"]}, "The workers differ"),
    ],
)
def test_one_workers_mistake_is_told_by_all(cluster, tmp_path, own_flags, cause):
    with cluster.running(tmp_path, size=2, own_flags=own_flags) as workers:
        for worker in workers:
            assert cause in worker.end(2)
