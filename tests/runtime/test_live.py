"""Text that arrives in pieces, in Python and through a pipe; and other sample rates and encodings."""

import asyncio
import io
import itertools
import json
import random
import subprocess
import sys
import threading

import numpy as np
import pytest
import soundfile
import soxr

from tests.support import ROOT, default_voice, run
from tf_tts import UserError
from tf_tts.audio.files import to_pcm
from tf_tts.runtime.live import arriving_text
from tf_tts.runtime.options import SynthesisOptions
from tf_tts.runtime.speech import join
from tf_tts.text import live

PATIENCE = 60
TEXT = 'Dr. Lee paid $3.50 at example.com. "Why?" she asked.\n\n- One item 🙂\n- And No. 7'
THOUGHT = "<think>\nThe user wants. A long answer, with `code` and <think> in it.\n</think>\n\n**Yes.** It is so."


@pytest.fixture(scope="module")
def voice():
    return default_voice()


def cut(text, count, seed=0):
    cuts = sorted(random.Random(seed).sample(range(1, len(text)), min(count, len(text) - 1)))
    return [text[start:end] for start, end in itertools.pairwise([0, *cuts, len(text)])]


def assert_same(parts, expected):
    found = join(parts)
    np.testing.assert_array_equal(found.audio, expected.audio)
    assert found.words == expected.words and found.sample_rate == expected.sample_rate


async def each_of(pieces):
    for piece in pieces:
        yield piece


async def collected(parts):
    return [part async for part in parts]


@pytest.mark.parametrize(
    ("text", "options"),
    [(TEXT, {}), (TEXT, {"sample_rate": 8000, "speaking_rate": 1.5}), (THOUGHT, {"text_format": "markdown"})],
)
def test_any_pieces_give_the_whole_texts_samples_and_times(voice, text, options, monkeypatch):
    monkeypatch.setattr(live, "SHORT_LULL", (PATIENCE, 0))
    whole = join(voice.stream(text, **options))
    assert_same(voice.stream(cut(text, 1), **options), whole)
    assert_same(voice.stream(iter(text), **options), whole)
    assert_same(asyncio.run(collected(voice.astream(each_of(cut(text, 15)), **options))), whole)
    assert_same(asyncio.run(collected(voice.astream(text, **options))), whole)


def test_a_sentence_is_spoken_at_the_next_ones_first_letter_and_no_more_is_read(voice):
    pieces = iter(["It is", " done", ".", " T", "hen we", " left."])
    assert next(voice.stream(pieces)).audio.any() and next(pieces) == "hen we"


@pytest.mark.parametrize("first", ["It is done.", "It is done. ", "Is it done?", "It is done\n"])
def test_a_sentence_is_spoken_while_its_writer_waits(voice, first):
    heard = threading.Event()

    def pieces():
        yield first
        assert heard.wait(PATIENCE)

    async def async_pieces():
        yield first
        assert await asyncio.to_thread(heard.wait, PATIENCE)

    def hear(part):
        if part.words:
            heard.set()
        return [word.text for word in part.words]

    async def hear_all():
        return [word async for part in voice.astream(async_pieces()) for word in hear(part)]

    assert [word for part in voice.stream(pieces()) for word in hear(part)] == first.split()
    heard.clear()
    assert asyncio.run(hear_all()) == first.split()


@pytest.mark.parametrize(
    ("text", "gap", "least", "most"),
    [
        ("It is done.", 0, 0, 0.05),
        ("It is done.", 0.3, 0.4, 1),
        ("Go to example.", 0, 0.5, 1),
        ("It was J.", 0, 0.5, 1),
        ("A line that is long enough to have been wrapped where it\n", 0, 0.5, 1),
    ],
)
def test_a_lull_is_longer_for_a_slow_writer_and_after_a_doubtful_end(voice, text, gap, least, most):
    pace = live.Pace(arriving := arriving_text(voice._engine, SynthesisOptions(), 999))
    for piece in (text[:2], text[2:]):
        assert pace.lull() is None
        pace.note_gap(gap)
        arriving.add(piece)
    pace.note_gap(5)  # between two sentences, which says nothing of how fast words come
    assert least <= pace.lull() < most


def test_wrong_pieces_are_refused_and_the_iterators_own_error_passes(voice):
    def failing():
        yield "Hello"
        raise ConnectionError

    for pieces, message in (
        ([None], "Give strings"),
        (iter(["你", "好"]), "Nothing to say"),
        (b"Hi", "must be a string"),
    ):
        with pytest.raises(UserError, match=message):
            list(voice.stream(pieces))
    with pytest.raises(ConnectionError):
        list(voice.stream(failing()))
    with pytest.raises(UserError, match="astream"):
        voice.stream(each_of([]))
    with pytest.raises(UserError, match="no speaker named"):
        voice.stream(iter([]), speaker="al")


def test_a_pipe_is_spoken_before_a_newline_and_a_reader_may_leave(voice):
    command = [sys.executable, "-m", "tf_tts.synthesize", "--output=-", "--text_format=markdown"]
    with subprocess.Popen(
        command, cwd=ROOT, **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    ) as process:
        watchdog = threading.Timer(2 * PATIENCE, process.kill)
        watchdog.start()
        process.stdin.write(b"<think>Hm. Well.</think>It is **done**.")
        process.stdin.flush()
        expected = join(voice.stream("It is **done**.", text_format="markdown")).to_bytes()
        assert process.stdout.read(44 + len(expected))[44:] == expected
        process.stdout.close()
        process.stdin.write(b" So is this.")
        process.stdin.flush()
        assert (process.wait(), process.stderr.read()) == (141, b"")  # while a thread still waits for more
        watchdog.cancel()


@pytest.mark.parametrize("rate", [8000, 11025, 44100, 48000])
def test_another_sample_rate_keeps_the_sound_and_the_times(voice, rate):
    text = "Hello there. It costs $5."
    own, speech = voice.synthesize(text), voice.synthesize(text, sample_rate=rate)
    expected = soxr.resample(own.audio, own.sample_rate, rate)
    assert speech.sample_rate == rate and abs(len(speech.audio) - len(expected)) <= 2
    np.testing.assert_allclose(speech.audio[: rate // 2], expected[: rate // 2], atol=1e-4)
    np.testing.assert_allclose([word[1:] for word in speech.words], [word[1:] for word in own.words], atol=0.0011)
    np.testing.assert_allclose(join(voice.stream(text, sample_rate=rate)).audio, speech.audio, atol=2e-3)
    assert abs(len(voice.vocode(own.mel, sample_rate=rate).audio) - len(expected)) <= 1


@pytest.mark.parametrize(("encoding", "subtype", "silence"), [("mulaw", "ULAW", b"\xff"), ("alaw", "ALAW", b"\xd5")])
def test_a_telephones_encodings(voice, encoding, subtype, silence, tmp_path, monkeypatch):
    speech = voice.synthesize(text := "Hello. Hello.", sample_rate=8000)
    raw = speech.to_bytes(encoding)
    decoded = soundfile.read(io.BytesIO(raw), samplerate=8000, channels=1, format="RAW", subtype=subtype)[0]
    assert silence * 1900 in raw and np.std(decoded - speech.audio) < 0.03 * np.std(speech.audio)
    speech.save(tmp_path / "saved.wav", encoding=encoding)
    run("synthesize", f"--text={text}", f"--output={tmp_path}/a.{encoding}")
    run("synthesize", f"--text={text}", f"--output_dir={tmp_path}/out", f"--encoding={encoding}")
    assert (tmp_path / f"a.{encoding}").read_bytes() == raw
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(pipe := io.BytesIO()))
    run("synthesize", f"--text={text}", "--output=-", f"--encoding={encoding}")
    for file in (tmp_path / "saved.wav", tmp_path / "out/0001.wav", io.BytesIO(pipe.getvalue())):
        with soundfile.SoundFile(file) as wav:
            assert (wav.subtype, wav.samplerate) == (subtype, 8000)
            np.testing.assert_allclose(wav.read(), decoded, atol=0.04)


def test_a_book_at_another_rate_has_its_chapters_and_times(voice, tmp_path):
    (book := tmp_path / "a.md").write_text("# One\n\nFirst.\n\n# Two\n\nSecond.")
    times = tmp_path / "a.json"
    run(
        "synthesize",
        f"--text_file={book}",
        f"--output={tmp_path}/a.flac",
        "--sample_rate=44100",
        f"--timestamps={times}",
    )
    expected = voice.synthesize(book.read_text(), text_format="markdown", sample_rate=44100)
    audio, rate = soundfile.read(tmp_path / "a.flac", dtype="int16")
    np.testing.assert_array_equal(audio, to_pcm(expected.audio))
    assert rate == 44100 and json.loads(times.read_text())[-1]["end"] == pytest.approx(
        expected.words[-1].end, abs=0.002
    )


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--output=a.wav --sample_rate=7999", "at least 8000"),
        ("--output=a.mp3 --sample_rate=9000", "Choose from 8000, 11025"),
        ("--output=a.ulaw --sample_rate=16000", "Choose from 8000"),
        ("--output=a.flac --encoding=alaw", "does not fit .flac"),
        ("--output=a.wav --encoding=gsm", "must be pcm, mulaw or alaw"),
    ],
)
def test_a_rate_or_an_encoding_that_the_file_cannot_have_is_refused(flags, message, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run("synthesize", "--text=Hi", *flags.split(), status=2)
    assert message in capsys.readouterr().err and not list(tmp_path.iterdir())
