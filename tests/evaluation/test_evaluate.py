import functools
import http.server
import json
import os
import shutil
import threading

import numpy as np
import pytest

from tests.support import require, require_modules, run, voiced
from tf_tts import load_voice
from tf_tts.audio.distortion import mel_cepstral_distortion
from tf_tts.evaluation.measures import Pesq, reached_the_end

MARKUP = "The <b>bold</b> cat & <script>document.title = 'ran'</script> sat down."
SPOKEN = {
    "a #1": "The weather is very nice today.",
    "b": "Please open the window.",
    "c": "Good morning to you all, and welcome to our home.",
}


@pytest.fixture(scope="module")
def speech(tmp_path_factory):
    """Data that the bundled voice spoke. One clip has another's transcript, which holds markup."""
    folder, voice = tmp_path_factory.mktemp("speech"), load_voice("bundled")
    for name, text in SPOKEN.items():
        voice.synthesize(text).save(folder / "corpus" / f"{name}.wav")
        (folder / "corpus" / f"{name}.txt").write_text(MARKUP if name == "c" else text)
    shares = ["--validation_share=0", "--test_share=0"]
    run("prepare", f"--corpus={folder / 'corpus'}", f"--data_dir={folder / 'data'}", *shares)
    return folder / "data"


def evaluate(data, folder, *flags):
    run("evaluate", f"--data_dir={data}", f"--output_dir={folder}", *flags)
    return json.loads((folder / "evaluation.json").read_text())["splits"]


@pytest.fixture(scope="module")
def evaluated(speech, tmp_path_factory):
    folder = tmp_path_factory.mktemp("evaluated")
    return folder, evaluate(speech, folder, "--split=train")["train"]


def test_the_clip_with_the_wrong_transcript_comes_first(evaluated):
    _, result = evaluated
    assert [clip["id"] for clip in result["clips"]][0] == "c" and result["summary"]["clips"] == 3
    assert all(clip["figures"]["stopped_properly"] for clip in result["clips"][1:])
    summary = result["summary"]
    assert summary["resynthesis_mcd"] < summary["teacher_forced_mcd"] and summary["alignment_score"] > 0.2


@pytest.mark.slow
def test_an_untrained_voice_is_worse_by_every_measure(speech, trained, evaluated, tmp_path):
    require_modules("pesq")
    good, bad = (
        evaluated[1]["summary"],
        evaluate(speech, tmp_path, f"--voice={trained}", "--split=train")["train"]["summary"],
    )
    for name in ("teacher_forced_mcd", "free_running_mcd"):
        assert good[name] < bad[name]
    for name in (
        "alignment_score",
        "stopped_properly",
        "resynthesis_pesq_wide",
        "resynthesis_pesq_narrow",
        "teacher_forced_pesq_narrow",
    ):
        assert good[name] > bad[name]
    assert "vocoder_loss" in bad and "vocoder_bands" in good
    assert json.loads((tmp_path / "evaluation.json").read_text())["verdict"]["outcome"] != "ready"


@pytest.mark.parametrize("flag", ["--sentence_pause=1", "--text_format=markdown"])
def test_a_flag_that_would_change_nothing_is_refused(flag, data, tmp_path, capsys):
    run("evaluate", f"--data_dir={data}", f"--output_dir={tmp_path}", flag, status=2)
    assert flag[2:].partition("=")[0] in capsys.readouterr().err


def test_a_vocoder_alone_gets_its_validation_loss_and_replaces_only_its_own_files(data, trained, tmp_path, capsys):
    flags = [f"--vocoder={trained}", "--split=validation,train"]
    (tmp_path / "index.html").write_text("mine")
    run("evaluate", f"--data_dir={data}", f"--output_dir={tmp_path}", *flags, status=2)
    assert "index.html is not listed as written by tf_tts" in capsys.readouterr().err
    (tmp_path / "train").mkdir()
    mine = (tmp_path / "index.html").rename(tmp_path / "train/mine.html")
    evaluate(data, tmp_path, *flags, "--clips=2")
    splits = evaluate(data, tmp_path, *flags, "--clips=1")
    assert mine.read_text() == "mine"
    assert len(list(tmp_path.glob("train/resynthesis/*.wav"))) == 1 and not (tmp_path / "train/free_running").exists()
    logged = json.loads((trained / "waveglow/metrics.jsonl").read_text().splitlines()[-1])
    assert splits["validation"]["summary"]["vocoder_loss"] == pytest.approx(logged["validation_loss"], rel=1e-4)


@pytest.mark.slow
def test_a_recogniser_understands_the_bundled_voice(speech, tmp_path, monkeypatch):
    require_modules("faster_whisper", "rapidfuzz", "safetensors")
    monkeypatch.setattr("huggingface_hub.cached_assets_path", lambda *_: tmp_path)
    require(model := os.environ.get("TF_TTS_TEST_RECOGNIZER"), "a recogniser's folder in TF_TTS_TEST_RECOGNIZER")
    result = evaluate(speech, tmp_path, "--split=train", f"--recognizer={model}")["train"]
    worst, *others = (clip["figures"] for clip in result["clips"])
    assert worst["word_errors"] > 0 and sum(figures["word_errors"] for figures in others) <= 2
    assert 0 < result["summary"]["wer"] < 200


def test_the_page_works_in_a_browser(evaluated):
    require_modules("playwright")
    require(chromium := shutil.which("chromium"), "chromium")
    from playwright.sync_api import sync_playwright

    folder, result = evaluated
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, sync_playwright() as playwright:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page = playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"]).new_page()
        page.goto(f"http://127.0.0.1:{server.server_port}/index.html")
        assert page.locator("h3").all_inner_texts() == [clip["id"] for clip in result["clips"]]
        assert page.title() == "Evaluation" and not page.locator("b, script").count()
        assert "<b>bold</b>" in page.locator("article").first.inner_text()
        for image in page.locator("img").all():
            image.scroll_into_view_if_needed()
            assert image.evaluate("image => image.decode().then(() => image.naturalWidth)") > 100
        play = "audio => { audio.muted = true; return audio.play().then(() => audio.duration) }"
        durations = [player.evaluate(play) for player in page.locator("audio").all()]
        assert len(durations) == 12 and min(durations) > 0.5
        server.shutdown()


def test_distortion_is_in_decibels_and_ignores_level_and_pace():
    mel = np.random.default_rng(0).normal(size=(30, 80))
    ripple = np.sqrt(2) * np.cos(np.pi * 3 * (np.arange(80) + 0.5) / 80) * np.log(10) / 20  # 1 dB RMS
    assert mel_cepstral_distortion(mel + 5 + ripple, mel, warp=False) == pytest.approx(1)
    assert mel_cepstral_distortion(np.repeat(mel, 2, axis=0), mel, warp=True) == pytest.approx(0, abs=1e-9)
    assert (
        reached_the_end(np.eye(20))
        and not reached_the_end(np.eye(20)[:10])
        and not reached_the_end(np.eye(20)[[0, 19]])
    )


def test_pesq_gives_nothing_rather_than_failing_on_a_short_or_silent_clip():
    require_modules("pesq")
    pesq = Pesq(16000)
    assert set(pesq(voiced(0.1), voiced(0.1)).values()) == set(pesq(0 * voiced(1), voiced(1)).values()) == {None}
