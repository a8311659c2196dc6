"""Every command replaces or removes only files that it wrote, and says so when a write fails."""

import json
import shutil
import signal

import numpy as np
import pytest

from tests.limits import files_of_at_most
from tests.support import TOY, finish, metrics, python_without, run, snapshot, train, train_flags
from tests.tones import write_take
from tf_tts import UserError
from tf_tts.runtime.speech import Speech
from tf_tts.store.line_files import JsonLines
from tf_tts.store.ownership import LISTING, OwnFiles
from tf_tts.store.publishing import publish


def test_a_file_is_ours_only_while_it_is_as_we_wrote_it(tmp_path):
    (tmp_path / "outside").write_text("mine")
    own = OwnFiles(str(folder := tmp_path / "out"), "--output_dir")
    for name in ("kept", "edited", "linked"):
        own.write(name, b"ours")
    (folder / "edited").write_text("mine")
    (folder / "other").write_text("mine")
    (folder / "linked").unlink()
    (folder / "linked").symlink_to(tmp_path / "outside")
    with (folder / LISTING).open("a") as listing:
        listing.write(f'\n["../outside", null]\n{json.dumps([str(tmp_path / "outside"), None])}\n["oth')
    own = OwnFiles(str(folder), "--output_dir")
    for name in ("edited", "other", "linked", "../outside"):
        with pytest.raises(UserError, match="is not replaced"):
            own.write(name, b"new")
    own.remove([*own.names(), "other"])
    assert list(snapshot(tmp_path).values()) == [b"mine"] * 4 and not (folder / "kept").exists()


@pytest.mark.parametrize("listed", [True, False], ids=["this release's", "an earlier release's"])
def test_overwriting_data_leaves_the_other_files(corpus, data, tmp_path, listed):
    folder = shutil.copytree(data, tmp_path / "data", ignore=None if listed else shutil.ignore_patterns(LISTING))
    shutil.copytree(corpus, folder / "recordings")
    for name in ("notes.txt", "extra.tfrecord"):
        (folder / name).write_text("mine")
    theirs = {name: content for name, content in snapshot(folder).items() if not (data / name).exists()}
    run("prepare", f"--corpus={folder / 'recordings'}", f"--data_dir={folder}", "--overwrite", "--validation_share=0")
    assert theirs.items() <= snapshot(folder).items() and not list(folder.glob("validation-*"))


def test_restarting_a_run_in_its_corpus_moves_only_the_run(corpus, tmp_path):
    folder = shutil.copytree(corpus, tmp_path / "voice")
    for _ in range(2):
        train(folder / "data", folder, *TOY, f"--corpus={folder}", "--max_steps=1", "--restart")
    assert snapshot(corpus).items() <= snapshot(folder).items()
    assert len(metrics(folder)) == len(metrics(tmp_path / "voice.old1")) == 1


def test_numbered_outputs_replace_only_earlier_ones(tmp_path, capsys):
    def speak(source, folder, status=0):
        run("synthesize", "--voice=john", f"--text_file={source}", f"--output_dir={folder}", status=status)
        return capsys.readouterr().err

    (tmp_path / "lines.txt").write_text("One.\nTwo.")
    for _ in range(2):
        speak(tmp_path / "lines.txt", tmp_path / "out")
    (tmp_path / "corpus").mkdir()
    (tmp_path / "corpus/0002.wav").write_text("mine")
    before = snapshot(tmp_path)
    assert "0001.txt is also read by this command" in speak(tmp_path / "out/0001.txt", tmp_path / "out", 2)
    assert "0002.wav is not listed" in speak(tmp_path / "lines.txt", tmp_path / "corpus", 2)
    assert snapshot(tmp_path) == before


def test_a_shorter_text_removes_the_last_ones_files_and_no_others(tmp_path):
    def speak(text, *flags):
        run("synthesize", "--voice=john", f"--text={text}", f"--output_dir={out}", *flags)
        return {path.name for path in out.iterdir()} - {LISTING}

    out, times = tmp_path / "out", tmp_path / "times"
    speak("One.\nTwo.\nThree.\nFour.", f"--timestamps={out}", f"--mel_output={times}")
    for name in ("0004.txt", "0005.wav", "notes.txt"):
        (out / name).write_text("mine")
    OwnFiles(str(out), "--output_dir").write("report.json", b"another command's")
    others = {"0004.txt", "0005.wav", "notes.txt", "report.json"}
    same_words = {f"0001.{ending}" for ending in ("wav", "json", "srt", "vtt")}
    left = speak("One.\nOther words.", "--output_format=flac", f"--mel_output={times}")
    assert left == {"0001.flac", "0001.txt", "0002.flac", "0002.txt", *same_words, *others}
    assert {path.name for path in snapshot(times)} == {"0001.npy", "0002.npy"}
    assert speak("New.") == {"0001.wav", "0001.txt", *others}


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_draft_outlives_the_next_export_and_a_live_one_is_spared(tmp_path, stop):
    code = (
        "import os; from tf_tts.cli.process import unwind_on_sigterm; from tf_tts.store.publishing import publish\n"
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); unwind_on_sigterm()\n"
        "publish(sys.argv[1], lambda draft: print(flush=True) or signal.pause(), last=())"
    )
    process = python_without([], code, str(tmp_path))
    try:
        process.stdout.readline()
        publish(str(tmp_path), lambda draft: None, last=())
        assert len(list(tmp_path.glob(".draft-*"))) == 1
    finally:
        process.send_signal(stop)
    finish(process, 143 if stop == signal.SIGTERM else -stop)
    assert len(list(tmp_path.glob(".draft-*"))) == (stop == signal.SIGKILL)
    (tmp_path / ".draft-notes").mkdir()
    publish(str(tmp_path), lambda draft: None, last=())
    assert sorted(path.name for path in tmp_path.iterdir()) == [".draft-notes", "1", "2"]


@pytest.mark.parametrize("command", ["prepare", "cut", "synthesize", "checkpoint", "gta"])
def test_a_failed_write_names_its_file(command, corpus, data, trained, tmp_path, capsys):
    write_take(tmp_path / "take.wav")
    flags = {
        "prepare": [f"--corpus={corpus}", "--data_dir={}"],
        "cut": [f"--source={tmp_path / 'take.wav'}", "--output_dir={}"],
        "synthesize": ["--voice=john", "--text=Hello there", "--output_dir={}"],
        "checkpoint": ["strip", f"--run_dir={trained}", "--output_dir={}"],
        "gta": [f"--voice={trained}", f"--data_dir={data}", "--output_dir={}"],
    }[command]
    with files_of_at_most(8000):
        run(command, *(flag.format(tmp_path / "out") for flag in flags), status=2)
    (line,) = capsys.readouterr().err.splitlines()
    assert str(tmp_path / "out") in line and "File too large" in line and not list(tmp_path.rglob(".draft-*"))


@pytest.mark.parametrize("earlier", [b'\n["a", null]', b'["a", null]\n', b'["a", null]\n["cut sh'])
def test_json_lines_go_on_after_any_ending(earlier, tmp_path):
    (path := tmp_path / "lines").write_bytes(earlier)
    lines = JsonLines(str(path))
    lines.append(["b", 1])
    lines.append(["c", 2], ["d", 3])
    assert JsonLines(str(path)).stored == [["a", None], ["b", 1], ["c", 2], ["d", 3]]
    assert path.read_bytes().endswith(b'\n["b", 1]\n["c", 2]\n["d", 3]\n')


def test_a_full_disk_spares_the_file_that_was_there(corpus, tmp_path):
    own = OwnFiles(str(tmp_path), "--output_dir")
    for name in ("report.html", "speech.wav", "speakers.json"):
        own.write(name, b"earlier")
    speech = Speech(np.zeros(16000, np.float32), 16000, np.zeros((80, 80), np.float32))
    with files_of_at_most(8000):
        with pytest.raises(UserError, match="report.html"):
            own.write("report.html", bytes(9000))
        with pytest.raises(UserError, match="speech.wav"):
            speech.save(tmp_path / "speech.wav")
        run("embed", f"--corpus={corpus}", f"--output={tmp_path / 'speakers.json'}", status=2)
    assert [path.read_bytes() for path in tmp_path.iterdir() if path.name != LISTING] == [b"earlier"] * 3


def test_a_shard_that_is_damaged_at_its_own_size_is_named(corpus, data, tmp_path, capsys):
    folder = shutil.copytree(data, tmp_path / "data")
    content = bytearray((folder / "train-00000.tfrecord").read_bytes())
    content[100::3000] = bytes(value ^ 255 for value in content[100::3000])
    (folder / "train-00000.tfrecord").write_bytes(content)
    for command in (
        ["prepare", f"--corpus={corpus}", f"--data_dir={folder}", "--validation_share=0.2"],
        ["train", *train_flags(folder, tmp_path / "run", *TOY, "--max_steps=2")],
        [
            "evaluate",
            f"--data_dir={folder}",
            f"--output_dir={tmp_path / 'e'}",
            "--vocoder=griffin_lim",
            "--split=train",
        ],
    ):
        run(*command, status=2)
        assert "train-00000.tfrecord is " in capsys.readouterr().err, command[0]
