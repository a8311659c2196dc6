"""What the commands ask of TensorFlow on a machine with GPUs, which is simulated."""

import json
import os
from unittest import mock

import pytest
import tensorflow as tf

from tests.stored import without_graphs
from tests.support import TOY, finish, python_without, run, train
from tf_tts.training.cluster import Cluster
from tf_tts.training.settings import LaunchOptions
from tf_tts.tuning import search
from tf_tts.tuning.space import TuneSettings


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


@pytest.mark.parametrize(
    ("options", "kind"), [({}, "NCCL"), ({"gpus": "1"}, "NCCL"), ({"nccl": False}, "RING"), ({"replicas": 1}, "RING")]
)
def test_workers_with_gpus_take_nccl(options, kind, visible):
    config = json.dumps({"cluster": {"worker": ["127.0.0.1:1", "127.0.0.1:2"]}, "task": {"type": "worker", "index": 0}})
    with (
        mock.patch.dict(os.environ, TF_CONFIG=config),
        mock.patch.object(tf.distribute, "MultiWorkerMirroredStrategy") as strategy,
    ):
        Cluster.start(LaunchOptions(**options))
    assert strategy.call_args.kwargs["communication_options"].implementation.name == kind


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
