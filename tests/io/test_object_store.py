"""The commands against S3, as moto plays it on loopback. tools/ci/test_io runs this."""

import os

import numpy as np
import pytest
import soundfile
import tensorflow as tf
from moto.server import DomainDispatcherApplication

from tests.io.stores import serving
from tests.support import QUICK, TACOTRON, TOY, WAVEGLOW, finish, spawn, train
from tests.training.forks import Fork
from tests.training.grappler import grappler
from tf_tts import load_voice


@pytest.fixture(scope="module")
def store():
    """A client, and the environment that sends a command to the same server."""
    with serving() as store:
        yield store.client, store.environment


def keys(client, prefix):
    return [item["Key"] for item in client.list_objects_v2(Bucket="voices", Prefix=prefix).get("Contents", [])]


def test_the_whole_path_runs_in_a_bucket_and_equals_a_disk(store, corpus, data, tmp_path):
    client, environment = store

    def command(*arguments, start=Fork):
        return finish(start(*arguments, env=environment))

    recipe = [*QUICK, *TACOTRON, *WAVEGLOW, "--model=tacotron2,waveglow", "--save_every=1", "--keep_checkpoints=2"]
    command("prepare", f"--corpus={corpus}", "--data_dir=s3://voices/data", "--validation_share=0.2")
    command("train", *recipe, "--data_dir=s3://voices/data", "--run_dir=s3://voices/run", "--max_steps=2")
    resumed = command("train", "--run_dir=s3://voices/run", "--max_steps=4", "--jit=false", "--samples=1")
    assert "Resuming from step 2" in resumed
    indexes = [key for key in keys(client, "run/checkpoints/") if key.endswith(".index")]
    assert indexes == ["run/checkpoints/ckpt-3.index", "run/checkpoints/ckpt-4.index"]
    assert keys(client, "run/events/events.out") and keys(client, "run/samples/") and not keys(client, "run/.lock")
    assert len(client.get_object(Bucket="voices", Key="run/metrics.jsonl")["Body"].readlines()) == 4

    command("export", "--voice=s3://voices/run", "--export_dir=s3://voices/export")
    assert {key.split("/")[1] for key in keys(client, "export/")} - {""} == {"1"}
    to_cap = ["--stop_threshold=1", "--max_frames=40"]  # a voice of four steps would drop its words
    flags = ["--voice=s3://voices/export", "--text=Two cats", "--output=s3://voices/cats.wav", *to_cap]
    command("synthesize", *flags, start=spawn)  # which starts without TensorFlow, and must load it for the bucket
    client.download_file("voices", "cats.wav", tmp_path / "cats.wav")
    with grappler(on=False):
        train(data, tmp_path / "run", *recipe, "--max_steps=4")
    expected = load_voice(tmp_path / "run").synthesize("Two cats", stop_threshold=1, max_frames=40).audio
    np.testing.assert_allclose(soundfile.read(tmp_path / "cats.wav")[0], expected, atol=1e-3)


def test_a_live_run_is_refused_and_a_dead_one_is_not(store, data):
    client, environment = store
    flags = [*QUICK, *TOY, f"--data_dir={data}", "--run_dir=s3://voices/locked", "--save_every=5", "--log_every=12"]
    flags.append("--heartbeat_timeout=10")
    first = Fork("train", *flags, env=environment)
    try:
        assert any("step 12 " in line for line in first.stdout)
        assert "Another trainer" in finish(Fork("train", *flags, env=environment), 2)
    finally:
        first.kill()
        first.wait()
    assert keys(client, "locked/.lock")
    assert "Resuming from step" in finish(Fork("train", *flags, "--max_steps=1", env=environment))


def test_an_epoch_moves_about_the_datas_size(store, data, monkeypatch):
    client, environment = store
    for path in data.glob("*.*"):
        client.upload_file(path, "voices", f"counted/{path.name}")
    moved, respond = [], DomainDispatcherApplication.__call__

    def count(app, request, start):
        body = list(respond(app, request, start))
        moved.append(sum(map(len, body)) * request["PATH_INFO"].endswith(".tfrecord"))
        return body

    monkeypatch.setattr(DomainDispatcherApplication, "__call__", count)
    flags = [*QUICK, *TOY, "--data_dir=s3://voices/counted", "--run_dir=s3://voices/counted_run", "--max_epochs=10"]
    finish(Fork("train", *flags, "--batch_size=1", "--log_every=50", env=environment))
    assert 0.95 < sum(moved) / (10 * sum(path.stat().st_size for path in data.glob("train-*"))) < 1.25


def test_a_missing_bucket_gets_one_message(store, corpus):
    output = finish(Fork("prepare", f"--corpus={corpus}", "--data_dir=s3://absent/data", env=store[1]), 2)
    assert "NoSuchBucket" in output and "Traceback" not in output


def test_an_export_from_current_tensorflow_loads():
    folder = os.environ["TF_TTS_CURRENT_EXPORT"]
    model = tf.saved_model.load(folder)
    served = model.signatures["serving_default"](tf.constant(["Good morning."]))["audio"][0]
    assert tf.__version__.startswith("2.16.") and not model.tensorflow_version.startswith("2.16.")
    np.testing.assert_allclose(served, load_voice(folder).synthesize("Good morning.").audio, atol=5e-3)
