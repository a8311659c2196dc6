"""Books: going on after an interruption, second tries, progress, memory, and text that arrives through a pipe."""

import dataclasses
import json
import os
import re
import signal
import subprocess
import sys
import threading
import tracemalloc

import numpy as np
import pytest
import soundfile

from tests.books import PAGES, write_epub
from tests.limits import files_of_at_most
from tests.stored import engine_of
from tests.support import ROOT, bundled_voice, default_voice, finish, python_without, run, snapshot
from tf_tts import Word, load_document
from tf_tts.audio.files import to_pcm
from tf_tts.outputs import passages, speaking
from tf_tts.outputs.paths import OutputPaths
from tf_tts.runtime import decoding
from tf_tts.runtime.engine import Engine
from tf_tts.runtime.options import SynthesisOptions
from tf_tts.runtime.speech import Speech, join
from tf_tts.text.documents import form
from tf_tts.text.documents.formats import parse_text

LONG = "The old ferry crossed the wide river twice, before the sun went down behind the hills."


def test_a_book_equals_its_speech_in_python_and_headings_stand_alone(tmp_path):
    book, voice = write_epub(tmp_path / "a.epub"), default_voice()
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
@pytest.mark.parametrize("flags", ["", "--loudness=-14 --dialogue_voice=john"])
def test_resumed_equals_uninterrupted_and_repeats_no_chapter(output, flags, tmp_path, spoken, monkeypatch):
    def speak(folder, status=0):
        times = f"--timestamps={tmp_path / folder}" + "/a.srt" * ("dir" not in output)
        spoken.clear()
        run("synthesize", f"--text_file={book}", output.format(tmp_path / folder), times, *flags.split(), status=status)

    monkeypatch.setattr(passages, "PASSAGE_SECONDS", 2)
    pages = {name: page.replace("It slept.", "“It slept.”") for name, page in PAGES.items()}
    book = write_epub(tmp_path / "a.epub", pages=pages)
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


@pytest.mark.parametrize("output", ["--output={}/a.wav", "--output_dir={}"])
@pytest.mark.parametrize("other", ["--voice=john", "--speaking_rate=1.5", "--volume=-0.1"])
def test_a_try_with_another_option_keeps_the_finished_chapters_of_both(output, other, tmp_path, spoken):
    flags = [f"--text_file={write_epub(tmp_path / 'a.epub')}", output.format(tmp_path / "out")]
    for changed, stop_at, said in ([], "The end.", 6), ([other], "One", 0), ([other], "Two", 3), ([other], "Two", 0):
        spoken.clear()
        spoken.stop_at = stop_at
        run("synthesize", *flags, *changed, status=130)
        assert len(spoken) == said
    spoken.stop_at = None
    run("synthesize", *flags)
    assert spoken == ["Three", "The end."] and not list(tmp_path.rglob("*.unfinished"))


def test_unfinished_work_in_an_earlier_form_is_made_again_and_removed_at_the_end(tmp_path, spoken):
    (folder := tmp_path / "a.wav.unfinished").mkdir()
    for name in ("voice.npy", f"{'0' * 32}-1.flac", f"{'0' * 32}-1.json"):
        (folder / name).write_text("earlier")
    run("synthesize", f"--text_file={write_epub(tmp_path / 'a.epub')}", f"--output={tmp_path / 'a.wav'}")
    assert len(spoken) == 7 and sorted(os.listdir(tmp_path)) == ["a.epub", "a.wav"]


def test_an_earlier_books_chapters_go_only_once_the_new_one_is_whole(tmp_path, spoken):
    run("synthesize", f"--text_file={write_epub(tmp_path / 'a.epub')}", f"--output_dir={tmp_path / 'out'}")
    before = snapshot(tmp_path / "out")
    flags = ["--text=# A\n\nRain.\n\n# B\n\nSnow.", "--text_format=markdown", "--output_format=mp3"]
    spoken.stop_at = "Snow."
    run("synthesize", *flags, f"--output_dir={tmp_path / 'out'}", status=130)
    assert before.keys() <= snapshot(tmp_path / "out").keys()
    spoken.stop_at = None
    run("synthesize", *flags, f"--output_dir={tmp_path / 'out'}")
    assert sorted(map(str, snapshot(tmp_path / "out"))) == ["0001.mp3", "0001.txt", "0002.mp3", "0002.txt"]


PAUSED_AT_THE_END = """
import runpy, signal
from tf_tts.runtime.engine import Engine
say = Engine._say
Engine._say = lambda engine, segment, *rest: (
    print(flush=True) or signal.pause() if segment.text == "The end." else say(engine, segment, *rest)
)
runpy.run_module("tf_tts.synthesize", run_name="__main__")
"""


@pytest.mark.parametrize(("flag", "stop"), [("--output", signal.SIGKILL), ("--output_dir", signal.SIGTERM)])
def test_a_second_run_on_a_live_output_is_refused_and_a_dead_one_blocks_nothing(flag, stop, tmp_path, spoken, capsys):
    book, output = f"--text_file={write_epub(tmp_path / 'a.epub')}", tmp_path / "a.wav"
    (link := tmp_path / "link.wav").symlink_to(output)
    first = python_without([], PAUSED_AT_THE_END, book, f"{flag}={output}")
    try:
        assert "\n" in first.stdout
        before = snapshot(tmp_path)
        for path in (output, link):
            run("synthesize", book, f"{flag}={path}", "--voice=john", status=2)
            assert f"Another run is writing {path}." in capsys.readouterr().err
        assert snapshot(tmp_path) == before
        run("synthesize", "--text=Hi", f"{flag}={tmp_path / 'b.wav'}")
    finally:
        first.send_signal(stop)
    finish(first, 143 if stop == signal.SIGTERM else -stop)
    assert len(list(tmp_path.rglob(".tf_tts_lock*"))) == (stop == signal.SIGKILL)
    run("synthesize", book, f"{flag}={output}")
    assert spoken == ["Hi", "Three", "The end."] and not list(tmp_path.rglob(".tf_tts_lock*"))


def test_a_refused_run_leaves_no_folder_and_the_longest_name_takes_a_lock(tmp_path):
    for flag in ("--output", "--output_dir"):
        run("synthesize", "--text=Hi", "--voice=nobody", f"{flag}={tmp_path / 'new/er/a.wav'}", status=2)
    run("synthesize", "--text=Hi", f"--output={tmp_path / (name := 'a' * 251 + '.wav')}")
    assert os.listdir(tmp_path) == [name]


def test_a_book_that_does_not_fit_keeps_its_chapters_and_the_earlier_file(tmp_path, spoken, capsys):
    flags = [f"--text_file={write_epub(tmp_path / 'a.epub')}", f"--output={tmp_path / 'a.wav'}"]
    run("synthesize", *flags)
    before = snapshot(tmp_path)
    with files_of_at_most(len(whole := (tmp_path / "a.wav").read_bytes()) - 1):
        run("synthesize", *flags, status=2)
    assert f"Cannot write {tmp_path / 'a.wav'} (File too large)" in capsys.readouterr().err
    assert before.items() < snapshot(tmp_path).items()
    spoken.clear()
    run("synthesize", *flags)
    assert set(spoken) <= {"Three", "The end."} and (tmp_path / "a.wav").read_bytes() == whole


@pytest.mark.parametrize(
    ("fault", "named", "summary"),
    [
        ({"dropped": ("cat", "sat.")}, "'The cat sat.' was spoken without: cat sat.", "2 word(s), named above"),
        ({"truncated": True}, "'The cat sat.' was cut off", "1 sentence(s), named above"),
    ],
)
def test_a_fault_sets_the_status_and_a_resumed_run_reports_it_too(
    fault, named, summary, tmp_path, spoken, monkeypatch, caplog
):
    def faulty(engine, segment, *rest):
        *parts, last = say(engine, segment, *rest)
        return [*parts, dataclasses.replace(last, **fault) if "cat" in segment.text else last]

    say = Engine._say
    monkeypatch.setattr(Engine, "_say", faulty)
    run("synthesize", "--text=The cat sat.", f"--output_dir={tmp_path / 'lines'}", status=3)
    assert summary in caplog.text
    flags = [f"--text_file={write_epub(tmp_path / 'a.epub')}", f"--output={tmp_path / 'a.wav'}"]
    spoken.stop_at = "The end."
    run("synthesize", *flags, status=130)
    spoken.clear()
    caplog.clear()
    spoken.stop_at = None
    run("synthesize", *flags, status=3)
    assert spoken == ["Three", "The end."] and named in caplog.text and summary in caplog.text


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
    run("synthesize", *flags, "--max_frames=10", "--stop_threshold=1", "--voice=bundled")


def test_a_decoder_that_loops_gets_a_second_try_before_any_split(monkeypatch):
    steps = decoding._Decoding._run

    def never_stops_at_first(self, *arguments):
        return ((frames, stop * bool(self._options.seed), weights) for frames, stop, weights in steps(self, *arguments))

    monkeypatch.setattr(decoding._Decoding, "_run", never_stops_at_first)
    voice, text = bundled_voice("litert"), "We are all alone."
    assert voice.synthesize(text).truncated
    mended = voice.synthesize(parse_text(text))
    assert not mended.truncated and len(mended.alignments) == 1 and len(mended.words) == 4


def test_memory_does_not_grow_with_a_book_and_progress_is_shown(tmp_path, caplog, monkeypatch):
    engine, second = engine_of("bundled"), np.zeros(16000, np.float32)
    words = tuple(Word("word", 0, 1) for _ in range(9))
    monkeypatch.setattr(Engine, "_say", lambda *_: [Speech(second + 0, 16000, second[:80], words=words)])
    monkeypatch.setattr(form, "SECTION_CHARACTERS", 300)
    targets, peaks = OutputPaths(str(tmp_path / "a.wav"), timestamps=[str(tmp_path / "a.srt")]), []
    for sentences in (10, 350, 900, 900):
        document = parse_text("Go on.\n\n" * sentences)
        tracemalloc.start()
        speaking.speak_document(engine, document, targets, SynthesisOptions(sentence_pause=0))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert soundfile.info(tmp_path / "a.wav").duration == 900
    assert min(peaks[2:]) < 1.2 * peaks[1]  # in one of the two, a table of Python's own may grow
    assert re.search(r"50%, \d\d:\d\d left", caplog.text) and "15:00, at a real-time factor of " in caplog.text


def test_a_piped_line_is_heard_before_the_next_is_written():
    voice, lines = default_voice(), ["First line", "你", "", "<speak>Second.</speak>"]
    command = [sys.executable, "-m", "tf_tts.synthesize", "--output=-", "--sentence_pause=0"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, cwd=ROOT, **pipes) as process:
        watchdog = threading.Timer(120, process.kill)
        watchdog.start()
        for number, line in enumerate(lines):
            process.stdin.write(f"{line}\r\n".encode())
            process.stdin.flush()
            if len(line) > 1:
                expected, header = to_pcm(join(voice.stream(line)).audio), 44 * (number == 0)
                heard = np.frombuffer(process.stdout.read(header + expected.nbytes)[header:], "<i2")
                np.testing.assert_array_equal(heard, expected)  # in the same blocks, on as many threads
        rest, messages = process.communicate()
        watchdog.cancel()
    assert process.returncode == 0 and not rest and "cannot read: 你".encode() in messages
