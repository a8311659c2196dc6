"""LiteRT exports, run by a Python that has no TensorFlow. tools/test_litert makes one, and names it here."""

import os
import subprocess

import numpy as np
import pytest
import soundfile

from tests.support import ROOT, run
from tf_tts.audio.griffin_lim import random_phase
from tf_tts.audio.settings import AudioSettings
from tf_tts.inference.card import ModelCard
from tf_tts.inference.engine import Engine
from tf_tts.inference.options import SynthesisOptions
from tf_tts.inference.parts import find_parts
from tf_tts.inference.speech import join
from tf_tts.inference.stored import StoredModel
from tf_tts.inference.vocoders import _noise, vocoder_key
from tf_tts.litert.conversion import export_litert
from tf_tts.models.catalog import MODEL_SETTINGS
from tf_tts.models.tacotron.speakers import Speakers
from tf_tts.text.reading import Reading
from tf_tts.text.settings import TextSettings
from tf_tts.text.symbols import make_symbols

TEXTS = ["Hello there.", "A longer line, which costs $5 to say."]
AUDIO = AudioSettings(fft_size=64, window_size=48, hop_size=20, mel_bins=6, sample_rate=4000, max_hz=2000)
# Speaks with the draws that TensorFlow made, so that the audio can be compared sample for sample.
CLIENT = """
import importlib.util, pathlib, sys, types
import numpy as np
from tf_tts.litert.runner import Runner
assert not importlib.util.find_spec("tensorflow")
runner, folder = Runner(pathlib.Path(sys.argv[1])), pathlib.Path(sys.argv[2])
for index, text in enumerate(sys.argv[4:]):
    draws, ids = np.load(folder / "draws.npy"), runner.read(text).pieces[0].ids
    spectra = runner.decode(ids, sys.argv[3] or None, np.random.default_rng(0))
    chance = types.SimpleNamespace(
        uniform=lambda low, high, shape: draws[: shape[0]], normal=lambda _, sigma, size: sigma * draws.ravel()[:size]
    )
    np.savez(folder / f"{index}.npz", mel=spectra["mel"], audio=runner.vocode(spectra, chance))
"""


def without_tensorflow(*arguments):
    command = [os.environ["TF_TTS_RUNNER_PYTHON"], *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


def both(export, voice, vocoder, folder, speaker=None):
    """For each text, what the runner says and what this process does."""
    audio, key = voice.card.audio, vocoder_key(0)
    phases = not vocoder and voice.card.settings.vocoder == "griffin_lim"
    np.save(folder / "draws.npy", random_phase(3000, audio, key) if phases else _noise(key, 0, 3000, audio.hop_size))
    result = without_tensorflow("-c", CLIENT, export, folder, speaker or "", *TEXTS)
    assert not result.returncode, result.stderr
    engine, options = Engine(voice, vocoder, jit=False), SynthesisOptions(speaker=speaker)
    return [
        (np.load(folder / f"{index}.npz"), join(engine.speak(engine.read(text).parts, options)))
        for index, text in enumerate(TEXTS)
    ]


def error(ours, theirs):
    return np.linalg.norm(ours - theirs) / np.linalg.norm(theirs)


def untrained(model, speakers=(), **settings):
    reading = Reading(TextSettings(units="letters"), "en", make_symbols("abcdefghilnorstvwy", phonemes=False), b"")
    cast = Speakers(speakers, 2 * bool(speakers), "external" * (model == "dtc"))
    card = ModelCard(model, MODEL_SETTINGS[model](**settings), AUDIO, None if model == "waveglow" else reading, cast)
    chance, weights = np.random.default_rng(0), {}
    for name, weight in card.build().named_weights().items():
        weights[name] = (weight.numpy() + weight.trainable * chance.normal(0, 0.05, weight.shape)).astype(np.float32)
    if model != "waveglow":
        weights["decoder/stop/bias"] -= 9
    weights["mel_statistics/mean"] -= 4
    if cast.source:
        weights["colour/bias"] -= 4
        weights["colour/kernel"] += 0.5
    return StoredModel(card, weights, "")


def test_the_bundled_voice_equals_its_float_export_and_the_command_speaks(tmp_path):
    run("export", "--format=litert", f"--export_dir={tmp_path / 'export'}")
    for lite, ours in both(tmp_path / "export", *find_parts(None, None, "latest"), tmp_path):
        np.testing.assert_allclose(lite["mel"], ours.mel, atol=2e-3)
        assert error(lite["audio"], ours.audio) < 0.1  # rounding in the pitch adds up in the phase

    command = ["-m", "tf_tts.litert", f"--voice={tmp_path / 'export'}", f"--output={tmp_path / 'a.wav'}"]
    assert not without_tensorflow(*command, '--text=Dr. Li. <break time="2s"/> Yes.').returncode
    audio, rate = soundfile.read(tmp_path / "a.wav")
    assert rate == 16000 and 2.7 < len(audio) / rate < 4.5 and audio.max() > 0.1
    (tmp_path / "export/1/decoder.tflite").write_bytes(b"cut short")
    broken = without_tensorflow(*command, "--text=Hi")
    assert broken.returncode == 2 and "not a whole LiteRT export" in broken.stderr


def test_int8_is_small_and_says_nearly_the_same(tmp_path):
    run("export", "--format=litert_int8", f"--export_dir={tmp_path / 'export'}")
    assert (tmp_path / "export/1/decoder.tflite").stat().st_size < 1.6e6
    for lite, ours in both(tmp_path / "export", *find_parts(None, None, "latest"), tmp_path):
        assert len(lite["mel"]) == pytest.approx(len(ours.mel), rel=0.1)
        assert 0 < np.abs(lite["mel"].mean(axis=0) - ours.mel.mean(axis=0)).mean() < 0.2


SMALL = {"encoder_dim": 8, "prenet_dim": 4, "decoder_dim": 8, "attention_dim": 4, "postnet_dim": 4, "reduction": 3}
FLOWS = {"group": 4, "flows": 3, "early_every": 2, "layers": 2, "channels": 4, "upsample_channels": 2, "sigma": 0.1}


@pytest.mark.parametrize(
    ("model", "changes", "flows"),
    [
        ("tacotron1", {"attention": "mixture", "postnet_output": "linear", "bank_size": 2, "highways": 1}, None),
        ("tacotron2", {"attention": "forward", "window": 3}, {"whiten": True, "denoise": 0.0, "corrections": 2}),
        ("dtc", {"attention": "dynamic"}, {"conditioner": "lstm", "conditioner_dim": 2, "upsampler": "repeat"}),
        ("tacotron2", {}, {"conditioner": "conv", "upsampler": "stacked", "upsample_strides": "4,5"}),
    ],
)
def test_every_component_converts_and_equals_tensorflow(model, changes, flows, tmp_path):
    voice = untrained(model, ("ann", "bob"), **SMALL, **changes, synthesis_dropout=0.0)
    vocoder = flows and untrained("waveglow", **FLOWS, **flows)
    export = export_litert(str(tmp_path / "export"), voice, vocoder, int8=False)
    for lite, ours in both(export, voice, vocoder, tmp_path, "bob"):
        np.testing.assert_allclose(lite["mel"], ours.mel, atol=2e-3)
        assert error(lite["audio"], ours.audio) < (2e-3 if vocoder else 0.1)  # Griffin-Lim magnifies rounding
