"""A server that is stopping does not wait for clients that do nothing."""

import contextlib
import json
import socket

import numpy as np
import pytest
from wyoming.event import read_event
from wyoming.tts import Synthesize, SynthesizeChunk, SynthesizeStart

from tests.servers import HOST, PATIENCE, assert_is_speech, audio_of, begin, running, wait_until

LONG = 'A <break time="500s"/> b'


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr("tf_tts.serving.stopping.IDLE_SECONDS", 0.05)
    monkeypatch.setattr("tf_tts.serving.stopping.UNREAD_SECONDS", 0.5)


def sent(server, *messages):
    connection = socket.create_connection((HOST, server.wyoming_port), PATIENCE)
    connection.sendall(b"".join(json.dumps(message.event().to_dict()).encode() + b"\n" for message in messages))
    wait_until(lambda: server.metric("requests_under_way"))
    return connection


def test_an_idle_stream_hears_the_text_that_it_sent_and_why_it_ends():
    with running() as server:
        connection = sent(server, SynthesizeStart(), SynthesizeChunk("It is half"))
    with connection, connection.makefile("rb") as file:
        *events, stop, error = iter(lambda: read_event(file), None)
    assert (stop.type, error.data["code"]) == ("audio-stop", "stopping")
    assert_is_speech(np.frombuffer(audio_of(events), "<i2"), "bundled", "It is half")


def test_clients_that_neither_finish_asking_nor_read_are_dropped():
    with contextlib.ExitStack() as stack:
        with running() as server:
            stack.enter_context(sent(server, Synthesize(LONG)))
            stack.callback(begin(server.port, "/api/speech", {"text": LONG, "stream": True}).close)
            unfinished = stack.enter_context(socket.create_connection((HOST, server.port), PATIENCE))
            unfinished.sendall(b"POST /api/speech HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{")
            wait_until(lambda: server.metric("requests_under_way") == 2)
            assert server.ask("/health")[0] == 200  # by when the server has seen the others
        assert unfinished.recv(12) == b"HTTP/1.1 408"
    assert [server.metric("requests_total", route=route, status="499") for route in ("wyoming", "/api/speech")] == [
        1,
        1,
    ]
