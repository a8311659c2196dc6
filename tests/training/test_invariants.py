"""Ways of running that must not change what is learned."""

import json
import os
import shutil
import signal
import socket
from unittest import mock

import pytest

from tests.support import (
    DURATION,
    TACOTRON,
    TOY,
    assert_same,
    finish,
    metrics,
    stored,
    train,
    train_flags,
    wait_for_step,
)  # fmt: skip
from tests.training.forks import Fork
from tests.training.grappler import grappler, without_grappler  # noqa: F401
from tf_tts.training.step import TrainStep

# Adam's update hardly depends on the gradient's size; with a large epsilon it does, so errors of scale show.
SENSITIVE = ["--epsilon=1", "--learning_rate=1", "--clip_norm=0.5"]


@pytest.fixture(
    scope="module",
    params=[
        [*TOY, "--toy.width=200"],
        [*TOY, "--toy.width=200", "--toy.adversarial=0.3"],
        pytest.param(TACOTRON, marks=pytest.mark.slow),
        pytest.param([*DURATION, "--buckets=1", "--clip_norm=0.1"], marks=pytest.mark.slow),
    ],
    ids=["toy", "adversarial", "tacotron", "duration"],
)
def recipe(request):
    return [*SENSITIVE, *request.param, "--average_decay=0.9", "--schedule=noam", "--warmup_steps=3"]


@pytest.fixture(scope="module")
def ten_steps(data, recipe, tmp_path_factory):
    flags = ["--max_steps=10", "--backup_every=2", "--save_every=5", "--keep_checkpoints=10"]
    with grappler(on=False):
        return train(data, tmp_path_factory.mktemp("ten"), *recipe, *flags)


def test_five_and_five_steps_equal_ten(data, recipe, ten_steps, tmp_path, caplog):
    if TOY[0] in recipe:
        train(data, tmp_path, *recipe, "--max_steps=5")
    else:  # slow to trace, so it goes on from what the unbroken run saved halfway
        later = shutil.ignore_patterns("ckpt-[6-9].*", "ckpt-10.*")
        shutil.copytree(ten_steps, tmp_path, ignore=later, dirs_exist_ok=True)
    train(data, tmp_path, *recipe, "--max_steps=10")
    assert "Resuming from step 5," in caplog.text
    for group in ("weights", "average", "first_moment", "second_moment", "counters"):
        assert_same(stored(tmp_path, group), stored(ten_steps, group), 1e-6)
    assert [row["step"] for row in metrics(tmp_path)] == list(range(1, 11))
    assert metrics(tmp_path)[-1]["epoch"] >= 2


def test_a_split_batch_gives_the_whole_ones_update(data, recipe, ten_steps, tmp_path):
    """With unequal lengths and clipping, and even with dropout, which is keyed by example."""
    replicas, parts = ["--replicas=2", "--jit"], ["--accumulate=2"]
    for index, split in enumerate([replicas, parts] if TOY[0] in recipe else [replicas + parts]):
        with grappler(on=DURATION[0] in recipe):
            folder = train(data, tmp_path / str(index), *recipe, "--max_steps=2", *split)
        assert_same_updates(folder, ten_steps, recipe, split)


def assert_same_updates(folder, ten_steps, recipe, split):
    weights = stored(folder), stored(ten_steps, checkpoint=2)
    for each in weights:
        if "aligner/moments" in each:  # sums over frames, far larger than any weight
            each["aligner/moments"] /= 50
    assert_same(*weights, 1e-5)
    for ours, theirs in zip(metrics(folder), metrics(ten_steps), strict=False):
        assert theirs["gradient_norm"] > (0.1 if "--clip_norm=0.1" in recipe else 0.5)
        assert (ours["loss"], ours["gradient_norm"]) == pytest.approx((theirs["loss"], theirs["gradient_norm"]), 1e-4)
        if "--replicas=2" in split:
            assert ours["replica_0_loss"] != ours["replica_1_loss"]
            assert ours["replica_0_loss"] + ours["replica_1_loss"] == pytest.approx(2 * ours["loss"], 1e-5)


def test_a_limit_on_clips_at_once_gives_the_accumulated_update(data, tmp_path, monkeypatch):
    """Both flags make one graph, so the test above speaks for this flag too."""
    monkeypatch.setattr("tf_tts.training.trainer.TrainStep", made := mock.Mock(wraps=TrainStep))
    limited, accumulated = (
        stored(train(data, tmp_path / name, *TOY, *SENSITIVE, "--toy.width=200", "--max_steps=2", f"--{name}=2"))
        for name in ("max_clips_at_once", "accumulate")
    )
    assert_same(limited, accumulated, 1e-6)
    assert [call.args[-1] for call in made.call_args_list] == [2, 2]  # parts: a whole batch has that update too


def workers(*flags):
    with socket.socket() as first, socket.socket() as second:
        for each in (first, second):
            each.bind(("127.0.0.1", 0))
        cluster = {"worker": [f"127.0.0.1:{each.getsockname()[1]}" for each in (first, second)]}
    configs = [json.dumps({"cluster": cluster, "task": {"type": "worker", "index": index}}) for index in (0, 1)]
    return [Fork("train", *flags, env=os.environ | {"TF_CONFIG": config}) for config in configs]


@pytest.mark.slow
def test_two_workers_stop_together_and_equal_one_even_after_one_is_killed(data, tmp_path):
    recipe, run = [*TOY, *SENSITIVE, "--learning_rate=0.01", "--save_every=2"], tmp_path / "two"
    started = workers(*train_flags(data, run, *recipe))
    try:
        wait_for_step(started[0], run, 3)
        started[1].send_signal(signal.SIGTERM)
        outputs = [finish(worker, 75) for worker in started]
        step = metrics(run)[-1]["step"]
        assert all(f"Stopped at step {step}." in output for output in outputs)

        started = workers(*train_flags(data, run, *recipe))
        wait_for_step(started[0], run, step + 4)
        started[1].kill()
        started[0].communicate(timeout=300)
        assert started[0].returncode != 0
    finally:
        for worker in started:
            worker.kill()
            worker.wait()
    end = f"--max_steps={metrics(run)[-1]['step'] + 2}"
    assert_same(stored(train(data, run, *recipe, end)), stored(train(data, tmp_path / "one", *recipe, end)), 1e-4)
