"""What each release stored must open in every later one. tools/make_format_fixture.py writes the fixtures."""

import json
import shutil

import numpy as np
import pytest
import tensorflow as tf

from tests.support import ROOT, metrics, run
from tf_tts import UserError, load_voice

FIXTURES = sorted((ROOT / "tests/formats").glob("*.tar.xz"))


@pytest.fixture(params=FIXTURES, ids=lambda path: path.name)
def folder(request, tmp_path):
    shutil.unpack_archive(request.param, tmp_path)
    return tmp_path


def test_stored_voices_say_what_they_said(folder):
    expected = np.load(folder / "hello.npy")
    for name in ("run", "export"):
        np.testing.assert_allclose(load_voice(folder / name).synthesize("Two cats").audio, expected, atol=1e-3)
    model = tf.saved_model.load(str(folder / "export/1"))
    np.testing.assert_allclose(
        model.signatures["serving_default"](tf.constant(["Two cats"]))["audio"][0], expected, atol=1e-3
    )


def test_stored_runs_go_on_as_they_would_have(folder):
    run("train", f"--run_dir={folder / 'run'}", "--max_steps=3", "--jit=false")
    for model, loss in json.loads((folder / "next_losses.json").read_text()).items():
        assert metrics(folder / "run" / model)[-1]["loss"] == pytest.approx(loss, rel=1e-3)


def test_a_newer_format_is_refused(tmp_path):
    assert FIXTURES
    (tmp_path / "model.json").write_text('{"format_version": 999}')
    with pytest.raises(UserError, match="Upgrade tf_tts"):
        load_voice(tmp_path)
