"""The module protocol, with the tests in the daemon's place."""

import contextlib
import os
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from tests.support import ROOT, default_voice
from tf_tts.desktop import module
from tf_tts.desktop.protocol import Audio, Connection, IndexMark
from tf_tts.desktop.voices import Voices
from tf_tts.packs.finding import VoiceChoice

NOT_IN_LIGHT_INSTALL = ["tensorflow", "keras", "scipy", "fastapi", "uvicorn", "av"]
SOUND = Audio(np.ones(4, "<i2"), 16000)


class Daemon:
    def __init__(self, commands, replies):
        self.commands, self.replies = commands, replies

    def send(self, text):
        self.commands.write(text.encode(errors="surrogateescape") + b"\n")
        self.commands.flush()

    def read(self):
        lines = [self.replies.readline()]
        while lines[-1][3:4] == b"-":
            lines.append(self.replies.readline())
        assert lines[-1], "the module has ended"
        return b"".join(lines)

    def ask(self, command, block=None):
        self.send(command)
        if block is not None:
            assert self.read().startswith(b"20")
            self.send(f"{block}\n.")
        return self.read().decode()

    def start(self, text, command="SPEAK"):
        assert self.ask(command, text) == "200 OK SPEAKING\n" and self.read() == b"701 BEGIN\n"

    def rest(self):
        """The samples, and then the names of the marks with the last event."""
        content, events = b"", []
        while (event := self.read())[:3] in (b"700", b"705"):
            if event.startswith(b"700"):
                events.append(event.splitlines()[0][4:].decode())
                continue
            escaped = event.partition(b"705-AUDIO\0")[2].removesuffix(b"\n705 AUDIO\n")
            chunk = re.sub(b"(?s)}(.)", lambda found: bytes([found[1][0] ^ 32]), escaped)
            assert b"\n" not in escaped and b"705-num_samples=%d\n" % (len(chunk) // 2) in event
            content += chunk
        return np.frombuffer(content, "<i2"), [*events, event.decode().strip()]

    def speak(self, text, command="SPEAK"):
        self.start(text, command)
        return self.rest()


@pytest.fixture
def daemon():
    """With the module in a thread."""
    with contextlib.ExitStack() as stack:
        threads = stack.enter_context(ThreadPoolExecutor(3))
        (commands, sent), (received, replies) = (
            [stack.enter_context(open(end, mode)) for end, mode in zip(os.pipe(), ("rb", "wb"), strict=True)]
            for _ in range(2)
        )
        voices = Voices({}, VoiceChoice())
        running = threads.submit(module.Module(Connection(commands, replies), voices, threads, drops_marks=True).run)
        running.add_done_callback(lambda _: replies.close())
        yield Daemon(sent, received)
        sent.close()
        received.read()
        running.result()


def test_a_session_in_the_light_install_survives_bad_messages_and_logs_no_text(tmp_path):
    code = f"import sys; sys.modules.update(dict.fromkeys({NOT_IN_LIGHT_INSTALL}))\n"
    code += "from tf_tts.__main__ import main; main()"
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", code, "speech_dispatcher"], cwd=ROOT, **pipes) as process:
        daemon = Daemon(process.stdin, process.stdout)
        assert daemon.ask("INIT").endswith("\n299 OK LOADED SUCCESSFULLY\n")
        assert daemon.ask("AUDIO", "audio_output_method=alsa").startswith("300 ")
        assert daemon.ask("AUDIO", "audio_output_method=server").startswith("203 ")
        assert daemon.ask("LOGLEVEL", "log_level=5").startswith("203 ")
        assert daemon.ask(f"DEBUG ON {tmp_path}/log ").startswith("200 ") and daemon.ask("SING").startswith("300 ")
        assert daemon.ask("LIST VOICES").startswith("200-kore\ten-US\tnone\n")
        assert daemon.ask("LIST VOICES en-gb").startswith("200-emma\t") and daemon.ask("LIST VOICES ja")[:3] == "304"
        assert daemon.ask("SET", "rate=fast\nlanguage=ja\nnew\npitch_range=0\nsynthesis_voice=NULL").startswith("203 ")
        for text, is_heard in [
            ("", False),
            ("<speak>секрет</speak>", False),
            ("<speak>secret \udcff<s></speak>", True),
            ('<speak xml:lang="ko"><voice name="secret">secret</voice><secret/></speak>', True),
        ]:
            samples, events = daemon.speak(text)
            assert (samples.any(), events) == (is_heard, ["702 END"])
        daemon.send("STOP\nPAUSE")
        expected = default_voice().synthesize("dot.").audio
        np.testing.assert_allclose(daemon.speak("..", "CHAR")[0] / 32768, expected, atol=0.01)
        assert daemon.ask("QUIT") == "210 OK QUIT\n"
        log = process.stderr.read().decode()
    assert process.returncode == 0 and "secret" not in log and "warning" not in log


@pytest.mark.parametrize(
    ("command", "marks", "ending"),
    [
        ("STOP", ["__spd_0"], ["703 STOP"]),
        ("PAUSE", ["__spd_0", "word"], ["__spd_0", "704 PAUSE"]),
        ("PAUSE", [], ["__spd_-1", "704 PAUSE"]),
    ],
)
def test_a_stop_or_a_pause_does_not_wait_for_the_model(daemon, monkeypatch, command, marks, ending):
    released, real = threading.Event(), module.events_of

    def stalling(*_):
        yield from (*map(IndexMark, marks), SOUND)
        released.wait(60)
        yield SOUND

    monkeypatch.setattr(module, "events_of", stalling)
    daemon.start("Long.")
    assert [daemon.read()[:3] for _ in range(len(marks) + 1)][-1] == b"705"
    daemon.send(command)
    samples, events = daemon.rest()
    assert not samples.any() and bool(len(samples)) == (command == "PAUSE") and events == ending
    monkeypatch.setattr(module, "events_of", real)
    resumed, plain = (daemon.speak(f"<speak>{start}Go.</speak>")[0] for start in (" speak ", ""))
    released.set()
    assert plain.any() and np.array_equal(resumed, plain) == (not marks)  # the daemon's own tag is not read


def test_a_stop_ends_the_work_on_a_long_message(daemon, monkeypatch):
    closed = threading.Event()

    def endless(*_):
        try:
            while True:
                yield SOUND
        finally:
            closed.set()

    monkeypatch.setattr(module, "events_of", endless)
    daemon.start("Long.")
    daemon.read()
    daemon.send("STOP")
    assert daemon.rest()[1] == ["703 STOP"] and closed.wait(60)


def test_a_fault_ends_only_its_message_and_is_logged_without_its_words(daemon, monkeypatch, caplog):
    def failing(command, text, *_):
        yield SOUND
        raise ValueError(text)

    monkeypatch.setattr(module, "events_of", failing)
    assert [daemon.speak("secret")[1] for _ in range(2)] == [["702 END"]] * 2
    assert "ValueError" in caplog.text and "secret" not in caplog.text


def test_a_space_that_may_have_been_a_mark_is_not_named(daemon):
    assert daemon.speak("<speak> </speak>")[0].any()
    daemon.ask("SET", "language=en-US")
    assert not daemon.speak("<speak> </speak>")[0].any() and daemon.speak(" ", "CHAR")[0].any()
