"""What each release stored must open in every later one. tests/formats/make_fixture.py writes the fixtures."""

import json
import shutil

import numpy as np
import pytest
import tensorflow as tf

from tests.support import ROOT, assert_alike, metrics, run
from tf_tts import Speech, UserError, load_voice
from tf_tts.runtime import limiter
from tf_tts.runtime.speech import join
from tf_tts.text.letter_to_sound import LetterToSound

FIXTURES = sorted((ROOT / "tests/formats").glob("*.tar.xz"))
LITERT_FIXTURES = sorted((ROOT / "tests/formats/litert").glob("*.tar.xz"))


@pytest.fixture(params=FIXTURES, ids=lambda path: path.name)
def folder(request, tmp_path):
    shutil.unpack_archive(request.param, tmp_path)
    return tmp_path


def test_stored_voices_say_what_they_said(folder):
    expected = np.load(folder / "hello.npy")
    for name in ("run", "export"):
        np.testing.assert_allclose(
            load_voice(folder / name, jit=False).synthesize("Two cats").audio, expected, atol=1e-3
        )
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


@pytest.fixture(params=LITERT_FIXTURES, ids=lambda path: path.name)
def litert_folder(request, tmp_path):
    shutil.unpack_archive(request.param, tmp_path)
    return tmp_path


@pytest.mark.parametrize(("vocoder", "tolerance"), [("waveglow", 2e-3), ("harmonic", 0.02), ("griffin_lim", 0.1)])
def test_stored_litert_exports_say_what_their_voices_said(litert_folder, vocoder, tolerance, monkeypatch):
    monkeypatch.setattr(limiter, "limit", lambda samples: samples.clip(-1, 1))  # as the stored audio was
    voice, expected = load_voice(litert_folder / vocoder), np.load(litert_folder / f"{vocoder}.npz")
    speech = join(voice.stream("Two cats", max_frames=60))
    assert_alike(speech, Speech(expected["audio"], voice.sample_rate, expected["mel"]), tolerance)
    assert speech.words[0].text == "Two" and voice.speakers == (("ann", "bob") if vocoder == "waveglow" else ())


def test_what_a_version_1_litert_export_has_fixed_is_refused_with_the_remedy(tmp_path):
    shutil.unpack_archive(LITERT_FIXTURES[0], tmp_path)
    for options in ({"attention_window": 2}, {"denoise": 0.5}, {"reference": "a.wav"}):
        with pytest.raises(UserError, match="version 1 LiteRT export.* again"):
            load_voice(tmp_path / "waveglow").stream("Hi", **options)
    with pytest.raises(UserError, match="Export it again"):
        load_voice(tmp_path / "griffin_lim").vocode(np.zeros((9, 6)))


def assert_says(voice, path, tolerance, text="Two cats", **options):
    expected = np.load(path)
    assert_alike(
        voice.synthesize(text, **options), Speech(expected["audio"], voice.sample_rate, expected["mel"]), tolerance
    )


@pytest.fixture
def durations(tmp_path):
    """Made by ee1d086: duration voices with a source filter of their own, with the built-in one, and that clone."""
    shutil.unpack_archive(ROOT / "tests/formats/duration/v1.tar.xz", tmp_path)
    return tmp_path


@pytest.mark.parametrize("name", ["own_vocoder/run", "own_vocoder/export", "own_vocoder/litert", "named_vocoder/run"])
def test_stored_duration_voices_say_what_they_said(durations, name, monkeypatch):
    # The limiter came later. The guess at an unknown word is the package's, and no part of what was stored.
    monkeypatch.setattr(limiter, "limit", lambda samples: samples.clip(-1, 1))
    monkeypatch.setattr(LetterToSound, "__call__", lambda _, word, *rest: {"zorblax": "Z AO1 R B L AE2 K S"}[word])
    voice, path = load_voice(durations / name), (durations / name).with_name("speech.npz")
    text, symbols = (str(np.load(path)[key]) for key in ("text", "symbols"))
    assert voice.pronounce(text) == [symbols]
    assert_says(voice, path, 0.02, text)


@pytest.mark.parametrize("name", ["litert", "stripped"])
def test_a_stored_voice_still_clones_and_shifts_its_pitch(durations, name, monkeypatch):
    monkeypatch.setattr(limiter, "limit", lambda samples: samples.clip(-1, 1))
    voice = load_voice((folder := durations / "cloning") / name)
    assert voice.speakers == ("ann", "bob")
    assert_says(voice, folder / "speech.npz", 0.02, "Two cats.", reference=folder / "reference.flac", pitch=2)


@pytest.mark.slow
def test_a_stored_duration_run_goes_on_as_it_would_have(durations):
    folder = durations / "own_vocoder/run"
    run("train", f"--run_dir={folder}", "--model=duration", "--max_steps=3", "--jit=false")
    expected = json.loads(folder.with_name("next_losses.json").read_text())["."]
    assert metrics(folder)[-1]["loss"] == pytest.approx(expected, rel=1e-3)
    assert load_voice(folder).synthesize("Hi.").words  # its card is now today's, and its vocoder's is not


@pytest.mark.parametrize("archive", sorted((ROOT / "tests/formats/pack").glob("*.tar.xz")), ids=lambda path: path.name)
@pytest.mark.parametrize("name", ["tacotron", "duration"])
def test_stored_packs_say_what_their_voices_said_by_graphs_and_by_weights(archive, name, tmp_path):
    shutil.unpack_archive(archive, tmp_path)
    run("checkpoint", "strip", f"--run_dir={tmp_path / name}.zip", f"--output_dir={tmp_path / name}")
    for path in (tmp_path / f"{name}.zip", tmp_path / name):
        assert_says(load_voice(path, jit=False), tmp_path / f"{name}.npz", 0.02, max_frames=60)
