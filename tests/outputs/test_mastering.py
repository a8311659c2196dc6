"""`--loudness` and `--mastering`, measured in the decoded files by FFmpeg's meter."""

import dataclasses
import io
import json
import os
import sys
import threading
import tracemalloc

import av
import numpy as np
import pytest
import soundfile
import soxr

from tests.books import decoded, write_epub
from tests.limits import files_of_at_most
from tests.support import default_voice, run, snapshot, voiced
from tf_tts import Speech, Word
from tf_tts.outputs import chapters, passages
from tf_tts.outputs.background import made_ahead
from tf_tts.outputs.mastering import Mastering
from tf_tts.outputs.paths import OutputPaths, write
from tf_tts.runtime.engine import Engine

TEXT = "The old ferry crossed the wide river twice. Then the sun went down behind the hills, and all was still."


def loudness(audio, rate):
    frame = av.AudioFrame.from_ndarray(soxr.resample(audio, rate, 48000)[None], format="flt", layout="mono")
    frame.rate, frame.pts, graph, found = 48000, 0, av.filter.Graph(), []
    source = graph.add_abuffer(sample_rate=48000, format="flt", layout="mono")
    graph.link_nodes(source, graph.add("ebur128", "metadata=1"), graph.add("abuffersink")).configure()
    graph.push(frame)
    graph.push(None)
    with pytest.raises(EOFError):
        while True:
            found.append(graph.pull().metadata.get("lavfi.r128.I"))
    return float([*filter(None, found)][-1])


def true_peak(audio, rate):
    return 20 * np.log10(np.abs(soxr.resample(audio, rate, 4 * rate)).max())


def sound_of(path):
    return decoded(path.read_bytes())[:0:-1]


def assert_at_level(audio, rate, level, within=0.3):
    assert loudness(audio, rate) == pytest.approx(level, abs=within) and true_peak(audio, rate) < -1


@pytest.mark.parametrize(
    ("voice", "ending", "level"),
    [
        *(("michael", ending, -14) for ending in ("wav", "mp3", "ogg", "opus", "m4b")),
        ("john", "flac", -23),
        ("bundled", "mp3", -16),
        ("kore", "aac", -40),
    ],
)
def test_each_voice_and_format_has_the_level(voice, ending, level, tmp_path):
    path = tmp_path / f"a.{ending}"
    run("synthesize", f"--text={TEXT}", f"--voice={voice}", f"--output={path}", f"--loudness={level}")
    assert_at_level(*sound_of(path), level)


def test_where_no_peak_is_in_the_way_only_the_gain_changes(tmp_path):
    speech = default_voice().synthesize(TEXT)
    flags = [f"--timestamps={tmp_path}/a.json", f"--mel_output={tmp_path}/a.npy", "--loudness=-26"]
    run("synthesize", f"--text={TEXT}", f"--output={tmp_path}/a.wav", *flags)
    audio = sound_of(tmp_path / "a.wav")[0]
    np.testing.assert_allclose(audio, speech.audio * audio.std() / speech.audio.std(), atol=1e-4)
    assert tuple(Word(**word) for word in json.loads((tmp_path / "a.json").read_text())) == speech.words
    assert np.array_equal(np.load(tmp_path / "a.npy"), speech.mel)
    run("synthesize", f"--mel={tmp_path}/a.npy", f"--output={tmp_path}/b.wav", "--loudness=-18")
    assert_at_level(*sound_of(tmp_path / "b.wav"), -18)


def test_each_line_has_the_level_however_short(tmp_path):
    flags = ["--voice=ljspeech", "--loudness=-16", "--output_format=m4a"]
    run("synthesize", "--text=A\nHi.\nChapter one.", f"--output_dir={tmp_path}", *flags)
    for number in (1, 2, 3):
        assert_at_level(*sound_of(tmp_path / f"000{number}.m4a"), -16)


def test_chapters_and_voices_in_one_file_are_equally_loud(tmp_path, monkeypatch):
    def uneven(engine, segment, *rest):
        gain = np.float32(0.2 if "ferry" in segment.text else 1)
        return [dataclasses.replace(part, audio=gain * part.audio) for part in say(engine, segment, *rest)]

    say, line = Engine._say, "and the wide river was as still as glass that night"
    monkeypatch.setattr(Engine, "_say", uneven)
    text = f'# Ferry ferry\n\nA ferry left, {line}.\n\n# Two\n\nIt left, {line}.\n\n"We left, {line}."'
    flags = ["--text_format=markdown", "--dialogue_voice=john", "--loudness=-19", f"--timestamps={tmp_path}/a.json"]
    run("synthesize", f"--text={text}", f"--output={tmp_path}/a.m4b", *flags)
    audio, rate = sound_of(tmp_path / "a.m4b")
    starts = {word["text"].strip('"'): word["start"] for word in json.loads((tmp_path / "a.json").read_text())}
    for stretch in np.split(audio, [round((starts[word] - 0.1) * rate) for word in ("Two", "We")]):
        assert_at_level(stretch, rate, -19, within=0.5)


def test_a_soft_passage_stays_softer(tmp_path):
    text = f'<speak>{TEXT}<break time="1s"/><prosody volume="-12dB">{TEXT}</prosody></speak>'
    default_voice().write(text, tmp_path / "a.wav", loudness=-23)
    audio, rate = sound_of(tmp_path / "a.wav")
    first, second = (loudness(half, rate) for half in np.array_split(audio, 2))
    assert first - second == pytest.approx(12, abs=0.5)


class _Pipe(io.BytesIO):
    def seekable(self):
        return False


@pytest.mark.parametrize("is_piped_in", [False, True])
def test_a_pipe_gets_the_level_and_each_sentence_before_the_next_is_made(is_piped_in, monkeypatch):
    def noting(*arguments):
        sent.append(len(heard.getvalue()))
        return say(*arguments)

    say, sent, heard = Engine._say, [], io.BytesIO()
    monkeypatch.setattr(Engine, "_say", noting)
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(heard))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(_Pipe(f"{TEXT} {TEXT}".encode())))
    run("synthesize", *[f"--text={TEXT} {TEXT}"] * (not is_piped_in), "--output=-", "--loudness=-16")
    assert_at_level(*decoded(heard.getvalue())[:0:-1], -16, within=0.5)
    assert len(sent) == 4 and min(np.diff(sent)) > 44_100


def test_acx(tmp_path):
    text = f'<speak><break time="3s"/>{TEXT}<break time="9s"/></speak>'
    run("synthesize", f"--text={text}", "--mastering=acx", f"--output={tmp_path}/a.mp3", "--sample_rate=44100")
    (tmp_path / "a.txt").write_text(f"CHAPTER I\n\nGo.\n\nCHAPTER II\n\n{TEXT}\n{TEXT}\n")
    flags = ["--voice=john", "--mastering=acx", f"--output_dir={tmp_path}", f"--timestamps={tmp_path}"]
    run("synthesize", f"--text_file={tmp_path}/a.txt", *flags)
    assert sorted(path.stem for path in tmp_path.glob("*.mp3")) == ["0001", "0002", "a"]
    for path in tmp_path.glob("*.mp3"):
        with av.open(path) as file:
            sizes = {packet.size for packet in file.demux()} - {0}
        audio, rate = soundfile.read(path, dtype="float32")
        assert (rate, audio.ndim) == (44100, 1) and sizes <= {626, 627}  # 192 kbit/s in every frame
        assert -23 < 20 * np.log10(audio.std()) < -18 and true_peak(audio, rate) < -3
        first, last = np.flatnonzero(np.abs(audio) > 10 ** (-60 / 20))[[0, -1]] / rate
        assert 0.5 < first < 1 and 1 < len(audio) / rate - last < 5
        if path.stem != "a":
            words = json.loads(path.with_suffix(".json").read_text())
            assert (words[0]["start"], words[-1]["end"]) == pytest.approx((first, last), abs=0.2)


def test_a_chapter_too_long_for_acx_is_refused_early_or_else_as_it_is_made(tmp_path, monkeypatch, capsys):
    flags = ["--mastering=acx", f"--output_dir={tmp_path}/out"]
    run("synthesize", f"--text={TEXT * 400}", "--speaking_rate=0.25", "--voice=nobody", *flags, status=2)
    monkeypatch.setattr(chapters, "ACX_SECONDS", 3)
    monkeypatch.setattr(chapters, "likely_seconds", lambda *_: 0)
    run("synthesize", f"--text={TEXT}", *flags, status=2)
    assert capsys.readouterr().err.count("ACX takes files of up to") == 2 and not snapshot(tmp_path)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--output=a.wav --loudness=16", "at most -12"),
        ("--output=a.wav --loudness=nan", "finite"),
        ("--output=a.wav --loudness=-16 --volume=3", "--volume does nothing"),
        ("--show_text --loudness=-16", "does nothing with --show_text"),
        ("--output_dir=a --mastering=cd", "one of acx"),
        ("--output_dir=a --mastering=acx --loudness=-16", "cannot go with"),
        ("--output_dir=a --mastering=acx --volume=-1", "--volume does nothing"),
        ("--output_dir=a --mastering=acx --sample_rate=22050", "44100 Hz"),
        ("--output_dir=a --mastering=acx --output_format=wav", "writes MP3"),
        ("--output_dir=a --mastering=acx --encoding=mulaw", "does not fit"),
        ("--output=a.m4b --mastering=acx", "writes MP3"),
        ("--output=- --mastering=acx", "writes MP3"),
        ("--play --mastering=acx", "writes MP3"),
        ("--output=a.mp3 --mastering=acx", "a file for each chapter"),
    ],
)
def test_flags_that_conflict_are_refused(flags, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    run("synthesize", "--text=# A\n\nGo.\n\n# B\n\nGo.", "--text_format=markdown", *flags.split(), status=2)
    assert message in capsys.readouterr().err and not os.listdir()


def sentences(count):
    audio = voiced(2) * np.abs(np.sin(np.linspace(0, 4 * np.pi, 32000, dtype=np.float32)))
    return (Speech(audio + 0, 16000, np.zeros((160, 80)), words=(Word("go", 0, 1),)) for _ in range(count))


def test_a_chapter_of_many_passages_has_the_level_in_flat_memory(tmp_path, monkeypatch):
    monkeypatch.setattr(passages, "PASSAGE_SECONDS", 19)
    targets, peaks = OutputPaths(str(tmp_path / "a.wav"), mastering=Mastering(-14)), []
    for count in (301, 31):
        tracemalloc.start()
        assert write(passages.mastered(sentences(count), targets), 16000, "", targets) == 2 * count
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[0] < 1.2 * peaks[1]
    assert_at_level(*sound_of(tmp_path / "a.wav"), -14)


def test_a_level_that_cannot_be_reached_is_reported_and_silence_stays(tmp_path, caplog):
    targets, clicks = OutputPaths(str(tmp_path / "a.wav"), mastering=Mastering(-12)), np.zeros(48000, np.float32)
    write(passages.mastered([Speech(clicks, 16000, np.zeros((1, 80)))], targets), 16000, "", targets)
    assert not sound_of(tmp_path / "a.wav")[0].any() and not caplog.text
    clicks[::1000] = 0.5
    write(passages.mastered([Speech(clicks, 16000, np.zeros((1, 80)))], targets), 16000, "", targets)
    assert true_peak(*sound_of(tmp_path / "a.wav")) < -1 and "dB too soft" in caplog.text


def test_a_full_disk_is_named_and_stops_the_speech(tmp_path, capsys):
    flags = [f"--text_file={write_epub(tmp_path / 'a.epub')}", f"--output={tmp_path}/a.wav", "--loudness=-16"]
    with files_of_at_most(200_000):
        run("synthesize", *flags, status=2)
    assert "a.wav (File too large)" in capsys.readouterr().err and not (tmp_path / "a.wav").exists()
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("speech")]


def test_the_next_item_is_made_while_one_is_used_and_closing_stops_that():
    def endless():
        try:
            yield "first"
            while True:
                begun.set()
                yield None
        finally:
            ended.set()

    begun, ended = threading.Event(), threading.Event()
    assert next(items := made_ahead(endless())) == "first" and begun.wait(60)
    items.close()
    assert ended.is_set()
