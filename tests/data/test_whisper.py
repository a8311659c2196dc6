"""The real recogniser, at its smallest size. TF_TTS_TEST_RECOGNIZER names a folder that holds openai/whisper-tiny."""

import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
import soundfile

from tests.support import bundled_voice, require, require_modules, run, snapshot
from tf_tts import UserError
from tf_tts.data.corpus import read_corpus
from tf_tts.text.normalize import plain_words

FOLDER = os.environ.get("TF_TTS_TEST_RECOGNIZER")
SENTENCES = ["The train leaves the station early in the morning.", "Please bring a warm coat and some water."]


@pytest.fixture
def fetched(tmp_path, monkeypatch):
    """What the hub was asked for. It has the one model."""
    require_modules("faster_whisper", "rapidfuzz", "safetensors")
    require(FOLDER, "TF_TTS_TEST_RECOGNIZER")
    names = []

    def download(name, **_):
        names.append(name)
        if name != "openai/whisper-tiny":
            raise ConnectionError("No route. At all.")
        return FOLDER

    monkeypatch.setattr("huggingface_hub.snapshot_download", download)
    monkeypatch.setattr("huggingface_hub.cached_assets_path", lambda *_: tmp_path)
    monkeypatch.chdir(tmp_path)
    voice, pause = bundled_voice("litert"), np.zeros(16000)
    bang = np.random.default_rng(0).normal(0, 0.2, 8000) * np.linspace(1, 0, 8000)
    parts = [voice.synthesize(SENTENCES[0]).audio, bang, voice.synthesize(SENTENCES[1]).audio]
    soundfile.write("take.wav", np.concatenate([each for part in parts for each in (part, pause)]), voice.sample_rate)
    return names


def test_a_model_is_fetched_once_or_is_a_folder_and_hears_the_words_but_not_a_noise(fetched, tmp_path, caplog):
    for index, model in enumerate(["tiny", "openai/whisper-tiny", tmp_path / "openai--whisper-tiny"]):
        flags = [f"--output_dir=out{index}", f"--recognizer={model}", *["--language=en-GB"] * (index > 0)]
        run("cut", "--source=take.wav", "--transcribe", *flags)
        heard = [plain_words(utterance.text, "en") for utterance in read_corpus(f"out{index}").utterances]
        assert heard == [plain_words(sentence, "en") for sentence in SENTENCES]
    assert fetched == ["openai/whisper-tiny"] and caplog.text.count("Fetching the recogniser") == 1
    assert caplog.text.count("No words were heard") == 3


def test_a_wrong_model_or_language_is_named(fetched, capsys, caplog):
    def cut(*flags, status=2):
        run("cut", "--source=take.wav", "--output_dir=out", "--transcribe", *flags, status=status)
        return capsys.readouterr().err

    assert "Cannot fetch --recognizer=openai/whisper-small (No route)" in cut()
    assert "is not a Whisper model: it has no config.json" in cut("--recognizer=.")
    assert "is not a folder" in cut("--recognizer=./absent")
    assert "has no --language=xx" in cut(f"--recognizer={FOLDER}", "--language=xx")
    cut(f"--recognizer={FOLDER}", "--language=de", status=0)
    assert "sounds like --language=en, not de" in caplog.text and "prepare --language=de" in caplog.text


def test_short_names_are_the_models_that_faster_whisper_means():
    require_modules("faster_whisper")
    from faster_whisper.utils import _MODELS

    from tf_tts.data.recognition.model_files import SHORT_NAMES

    for name, theirs in _MODELS.items():
        size = theirs.partition("/")[2].removeprefix("faster-").replace("whisper-", "").removesuffix("-ct2")
        owner = "distil-whisper/" if size.startswith("distil") else "openai/whisper-"
        assert SHORT_NAMES[name] == owner + size.removesuffix("-v1")


def set_heads(path, heads):
    path.write_text(json.dumps(json.loads(path.read_text()) | {"alignment_heads": heads}))


def as_bfloat16(path):
    import safetensors.numpy

    header, content = {}, bytearray()
    for name, array in safetensors.numpy.load_file(path).items():
        start = len(content)
        content += ((array.view("<u4") + 0x8000) >> 16).astype("<u2").tobytes()
        header[name] = {"dtype": "BF16", "shape": array.shape, "data_offsets": [start, len(content)]}
    text = json.dumps(header).encode()
    return len(text).to_bytes(8, "little") + text + content


def test_a_model_works_as_people_publish_it(fetched, tmp_path):
    """With bfloat16 weights, a tokenizer in parts and a larger model's alignment heads."""
    import tokenizers

    from tf_tts.data.recognition.model_files import find_model

    (tuned := tmp_path / "tuned").mkdir()
    for name in ("config.json", "vocab.json", "merges.txt", "added_tokens.json"):
        shutil.copyfile(Path(FOLDER, name), tuned / name)
    (tuned / "model.safetensors").write_bytes(as_bfloat16(Path(FOLDER, "model.safetensors")))
    (tuned / "generation_config.json").write_text('{"alignment_heads": [[3, 0], [25, 6]]}')
    run("cut", "--source=take.wav", "--transcribe", "--output_dir=out", "--recognizer=tuned")
    heard = [plain_words(utterance.text, "en") for utterance in read_corpus("out").utterances]
    assert heard == [plain_words(sentence, "en") for sentence in SENTENCES]
    ours, theirs = (tokenizers.Tokenizer.from_file(f"{each}/tokenizer.json") for each in (find_model("tuned"), FOLDER))
    text = " Grüße -- it's 12 ♪♪ (你好)"
    assert ours.get_vocab() == theirs.get_vocab() and ours.decode(ids := ours.encode(text).ids) == text
    assert ids == theirs.encode(text, add_special_tokens=False).ids

    # In CTranslate2's form too, where a user's folder is left as it is.
    converted, upper = find_model("tuned").rename("converted"), [[layer, h] for layer in (2, 3) for h in range(6)]
    for heads, wanted in [([[3, 5]], [[3, 5]]), ([[4, 0]], upper), ([[3, 6]], upper), ([[-1, 0]], upper), ([], upper)]:
        set_heads(converted / "config.json", heads)
        before = snapshot(converted)
        assert json.loads((find_model("converted") / "config.json").read_text())["alignment_heads"] == wanted
        assert snapshot(converted) == before
    (converted / "model.bin").write_bytes(b"cut")
    with pytest.raises(UserError, match="model.bin or its config.json is damaged"):
        find_model("converted")
