"""What has gone wrong, or could, with another version of a dependency. tools/ci/test_light runs this on both ends."""

import os
import re

import av
import numpy as np
import pytest

from tests.support import ROOT, require, require_modules, run
from tf_tts import UserError, load_voice
from tf_tts.audio.encoders import encode
from tf_tts.audio.formats import FORMATS
from tf_tts.data.corpus import read_corpus
from tf_tts.store.locks import hold_lock
from tf_tts.text import espeak
from tf_tts.text.normalize import plain_words


def test_both_installs_declare_the_same_minimums():
    full, light = (
        dict(re.findall(r'"([\w\[\]-]+)>=([\d.]+)', (ROOT / path).read_text()))
        for path in ("setup.py", "lite/setup.py")
    )
    assert len(light) > 20 and light.items() <= full.items()


def test_a_text_sounds_the_same_when_it_is_said_again():
    """Some versions of LiteRT go wrong on a second input of the same shape, if its memory lies where it did."""
    voice = load_voice("john")
    for text in (
        "Hi.",
        "Two cats.",
        "Ten.",
        "We are all alone.",
        "No.",
        "Six green bottles.",
        "Seven!",
        "Eight is late.",
    ):
        first, *others = (voice.synthesize(text).audio for _ in range(3))
        assert all(np.array_equal(first, other) for other in others)


def test_a_phones_memo_is_cut_and_transcribed(tmp_path, monkeypatch):
    require_modules("faster_whisper", "rapidfuzz", "safetensors")
    require(recognizer := os.environ.get("TF_TTS_TEST_RECOGNIZER"), "TF_TTS_TEST_RECOGNIZER")
    monkeypatch.setattr("huggingface_hub.cached_assets_path", lambda *_: tmp_path)
    text = "The train leaves the station early in the morning."
    speech = load_voice("john").synthesize(text)
    (memo := tmp_path / "memo.m4a").write_bytes(encode(np.pad(speech.audio, 9000), FORMATS["m4a"], speech.sample_rate))
    flags = ["--transcribe", "--language=en", f"--recognizer={recognizer}"]
    run("cut", f"--source={memo}", f"--output_dir={tmp_path / 'out'}", *flags)
    (clip,) = read_corpus(str(tmp_path / "out")).utterances
    assert plain_words(clip.text, "en") == plain_words(text, "en")


def test_a_plot_is_a_picture(tmp_path):
    run("synthesize", "--text=Hi", f"--output={tmp_path / 'a.wav'}", f"--plot={tmp_path / 'a.png'}")
    with av.open(tmp_path / "a.png") as picture:
        assert next(picture.decode(video=0)).to_ndarray(format="gray").std() > 10


def test_espeak_gives_phonemes_and_keeps_punctuation():
    require_modules("espeakng_loader")
    assert espeak.to_ipa("Ja, nein.", "de") == "jˈɑː, nˈaɪn."


def test_a_lock_is_held_once_at_a_time_and_leaves_no_file(tmp_path):
    for _ in range(2):
        with hold_lock(path := str(tmp_path / "lock"), "busy"):
            with pytest.raises(UserError, match="busy"), hold_lock(path, "busy"):
                pass
            assert os.path.exists(path)
        assert not os.listdir(tmp_path)
