"""From takes to a corpus, with a recogniser of tones in place of Whisper."""

import json
import random
import re
import sys
import tracemalloc

import numpy as np
import pytest
import soundfile

from tests.support import finish, python_without, require_modules, run, snapshot, voiced
from tests.tones import RATE, SENTENCES, ToneRecognizer, say, write_take
from tf_tts.data.corpus import read_corpus
from tf_tts.data.takes.output import OutputCorpus


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def tones(monkeypatch):
    require_modules("faster_whisper", "rapidfuzz", "safetensors")
    for module in ("data.takes.cutting", "prepare"):
        monkeypatch.setattr(f"tf_tts.{module}.Recognizer", ToneRecognizer)
    monkeypatch.setattr(ToneRecognizer, "windows", 0)


def cut(*flags, source="take.wav", output="out", status=0):
    """The transcripts, as prepare reads them."""
    run("cut", f"--source={source}", f"--output_dir={output}", *flags, status=status)
    return None if status else [utterance.text for utterance in read_corpus(output).utterances]


def record(folder):
    return json.loads((folder / ".takes/take.json").read_text())


def assert_whole_words(folder, words):
    """Each clip holds all of each of its words, and nothing of any other."""
    for clip in record(folder)["clips"]:
        touched = [word for word in words if word.end > clip["start"] + 1e-3 and word.start < clip["end"] - 1e-3]
        assert [word.text for word in touched] == clip["text"].split()
        assert clip["start"] <= touched[0].start + 1e-3 and touched[-1].end <= clip["end"] + 1e-3
        assert soundfile.info(folder / clip["path"]).duration == pytest.approx(clip["end"] - clip["start"], abs=1e-3)


@pytest.mark.parametrize("pause", [0.3, 0.8])
def test_a_take_becomes_its_sentences_and_a_page_of_flagged_clips(tones, tmp_path, pause):
    words = write_take(tmp_path / "take.wav", pause=pause)
    assert cut("--transcribe") == SENTENCES
    assert_whole_words(tmp_path / "out", words)
    flagged = (tmp_path / "out/review.html").read_text().partition("The other clips")[0]
    assert flagged.count("<audio") == 1 and "wavs/take_0005.wav" in flagged and "unsure of: Thursday" in flagged


@pytest.mark.parametrize("seed", range(6))
def test_no_cut_falls_inside_a_word(tones, tmp_path, seed):
    chance = random.Random(seed)
    sentences, longest = chance.sample(SENTENCES, 6), chance.uniform(2, 6)
    words = write_take(tmp_path / "take.wav", sentences, pause=chance.choice([0.12, 0.6]), between=0.04 + seed % 2 / 5)
    assert " ".join(cut("--transcribe", f"--max_seconds={longest}")) == " ".join(sentences)
    assert_whole_words(tmp_path / "out", words)
    for clip in record(tmp_path / "out")["clips"]:
        assert clip["end"] - clip["start"] <= longest + 0.3 or (seed % 2 == 0 and "is over" in clip["notes"][-1])


def test_a_folder_of_takes_shares_windows_and_may_hold_its_own_corpus(tones, tmp_path, caplog):
    for index, sentence in enumerate(SENTENCES[:4]):
        write_take(tmp_path / f"memos/day {index // 2}/memo {index % 2}.flac", [sentence])
    (tmp_path / "memos/broken.wav").write_text("no sound")
    assert cut("--transcribe", source="memos", output="memos") == SENTENCES[:4]
    assert ToneRecognizer.windows == 1 and "broken.wav cannot be read" in caplog.text
    write_take(tmp_path / "memos/later.wav", SENTENCES[4:])
    assert cut("--transcribe", source="memos", output="memos") == SENTENCES


OTHER_CHANNEL = {
    "inverted": lambda audio, noise: noise / 100 - audio,
    "offset": lambda audio, noise: audio + 0.5,
    "only an offset": lambda audio, noise: 0 * audio - 0.5,
    "only noise": lambda audio, noise: noise,
}


@pytest.mark.parametrize("fault", OTHER_CHANNEL)
def test_a_faulty_channel_hides_no_speech(tones, tmp_path, fault):
    audio, words = say(" ".join(SENTENCES[:2]))
    other = OTHER_CHANNEL[fault](audio, np.random.default_rng(1).normal(0, 0.15, len(audio)))
    soundfile.write("take.wav", np.stack([other, audio], axis=1), RATE)
    assert cut("--transcribe") == SENTENCES[:2]
    assert_whole_words(tmp_path / "out", words)


def test_a_channel_with_one_word_in_a_long_take_is_heard(tmp_path):
    host, guest = np.tile(say(" ".join(SENTENCES))[0], 3), say("Breakfast")[0]
    soundfile.write("take.wav", np.stack([np.pad(host, (0, len(guest))), np.pad(guest, (len(host), 0))], axis=1), RATE)
    cut()
    assert record(tmp_path / "out")["clips"][-1]["end"] > len(host) / RATE + 1


def test_a_clipped_clip_is_named(tmp_path, caplog):
    parts = [np.pad(voiced(1.5) * np.hanning(24000), RATE) * gain for gain in (1, 9, 1)]
    soundfile.write("take.wav", np.clip(np.concatenate(parts), -1, 1), RATE)
    cut()
    assert [clip["notes"] for clip in record(tmp_path / "out")["clips"]] == [[], ["It is heavily clipped."], []]
    assert "take_0002.wav" in caplog.text and "heavily clipped" in (tmp_path / "out/review.html").read_text()


def write_video(path, sentence=None):
    import av

    with av.open(path, "w") as file:
        picture = file.add_stream("mpeg4", rate=25, width=16, height=16)
        sound = file.add_stream("aac", rate=RATE, layout="mono") if sentence else None
        file.mux([*picture.encode(av.VideoFrame(16, 16, "yuv420p")), *picture.encode(None)])
        if sound:
            frame = av.AudioFrame.from_ndarray(say(sentence)[0][None].astype(np.float32), "fltp", "mono")
            frame.rate, frame.pts = RATE, 0
            file.mux([*sound.encode(frame), *sound.encode(None)])


def test_videos_are_takes_and_every_file_that_is_passed_over_is_named(tones, tmp_path, caplog, monkeypatch, capsys):
    write_take(tmp_path / "in/c.wav", SENTENCES[2:3])
    for name, sentence in zip(("a.MOV", "b.mkv", "c.mov", "d.avi", "mute.mkv"), [*SENTENCES[:4], None], strict=True):
        write_video(tmp_path / "in" / name, sentence)
    (tmp_path / "in/e.dss").write_bytes(b"a dictaphone's")
    assert cut("--transcribe", source="in") == SENTENCES[:4]
    assert all(part in caplog.text for part in ("c.mov has the name and", "mute.mkv has no sound track", "e.dss"))
    (tmp_path / "in/c.wav").unlink()
    monkeypatch.setitem(sys.modules, "av", None)
    cut(source="in", output="light", status=2)
    assert re.search(r"(?s)5 file\(s\) .* needs the media extra.*b\.mkv", capsys.readouterr().err)


def test_a_false_start_is_flagged_whether_or_not_it_is_heard(tones, tmp_path, monkeypatch):
    write_take(tmp_path / "take.wav", ["Children gathered along", SENTENCES[5], "Nobody expected seven", SENTENCES[0]])
    hear, dropped = ToneRecognizer.__call__, (" Nobody", " expected")
    monkeypatch.setattr(ToneRecognizer, "__call__", lambda *given: [w for w in hear(*given) if w.text not in dropped])
    cut("--transcribe")
    first, second = (clip["notes"] for clip in record(tmp_path / "out")["clips"])
    assert "is said twice" in first[0] and second == ["Some of its sound has no words."]


def test_a_text_gives_its_own_words_and_what_is_skipped_or_repeated_is_reported(tones, tmp_path, caplog):
    said = [SENTENCES[0], "Nobody expected page.", "Sorry, wrong page.", *SENTENCES[1:2], *SENTENCES[3:5], SENTENCES[4]]
    write_take(tmp_path / "take.wav", [*said, SENTENCES[5]])
    text = [line.replace("harbour", "harbor").replace("seven", "7").replace("fog.", "fog --") for line in SENTENCES]
    (tmp_path / "text.txt").write_text("\r\n".join(text).replace("every ", "every\r\n"), encoding="utf-8-sig")
    assert cut("--transcript=text.txt") == text[:2] + text[3:]
    stored, page = record(tmp_path / "out"), (tmp_path / "out/review.html").read_text()
    assert [clip["text"].split()[0] for clip in stored["left_out"]] == ["Nobody", "Sorry,", "Breakfast"]
    assert stored["unread"] == [SENTENCES[2]] and page.count("left_out/") == 3
    assert all(part in page and part in caplog.text for part in (SENTENCES[2], "read twice", "not in the text"))


def test_another_recordings_text_is_refused_and_can_be_corrected(tones, tmp_path, capsys):
    write_take(tmp_path / "take.wav")
    (tmp_path / "text.txt").write_text("Quarterly figures, by my jury, justify 300 exquisite zoos.")
    cut("--transcript=text.txt", status=2)
    assert "no speech that could be used" in capsys.readouterr().err
    (tmp_path / "text.txt").write_text(" ".join(SENTENCES))
    assert cut("--transcript=text.txt") == SENTENCES and not list(tmp_path.glob("out/left_out/*"))


def clock(seconds, mark):
    return f"00:00:{seconds:06.3f}".replace(".", mark)


TIMED = {
    "a.srt": lambda cues: "".join(
        f"{n}\r\n{clock(a, ',')} --> {clock(b, ',')}\r\n<i>{t.replace(' ', chr(10), 1)}</i>\r\n\r\n"
        for n, (a, b, t) in enumerate(cues, 1)
    ),
    "a.vtt": lambda cues: (
        "WEBVTT\n\nNOTE mine\n\n"
        + "".join(
            f"name\n{clock(a, '.')[3:]} --> {clock(b, '.')[3:]} line:0\n<v Ann>[door] {t}\n\n" for a, b, t in cues
        )
    ),
    "whisper.json": lambda cues: json.dumps(
        {"segments": [{"start": a, "end": b, "text": f" {t}"} for a, b, t in cues]}
    ),
    "chunks.json": lambda cues: json.dumps({"chunks": [{"timestamp": [a, b], "text": t} for a, b, t in cues]}),
    "labels.txt": lambda cues: "".join(f"{a:.6f}\t{b:.6f}\t{t}\n\\\t100.0\t900.0\n" for a, b, t in cues[::-1]),
    "sheet.txt": lambda cues: "Start,End,Text\n" + "".join(f'{a:.5E},"{b:.2f}","{t}",\n' for a, b, t in cues),
    "commas.txt": lambda cues: "".join(f"{a:.6f}\t{b:.6f}\t".replace(".", ",") + f"{t}\n" for a, b, t in cues),
}


@pytest.mark.parametrize("name", TIMED)
def test_a_timed_transcript_gives_the_cuts_and_the_words(tmp_path, name):
    words = write_take(tmp_path / "take.wav")
    ends = [index + 1 for index, word in enumerate(words) if word.text.endswith(".")]
    # Labels are exact. Subtitles are a little out, and break a sentence where their line is full.
    error, ends = (0, ends) if name.endswith(".txt") else (0.15, [3, *ends])
    lines = [words[start:end] for start, end in zip([0, *ends], ends, strict=False)]
    cues = [(line[0].start + error, line[-1].end - error, " ".join(word.text for word in line)) for line in lines]
    if error:
        cues[:2] = [(cues[0][0], words[3].start + 0.1, cues[0][2]), (words[3].start + 0.1, *cues[1][1:])]
    (tmp_path / name).write_text(TIMED[name](cues), encoding="utf-8-sig", newline="")
    assert cut(f"--transcript={name}") == SENTENCES
    assert_whole_words(tmp_path / "out", words)


def test_a_recogniser_can_check_a_timed_transcript_whose_text_stays_text(tones, tmp_path):
    write_take(tmp_path / "take.wav", SENTENCES[:2])
    (tmp_path / "a.txt").write_text(f"0.40\t2.90\t{SENTENCES[0]}\n3.00\t6.90\tSomething <script>else|entirely.\n")
    assert cut("--transcript=a.txt", "--transcribe") == [SENTENCES[0], "Something <script>else entirely."]
    assert [len(clip["notes"]) for clip in record(tmp_path / "out")["clips"]] == [0, 1]
    assert "<script>" not in (tmp_path / "out/review.html").read_text()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.srt", "1\n00:00:01,000 --> soon\nHi", "a.srt, line 2: write its times"),
        ("a.srt", "1\n00:00:03,000 --> 00:00:01,000\nHi", "line 2: it ends before it starts"),
        ("a.vtt", "WEBVTT\n\n01:00.000 --> 01:02.000\nHi", "line 3, lies past the end"),
        ("a.vtt", "WEBVTT\n", "has no words"),
        ("a.txt", "0.50\t1.00\tHi\n2.00\tHo", "a.txt, line 2: write it as start, end and text"),
        ("a.txt", "n/a\t0.40\tHi\n0.50\t1.00\tHo", "a.txt, line 1: write it as start, end and text"),
        ("a.json", '{"text": "Hi"}', 'no list of "segments"'),
        ("a.json", '{"segments": [{"text": "Hi"}]}', "segment 1: give it"),
        ("a.json", "{", "is not JSON"),
    ],
)
def test_a_bad_transcript_is_named_and_nothing_is_written(tmp_path, capsys, name, content, message):
    write_take(tmp_path / "take.wav", SENTENCES[:1])
    (tmp_path / name).write_text(content)
    cut(f"--transcript={name}", status=2)
    assert message in capsys.readouterr().err and not (tmp_path / "out").exists()


@pytest.mark.parametrize("step", [(ToneRecognizer, "__call__"), (soundfile, "write"), (OutputCorpus, "_append")])
def test_an_interrupted_cut_goes_on_to_the_same_corpus(tones, tmp_path, monkeypatch, step):
    for name in "ab":
        write_take(tmp_path / f"takes/{name}.wav", SENTENCES[:: 1 if name == "a" else -1])
    cut("--transcribe", source="takes", output="whole")
    windows, calls, real = ToneRecognizer.windows, iter([True, False]), getattr(*step)

    def fail_the_second(*arguments, **options):
        if next(calls):
            return real(*arguments, **options)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(*step, fail_the_second)
        cut("--transcribe", source="takes", status=130)
    cut("--transcribe", source="takes")
    assert snapshot(tmp_path / "out") == snapshot(tmp_path / "whole")
    assert ToneRecognizer.windows == 2 * windows > 2  # none was heard twice


@pytest.mark.parametrize("name", ["wavs/take_0001.wav", "review.html"])
def test_a_users_file_is_not_replaced(tmp_path, capsys, name):
    write_take(tmp_path / "take.wav")
    (tmp_path / "out/wavs").mkdir(parents=True)
    (tmp_path / "out" / name).write_text("mine")
    cut(status=2)
    assert name in capsys.readouterr().err and list(snapshot(tmp_path / "out").values()) == [b"mine"]


def test_memory_does_not_grow_with_the_take(tones, tmp_path):
    audio, peaks = say(" ".join(SENTENCES))[0], []
    for repeats in (3, 15):
        soundfile.write(tmp_path / "take.wav", np.tile(audio, repeats), RATE)
        tracemalloc.start()
        assert len(cut("--transcribe", output=f"out{repeats}")) == 6 * repeats
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] - peaks[0] < 12 * len(audio)  # a quarter of the added audio, as float32


def test_prepare_names_the_clips_that_do_not_say_their_transcripts(tones, tmp_path, caplog):
    texts = [SENTENCES[0].replace("harbour", "harbor"), SENTENCES[1].replace("seven", "7"), SENTENCES[3]]
    texts += [SENTENCES[3].replace("every ", ""), SENTENCES[4].replace("cold", "warm"), SENTENCES[5].upper()]
    for index, (said, text) in enumerate(zip(SENTENCES, texts, strict=True)):
        write_take(tmp_path / f"in/c{index}.wav", [said])
        (tmp_path / f"in/c{index}.txt").write_text(text)
    run("prepare", "--corpus=in", "--data_dir=data")
    run("prepare", "--corpus=in", "--data_dir=data", "--check_transcripts")
    for report in (caplog.text, *(path.read_text() for path in tmp_path.glob("data/report.*"))):
        assert [index for index in range(6) if f"c{index} may not say" in report] == [2, 3, 4]
    assert '"warm"' in caplog.text


def test_the_light_install_cuts_an_mp3_quietly_and_names_the_extra(tmp_path):
    soundfile.write(tmp_path / "take.mp3", say(" ".join(SENTENCES))[0], RATE)
    sound = (tmp_path / "take.mp3").read_bytes()
    (tmp_path / "take.mp3").write_bytes(sound[:9000] + bytes(range(200)) + sound[9000:])
    absent = ["tensorflow", "librosa", "scipy", "matplotlib", "av", "faster_whisper", "rapidfuzz"]
    command = [absent, "import runpy; runpy.run_module('tf_tts.cut', run_name='__main__')"]
    command += [f"--source={tmp_path / 'take.mp3'}", f"--output_dir={tmp_path / 'out'}"]
    assert 'pip install "./lite[transcribe]"' in finish(python_without(*command, "--transcribe"), 2)
    assert [line.split()[0] for line in finish(python_without(*command)).splitlines()] == ["Wrote", "Type"]
    assert len(list(tmp_path.glob("out/wavs/*"))) == len(SENTENCES)
