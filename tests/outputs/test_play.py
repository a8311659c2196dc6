"""`synthesize --play`, on a fake sound device and on ALSA's file device."""

import ctypes.util
import io
import os
import subprocess
import sys
import threading
import time
import types

import numpy as np
import pytest
import soundfile

from tests.books import write_epub
from tests.support import ROOT, default_voice, require, require_modules, run
from tf_tts import loading
from tf_tts.audio import playback
from tf_tts.audio.files import to_pcm

TEXT, PATIENCE = "Hello there. Goodbye.", 120


class FakeDevice:
    """Takes audio on a thread, as miniaudio's does, but as fast as it comes."""

    def __init__(self, sample_format, *, sample_rate, **_):
        self.rate, self.running, self.content = sample_rate, False, bytearray()

    def start(self, blocks):
        self.running, self.blocks = True, blocks
        self.thread = threading.Thread(target=self.take, daemon=True)
        self.thread.start()

    def take(self):
        while self.running:
            self.content += (block := self.blocks.send(1600))
            time.sleep(0 if block else 0.005)

    def close(self):
        was_running, self.running = self.running, False
        if was_running:
            self.thread.join()

    def assert_played(self, samples):
        """And then silence, which empties a real device's buffer."""
        played = np.frombuffer(self.content, "<i2")
        np.testing.assert_array_equal(played, np.pad(samples, (0, self.rate // 2)))
        assert not self.running


@pytest.fixture
def devices(monkeypatch):
    """Those that were opened. The first only shows that there is one."""
    opened = []
    library = types.SimpleNamespace(
        PlaybackDevice=lambda *given, **named: opened.append(FakeDevice(*given, **named)) or opened[-1],
        SampleFormat=types.SimpleNamespace(SIGNED16=2),
        Backend=[],
        MiniaudioError=LookupError,
    )
    monkeypatch.setitem(sys.modules, "miniaudio", library)
    return opened


def samples_in(*paths):
    return np.concatenate([soundfile.read(path, dtype="int16")[0] for path in paths])


def test_it_is_an_output_of_its_own(devices, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run("synthesize", f"--text={TEXT}", "--play", "--timestamps=a.srt")
    devices[1].assert_played(to_pcm(default_voice().synthesize(TEXT).audio))
    assert devices[1].rate == default_voice().sample_rate and os.listdir() == ["a.srt"]


def test_what_is_played_is_what_is_written_and_playing_does_not_change_it(devices, tmp_path):
    book, mel = f"--text_file={write_epub(tmp_path / 'a.epub')}", tmp_path / "a.npy"
    run("synthesize", f"--text={TEXT}", f"--output={tmp_path / 'quiet.wav'}", f"--mel_output={mel}")
    for name, source in (("text", f"--text={TEXT}"), ("book", book), ("mel", f"--mel={mel}")):
        run("synthesize", source, "--play", f"--output={tmp_path / name}.wav")
        devices[-1].assert_played(samples_in(f"{tmp_path / name}.wav"))
    assert (tmp_path / "text.wav").read_bytes() == (tmp_path / "quiet.wav").read_bytes()
    for name, source, count in (("lines", "--text=One.\nTwo.", 2), ("chapters", book, 3)):
        run("synthesize", source, "--play", f"--output_dir={tmp_path / name}")
        assert len(paths := sorted((tmp_path / name).glob("*.wav"))) == count
        devices[-1].assert_played(samples_in(*paths))


@pytest.mark.parametrize("flags", [[], ["--output=a.wav"]])
def test_a_piped_line_plays_before_the_next_is_written(devices, flags, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (reading, writing), played_first = os.pipe(), []

    def type_lines():
        with open(writing, "wb", buffering=0) as pipe:
            pipe.write(b"First line.\n")
            deadline = time.monotonic() + PATIENCE
            while not any(device.content for device in devices) and time.monotonic() < deadline:
                time.sleep(0.01)
            played_first.append(len(devices[-1].content))
            pipe.write(b"Second line.\n")

    threading.Thread(target=type_lines, daemon=True).start()
    with open(reading, "rb") as pipe:
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(pipe))
        run("synthesize", "--play", *flags)
    assert 0 < played_first[0] < len(devices[1].content) - 2 * devices[1].rate
    if flags:
        devices[1].assert_played(samples_in("a.wav"))


def test_synthesis_keeps_a_bounded_lead_and_ctrl_c_drops_it(devices, monkeypatch):
    def press_ctrl_c(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(FakeDevice, "take", lambda _: None)
    monkeypatch.setattr(playback, "time", types.SimpleNamespace(sleep=press_ctrl_c))
    player, seconds = playback.Player(), 0
    with pytest.raises(KeyboardInterrupt), player:
        while seconds < 2 * playback.QUEUE_SECONDS:
            player.play(np.ones(8000, np.float32), 8000)
            seconds += 1
    assert seconds == playback.QUEUE_SECONDS and not devices[1].running and not devices[1].content


def test_a_device_that_stops_is_named_and_the_file_is_kept(devices, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(FakeDevice, "take", lambda device: setattr(device, "running", False))
    run("synthesize", "--text=Hi", "--play", f"--output={tmp_path / 'a.wav'}", status=2)
    assert "The sound device stopped" in capsys.readouterr().err and samples_in(tmp_path / "a.wav").any()


def test_a_missing_library_or_device_is_refused_before_the_voice_is_loaded(devices, monkeypatch, capsys):
    monkeypatch.setattr(loading, "load_engine", None)
    monkeypatch.setattr(FakeDevice, "__init__", lambda *_, **__: {}["device"])
    run("synthesize", "--text=Hi", "--play", status=2)
    assert "--play found no sound device" in capsys.readouterr().err
    monkeypatch.setitem(sys.modules, "miniaudio", None)
    run("synthesize", "--text=Hi", "--play", status=2)
    assert "Install the play extra" in capsys.readouterr().err


def play_through_alsa(folder, device, *flags):
    """With this as ALSA's whole configuration, and no sound server."""
    require_modules("miniaudio")
    require(ctypes.util.find_library("asound"), "ALSA's library")
    (folder / "alsa.conf").write_text(device)
    code = (
        "import miniaudio, runpy; miniaudio.Backend = [miniaudio.Backend.ALSA, miniaudio.Backend.NULL]\n"
        "runpy.run_module('tf_tts.synthesize', run_name='__main__')"
    )
    settings = {"ALSA_CONFIG_PATH": str(folder / "alsa.conf"), "PYTHONWARNINGS": "ignore::FutureWarning"}
    command = [sys.executable, "-c", code, "--text=Hi", "--play", *flags]
    return subprocess.run(command, cwd=ROOT, env=os.environ | settings, capture_output=True, text=True, timeout=300)


def test_the_real_library_gives_one_message_where_there_is_no_device(tmp_path):
    ended = play_through_alsa(tmp_path, "")
    (line,) = ended.stderr.splitlines()
    assert ended.returncode == 2 and line.startswith("error: --play found no sound device")


def test_the_real_library_plays_every_sample(tmp_path):
    device = f'pcm.default {{ type file; slave.pcm {{ type null }}; file "{tmp_path / "played.raw"}" }}'
    ended = play_through_alsa(tmp_path, device, f"--output={tmp_path / 'a.wav'}")
    assert ended.returncode == 0 and len(ended.stderr.splitlines()) == 1, ended.stderr
    # This device never waits, so it takes silence between two blocks.
    played, written = np.fromfile(tmp_path / "played.raw", "<i2"), samples_in(tmp_path / "a.wav")
    np.testing.assert_array_equal(played[played != 0], written[written != 0])
