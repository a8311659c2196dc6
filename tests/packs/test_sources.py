"""Packs that pip installed, and packs on a hub, which a server of the test's own plays."""

import hashlib
import http.server
import json
import os
import shutil
import sys
import threading
from importlib import metadata
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

from tests.optional_packs import pack_contents
from tests.stored import BUILT_IN_VOICES
from tests.support import ROOT, finish, require_modules, run, spawn
from tf_tts import UserError, load_voice
from tf_tts.packs import installed
from tf_tts.packs.card import Role
from tf_tts.packs.finding import find
from tf_tts.packs.given_voices import paths_by_name
from tf_tts.packs.optional import OPTIONAL_PACKS


@pytest.fixture
def anna(tmp_path, monkeypatch):
    """The files that pip leaves for a voice, here with code that must not run."""
    shutil.copytree(installed.BUILT_IN / "voice/ljspeech", folder := tmp_path / "tf_tts_voice_anna")
    (folder / "__init__.py").write_text("raise SystemExit")
    (info := tmp_path / "tf_tts_voice_anna-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: tf-tts-voice-anna\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[tf_tts.voices]\nanna = tf_tts_voice_anna\n")
    monkeypatch.syspath_prepend(tmp_path)
    return folder


def test_an_installed_voice_is_listed_served_and_speaks_and_none_of_it_is_imported(anna, capsys):
    run("synthesize", "--list_voices")
    assert capsys.readouterr().out.splitlines()[len(BUILT_IN_VOICES)].split()[:2] == ["anna", "en-US"]
    assert list(paths_by_name([])) == [*BUILT_IN_VOICES, "anna"]
    alone, asked = (
        load_voice("anna").synthesize("Hi."),
        load_voice("john").synthesize('<speak><voice name="anna">Hi.</voice></speak>'),
    )
    assert (alone.audio == asked.audio).all() and "tf_tts_voice_anna" not in sys.modules


def test_a_damaged_one_is_named_and_hides_no_other(anna, capsys, caplog):
    (anna / "model.json").write_text("{")
    run("synthesize", "--list_voices")
    assert "anna" not in capsys.readouterr().out and "tf_tts_voice_anna/model.json is damaged" in caplog.text
    shutil.rmtree(anna)
    with pytest.raises(UserError, match="installed voice anna is damaged"):
        load_voice("anna")


def test_the_table_of_optional_packs_is_what_the_checkout_holds():
    folders = sorted(path.parent.name for path in (ROOT / "voices").glob("*/pyproject.toml"))
    assert folders == sorted(OPTIONAL_PACKS)
    for folder, (language, voices) in OPTIONAL_PACKS.items():
        names, files = pack_contents(folder)
        pack = find(files, Role.VOICE)
        cards = [pack.as_voice(name).card if name in pack.card.voices else pack.card for name in names]
        assert names == voices and {card.text.language for card in cards} == {language} and pack.notice
        assert sum(path.stat().st_size for path in files.iterdir() if path.is_file()) <= 15e6
    assert load_voice(ROOT / "voices/bdl").synthesize("Hello there.").words


@pytest.mark.parametrize(
    ("origin", "source"),
    [
        ({"url": "file:///my%20code/lite", "dir_info": {}}, "file:///my%20code/voices/es"),
        (
            {"url": "https://a.example/r", "vcs_info": {"commit_id": "c0"}},
            "'git+https://a.example/r@c0#subdirectory=voices/es'",
        ),
        ({}, "./voices/es"),
    ],
)
def test_a_voice_that_is_not_installed_comes_with_its_command(origin, source, monkeypatch, capsys, caplog):
    monkeypatch.setattr(installed, "_entry_points", lambda role: {})
    monkeypatch.setattr(
        metadata, "distributions", lambda name: [SimpleNamespace(read_text=lambda _: json.dumps(origin))]
    )
    run("synthesize", "--voice=diego", "--text=Hi", "--show_text", status=2)
    run("synthesize", "--language=es-MX", "--text=Hi", "--show_text", status=2)
    run("synthesize", "--list_voices")
    out, err = capsys.readouterr()
    assert err.count(f"pip install {source}") == 2 and "diego" not in out
    assert f"lucia and diego (es-ES). pip install {source}" in caplog.text


class Hub(http.server.BaseHTTPRequestHandler):
    """As much of the hub's protocol as a download takes."""

    repositories, fetched = {}, []

    def do_GET(self, body=True):
        parts = urlsplit(self.path).path.removeprefix("/api/models").strip("/").split("/")
        files, commit = self.repositories.get("/".join(parts[:2])), "c" * 40
        if files is None:
            content = b"{}"
        elif parts[2:3] == ["resolve"]:
            content = files["/".join(parts[4:])]
            self.fetched.append(parts[-1])
        elif parts[2:3] == ["tree"]:
            listed = [
                {"type": "file", "path": n, "size": len(c), "oid": hashlib.sha1(c).hexdigest()}
                for n, c in files.items()
            ]
            content = json.dumps(listed).encode()
        else:
            content = json.dumps(
                {"id": "/".join(parts[:2]), "sha": commit, "siblings": [{"rfilename": n} for n in files]}
            ).encode()
        self.send_response(404 if files is None else 200)
        headers = {"Content-Length": len(content), "ETag": hashlib.sha1(content).hexdigest(), "X-Repo-Commit": commit}
        for name, value in (headers | ({"X-Error-Code": "RepoNotFound"} if files is None else {})).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content * body)

    def do_HEAD(self):
        self.do_GET(body=False)

    def log_message(self, *_):
        pass


def test_a_pack_comes_from_the_hub_as_files_or_as_a_zip_and_then_from_the_cache(tmp_path):
    require_modules("huggingface_hub")
    shutil.unpack_archive(ROOT / "tests/formats/pack/v2.tar.xz", tmp_path)
    shutil.unpack_archive(tmp_path / "tacotron.zip", folder := tmp_path / "files")
    files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.*")}
    Hub.repositories = {
        "ann/files": files | {"setup.py": b""},
        "ann/zip": {"voice.zip": (tmp_path / "tacotron.zip").read_bytes()},
        "ann/other": {"NOTICE.txt": b"Hello"},
    }

    def speak(name, status=0, **more):
        ours = {
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
            "HF_HOME": str(tmp_path / "cache"),
            "NO_PROXY": "*",
        }
        environment = {key: value for key, value in os.environ.items() if not key.startswith("HF_")} | ours | more
        flags = [
            f"--voice=hf://{name}",
            "--text=Hi",
            "--max_frames=9",
            "--stop_threshold=1",
            f"--output={tmp_path / 'a.wav'}",
        ]
        output = finish(spawn("synthesize", *flags, env=environment | {"HF_HUB_DISABLE_TELEMETRY": "1"}), status)
        return output if status else (tmp_path / "a.wav").read_bytes()

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        try:
            assert (said := speak("ann/files")) == speak("ann/zip@main") and "setup.py" not in Hub.fetched
            assert "hf://ann/other is not a pack" in speak("ann/other", 2)
            assert "Cannot download hf://ann/none" in speak("ann/none", 2)
        finally:
            hub.shutdown()
    assert speak("ann/files", HF_HUB_OFFLINE="1") == said


def test_the_hub_needs_its_extra_and_a_whole_name(monkeypatch):
    monkeypatch.setitem(sys.modules, "huggingface_hub", None)
    for name, message in (("hf://ann/voice", "Install the hub extra"), ("hf://voice", "Write hf://OWNER/REPO")):
        with pytest.raises(UserError, match=message):
            load_voice(name)
