"""Many clients, clients that leave, and stopping. Workers are held at each sentence, so no test goes by a clock."""

import http.client
import json
import re
import signal
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.servers import HOST, Turns, begin, running, wait_until
from tests.support import TEXTS, finish, python_without, run

SPEECH = "/v1/audio/speech"


def asking(text, kind="pcm", voice="john"):
    return {"model": "tts-1", "voice": voice, "input": text, "response_format": kind}


def test_sixteen_at_once_get_the_bytes_of_one_at_a_time():
    kinds, voices = ["mp3", "opus", "aac", "flac", "wav", "pcm"], ["bundled", "john", "ljspeech", "bundled"]
    bodies = [asking(" ".join(TEXTS[n % 9 :][: 1 + n % 3]), kinds[n % 6], voices[n % 4]) for n in range(16)]
    with running(workers=4) as server, ThreadPoolExecutor(16) as clients:
        together = list(clients.map(lambda body: server.ask(SPEECH, body), bodies))
        assert together == [server.ask(SPEECH, body) for body in bodies] and {status for status, _ in together} == {200}


@pytest.mark.parametrize("kind", ["mp3", "opus", "aac", "flac", "wav", "pcm"])
def test_audio_comes_before_the_next_sentence_is_made(kind, monkeypatch):
    turns = Turns(monkeypatch)
    with running() as server:
        turns.allow(1)
        reply = begin(server.port, SPEECH, asking("This is the first of them. Then." + " " * 1000, kind)).getresponse()
        assert len(reply.read(3000)) == 3000
        turns.allow(1)
        assert reply.read()


def test_early_audio_is_the_same_speech_in_more_parts():
    body, replies = {"text": "The old ferry crossed the wide river twice.", "stream": True, "format": "pcm"}, []
    for early in (False, True):
        with running(early_audio=early) as server:
            replies.append([json.loads(line)["seconds"] for line in server.ask("/api/speech", body)[1].splitlines()])
    assert len(replies[0]) == 1 and replies[1][0] < 0.3 and replies[1][-1] == replies[0][0]


@pytest.mark.parametrize("path", [SPEECH, "/api/speech"])
def test_a_short_request_passes_a_long_one_and_a_client_that_leaves_stops_its_work(path, monkeypatch):
    turns, text = Turns(monkeypatch), "Long. " * 100
    with running(workers=1, max_requests=3) as server:
        long = begin(server.port, path, asking(text) if path == SPEECH else {"text": text})
        wait_until(lambda: turns.begun)
        short, gone = (begin(server.port, SPEECH, asking(word)) for word in ("Short.", "Gone."))
        wait_until(lambda: server.metric("requests_under_way") == 3)
        status, body = server.ask(SPEECH, asking("More."))
        assert status == 429 and json.loads(body)["error"]["code"] == "rate_limit_exceeded"
        assert server.ask("/health")[0] == 200
        gone.close()
        wait_until(lambda: server.metric("requests_under_way") == 2)
        turns.allow(2)
        assert short.getresponse().read()
        long.close()
        assert server.ask("/health")[0] == 200  # by when the server has seen that
        turns.allow(100)
        wait_until(lambda: server.metric("requests_under_way") == 0)
        assert server.ask(SPEECH, asking("Last."))[0] == 200
        assert [text for text in turns.begun if text != "Long."] == ["Short.", "Last."] and len(turns.begun) <= 5


def test_a_client_that_stops_reading_keeps_its_place_only_for_a_while(monkeypatch):
    monkeypatch.setattr("tf_tts.serving.responses.STALL_SECONDS", 0.05)
    with running() as server:
        idle = begin(server.port, "/api/speech", {"text": 'A <break time="500s"/> b'})
        wait_until(lambda: server.metric("requests_total", route="/api/speech", status="499"))
        with pytest.raises(http.client.IncompleteRead):
            idle.getresponse().read()


def test_sigterm_finishes_what_is_under_way_in_the_light_install():
    code = "import runpy; runpy.run_module('tf_tts.serve', run_name='__main__')"
    process = python_without(["tensorflow", "librosa", "scipy"], code, "--port=0", "--wyoming_port=0")
    try:
        wyoming_port, port = (int(re.search(r"127.0.0.1:(\d+)", process.stdout.readline())[1]) for _ in range(2))
        one = begin(port, SPEECH, asking("A private matter 你.", "wav")).getresponse().read()
        reply = begin(port, SPEECH, asking("A private matter 你. " * 60, "wav")).getresponse()
        with socket.create_connection((HOST, wyoming_port)), socket.create_connection((HOST, wyoming_port)) as idle:
            idle.sendall(b'{"type": "synthesize-start"}\n{"type": "ping"}\n')
            assert b"pong" in idle.recv(1000)
            process.send_signal(signal.SIGTERM)
            assert reply.read().count(one[44 : one.rindex(b"LIST")]) == 60 and reply.isclosed()
            log = finish(process)
        assert log.endswith("Finishing what is under way. Ctrl-C stops at once.\n")
        assert "60 unreadable" in log and "private" not in log and "你" not in log
    finally:
        process.kill()


def test_a_taken_port_and_an_empty_key_are_refused(capsys, monkeypatch):
    with socket.create_server((HOST, 0)) as taken:
        run("serve", "--port=0", f"--wyoming_port={taken.getsockname()[1]}", status=2)
    monkeypatch.setenv("TF_TTS_API_KEY", "")
    run("serve", "--port=0", status=2)
    assert re.search(
        r"--wyoming_port=\d+: Address already in use.*\n.*TF_TTS_API_KEY is empty", capsys.readouterr().err
    )
