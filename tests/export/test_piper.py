"""Piper's format: its symbols become the voice's own, and the real programs speak with it."""

import difflib
import json
import os
import subprocess
import unicodedata

import numpy as np
import pytest
import soundfile

from tests.support import ROOT, require, require_modules, run

require_modules("tf2onnx", "onnxruntime", "espeakng_loader")

import onnxruntime  # noqa: E402
import tensorflow as tf  # noqa: E402

from tests.untrained import DURATIONS, untrained  # noqa: E402
from tf_tts import load_voice  # noqa: E402
from tf_tts.export.piper import files  # noqa: E402
from tf_tts.export.piper.spelling import espeak_language, spelling_for  # noqa: E402
from tf_tts.export.piper.symbols import SymbolMapper  # noqa: E402
from tf_tts.models.stored import write_models  # noqa: E402
from tf_tts.packs.card import Speakers  # noqa: E402
from tf_tts.packs.finding import VoiceChoice  # noqa: E402
from tf_tts.text.front_end import TextFrontEnd  # noqa: E402
from tf_tts.text.questions import QuestionMarks  # noqa: E402

TEXT = "It was in the middle of a little town, and I saw the boy."
SHERPA = """
import os, sys, piper, sherpa_onnx as sherpa
folder, text, speed = sys.argv[1:]
data = os.path.join(os.path.dirname(piper.__file__), "espeak-ng-data")
vits = sherpa.OfflineTtsVitsModelConfig(f"{folder}/voice.onnx", "", f"{folder}/tokens.txt", data)
voice = sherpa.OfflineTts(sherpa.OfflineTtsConfig(sherpa.OfflineTtsModelConfig(vits), silence_scale=1))
print(len(voice.generate(text, sid=voice.num_speakers - 1, speed=float(speed)).samples))
"""


class Reader:
    """Of one voice: the names of the symbols that it gets here, and through Piper."""

    def __init__(self, text):
        self.text, self.spelling, self._front_end = text, spelling_for(text), TextFrontEnd(text)
        signature = [tf.TensorSpec([None], tf.int32)]
        self._map = tf.function(SymbolMapper(self.spelling, text), signature, autograph=False)

    def own(self, words):
        return self._names(QuestionMarks(self.text)(self._front_end.ids(words)))

    def sent(self, sent):
        return self._names(self._map(self.spelling.ids(sent)).numpy())

    def exported(self, words):
        return self.sent(self.spelling.sent_for(words, espeak_language(self.text)))

    def _names(self, ids):
        return [self.text.symbols[index] for index in ids]


def reader_of(name, lexicon=None):
    return Reader(VoiceChoice(name, lexicon=lexicon).find().card.text)


@pytest.mark.parametrize("name", ["john", "emma"])
def test_espeaks_english_becomes_the_dictionarys(name):
    reader = reader_of(name)
    for words in (TEXT, "Where is my happy judge?", "And is he out, or at home?", "What?", "Leo", "No!! Stop", ", Go,"):
        assert reader.exported(words) == reader.own(words)
    lines = (ROOT / "tools/build/quickstart_prompts.txt").read_text().splitlines()[:40]
    agreement = [difflib.SequenceMatcher(None, reader.exported(each), reader.own(each)).ratio() for each in lines]
    assert np.mean(agreement) > 0.96 and min(agreement) > 0.85


def test_no_sound_is_dropped_and_any_ids_give_symbols():
    reader, chance = reader_of("john"), np.random.default_rng(0)
    letters = [each for each in reader.spelling.characters if unicodedata.category(each) == "Ll"]
    assert [each for each in letters if len(reader.sent(each)) < 3] == []
    for size in range(30):
        assert reader.sent("".join(chance.choice(list(reader.spelling.characters), size)))[-1] == "<end>"


def test_a_lexicon_goes_with_the_export(tmp_path):
    (tmp_path / "words.txt").write_text("cat D AO1 G")
    assert reader_of("john", tmp_path / "words.txt").exported("The cat.") == reader_of("john").own("The dog.")


@pytest.mark.parametrize(
    ("code", "name", "words"),
    [("de", "kerstin", "Wo ist mein Buch? Ist es hier?"), ("fr", "camille", "Où est la maison de mes amis ?")],
)
def test_a_voice_that_learned_espeaks_phonemes_gets_its_own(install, code, name, words):
    install(code)
    assert (reader := reader_of(name)).exported(words) == reader.own(words)


def peer(*arguments, text=""):
    require(python := os.environ.get("TF_TTS_TEST_PIPER"), "TF_TTS_TEST_PIPER, a Python with piper-tts and sherpa-onnx")
    done = subprocess.run([python, *map(str, arguments)], input=text, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0 and "Missing" not in done.stderr and "Skip" not in done.stderr, done.stderr
    return done.stdout


def by_piper(folder, text, *flags):
    peer("-m", "piper", "-m", folder / "voice.onnx", "-f", folder / "a.wav", "--no-normalize", *flags, text=text)
    return soundfile.read(folder / "a.wav", dtype="float32")


def test_the_real_programs_say_what_the_voice_does_at_any_speed(tmp_path):
    run("export", "--voice=john", "--format=piper", f"--export_dir={tmp_path}")
    voice, folder = load_voice("john"), tmp_path / "1"
    assert "Piper" in (folder / "NOTICE.txt").read_text()
    for scale in (1, 0.25):
        audio, rate = by_piper(folder, TEXT, "--length-scale", scale)
        expected = voice.synthesize(TEXT, speaking_rate=1 / scale)
        assert rate == voice.sample_rate and np.std(audio - expected.audio) < 0.05 * np.std(expected.audio)
    assert int(peer("-c", SHERPA, folder, TEXT, 4)) == len(audio)
    session = onnxruntime.InferenceSession(folder / "voice.onnx")
    for sent, scale in (([1, 0, 2], 1), ([1, 0, 2], 0), ([1, 0, 50, 0, 2, 9, 9], 1e9)):
        inputs = {"input": [sent], "input_lengths": [sent.index(2) + 1], "scales": np.float32([0, scale, 0])}
        assert np.isfinite(session.run(None, inputs)[0]).all()


def stored_voice(folder, vocoder=None):
    voice = untrained("duration", Speakers(("ann", "bob"), 2), vocoder="griffin_lim", **DURATIONS)
    write_models([voice.naming_vocoder(vocoder.card.model), vocoder] if vocoder else [voice], str(folder))
    return f"--voice={folder}"


def test_a_users_voice_of_letters_and_two_speakers(tmp_path):
    vocoder = untrained("source_filter", channels=4, blocks=1, pitch_channels=4)
    run("export", stored_voice(tmp_path / "run", vocoder), "--format=piper", f"--export_dir={tmp_path}")
    assert json.loads((tmp_path / "1/voice.onnx.json").read_text())["speaker_id_map"] == {"ann": 0, "bob": 1}
    audio, _ = by_piper(tmp_path / "1", "A Café, at last", "--speaker", 1)
    expected = load_voice(tmp_path / "run").synthesize("A Café, at last", speaker="bob").audio
    np.testing.assert_allclose(audio, expected, atol=0.05 * np.abs(expected).max() + 1e-4)
    assert int(peer("-c", SHERPA, tmp_path / "1", "A Café, at last", 1)) == len(audio)


def test_an_export_that_sounds_otherwise_is_not_published(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(files.PiperGraph, "__call__", lambda _, sent, *rest: {"output": tf.cast(sent, tf.float32)})
    run("export", stored_voice(tmp_path / "run"), "--format=piper", f"--export_dir={tmp_path / 'out'}", status=2)
    assert "other audio" in capsys.readouterr().err and not list((tmp_path / "out").iterdir())


def test_what_piper_cannot_hold_is_refused(tmp_path, capsys):
    run("export", "--voice=bundled", "--format=piper", f"--export_dir={tmp_path}", status=2)
    run("export", "--format=piper", f"--output={tmp_path / 'a.zip'}", status=2)
    errors = capsys.readouterr().err
    assert "takes a duration voice" in errors and "is a folder" in errors and not list(tmp_path.iterdir())
