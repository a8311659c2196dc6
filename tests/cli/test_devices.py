"""What the commands ask of TensorFlow on a machine with GPUs, which is simulated."""

import os
from unittest import mock

import pytest
import tensorflow as tf

from tests.stored import without_graphs
from tests.support import TOY, finish, python_without, run, train
from tf_tts.errors import UserError
from tf_tts.training.cluster import Cluster
from tf_tts.training.settings import LaunchOptions
from tf_tts.training.topology import Topology
from tf_tts.tuning import search
from tf_tts.tuning.space import TuneSettings

WORKERS = ("127.0.0.1:1", "127.0.0.1:2", "127.0.0.1:3")


@pytest.fixture
def visible(monkeypatch):
    """The GPUs that TensorFlow may use, of two."""
    gpus = ["first", "second"]
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    monkeypatch.setattr(tf.config, "list_physical_devices", lambda kind: ["first", "second"])
    monkeypatch.setattr(tf.config, "get_visible_devices", lambda kind: list(gpus))
    monkeypatch.setattr(tf.config, "set_visible_devices", lambda chosen, kind: gpus.__setitem__(slice(None), chosen))
    return gpus


@pytest.mark.parametrize("command", ["synthesize --text=Hi --output=a.wav", "evaluate --data_dir=x", "serve"])
@pytest.mark.parametrize(("device", "left"), [("cpu", []), ("gpu", ["first"]), ("GPU:1", ["second"])])
def test_the_device_is_chosen_before_a_voice_loads(command, device, left, visible, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    run(*command.split(), f"--device={device}", "--voice=none", status=2)
    assert "not a run or an export" in capsys.readouterr().err and visible == left


def test_a_gpu_for_a_litert_voice_is_warned_of(visible, caplog):
    run("synthesize", "--text=Hi", "--show_text", "--device=gpu", "--voice=john")
    assert "LiteRT runs john, on the CPU" in caplog.text


def test_speaking_takes_a_gpus_memory_as_it_needs_it(monkeypatch):
    monkeypatch.delenv("TF_FORCE_GPU_ALLOW_GROWTH", raising=False)
    code = f"import os, tf_tts; tf_tts.load_voice({str(without_graphs())!r}, vocoder='harmonic')\n"
    assert finish(python_without([], code + "print(os.environ['TF_FORCE_GPU_ALLOW_GROWTH'])")).split()[-1] == "true"


@pytest.fixture
def strategy():
    with (
        mock.patch.dict(os.environ),
        mock.patch("tf_tts.training.cluster.eager"),
        mock.patch.object(tf.distribute, "MultiWorkerMirroredStrategy") as strategy,
    ):
        yield strategy


@pytest.mark.parametrize(
    ("options", "kind"), [({}, "NCCL"), ({"gpus": "1"}, "NCCL"), ({"nccl": False}, "RING"), ({"replicas": 1}, "RING")]
)
def test_workers_with_gpus_take_nccl(options, kind, visible, strategy):
    Cluster.start(LaunchOptions(**options), Topology(WORKERS))
    assert strategy.call_args.kwargs["communication_options"].implementation.name == kind


def test_the_tasks_of_a_node_share_out_its_gpus(visible, strategy):
    with pytest.raises(UserError, match="2 GPUs do not divide over this node's 3 tasks"):
        Cluster.start(LaunchOptions(), Topology(WORKERS, 1, gpu_share=(1, 3)))
    Cluster.start(LaunchOptions(), Topology(WORKERS, 1, gpu_share=(1, 2)))
    assert visible == ["second"]


def test_determinism_is_turned_on_only_by_its_flag(data, tmp_path):
    with mock.patch.object(tf.config.experimental, "enable_op_determinism") as enable:
        for calls, flag in enumerate(["--nodeterministic", "--deterministic"]):
            train(data, tmp_path, *TOY, "--benchmark_input=1", flag)
            assert enable.call_count == calls


@pytest.mark.parametrize(
    ("asked", "gpus", "on_cpus", "given"),
    [(None, 2, False, 1), (None, 0, False, 0), (None, 2, True, 0), (0, 2, False, 0)],
)
def test_a_trial_gets_a_gpu_if_there_is_one(asked, gpus, on_cpus, given):
    settings = search._with_resources(TuneSettings(gpus_per_trial=asked), {"CPU": 2, "GPU": gpus}, on_cpus=on_cpus)
    assert settings.gpus_per_trial == given


def test_the_search_itself_leaves_the_gpus_to_its_trials(visible, tmp_path, capsys):
    with mock.patch.object(search, "import_extra"), mock.patch.dict(os.environ):
        run("tune", *TOY, "--smoke", f"--run_dir={tmp_path}", f"--data_dir={tmp_path / 'none'}", status=2)
    assert "no finished data" in capsys.readouterr().err and visible == []
