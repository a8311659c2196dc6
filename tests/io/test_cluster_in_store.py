"""Three hosts, with their data and their run in an object store."""

import signal
import threading
import time

import pytest

from tests.hosts import SWITCH, network_of
from tests.io.stores import serving
from tests.training.clusters import SLACK, TIMEOUT, Cluster, check_faults_change_no_weight


@pytest.fixture
def network():
    with network_of(3) as network:
        yield network


@pytest.fixture
def store(network):
    with serving(SWITCH) as store:
        yield store


@pytest.fixture
def cluster(network, store, data):
    for path in data.glob("*.*"):
        store.write(f"cluster_data/{path.name}", path.read_bytes())
    return Cluster(network, store.environment, "s3://voices/cluster_data")


def test_a_lost_worker_a_lost_chief_and_a_cut_link_change_no_weight(cluster, store, tmp_path_factory):
    def fetch(run):
        prefix, folder = run.removeprefix("s3://voices/") + "/", tmp_path_factory.mktemp("run")
        for key in store.objects(prefix):
            if not key.endswith("/"):
                (path := folder / key.removeprefix(prefix)).parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(store.read(key))
        return folder

    check_faults_change_no_weight(cluster, "s3://voices/faults", fetch)


@pytest.mark.parametrize("cut", [0, 1])
def test_a_slow_save_is_waited_for_and_a_cut_from_the_store_is_not(cluster, store, cut):
    delayed = []

    def delay_a_save(request):
        if request["REQUEST_METHOD"] == "PUT" and "ckpt-3.data" in request["PATH_INFO"] and not delayed and not cut:
            delayed.append(time.sleep(TIMEOUT + 2))

    store.before_request = delay_a_save
    with cluster.running(f"s3://voices/slow{cut}", size=2) as workers:
        workers[0].wait_for_steps(5)
        assert delayed or cut
        with cluster.network.cut_from_switch(cut):
            messages = [worker.end(75, TIMEOUT + SLACK) for worker in workers]
    assert all("object store" in message for message in messages)
    assert f"(192.0.2.{cut + 1}:2222) stopped: " in messages[1 - cut]


def test_a_trainer_that_wakes_without_its_lock_writes_nothing_more(cluster, store):
    run = "s3://voices/taken"
    with cluster.running(run, "--save_every=1000", size=1) as (sleeper,):
        sleeper.wait_for_steps(2)
        # It must stop while it waits for data, since nothing can call back a write that is under way.
        stopped, steps = threading.Event(), None
        store.before_request = lambda request: ".tfrecord" in request["PATH_INFO"] and not stopped.wait(60)
        while steps != (steps := sleeper.steps()):
            time.sleep(2)
        sleeper.process.send_signal(signal.SIGSTOP)
        stopped.set()
        with cluster.running(run, size=1) as (successor,):
            successor.wait_for_steps(4)
        time.sleep(0.5)  # for the store to finish the successor's last request
        before = store.objects("taken/")
        sleeper.process.send_signal(signal.SIGTERM)  # which asks it to save
        sleeper.process.send_signal(signal.SIGCONT)
        assert "was taken over by process" in sleeper.end(2, SLACK)
    assert store.objects("taken/") == before
