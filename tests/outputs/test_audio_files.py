"""Each type of audio file, and paths that cannot take one."""

import gc
import os
import subprocess
import sys
import tempfile
import threading

import av
import numpy as np
import pytest
import soundfile

from tests.books import assert_sounds_like, decoded, picture, write_epub
from tests.limits import files_of_at_most
from tests.support import ROOT, default_voice, run, voiced
from tf_tts import Speech, UserError, load_document, loading
from tf_tts.audio.encoders import encode
from tf_tts.audio.files import to_pcm
from tf_tts.audio.formats import FORMATS
from tf_tts.outputs.paths import OutputPaths, write
from tf_tts.runtime.options import SynthesisOptions
from tf_tts.runtime.vocoding import BackendVocoder, VocoderSpec, vocode_mel

CODECS = {"wav": "pcm_s16le", "flac": "flac", "ogg": "vorbis", "MP3": "mp3", "opus": "opus", "m4a": "aac", "m4b": "aac"}


@pytest.mark.parametrize("ending", CODECS)
def test_the_extension_names_the_type(ending, tmp_path):
    speech = default_voice().synthesize("Hello there. Goodbye.")
    speech.save(tmp_path / f"saved.{ending}")
    run("synthesize", "--text=Hello there. Goodbye.", f"--output={tmp_path}/new/spoken.{ending}")
    odd = Speech(voiced(1, rate=17000) * np.linspace(0, 1, 17000), 17000, speech.mel)
    odd.save(tmp_path / f"odd.{ending}")
    for name, expected in (("saved", speech), ("new/spoken", speech), ("odd", odd)):
        codec, rate, audio = decoded((tmp_path / f"{name}.{ending}").read_bytes())
        assert codec == CODECS[ending]
        assert_sounds_like(audio, rate, expected)
    if ending in ("wav", "flac"):
        assert np.array_equal(soundfile.read(tmp_path / f"saved.{ending}", dtype="int16")[0], to_pcm(speech.audio))


def test_spent_encoders_do_not_pile_up():
    for _ in range(40):
        encode(voiced(0.05), FORMATS["aac"], 16000)
    assert sum(type(each) is av.filter.Graph for each in gc.get_objects()) <= 16


def test_an_m4b_has_chapters_title_author_and_cover(tmp_path):
    book = write_epub(tmp_path / "a.epub")
    (tmp_path / "b.jpg").write_bytes(picture("mjpeg"))
    words = default_voice().synthesize(load_document(book)).words
    for flags, title, cover in (([], "Pets", "png"), (["--title=Mine", f"--cover={tmp_path}/b.jpg"], "Mine", "mjpeg")):
        run("synthesize", f"--text_file={book}", f"--output={tmp_path / 'a.m4b'}", *flags)
        with av.open(tmp_path / "a.m4b") as file:
            assert (file.metadata["title"], file.metadata["artist"]) == (title, "Zoë")
            assert bytes(next(file.demux(file.streams.video[0]))) == picture(cover)
            chapters = {each["metadata"]["title"]: float(each["start"] * each["time_base"]) for each in file.chapters()}
        starts = [word.start for word in words if word.text in ("One", "Two", "Three")]
        assert chapters == pytest.approx(
            dict(zip(("The Cat", "The Dog", "Last & least"), starts, strict=True)), abs=0.2
        )
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.epub", "a.m4b", "b.jpg"]


def test_what_cannot_be_written_is_refused_before_the_voice_is_loaded(tmp_path, monkeypatch, capsys):
    speech = default_voice().synthesize("Hi.")
    monkeypatch.setattr(loading, "load_engine", None)
    monkeypatch.setitem(sys.modules, "av", None)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "file").touch()
    (tmp_path / "folder.wav").mkdir()
    for flags, message in (
        ("--output=file/new/a.wav", "Not a directory"),
        ("--output=folder.wav", "it is a folder"),
        (f"--output={'a' * 300}.wav", "too long"),
        ("--output=a.wav --timestamps=file/a.vtt", "file/a.vtt"),
        ("--output=a.wav --mel_output=./a.wav", "named twice"),
        ("--output_dir=file", "Cannot write file"),
        ("--output=a.m4b", "Install the media extra"),
    ):
        run("synthesize", "--text=Hi", *flags.split(), status=2)
        assert message in capsys.readouterr().err
    for name, message in (("a.opus", "media extra"), ("a.txt", "names no type")):
        with pytest.raises(UserError, match=message):
            speech.save(name)
    assert sorted(os.listdir()) == ["file", "folder.wav"]


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("ending", FORMATS)
def test_wherever_a_write_fails_the_file_is_named_and_the_earlier_one_stays(ending, tmp_path, capsys):
    parts = [Speech(voiced(1, rate=17000), 17000, np.zeros((1, 80)))] * 6
    path, targets = tmp_path / f"a.{ending}", OutputPaths(str(tmp_path / f"a.{ending}"))
    write(parts, 17000, "", targets)
    size = len(earlier := path.read_bytes())
    for limit in (0, 30, size // 2, size - 2000, size - 500, size - 1):
        with pytest.raises(UserError, match=f"Cannot write {path} .File too large"), files_of_at_most(limit):
            write(parts, 17000, "", targets)
        assert path.read_bytes() == earlier and os.listdir(tmp_path) == [path.name]
    assert not capsys.readouterr().err


def test_a_mel_that_does_not_fit_leaves_the_earlier_one(tmp_path):
    (mel := tmp_path / "a.npy").write_text("earlier")
    with pytest.raises(UserError, match=f"Cannot write {mel}"), files_of_at_most(8000):
        write(
            [Speech(voiced(0.1), 16000, np.zeros((99, 80)))], 16000, "", OutputPaths(str(tmp_path / "a.wav"), str(mel))
        )
    assert mel.read_text() == "earlier"


def test_a_named_pipe_that_closes_is_named(tmp_path):
    os.mkfifo(path := tmp_path / "a.m4b")
    threading.Thread(target=lambda: open(path, "rb").close(), daemon=True).start()
    with pytest.raises(UserError, match=f"Cannot write {path} .Broken pipe"):
        write(
            [Speech(voiced(12), 16000, np.zeros((1, 80)))], 16000, "", OutputPaths(str(path))
        )  # more than a pipe holds


def test_standard_output_on_a_full_disk_gives_one_message():
    command = [sys.executable, "-m", "tf_tts.synthesize", "--text=Hi", "--output=-"]
    with open("/dev/full", "wb") as full:
        buffered = os.environ | {"PYTHONUNBUFFERED": "", "PYTHONWARNINGS": "ignore::FutureWarning"}
        ended = subprocess.run(command, cwd=ROOT, env=buffered, stdout=full, stderr=subprocess.PIPE, text=True)
    (line,) = ended.stderr.splitlines()
    assert ended.returncode == 2 and "Cannot write standard output (No space left" in line


def test_a_temporary_file_and_a_link_are_written_through(tmp_path):
    with tempfile.NamedTemporaryFile(dir=tmp_path) as held:
        run("synthesize", "--text=Hi", f"--output={held.name}")
        assert (expected := held.read()).startswith(b"RIFF")
    (tmp_path / "real.wav").write_text("old")
    (tmp_path / "real.wav").chmod(0o640)
    (tmp_path / "link.wav").symlink_to("real.wav")
    run("synthesize", "--text=Hi", f"--output={tmp_path / 'link.wav'}")
    assert (tmp_path / "real.wav").read_bytes() == expected and (tmp_path / "real.wav").stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize("name", [name for name, kind in FORMATS.items() if kind.container not in ("adts", "RAW")])
def test_each_type_of_file_that_has_tags_says_that_it_is_synthetic(name, tmp_path):
    run("synthesize", "--text=Hello.", f"--output={tmp_path / f'command.{name}'}")
    default_voice().synthesize("Hello.").save(tmp_path / f"library.{name}")
    for path in tmp_path.iterdir():
        with av.open(str(path)) as file:
            tags = file.metadata | file.streams.audio[0].metadata
        # A recent FFmpeg adds the comment's language to its name.
        assert [tags[key][:16] for key in tags if key.lower().startswith("comment")] == ["Synthetic speech"]


def test_a_vocoded_mel_stays_within_full_scale_at_another_rate():
    mel, audio = default_voice().synthesize("Hi.").mel, default_voice()._engine.audio
    peaks_between = np.resize(np.float32([0.89, 0.89, -0.89, -0.89]), len(mel) * audio.hop_size)
    vocoder = BackendVocoder(lambda _: peaks_between, VocoderSpec(None), audio)
    assert np.abs(vocode_mel(vocoder, mel, SynthesisOptions(sample_rate=48000)).audio).max() == 1
