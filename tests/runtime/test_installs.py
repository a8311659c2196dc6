"""What works, and what is said, without TensorFlow or LiteRT. tools/ci/check_install makes real installs."""

import json
import shutil
import sys

import pytest
import soundfile

from tests.stored import without_graphs
from tests.support import assert_alike, bundled_voice, finish, python_without, run
from tf_tts import UserError, load_voice
from tf_tts.packs.installed import BUILT_IN

SPEAK = """
import runpy, sys, tf_tts
for vocoder in (None, "bundled", "griffin_lim"):
    assert list(tf_tts.load_voice("bundled", vocoder=vocoder).stream("Hi."))[-1].words
try:
    runpy.run_module("tf_tts.synthesize", run_name="__main__")
finally:
    assert not {"tensorflow", "keras", "tensorboard", "librosa", "scipy", "matplotlib"} & set(sys.modules)
"""


def test_the_bundled_voice_imports_no_tensorflow_though_it_is_installed(tmp_path):
    finish(
        python_without(
            [], SPEAK, "--text=It is $5.", f"--output={tmp_path / 'a.wav'}", f"--timestamps={tmp_path / 'a.json'}"
        )
    )
    assert soundfile.info(tmp_path / "a.wav").duration > 1
    assert [word["text"] for word in json.loads((tmp_path / "a.json").read_text())] == ["It", "is", "$5."]


def test_the_command_prints_no_notices_of_litert(tmp_path):
    code = "import runpy; runpy.run_module('tf_tts.synthesize', run_name='__main__')"
    output = finish(python_without(["tensorflow"], code, "--text=Hi", f"--output={tmp_path / 'a.wav'}"))
    assert output.startswith("Wrote ") and output.count("\n") == 1


@pytest.mark.parametrize(
    "command",
    [
        *"prepare train export checkpoint evaluate gta tune clone".split(),
        f"synthesize --text=Hi --output=a.wav --voice={without_graphs()}",
        f"synthesize --text=Hi --output=a.wav --vocoder={without_graphs('vocoder/bundled')}",
        "synthesize --text=Hi --output=a.wav --voice=s3://bucket/run",
    ],
    ids=lambda command: command.partition("=/")[0][-20:],
)
def test_what_needs_tensorflow_says_what_to_install(command, monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "tensorflow", None)
    run(*command.split(), status=2)
    (line,) = capsys.readouterr().err.splitlines()
    assert "needs TensorFlow" in line and "pip install ." in line and not list(tmp_path.iterdir())


def test_a_plot_is_refused_before_any_speech_without_matplotlib(monkeypatch, capsys, tmp_path):
    for name in ("tensorflow", "matplotlib"):
        monkeypatch.setitem(sys.modules, name, None)
    run("synthesize", "--text=Hi", f"--output={tmp_path / 'a.wav'}", f"--plot={tmp_path / 'a.png'}", status=2)
    assert 'pip install "./lite[plot]"' in capsys.readouterr().err and not list(tmp_path.iterdir())


def test_without_litert_the_bundled_voice_speaks_through_tensorflow(monkeypatch, tmp_path):
    expected = bundled_voice("tensorflow").synthesize("Hi.")
    for name in ("ai_edge_litert", "ai_edge_litert.interpreter"):
        monkeypatch.setitem(sys.modules, name, None)
    assert_alike(load_voice("bundled", jit=False).synthesize("Hi."), expected, 0.02)
    shutil.copytree(BUILT_IN / "voice/john", tmp_path / "john", ignore=shutil.ignore_patterns("*.npz"))
    with pytest.raises(UserError, match="pip install ai-edge-litert"):
        load_voice(tmp_path / "john")
