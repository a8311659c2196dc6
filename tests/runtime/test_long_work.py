"""Books: going on after an interruption, second tries, progress, memory, and text that arrives through a pipe."""

import json
import re
import subprocess
import sys
import threading
import tracemalloc

import numpy as np
import pytest
import soundfile

from tests.books import PAGES, write_epub
from tests.support import ROOT, bundled_voice, run, snapshot
from tf_tts import Word, load_document, loading
from tf_tts.audio.files import to_pcm
from tf_tts.runtime import decoding, outputs
from tf_tts.runtime.engine import Engine
from tf_tts.runtime.options import SynthesisOptions
from tf_tts.runtime.speech import Speech, join
from tf_tts.runtime.targets import Targets
from tf_tts.text.documents import form
from tf_tts.text.documents.formats import parse_text

LONG = "The old ferry crossed the wide river twice, before the sun went down behind the hills."


@pytest.fixture
def spoken(monkeypatch):
    """The sentences that are said. Saying the one in `stop_at` is like Ctrl-C."""
    say = Engine._say

    class Spoken(list):
        stop_at = None

    def noting(engine, segment, *rest):
        if segment.text == said.stop_at:
            raise KeyboardInterrupt
        said.append(segment.text)
        return say(engine, segment, *rest)

    monkeypatch.setattr(Engine, "_say", noting)
    return (said := Spoken())


def test_a_book_equals_its_speech_in_python_and_headings_stand_alone(tmp_path):
    book, voice = write_epub(tmp_path / "a.epub"), bundled_voice("litert")
    flags = [f"--timestamps={tmp_path}/a.{ending}" for ending in ("json", "srt", "vtt")]
    run("synthesize", f"--text_file={book}", f"--output={tmp_path / 'a.wav'}", "--sentence_pause=0.01", *flags)
    document = load_document(book)
    expected = voice.synthesize(document, sentence_pause=0.01)
    assert np.array_equal(soundfile.read(tmp_path / "a.wav", dtype="int16")[0], to_pcm(expected.audio))
    times = [Word(**word)[1:] for word in json.loads((tmp_path / "a.json").read_text())]
    np.testing.assert_allclose(times, [word[1:] for word in expected.words], atol=0.002)
    assert join(voice.stream(document, sentence_pause=0.01)).words == expected.words
    cues = ["One", "The cat sat.", "It slept.", "Two", "The dog ran.", "Three", "The end."]
    assert [re.findall(r"-->.*\n(.*)", (tmp_path / name).read_text()) for name in ("a.srt", "a.vtt")] == [cues, cues]
    run("synthesize", f"--text_file={book}", f"--output_dir={tmp_path / 'out'}", "--output_format=flac")
    assert len(snapshot(tmp_path / "out")) == 6 and (tmp_path / "out/0003.txt").read_text() == "Three\n\nThe end.\n"
    second = soundfile.read(tmp_path / "out/0002.flac", dtype="int16")[0]
    assert np.array_equal(second, to_pcm(voice.synthesize(document.chapters[1]).audio))


@pytest.mark.parametrize("output", ["--output={}/a.mp3", "--output={}/a.m4b", "--output_dir={}"])
def test_resumed_equals_uninterrupted_and_repeats_no_chapter(output, tmp_path, spoken):
    def speak(folder, status=0):
        times = f"--timestamps={tmp_path / folder}" + "/a.srt" * ("dir" not in output)
        spoken.clear()
        run("synthesize", f"--text_file={book}", output.format(tmp_path / folder), times, status=status)

    book = write_epub(tmp_path / "a.epub")
    speak("whole")
    spoken.stop_at = "The end."
    speak("resumed", status=130)
    assert not {path.name for path in (tmp_path / "resumed").iterdir()} & {"a.mp3", "a.m4b", "a.srt", "0003.wav"}
    spoken.stop_at = None
    speak("resumed")
    assert spoken == ["Three", "The end."] and snapshot(tmp_path / "resumed") == snapshot(tmp_path / "whole")


@pytest.mark.parametrize(
    ("change", "count"), [("text", 4), ("damage", 7), ("--voice=john", 7), ("--sentence_pause=1", 7), ("--seed=0", 2)]
)
def test_what_has_changed_is_made_again_and_the_users_files_stay(change, count, tmp_path, spoken):
    flags = [f"--text_file={write_epub(tmp_path / 'a.epub')}", f"--output={tmp_path / 'a.wav'}"]
    (tmp_path / "a.wav").write_text("an earlier file")
    spoken.stop_at = "The end."
    run("synthesize", *flags, status=130)
    assert (tmp_path / "a.wav").read_text() == "an earlier file"
    (mine := tmp_path / "a.wav.unfinished/mine.json").write_text("{}")
    if change == "text":
        write_epub(tmp_path / "a.epub", pages={name: page.replace("dog", "fox") for name, page in PAGES.items()})
    for path in mine.parent.glob("*.flac") if change == "damage" else []:
        path.write_bytes(path.read_bytes()[:-9])
    spoken.clear()
    spoken.stop_at = None
    run("synthesize", *flags, *[change] * change.startswith("--"))
    assert len(spoken) == count and list(mine.parent.iterdir()) == [mine]


def test_a_sentence_at_the_cap_is_split_and_one_that_still_fails_sets_the_status(tmp_path, caplog):
    flags = [f"--text={LONG}", f"--output={tmp_path / 'a.wav'}", f"--timestamps={tmp_path / 'a.json'}"]
    run("synthesize", *flags, "--max_frames=300")
    words = json.loads((tmp_path / "a.json").read_text())
    assert (
        [word["text"] for word in words] == LONG.split()
        and words[-1]["end"] > 300 / 80
        and "the cap " not in caplog.text
    )
    for voice in ("bundled", "john"):
        run("synthesize", *flags, "--max_frames=10", f"--voice={voice}", status=3)
    assert "1 sentence(s), named above, were cut off" in caplog.text
    run("synthesize", *flags, "--max_frames=10", "--stop_threshold=1")


def test_a_decoder_that_loops_gets_a_second_try_before_any_split(monkeypatch):
    count = decoding._Decoding._count_until_stop
    monkeypatch.setattr(
        decoding._Decoding, "_count_until_stop", lambda self, steps: count(self, steps) if self._options.seed else 1
    )
    voice, text = bundled_voice("litert"), "We are all alone."
    assert voice.synthesize(text).truncated
    mended = voice.synthesize(parse_text(text))
    assert not mended.truncated and len(mended.alignments) == 1 and len(mended.words) == 4


def test_memory_does_not_grow_with_a_book_and_progress_is_shown(tmp_path, caplog, monkeypatch):
    engine, second = loading.load_engine(), np.zeros(16000, np.float32)
    words = tuple(Word("word", 0, 1) for _ in range(9))
    monkeypatch.setattr(engine, "_say", lambda *_: [Speech(second + 0, 16000, second[:80], words=words)])
    monkeypatch.setattr(form, "SECTION_CHARACTERS", 300)
    targets, peaks = Targets(str(tmp_path / "a.wav"), timestamps=[str(tmp_path / "a.srt")]), []
    for sentences in (10, 350, 900, 900):
        document = parse_text("Go on.\n\n" * sentences)
        tracemalloc.start()
        outputs.speak_document(engine, document, targets, SynthesisOptions(sentence_pause=0))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert soundfile.info(tmp_path / "a.wav").duration == 900
    assert min(peaks[2:]) < 1.2 * peaks[1]  # in one of the two, a table of Python's own may grow
    assert re.search(r"50%, \d\d:\d\d left", caplog.text) and "15:00, at a real-time factor of " in caplog.text


def test_a_piped_line_is_heard_before_the_next_is_written():
    voice, lines = bundled_voice("litert"), ["First line", "你", "", "<speak>Second.</speak>"]
    command = [sys.executable, "-m", "tf_tts.synthesize", "--output=-", "--sentence_pause=0"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, cwd=ROOT, **pipes) as process:
        watchdog = threading.Timer(120, process.kill)
        watchdog.start()
        for number, line in enumerate(lines):
            process.stdin.write(f"{line}\r\n".encode())
            process.stdin.flush()
            if len(line) > 1:
                expected, header = to_pcm(voice.synthesize(line).audio), 44 * (number == 0)
                heard = np.frombuffer(process.stdout.read(header + expected.nbytes)[header:], "<i2")
                np.testing.assert_allclose(heard, expected, atol=8)
        rest, messages = process.communicate()
        watchdog.cancel()
    assert process.returncode == 0 and not rest and b"line 2: Nothing to say" in messages
