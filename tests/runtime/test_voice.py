import io
import re
import shutil
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import soundfile

from tests.stored import without_graphs
from tests.support import bundled_voice, run, train
from tests.untrained import FLOWS, untrained, untrained_voice
from tf_tts import UserError, load_voice
from tf_tts.audio.settings import PRESETS
from tf_tts.backends.tensorflow import tracing
from tf_tts.models.stored import write_models
from tf_tts.packs.installed import BUILT_IN


@pytest.fixture(scope="module")
def voice(backend):
    return bundled_voice(backend)


def test_the_bundled_voice_follows_the_text_and_stops(voice):
    speech = voice.synthesize("My neighbor paid $12 for a basket of ripe peaches.")
    (alignment,) = speech.alignments
    place = alignment.argmax(axis=1)
    assert not speech.truncated and 2 < len(speech.audio) / speech.sample_rate < 5
    assert place[0] < 3 and place[-1] >= alignment.shape[1] - 4 and np.diff(place).min() >= -2
    assert 0.1 < np.abs(speech.audio).max() <= 1


def test_the_bundled_weights_are_small_and_the_dictionary_ships_once():
    assert max(path.stat().st_size for path in BUILT_IN.rglob("*.npz")) < 9e6
    assert [path.name for path in BUILT_IN.parents[1].rglob("*.tsv.gz") if path.stat().st_size > 2e5] == [
        "cmudict.tsv.gz"
    ]


def test_a_folder_named_bundled_is_the_users_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bundled").mkdir()
    assert load_voice("bundled").sample_rate == 16000
    write_models([untrained_voice()], "bundled")
    assert load_voice("bundled").sample_rate == 4000


def test_the_bundled_waveglow_follows_its_mel(voice, backend):
    mel = voice.synthesize("A basket of ripe peaches.").mel
    audio = bundled_voice(backend, "bundled").vocode(mel).audio
    loudness = np.log(audio.reshape(len(mel), -1).std(axis=1))
    assert np.corrcoef(loudness, np.log(np.exp(mel).sum(axis=1)))[0, 1] > 0.85


@pytest.mark.slow
def test_the_bundled_waveglow_is_a_warm_start(data, tmp_path, caplog):
    train(
        data,
        tmp_path,
        "--model=waveglow",
        "--init_from=bundled",
        "--max_steps=1",
        "--batch_size=1",
        "--freeze=^(?!flow_7/end)",
    )
    assert re.search(r"Loaded (\d+) of \1 weights from .*vocoder", caplog.text)


@pytest.mark.parametrize("text", ["Hello. ", "banana", "A"])
def test_a_word_is_said_and_no_more(voice, text):
    speech = voice.synthesize(text)
    assert not speech.truncated and 0.1 < len(speech.audio) / speech.sample_rate < 1.5


def test_the_seed_decides_the_audio(voice):
    first, again, other = (voice.synthesize("Good morning.", seed=seed, prenet_dropout=0.5) for seed in (1, 1, 2))
    assert np.array_equal(first.audio, again.audio) and not np.array_equal(first.mel, other.mel)
    assert np.array_equal(*(voice.synthesize("Good morning.", seed=seed, prenet_dropout=0).mel for seed in (1, 2)))
    assert np.array_equal(voice.vocode(first.mel, seed=1).audio, first.audio)


def test_the_cap_and_unreadable_characters_are_reported(voice, caplog):
    speech = voice.synthesize("Hi 你. Bye.", stop_threshold=1, max_frames=10)
    assert speech.truncated and len(speech.alignments) == 2 and len(speech.audio) == len(speech.mel) * 200 == 8000
    assert "cap of 10 frames" in caplog.text and "cannot read: 你" in caplog.text


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "no words"),
        ("***", {}, "no words"),
        ("你好", {}, "cannot read 你 好"),
        ("a " * 60000, {}, "at most 100,000"),
        ("Hi", {"sigma": 0.5}, "nothing without WaveGlow"),
        ("Hi", {"stop_threshold": 2}, "at most 1"),
        (None, {}, "text=None must be a string"),
        (b"Hi", {}, "must be a string"),
        (b"Hi", {}, "must be a string"),
        ("Hi", {"speed": 2}, "no option named speed. Choose from: .*speaking_rate"),
        ("Hi", {"seed": "1"}, "seed='1' must be a whole number"),
        ("Hi", {"seed": 1.5}, "must be a whole number"),
        ("Hi", {"seed": None}, "must be a whole number"),
        ("Hi", {"seed": True}, "must be a whole number"),
        ("Hi", {"seed": 2**70}, "at most"),
        ("Hi", {"max_frames": float("inf")}, "must be a whole number"),
        ("Hi", {"speaking_rate": "fast"}, "must be a number"),
        ("Hi", {"speaking_rate": np.float32("nan")}, "must be a finite number"),
        ("Hi", {"sentence_pause": np.ones(2)}, "must be a number"),
        ("Hi", {"split_sentences": "no"}, "must be True or False"),
        ("Hi", {"speaker": 0}, "must be a string"),
        ("Hi", {"reference": 3}, "must be a clip's path"),
        ("Hi", {"reference": np.zeros(9)}, "must be a clip's path"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_bad_requests(voice, text, options, message):
    for call in (voice.synthesize, voice.stream):
        with pytest.raises(UserError, match=message):
            call(text, **options)


def test_other_arguments_of_the_wrong_type_are_refused(voice):
    for name in ("path", "vocoder", "checkpoint", "lexicon", "jit"):
        with pytest.raises(UserError, match=f"{name}=1.5 must be"):
            load_voice(**{name: 1.5})
    for mel in (None, "mel.npy", [[0.0] * 80, [0.0]], np.zeros((4, 80), int), np.zeros((80, 4))):
        with pytest.raises(UserError, match="The mel"):
            voice.vocode(mel)
    with pytest.raises(UserError, match="must be a string"):
        voice.sentences(5)
    with pytest.raises(UserError, match="must be a string or a Path"):
        voice.synthesize("Hi").save(None)


def test_numpys_numbers_mean_what_pythons_do(voice):
    plain = voice.synthesize("Hi", seed=3, speaking_rate=1.5, max_frames=20, split_sentences=False)
    other = voice.synthesize("Hi", seed=np.int64(3), speaking_rate=np.float32(1.5), max_frames=20.0, split_sentences=0)
    assert np.array_equal(plain.audio, other.audio)


def test_threads_that_share_a_fresh_voice_trace_once_and_say_what_one_would(backend, voice, monkeypatch):
    traced, function, together = [], tracing.tf.function, threading.Barrier(4)
    monkeypatch.setattr(tracing.tf, "function", lambda f, **how: traced.append(f.__name__) or function(f, **how))
    fresh = load_voice(without_graphs() if backend == "tensorflow" else "bundled")
    texts = ["One.", "A second line.", "The third is longer than both.", "Four?"]

    def speak(text):
        together.wait()
        return fresh.synthesize(text).audio

    with ThreadPoolExecutor(4) as pool:
        said = list(pool.map(speak, texts))
    assert len(traced) == len(set(traced))
    always = {"_encode", "_find_pitch", "postnet", "_sound", "_steps"}
    assert set(traced) - {"_correct"} == (always if backend == "tensorflow" else set())
    for text, audio in zip(texts, said, strict=True):
        np.testing.assert_array_equal(audio, voice.synthesize(text).audio)


def test_a_queue_is_a_whole_voice_with_sigma_and_a_denoiser(trained):
    voice, mel = load_voice(trained), np.full((20, 80), -3.0)
    power = {key: np.std(voice.vocode(mel, sigma=key[0], denoise=key[1]).audio) for key in [(0, 0), (0, 1), (1, 0)]}
    assert power[0, 1] < 0.7 * power[0, 0] and power[0, 0] < power[1, 0]


def test_other_audio_settings_are_refused_by_name(backend, tmp_path):
    write_models([untrained("waveglow", audio=PRESETS["22k"], **FLOWS)], vocoder := str(tmp_path))
    with pytest.raises(UserError, match=r"audio.sample_rate \(22050, not 16000\)"):
        load_voice(without_graphs() if backend == "tensorflow" else "bundled", vocoder=vocoder)
    with pytest.raises(UserError, match="holds no voice"):
        load_voice(vocoder)


def test_checkpoints_are_chosen_stripped_and_shown(trained, tmp_path, capsys):
    with pytest.raises(UserError, match="Choose from: .*4, latest, best"):
        load_voice(trained, checkpoint=99)
    run("checkpoint", "strip", f"--run_dir={trained}", f"--output_dir={tmp_path}", "--half")
    run("checkpoint", "strip", f"--run_dir={trained}", f"--output_dir={tmp_path}", status=2)
    whole, half = (
        load_voice(path, jit=False).synthesize("Hi", stop_threshold=1, max_frames=9) for path in (trained, tmp_path)
    )
    np.testing.assert_allclose(half.audio, whole.audio, atol=0.02)
    run("checkpoint", "show", f"--run_dir={trained}", "--weights")
    shown = capsys.readouterr().out
    assert all(part in shown for part in ("step 4,", "--waveglow.flows=1", "decoder/stop/kernel [16, 1]"))


def test_loading_runs_no_code(tmp_path):
    class Payload:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    folder = shutil.copytree(without_graphs(), tmp_path / "voice")
    np.savez(folder / "weights.npz", weight=np.array([Payload()]))
    np.save(tmp_path / "mel.npy", np.array([Payload()]))
    with pytest.raises(UserError, match="damaged"):
        load_voice(folder)
    run("synthesize", f"--mel={tmp_path / 'mel.npy'}", f"--output={tmp_path / 'a.wav'}", status=2)
    assert not (tmp_path / "ran").exists()


def test_the_command_writes_each_line_and_vocodes_its_own_mel(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"\xef\xbb\xbfIt is $5 or $\\x.\r\n\r\nTwo.\r\n")))
    run(
        "synthesize",
        "--voice=bundled",
        f"--output_dir={tmp_path}",
        f"--mel_output={tmp_path}",
        f"--plot={tmp_path / 'plots'}",
        f"--timestamps={tmp_path}",
    )
    assert "\nTwo.\n" in (tmp_path / "0002.srt").read_text() and (tmp_path / "0001.json").exists()
    assert [path.read_text() for path in sorted(tmp_path.glob("*.txt"))] == ["It is $5 or $\\x.\n", "Two.\n"]
    assert soundfile.info(tmp_path / "0002.wav").subtype == "PCM_16"
    assert (tmp_path / "plots/0001.png").read_bytes().startswith(b"\x89PNG")
    run("synthesize", "--voice=bundled", f"--mel={tmp_path / '0002.npy'}", f"--output={tmp_path / 'again.wav'}")
    assert (tmp_path / "again.wav").read_bytes() == (tmp_path / "0002.wav").read_bytes()
