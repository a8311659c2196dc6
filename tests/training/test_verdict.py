"""Each fault is put into good speech, and must be named."""

import functools

import numpy as np
import pytest
import soundfile

from tests.stored import engine_of
from tests.support import ROOT, run
from tf_tts import load_voice
from tf_tts.data.prepared import PreparedData
from tf_tts.runtime.transcripts import say_transcript
from tf_tts.training import verdict
from tf_tts.training.verdict import Outcome, judge

LINES = (ROOT / "tools/build/quickstart_prompts.txt").read_text().splitlines()[:12]


@pytest.fixture(scope="module")
def read():
    return functools.partial(say_transcript, engine_of("john"))


def corpus_of(folder, clips, texts):
    for index, (audio, text) in enumerate(zip(clips, texts, strict=True)):
        soundfile.write(folder / f"{index}.wav", audio, 22050)
        (folder / f"{index}.txt").write_text(text)
    run("prepare", f"--corpus={folder}", f"--data_dir={folder / 'data'}", "--audio=22k")
    return PreparedData(str(folder / "data"))


@pytest.fixture(scope="module")
def data(read, tmp_path_factory):
    return corpus_of(tmp_path_factory.mktemp("own"), [read(line, "").audio for line in LINES], LINES)


@pytest.fixture(autouse=True)
def enough_speech(monkeypatch):
    monkeypatch.setattr(verdict, "_LEAST_MINUTES", 0.1)


def fades_after_a_comma(read, text):
    said, ids = read(text, ""), read.args[0].front_end.ids(text).tolist()
    comma = read.args[0].front_end.ids("a, a")[1]
    start = said.timing.symbol_starts[ids.index(comma)] if comma in ids else len(said.mel)
    return said._replace(mel=said.mel - 3 * (np.arange(len(said.mel)) > start)[:, None])


def skips(read, text):
    said = read(text, "")
    said.timing.symbol_starts[5:16] = said.timing.symbol_starts[16]
    return said


@pytest.mark.parametrize(
    ("say", "reason"),
    [
        (fades_after_a_comma, "fades"),
        (skips, "skips"),
        (lambda read, text: (said := read(text, ""))._replace(timing=said.timing._replace(dropped=(0,))), "skips"),
        (lambda read, text: (said := read(text, ""))._replace(timing=said.timing._replace(truncated=True)), "not stop"),
        (lambda read, text: (said := read(text, ""))._replace(audio=np.repeat(said.audio, 3)[::4]), "Its pitch is"),
        (lambda read, text: (said := read(text, ""))._replace(audio=0 * said.audio), "whispers"),
        (lambda read, text: read(" ".join(word[::-1] for word in text.split()[::-1]), ""), "unclear"),
    ],
)
def test_a_fault_means_train_longer(read, data, say, reason):
    found = judge(lambda text, _: say(read, text), data, data.entries())
    assert found.outcome is Outcome.TRAIN_LONGER and len(found.reasons) == 1 and reason in str(found)


def test_a_voice_that_says_its_recordings_is_ready(read, data):
    assert str(judge(read, data, data.entries())).startswith("Verdict: ready.")


def test_clear_words_are_not_called_unclear_for_a_few_takes_of_one_line_by_someone_else(read):
    voice, audio = load_voice("ljspeech"), engine_of("john").audio
    takes = [voice.synthesize(LINES[0], speaking_rate=rate).mel for rate in (0.8, 1, 1.1)]
    assert not verdict._unclear([read(LINES[0], "").mel] * 3, takes, audio)
    assert verdict._unclear([read(line, "").mel for line in LINES[1:4]], takes, audio)


def test_a_fault_with_unfit_data_is_blamed_on_that(read, data, tmp_path, monkeypatch):
    words = " ".join(LINES).split()
    texts = [" ".join(words[index : index + count]) for index, count in enumerate([6, 10] * 6)]
    other, chance = functools.partial(say_transcript, engine_of("ljspeech")), np.random.default_rng(0)
    clips = [(other if index % 2 else read)(text, "").audio for index, text in enumerate(texts)]
    clips = [clip + chance.normal(0, 1.5 * clip.std(), len(clip)) for clip in clips[::-1]]
    monkeypatch.setattr(verdict, "_LEAST_MINUTES", 2)
    found = judge(lambda text, _: skips(read, LINES[0]), unfit := corpus_of(tmp_path, clips, texts), unfit.entries())
    assert found.outcome is Outcome.DATA
    for trouble in ("minutes of speech", "belongs to its clip", "above the noise", "a folder of their own"):
        assert trouble in str(found)
