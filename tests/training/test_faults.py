"""Things that go wrong, really caused."""

import random
import shutil
import signal
import subprocess
import time

import numpy as np
import pytest
import tensorflow as tf

from tests.support import (
    TOY,
    assert_same,
    finish,
    metrics,
    require,
    snapshot,
    spawn,
    stored,
    train,
    train_flags,
    wait_for_step,
)  # fmt: skip
from tests.training.forks import Fork
from tests.training.grappler import grappler, without_grappler  # noqa: F401

RECIPE = [*TOY, "--toy.width=60", "--save_every=1"]


@pytest.fixture(scope="module")
def three_steps(data, tmp_path_factory):
    return train(data, tmp_path_factory.mktemp("three"), *RECIPE, "--max_steps=3")


@pytest.fixture
def run(three_steps, tmp_path):
    return shutil.copytree(three_steps, tmp_path / "run")


@pytest.mark.slow
def test_signals_and_kills_lose_nothing_and_a_live_run_is_locked(data, tmp_path, capsys):
    run, moments, step = tmp_path / "run", random.Random(0), 0
    for number, status in ((signal.SIGKILL, -9), (signal.SIGINT, 75), (signal.SIGKILL, -9), (signal.SIGTERM, 75)):
        process = Fork("train", *train_flags(data, run, *RECIPE))
        try:
            wait_for_step(process, run, step + 2)
            train(data, run, *RECIPE, "--max_steps=1", status=2)
            assert "Another trainer" in capsys.readouterr().err
            time.sleep(moments.uniform(0, 0.2))
        finally:
            process.send_signal(number)
        finish(process, status)
        step = metrics(run)[-1]["step"]
        assert status != 75 or (run / f"checkpoints/ckpt-{step}.index").exists()
    with grappler(on=True):  # so that it rounds as the processes did
        whole = train(data, tmp_path / "whole", *RECIPE, "--save_every=1000", f"--max_steps={step}")
    assert_same(stored(run), stored(whole), 1e-6)
    assert [row["step"] for row in metrics(run)] == list(range(1, step + 1))
    assert len(list(run.glob("checkpoints/*.index"))) == 3


def flip_a_byte(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 0xFF
    path.write_bytes(content)


@pytest.mark.parametrize("damage", [flip_a_byte, lambda path: path.write_bytes(b"")])
def test_a_damaged_checkpoint_falls_back_to_the_one_before(data, three_steps, run, caplog, damage):
    for path in run.glob("*/ckpt-3.data*"):
        damage(path)
    (run / "checkpoints/checkpoint").write_text("nonsense")
    train(data, run, *RECIPE, "--max_steps=3")
    assert "is damaged, so the run goes on from step 2" in caplog.text
    assert_same(stored(run), stored(three_steps), 1e-6)


@pytest.mark.parametrize("state", [None, "", "nonsense", 'model_checkpoint_path: "ckpt-1"'])
def test_a_stale_or_damaged_state_file_leaves_no_checkpoint_behind(data, run, state):
    path = run / "checkpoints/checkpoint"
    path.unlink() if state is None else path.write_text(state)
    train(data, run, *RECIPE, "--max_steps=5")
    assert sorted(file.stem for file in run.glob("checkpoints/ckpt-*")) == [f"ckpt-{n}" for n in (3, 3, 4, 4, 5, 5)]
    assert tf.train.latest_checkpoint(path.parent) == str(path.with_name("ckpt-5"))


def test_if_nothing_restores_nothing_is_written(data, run, capsys):
    for path in run.glob("*/ckpt-*.data*"):
        flip_a_byte(path)
    before = snapshot(run)
    train(data, run, *RECIPE, "--max_steps=9", status=2)
    assert "None of the checkpoints" in capsys.readouterr().err
    assert snapshot(run) == before


@pytest.mark.slow
def test_a_full_disk_leaves_the_last_checkpoint_whole(data, three_steps, run, tmp_path):
    unshare = ["unshare", "--user", "--map-root-user", "--mount"]
    require(shutil.which("unshare") and not subprocess.call([*unshare, "true"]), "mount namespaces, for a small disk")
    disk, after = tmp_path / "disk", tmp_path / "after"
    disk.mkdir()
    # There is room for the run and for about two checkpoints more.
    size = sum(-(-len(content) // 4096) * 4096 for content in snapshot(run).values()) + 500_000
    flags = train_flags(data, disk, *RECIPE, "--max_steps=50", "--keep_checkpoints=50")
    script = f'mount -t tmpfs -o size={size} none {disk} && cp -r {run}/. {disk} && "$@"; '
    script += f"status=$?; cp -r {disk} {after}; exit $status"
    output = finish(spawn("train", *flags, prefix=[*unshare, "sh", "-c", script, "sh"]), 2)
    assert "Make room" in output and "Traceback" not in output
    assert not list(after.glob("*/*_temp*"))
    with grappler(on=True):
        train(data, after, *RECIPE, "--max_steps=8")
        train(data, run, *RECIPE, "--max_steps=8")
    assert "is damaged" not in (after / "train.log").read_text()
    assert_same(stored(after), stored(run), 1e-6)


def test_non_finite_steps_are_skipped_then_stop_the_run(data, run, caplog, capsys):
    train(data, run, *TOY, "--save_every=6", "--max_steps=50", "--learning_rate=1e20", "--max_bad_steps=5", status=2)
    assert "Skipped step 5" in caplog.text and "5 steps in a row" in capsys.readouterr().err
    assert not (run / "checkpoints/ckpt-6.index").exists()
    train(data, run, *RECIPE, "--max_steps=5", "--learning_rate=1e-3")
    assert all(np.isfinite(value).all() for value in stored(run).values())


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--toy.width=6"], "toy.width (60, not 6)"),
        (["--seed=1"], "seed (0, not 1)"),
        (["--audio=22k"], "audio.sample_rate (16000, not 22050)"),
        (["--model=tacotron2"], "holds a toy run"),
        (["--replicas=2", "--batch_size=5"], "--batch_size=4 or 6"),
        (["--freeze=nothing"], "matches no weight"),
        (["--require_gpu"], "sees 0 GPUs"),
        (["--gpus=1"], "sees 0 GPUs"),
    ],
)
def test_what_cannot_apply_is_refused_and_changes_nothing(data, run, capsys, flags, message):
    before = snapshot(run)
    train(data, run, *flags, status=2)
    assert message in capsys.readouterr().err
    assert snapshot(run) == before


def test_restart_keeps_the_old_run(data, three_steps, run):
    train(data, run, *RECIPE, "--toy.width=6", "--max_steps=1", "--restart")
    assert len(metrics(run)) == 1
    assert snapshot(f"{run}.old1") == snapshot(three_steps)
