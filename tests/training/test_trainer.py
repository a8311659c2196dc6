import contextlib
import json
import shutil

import numpy as np
import pytest
import tensorflow as tf
from tensorboard.backend.event_processing.plugin_event_accumulator import EventAccumulator

from tests.stored import read_card, read_weights
from tests.support import (
    SHARED,
    TACOTRON,
    TOY,
    WAVEGLOW,
    assert_same,
    metrics,
    needs_shared,
    run,
    snapshot,
    stored,
    train,
    write_corpus,
)  # fmt: skip
from tests.training.grappler import grappler, without_grappler  # noqa: F401
from tf_tts import load_voice
from tf_tts.store.weights import list_checkpoints
from tf_tts.training.checkpoints import read_progress
from tf_tts.training.settings import TrainingSettings


def events(folder):
    return EventAccumulator(str(folder)).Reload()


def test_a_run_holds_what_people_watch(trained):
    assert "Training tacotron2 on CPU:0:" in (trained / "train.log").read_text()
    assert [row["step"] for row in metrics(trained) if "validation_loss" in row] == [2, 4]
    assert set(events(trained / "events").Tags()["tensors"]) >= {
        "train/loss", "validation/loss", "train/learning_rate", "train/gradient_norm", "train/steps_per_second",
        "train/input_seconds", "train/alignment_score", "validation/alignment_score", "target/audio_0",
        "free_running/audio_0", "free_running/alignment_and_mel_0", "teacher_forced/audio_0",
        "teacher_forced/alignment_and_mel_0",
    }  # fmt: skip
    assert {path.suffix for path in trained.glob("samples/*4/0_free_running.*")} == {".wav", ".npy", ".png", ".txt"}
    vectors = np.loadtxt(trained / "events/symbol_vectors.tsv")
    np.testing.assert_allclose(vectors, stored(trained)["encoder/embedding"], atol=1e-3)
    assert len((trained / "events/symbols.tsv").read_text().splitlines()) == len(vectors)
    assert len(metrics(trained / "waveglow")) == 3 and list(trained.glob("waveglow/samples/*/0_vocoded.wav"))


def test_a_queue_resumes_where_it_was_with_no_recipe(trained, tmp_path, caplog):
    folder = shutil.copytree(trained, tmp_path / "moved")
    run("train", f"--run_dir={folder}", "--waveglow.max_steps=5", "--jit=false", "--samples=0")
    assert "Nothing to do: step 4" in caplog.text
    assert (len(metrics(folder)), len(metrics(folder / "waveglow"))) == (4, 5)


@pytest.mark.slow
def test_stages_change_r_rate_and_batch_and_batch_norm_learns_on_two_replicas(data, tmp_path, caplog):
    train(data, tmp_path, *TACOTRON, "--stages=2:3:1e-3:4,4:2:5e-4:2", "--tacotron.norm=batch", "--replicas=2")
    assert "until step" in caplog.text
    assert [row["learning_rate"] for row in metrics(tmp_path)] == [1e-3, 1e-3, 5e-4, 5e-4]
    assert np.abs(stored(tmp_path)["encoder/block_0/norm/mean"]).max() > 0
    speech = load_voice(tmp_path).synthesize("Hello", stop_threshold=1, max_frames=12)
    assert len(speech.alignments[0]) == 6


def test_five_clips_and_a_large_batch_train_from_a_corpus(tmp_path, capsys):
    corpus = write_corpus(tmp_path / "corpus", ["One.", "Two.", "Three.", "Four.", "Five."])
    flags = [f"--run_dir={tmp_path / 'run'}", *TOY, "--batch_size=32", "--max_epochs=2", "--samples=0", "--nojit"]
    run("train", f"--corpus={corpus}", *flags)
    assert metrics(tmp_path / "run")[-1]["step"] == 2 and "validation_loss" in metrics(tmp_path / "run")[-1]
    (corpus / "metadata.csv").write_text("c0|Changed.")
    run("train", f"--corpus={corpus}", *flags, status=2)
    assert "have changed" in capsys.readouterr().err


def test_retention_and_the_best_across_restarts(data, tmp_path):
    flags = [*TOY, "--save_every=1", "--eval_every=1", "--keep_checkpoints=2", "--backup_every=3"]
    train(data, tmp_path, *flags, "--max_steps=4", "--keep_best_after=4")
    train(data, tmp_path, *flags, "--max_steps=7", "--learning_rate=0.5")
    losses = [row["validation_loss"] for row in metrics(tmp_path)]
    assert np.argmin(losses) == 3
    kept = {kind: list(list_checkpoints(str(tmp_path), kind)) for kind in ("checkpoints", "best", "backups")}
    assert kept == {"checkpoints": [6, 7], "best": [4], "backups": [3, 4, 6]}
    assert_same(read_weights(str(tmp_path), "best"), stored(tmp_path, checkpoint=4))


def test_a_time_limit_becomes_a_stored_step_and_time_also_saves(data, tmp_path, caplog, monkeypatch):
    clock = iter(np.arange(0, 1e5, 0.25))
    monkeypatch.setattr("tf_tts.training.trainer.time", type("Clock", (), {"monotonic": lambda: next(clock)}))
    flags = [*TOY, "--schedule=cosine", "--save_minutes=0.25", "--keep_checkpoints=99"]
    train(data, tmp_path, *flags, "--max_minutes=1")
    saved = list_checkpoints(str(tmp_path), "checkpoints")
    progress = read_progress(saved[max(saved)])
    assert progress.step == progress.time_horizon and 50 < progress.seconds <= 60 and len(saved) == 4
    assert metrics(tmp_path)[-1]["learning_rate"] < 1e-5
    train(data, tmp_path, *flags, "--max_minutes=1")
    assert metrics(tmp_path)[-1]["step"] == progress.step
    train(data, tmp_path, *flags, "--max_minutes=2")
    assert "Planned again" in caplog.text and 110 < metrics(tmp_path)[-1]["seconds"] <= 120


@pytest.mark.slow
def test_warm_start_maps_symbols_and_can_freeze_and_reinitialise(trained, tmp_path, caplog):
    corpus, folder = write_corpus(tmp_path / "corpus", ["Schön.", "Zäh.", "Ja."]), tmp_path / "run"
    flags = "--model=tacotron2 --language=de --freeze=^encoder --reinit=^decoder/stop --tacotron.postnet_dim=4"
    train(tmp_path / "data", folder, f"--corpus={corpus}", f"--init_from={trained}", *flags.split(), "--max_steps=1")
    old, new = stored(trained), stored(folder)
    rows = [read_card(str(each)).text.symbols.index("h") for each in (trained, folder)]
    assert rows[0] != rows[1]
    np.testing.assert_array_equal(old["encoder/embedding"][rows[0]], new["encoder/embedding"][rows[1]])
    np.testing.assert_array_equal(old["mel_statistics/mean"], new["mel_statistics/mean"])
    assert 0 < np.abs(old["decoder/frames/kernel"] - new["decoder/frames/kernel"]).max() < 2e-3
    for line in ("decoder/stop/kernel: matches --reinit", "postnet/block_0/conv/kernel: (3, 80, 6)", "which are new"):
        assert line in caplog.text


@pytest.mark.slow
@pytest.mark.parametrize("precision", ["float16", "bfloat16"])
def test_lower_precision_follows_float32(data, trained, tmp_path, precision):
    flags = ["--model=tacotron2,waveglow", "--max_steps=1", "--buckets=1", f"--precision={precision}", "--jit"]
    train(data, tmp_path, *TACOTRON, *WAVEGLOW, *flags)
    for model in (".", "waveglow"):
        ours, theirs = metrics(tmp_path / model)[0], metrics(trained / model)[0]
        assert ours["loss"] == pytest.approx(theirs["loss"], rel=0.02)
        assert stored(tmp_path / model, "counters")["loss_scale"] == 2 ** (15 - ours["skipped_steps"])
    assert metrics(tmp_path)[0]["loss"] != metrics(trained)[0]["loss"]


def test_aids(data, tmp_path, caplog):
    folder, logs = tmp_path / "run", tmp_path / "logs"
    train(data, folder, *TOY, "--benchmark_input=3", "--train_share=0.5")
    assert "batches a second" in caplog.text and not snapshot(folder)
    flags = ["--overfit_batch", "--profile_step=2", f"--log_dir={logs}", "--samples=2", "--sample_each_epoch"]
    train(data, folder, *TOY, *flags, "--max_steps=3")
    assert "4 clips, 1 batches an epoch" in caplog.text
    assert len(list(folder.glob("samples/*/*_vocoded.wav"))) == 6
    assert list(logs.rglob("*.xplane.pb")) and events(logs / "toy").Graph().node
    assert not (folder / "events").exists()


def test_profiles_recur(data, tmp_path, monkeypatch):
    profiled = []
    monkeypatch.setattr(
        tf.profiler.experimental,
        "Profile",
        lambda _: contextlib.nullcontext(profiled.append(len(metrics(tmp_path)) + 1)),
    )
    train(data, tmp_path, *TOY, "--profile_every=3", "--profile_step=1", "--max_steps=7")
    assert profiled == [1, 3, 6]


@pytest.mark.parametrize(
    ("clips", "accumulate", "limit", "parts"),
    [(64, 1, 32, 2), (8, 1, 32, 1), (24, 1, 10, 3), (7, 1, 4, 7), (24, 4, 12, 4)],
)
def test_a_replica_holds_no_more_clips_than_its_limit(clips, accumulate, limit, parts):
    assert TrainingSettings(accumulate=accumulate, max_clips_at_once=limit).parts(clips) == parts


def test_stored_settings_win_over_a_changed_preset(data, tmp_path, monkeypatch):
    monkeypatch.setattr("tf_tts.cli.flagfiles.PRESET_FOLDER", tmp_path)
    for steps, rate, channels in ((1, 0.01, 4), (2, 0.5, 6)):
        (tmp_path / "mine.flags").write_text("\n".join([*TOY, f"--learning_rate={rate}", f"--toy.width={channels}"]))
        train(data, tmp_path / "run", "--preset=mine", f"--max_steps={steps}")
    assert [row["learning_rate"] for row in metrics(tmp_path / "run")] == [0.01, 0.01]
    assert json.loads((tmp_path / "run/model.json").read_text())["settings"]["width"] == 4


@pytest.mark.slow
@needs_shared
def test_the_small_recipe_learns_from_real_recordings(tmp_path):
    flags = ["--preset=tacotron2_small", "--max_steps=12", "--warmup_steps=2", "--buckets=1"]
    with grappler(on=True):
        train(tmp_path / "data", tmp_path / "run", f"--corpus={SHARED / 'kathleen'}", *flags)
    rows, manifest = metrics(tmp_path / "run"), json.loads((tmp_path / "data/manifest.json").read_text())
    assert sum(manifest["statistics"]["clips"].values()) == 12 and not manifest["rejects"]
    assert rows[-1]["postnet_l1"] < 0.9 * rows[0]["postnet_l1"]


@pytest.mark.slow
def test_the_stop_net_trains_apart_the_average_speaks_and_a_stall_is_warned_of(data, tmp_path, caplog, monkeypatch):
    monkeypatch.setattr("tf_tts.training.tasks.tacotron._STALL_STEPS", 2)
    flags = "--optimizer=radam --learning_rate=0 --tacotron.stop_learning_rate=0.1 --average_decay=0.9 --save_every=1"
    train(data, tmp_path, *TACOTRON, *flags.split(), "--overfit_batch", "--max_steps=3")
    first, last, spoken = stored(tmp_path, checkpoint=1), stored(tmp_path), read_weights(str(tmp_path))
    stop_net = {"decoder/stop/kernel", "decoder/stop/bias"}
    for other in (first, spoken):
        assert {name for name in last if not np.array_equal(other[name], last[name])} == stop_net
    assert "Alignment has stalled" in caplog.text


def test_a_staircase_adamw_and_a_share_of_the_validation(corpus, tmp_path):
    flags = [*TOY, f"--corpus={corpus}", "--validation_share=0.45", "--eval_every=3", "--max_steps=3"]
    flags += "--optimizer=adamw --schedule=exponential --decay_steps=2 --decay_rate=0.5 --learning_rate=1e-6".split()
    whole = train(tmp_path / "data", tmp_path / "a", *flags)
    part = train(tmp_path / "data", tmp_path / "b", *flags, "--eval_share=0.1", "--weight_decay=1e4")
    assert [row["learning_rate"] for row in metrics(whole)] == [1e-6, 5e-7, 5e-7]
    assert metrics(whole)[-1]["validation_loss"] != pytest.approx(metrics(part)[-1]["validation_loss"], rel=0.01)
    for name, value in stored(whole).items():
        shrunk = 0.99 * 0.995**2 if name.endswith("kernel") else 1
        np.testing.assert_allclose(stored(part)[name], shrunk * value, atol=1e-5, err_msg=name)
