"""Voices from clips: at the start, and sent by clients."""

import base64
import contextlib
import json
import socket
import sys

import numpy as np
import pytest

from tests.references import RATE, music, saved, talk
from tests.servers import HOST, assert_is_speech, client_of, running, wait_until
from tf_tts import UserError
from tf_tts.audio.encoders import encode
from tf_tts.audio.files import to_pcm, wav_bytes
from tf_tts.audio.formats import FORMATS
from tf_tts.backends.litert.model import concurrent_calls
from tf_tts.packs.finding import VoiceChoice
from tf_tts.packs.given_voices import is_clip, paths_by_name
from tf_tts.runtime.options import SynthesisOptions
from tf_tts.runtime.speech import join
from tf_tts.serving.settings import MAX_CLIP_BYTES, MAX_UPLOADS
from tf_tts.serving.voices import VoiceTable

TEXT = "Is this my voice?"


def upload(server, content, kind="audio/wav", **headers):
    status, reply = server.ask("/api/clones", content, **{"Content-Type": kind}, **headers)
    return status, json.loads(reply)


def test_a_clip_at_the_start_is_a_voice_that_no_longer_needs_its_file(tmp_path):
    clip = saved(tmp_path / "Anna.WAV", talk("ljspeech"), format="WAV")
    assert paths_by_name([str(clip), f"b={clip}"]) == {"Anna": str(clip), "b": str(clip)} and is_clip(str(clip))
    with concurrent_calls(2):
        engine = VoiceTable({"anna": clip}, VoiceChoice(reference=True)).named("anna").engine
        with pytest.raises(UserError, match="none.wav is missing"):
            VoiceTable({"anna": tmp_path / "none.wav"}, VoiceChoice(reference=True))
    moved = clip.rename(tmp_path / "moved.wav")
    speech = join(engine.speak(engine.read(TEXT, SynthesisOptions()).parts, SynthesisOptions()))
    assert_is_speech(to_pcm(speech.audio), None, TEXT, reference=moved)


@pytest.mark.parametrize("form", ["wav", "m4a"])
def test_a_clip_that_is_sent_is_a_private_voice_on_both_routes_and_never_a_file(form, tmp_path, caplog):
    (clip := tmp_path / f"clip.{form}").write_bytes(content := encode(talk("john"), FORMATS[form], RATE))
    written, watching = [], [True]
    sys.addaudithook(lambda event, given: watching and event == "open" and given[2] & 3 and written.append(given[0]))
    with running() as server:
        name = upload(server, content)[1]["voice"]
        watching.clear()
        reply = json.loads(server.ask("/api/speech", {"text": TEXT, "voice": name, "pitch": 2})[1])
        ours = np.frombuffer(
            base64.b64decode(reply["audio"]), "<i2", round(reply["seconds"] * reply["sample_rate"]), 44
        )
        assert_is_speech(ours, None, TEXT, reference=clip, pitch=2)
        assert client_of(server).audio.speech.create(model="tts-1", voice=name, input=TEXT + "你").content
        shown = b"".join(server.ask(path)[1] for path in ("/api/voices", "/v1/models", "/metrics"))
    assert name not in shown.decode() + caplog.text and "A request to clone" in caplog.text
    assert not [path for path in written if "__pycache__" not in str(path)]


def test_a_clip_that_will_not_do_gets_its_cause():
    dense = wav_bytes(np.zeros((100, 8), np.float32), 96000)
    with running() as server:
        for content, cause in [
            (wav_bytes(music(0), RATE), "The clip sounds like music"),
            (wav_bytes(np.zeros(9 * RATE), RATE), "The clip is silent"),
            (encode(np.zeros(130 * RATE, np.float32), FORMATS["flac"], RATE), "over the limit of 120 s"),
            (dense, "8 channels, which is too much"),
            (b"not audio", "cannot be read as audio"),
            (b"", "cannot be read as audio"),
        ]:
            status, reply = upload(server, content)
            assert status == 400 and cause in reply["error"]["message"]
        assert upload(server, b"any", "text/plain")[0] == 415
        assert upload(server, b"", **{"Content-Length": str(MAX_CLIP_BYTES + 1)})[0] == 413
        assert server.ask("/api/speech", b"", **{"Content-Length": "200000"})[0] == 413
    with running(uploads=False) as server:
        assert upload(server, b"any")[0] == 403 and not json.loads(server.ask("/api/voices")[1])["takes_clips"]
    with running(key="sesame") as server:
        assert upload(server, b"any")[0] == 401


def test_only_so_many_clips_are_held_and_so_many_clones_kept(monkeypatch):
    monkeypatch.setattr("tf_tts.serving.clones.CLONES_KEPT", 2)
    content = wav_bytes(talk("john")[: 6 * RATE], RATE)
    with running() as server:
        server.service.voices.clones._kept.clear()
        with contextlib.ExitStack() as stack:
            for _ in range(MAX_UPLOADS):
                stalled = stack.enter_context(socket.create_connection((HOST, server.port)))
                stalled.sendall(b"POST /api/clones HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n")
            wait_until(lambda: upload(server, b"any")[0] == 429)
            assert server.ask("/api/speech", {"text": "Hi."})[0] == 200
        wait_until(lambda: upload(server, b"any")[0] == 400)
        used, unused = (upload(server, content)[1]["voice"] for _ in range(2))
        server.ask("/api/speech", {"text": "Hi.", "voice": used})
        upload(server, content)
        assert server.ask("/api/speech", {"text": "Hi.", "voice": used})[0] == 200
        assert b"clone_not_found" in server.ask("/api/speech", {"text": "Hi.", "voice": unused})[1]
