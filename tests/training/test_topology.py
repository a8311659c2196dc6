"""The cluster that TF_CONFIG or Slurm's variables describe."""

import json
import socket

import pytest

from tests.support import TOY, train
from tf_tts.errors import UserError
from tf_tts.training.settings import LaunchOptions
from tf_tts.training.topology import Topology, expand_hosts, find_topology

STEP = {"JOB_ID": 41, "STEP_ID": 0, "STEP_NUM_TASKS": 5, "STEP_NODELIST": "n[9-10],a", "STEP_TASKS_PER_NODE": "2(x2),1"}


@pytest.fixture
def slurm(monkeypatch):
    def find(port=0, **variables):
        with monkeypatch.context() as patch:
            for name, value in variables.items():
                patch.setenv(f"SLURM_{name}", str(value))
            return find_topology(LaunchOptions(slurm_port=port))

    return find


def config(cluster, job="worker", index=0):
    return json.dumps({"cluster": cluster, "task": {"type": job, "index": index}})


@pytest.mark.parametrize(
    ("hostlist", "hosts"),
    [
        ("solo", "solo"),
        ("b,gpu-[008-010,12],a.example", "b gpu-008 gpu-009 gpu-010 gpu-12 a.example"),
        ("r[1-2]n[01,03]-ib", "r1n01-ib r1n03-ib r2n01-ib r2n03-ib"),
    ],
)
def test_a_node_list_is_expanded_in_its_order(hostlist, hosts):
    assert expand_hosts(hostlist) == hosts.split()


def test_the_tasks_of_a_node_get_their_own_ports_and_gpus(slurm):
    addresses = ("n9:3000", "n9:3001", "n10:3000", "n10:3001", "a:3000")
    shares = [(0, 2), (1, 2), (0, 2), (1, 2), (0, 1)]
    for rank, share in enumerate(shares):
        assert slurm(3000, **STEP, PROCID=rank) == Topology(addresses, rank, share)
    cyclic = slurm(3000, **STEP, PROCID=1, NODEID=1, LOCALID=0)
    assert cyclic.addresses[cyclic.rank] == "n10:3000"


@pytest.mark.parametrize(
    ("binding", "share"),
    [
        ({"GPUS_PER_TASK": 2}, (0, 1)),
        ({"TRES_PER_TASK": "cpu=4,gres/gpu=2"}, (0, 1)),
        ({"TRES_PER_TASK": "cpu=4"}, (1, 2)),
        ({"GPU_BIND": "none"}, (1, 2)),
        ({"GPUS_PER_TASK": 2, "GPU_BIND": "none"}, (1, 2)),
    ],
)
def test_gpus_that_slurm_has_bound_are_not_shared_out_again(slurm, binding, share):
    assert slurm(**STEP, PROCID=1, **binding).gpu_share == share


def test_a_steps_tasks_agree_on_ports_that_the_next_job_does_not_use(slurm):
    first, second, other = (slurm(**STEP | {"JOB_ID": job}, PROCID=rank) for job, rank in ((41, 0), (41, 4), (42, 0)))
    assert first.addresses == second.addresses and not set(first.addresses) & set(other.addresses)


def test_one_task_is_no_cluster_and_nor_is_a_batch_script(slurm, caplog):
    assert not slurm(NTASKS=1, PROCID=0).is_cluster
    assert not slurm(NTASKS=4, STEP_NUM_TASKS=1, STEP_NODELIST="a", PROCID=0).is_cluster and not caplog.text
    assert not slurm(NTASKS=4, JOB_NODELIST="n[1-4]", PROCID=0).is_cluster and "start it with srun" in caplog.text


def test_tf_config_wins_over_slurm(slurm, monkeypatch, caplog):
    assert slurm(**STEP, PROCID=0).is_cluster and "to train alone, set TF_CONFIG={}" in caplog.text
    monkeypatch.setenv("TF_CONFIG", config({"worker": ["b:1", "[::1]:2"], "chief": ["c:3"]}, index=1))
    topology = slurm(**STEP, PROCID=0)
    assert topology == Topology(("c:3", "b:1", "[::1]:2"), 2) and topology.endpoint(2) == ("::1", 2)
    monkeypatch.setenv("TF_CONFIG", "{}")
    assert not slurm(**STEP, PROCID=0).is_cluster


@pytest.mark.parametrize(
    "wrong", [{"PROCID": 5}, {"STEP_NODELIST": "n[1-3"}, {"STEP_NODELIST": "a,b"}, {"STEP_TASKS_PER_NODE": "many"}]
)
def test_slurms_variables_must_fit_together(slurm, wrong):
    with pytest.raises(UserError, match="Slurm's variables do not describe a cluster"):
        slurm(**STEP | {"PROCID": 0} | wrong)


@pytest.mark.parametrize(
    "text",
    [
        "[",
        config({"worker": ["a:1", "b"]}),
        config({"worker": ["a:1", "a:1"]}),
        config({"worker": ["a:1", "b:1"]}, index=2),
        config({"worker": ["a:1"], "ps": ["b:1"]}),
    ],
)
def test_a_wrong_tf_config_is_shown_a_right_one(text, monkeypatch):
    monkeypatch.setenv("TF_CONFIG", text)
    with pytest.raises(UserError, match="TF_CONFIG is wrong .* It should look like"):
        find_topology(LaunchOptions())


def test_a_port_that_is_taken_is_named(data, tmp_path, monkeypatch, capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        monkeypatch.setenv("TF_CONFIG", config({"worker": [f"127.0.0.1:{port}", f"127.0.0.2:{port}"]}))
        train(data, tmp_path, *TOY, status=2)
    assert f"Cannot listen on port {port}" in capsys.readouterr().err
