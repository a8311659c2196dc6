"""--install, with Debian's own daemon. Its sound card is a pipe that the tests read."""

import contextlib
import fcntl
import os
import re
import select
import shutil
import socket
import subprocess
import tempfile
import threading
import time

import numpy as np
import pytest

from tests.support import ROOT, default_voice, require, run
from tf_tts.desktop import daemon_config

DOC = (ROOT / "docs/desktop.md").read_text(encoding="utf-8")
PATIENCE = 120  # seconds


@pytest.fixture
def home(tmp_path, monkeypatch):
    (folder := tmp_path / "it's $my home").mkdir()
    for name in [name for name in os.environ if name.startswith(("XDG_", "SPEECHD_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))
    monkeypatch.chdir(folder)
    return folder


def write_config(text):
    daemon_config.user_config().parent.mkdir(parents=True, exist_ok=True)
    daemon_config.user_config().write_text(text)


class SoundCard:
    def __init__(self, folder):
        os.mkfifo(path := folder / "card")
        self._pipe, self._content = os.open(path, os.O_RDWR), bytearray()
        fcntl.fcntl(self._pipe, fcntl.F_SETPIPE_SZ, 4096)
        (folder / "alsa.conf").write_text(f'pcm.default {{ type file; slave.pcm {{ type null }}; file "{path}" }}')
        self.playing, self._closed = threading.Lock(), False  # holding it holds the playback up
        self.in_real_time = False
        self._reader = threading.Thread(target=self._read)
        self._reader.start()

    def _read(self):
        while not self._closed:
            select.select([self._pipe], [], [], 0.05)
            with self.playing:
                self._take()
            time.sleep(0.09 * self.in_real_time)

    def _take(self):
        if select.select([self._pipe], [], [], 0)[0]:
            self._content += os.read(self._pipe, 4096)

    def heard(self):
        """Since the last call."""
        with self.playing:
            self._take()
            content, self._content = self._content, bytearray()
        return np.frombuffer(content, "<i2") / 32768

    def close(self):
        self._closed = True
        self._reader.join()
        os.close(self._pipe)


@pytest.fixture
def start_daemon(home, tmp_path, monkeypatch):
    """Adds to the user's configuration, and gives the sound card."""
    require(shutil.which("speech-dispatcher") and shutil.which("spd-say"), "speech-dispatcher")
    with contextlib.ExitStack() as stack:

        def start():
            card = stack.enter_context(contextlib.closing(SoundCard(tmp_path)))
            (home / ".libao").write_text("default_driver=alsa\ndev=default\n")
            with daemon_config.user_config().open("a") as config:
                config.write('AudioOutputMethod "libao"\n')
            path = f"{stack.enter_context(tempfile.TemporaryDirectory())}/socket"  # tmp_path may be too long for one
            monkeypatch.setenv("ALSA_CONFIG_PATH", str(tmp_path / "alsa.conf"))
            monkeypatch.setenv("SPEECHD_ADDRESS", f"unix_socket:{path}")
            monkeypatch.setenv("SPEECHD_CMD", "/bin/false")  # or spd-say might start a daemon of its own
            process = subprocess.Popen(["speech-dispatcher", "-s", "-t", "0", "-c", "unix_socket", "-S", path], cwd="/")
            stack.callback(process.wait)
            stack.callback(process.kill)  # its modules end when their pipes close
            deadline = time.monotonic() + PATIENCE
            with socket.socket(socket.AF_UNIX) as probe:
                while probe.connect_ex(path):
                    assert process.poll() is None and time.monotonic() < deadline
                    time.sleep(0.02)
            return card

        yield start


def spd_say(*arguments):
    return subprocess.run(["spd-say", *arguments], check=True, capture_output=True, text=True, timeout=PATIENCE).stdout


def holds(heard, text, **options):
    """The card keeps a message's last samples until the next one, so this looks for its first half."""
    audio = default_voice().synthesize(text, **options).audio
    wanted = audio[: len(audio) // 2]
    places = np.flatnonzero(np.abs(heard - wanted[peak := np.abs(wanted).argmax()]) < 0.01) - peak
    windows = (heard[place : place + len(wanted)] for place in places if 0 <= place <= len(heard) - len(wanted))
    return any(np.abs(window - wanted).max() < 0.01 for window in windows)


def test_spd_say_speaks_through_what_was_installed(home, start_daemon, capsys):
    (home / "my words.txt").write_text("cat D AO1 G\n")
    shutil.copy(ROOT / "docs/samples/john.wav", home / "a 'clip'.wav")
    write_config(re.search(r"(?s)```text\n(.*?)```", DOC)[1])
    other = daemon_config.user_modules() / "sd_other"
    run("speech_dispatcher", "--install", "--voice=kore", "--voice=a 'clip'.wav", "--lexicon=my words.txt")
    assert "spd-say -o tf_tts" in (printed := capsys.readouterr().out) and "SymbolsPreproc" not in printed
    shutil.copy(other.with_name("sd_tf_tts"), other)
    card = start_daemon()
    assert {"tf_tts", "other"} <= set(spd_say("-O").split())
    assert [line.split()[0] for line in spd_say("-L").splitlines()[1:]] == ["kore", "a__clip_"]
    for arguments, words in [
        (["A cat sat here."], "A dog sat here."),
        (["?"], "question mark."),
        (["-c", "!"], "exclamation mark."),
        (["-k", "shift_a"], "shift, ay."),
        (["-m", "all", "Yes, please"], "Yes comma, please"),
    ]:
        spd_say("-w", "-l", "en-US", *arguments)
        assert holds(card.heard(), words), arguments
    spd_say("-w", "-y", "a__clip_", "A dog sat here.")
    assert np.abs(heard := card.heard()).max() > 0.1 and not holds(heard, "A dog sat here.")


def test_a_client_gets_marks_and_can_pause_resume_and_cancel(start_daemon, capsys):
    write_config(f'Include "{daemon_config.SYSTEM_CONFIG}"\n')
    run("speech_dispatcher", "--install")
    assert 'SymbolsPreproc "none"' in capsys.readouterr().out
    card = start_daemon()
    with socket.socket(socket.AF_UNIX) as client, client.makefile("r") as replies:
        client.settimeout(PATIENCE)
        client.connect(os.environ["SPEECHD_ADDRESS"].partition(":")[2])
        lines = []

        def until(code, *commands):
            client.sendall("".join(f"{command}\r\n" for command in commands).encode())
            while not any(line.startswith(f"{code} ") for line in lines):
                lines.append(replies.readline().strip())
                assert lines[-1] and lines[-1][0] in "27", lines
            lines.remove(next(line for line in lines if line.startswith(f"{code} ")))

        for code, setting in ((216, "OUTPUT_MODULE tf_tts"), (220, "NOTIFICATION all on"), (219, "SSML_MODE on")):
            until(code, f"SET self {setting}")
        text = f'<speak><mark name="one"/>It was <mark name="two"/>{"the best of times, " * 12}and the worst</speak>'
        for interruption, reply, event in (("PAUSE", 211, 704), ("CANCEL", 213, 703)):
            card.in_real_time = True  # the daemon can pause only while it has something to play
            with card.playing:
                until(230, "SPEAK")
                until(701, text, ".")
                until(reply, f"{interruption} self")
            until(event)
            if interruption == "PAUSE":
                lines.clear()
                card.in_real_time = False
                until(702, "RESUME self")
                assert [line for line in lines if line in ("700-one", "700-two")] == ["700-one", "700-two"]
                whole = card.heard()
        assert len(card.heard()) < len(whole) / 2
    card.in_real_time = False
    spd_say("-w", "-o", "tf_tts", "-y", "kore", "Still here.")
    assert holds(card.heard(), "Still here.")


def test_a_users_list_of_modules_is_kept_and_added_to(home, start_daemon):
    write_config(own := '# Mine.\nDefaultRate 10\nAddModule "other" "sd_other" ""')
    for _ in range(2):
        run("speech_dispatcher", "--install", "--voice=kore")
    text = daemon_config.user_config().read_text()
    assert text.startswith(f"{own}\n") and text.count('AddModule "tf_tts"') == 1
    shutil.copy(daemon_config.user_modules() / "sd_tf_tts", daemon_config.user_modules() / "sd_other")
    start_daemon()
    assert {"tf_tts", "other"} <= set(spd_say("-O").split())


@pytest.mark.parametrize("line", ['#AddModule "flite" "sd_flite"', 'Include "lists/*.conf"'])
def test_a_users_configuration_is_begun_only_if_the_system_lists_its_modules(home, tmp_path, monkeypatch, line):
    monkeypatch.setattr(daemon_config, "SYSTEM_CONFIG", system := tmp_path / "speechd.conf")
    system.write_text(line)
    (tmp_path / "lists").mkdir()
    (tmp_path / "lists/a.conf").write_text('AddModule "flite" "sd_flite"')
    run("speech_dispatcher", "--install")
    is_listed = line.startswith("Include")
    assert daemon_config.user_config().exists() == is_listed
    assert daemon_config.values_of("AddModule") == ["flite", "tf_tts"] * is_listed


@pytest.mark.parametrize(
    ("flag", "message"), [("--voice=none", "not a run"), ("--voice=a.wav", "a.wav"), ("--lexicon=a.txt", "a.txt")]
)
def test_a_mistake_installs_nothing(home, capsys, flag, message):
    run("speech_dispatcher", "--install", flag, status=2)
    assert message in capsys.readouterr().err and not list(home.iterdir())


def test_a_launcher_of_the_users_own_is_not_replaced(home):
    daemon_config.user_modules().mkdir(parents=True)
    (launcher := daemon_config.user_modules() / "sd_tf_tts").write_text("mine")
    run("speech_dispatcher", "--install", status=2)
    assert launcher.read_text() == "mine"


def test_the_documented_unit_is_valid(tmp_path):
    require(shutil.which("systemd-analyze"), "systemd")
    (unit := tmp_path / "tf-tts.service").write_text(re.search(r"(?s)```ini\n(.*?)```", DOC)[1])
    (tmp_path / ".local/bin").mkdir(parents=True)
    (tmp_path / ".local/bin/tf-tts").touch(0o755)
    environment = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "XDG_RUNTIME_DIR": str(tmp_path)}
    result = subprocess.run(
        ["systemd-analyze", "--user", "verify", unit], env=environment, capture_output=True, text=True
    )
    assert result.returncode == 0 and unit.name not in result.stderr, result.stderr
