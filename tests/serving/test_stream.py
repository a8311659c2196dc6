"""The WebSocket, web pages of other origins, and a server's own defaults."""

import base64
import io
import json
import urllib.parse

import numpy as np
import pytest
import soundfile
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect
from wyoming.tts import Synthesize, SynthesizeVoice

from tests.servers import HOST, PATIENCE, Turns, assert_is_speech, audio_of, begin, exchange, running, wait_until
from tests.support import run
from tf_tts.text import live

TEXT = 'Dr. Lee paid $3.50 for it. "Why?" she asked 🙂. The end'
APP = "https://app.example.org"
FLUSH, CANCEL = (json.dumps({"type": kind}) for kind in ("flush", "cancel"))


@pytest.fixture(scope="module")
def server():
    with running() as started:
        yield started


def opened(server, query="voice=john", **options):
    return connect(f"ws://{HOST}:{server.port}/api/stream?{query}", proxy=None, open_timeout=PATIENCE, **options)


def send_text(socket, *pieces):
    for piece in pieces:
        socket.send(json.dumps({"type": "text", "text": piece}))


def read_to(socket, kind):
    """The audio and the events, up to one of that kind."""
    audio, events = b"", []
    while not events or events[-1]["type"] != kind:
        if isinstance(message := socket.recv(PATIENCE), bytes):
            audio += message
        else:
            events.append(json.loads(message))
    return audio, events


def speech_of(server, **fields):
    status, content = server.ask("/api/speech", {"text": TEXT, "voice": "john"} | fields)
    assert status == 200, content
    return (reply := json.loads(content)) | {"audio": base64.b64decode(reply["audio"])}


def test_any_pieces_give_the_whole_texts_audio_and_times(server, monkeypatch):
    monkeypatch.setattr(live, "SHORT_LULL", (PATIENCE, 0))
    expected = speech_of(server)
    halves_of_emoji = [TEXT[: TEXT.index("🙂")] + "\ud83d", "\ude42" + TEXT[TEXT.index("🙂") + 1 :]]
    with opened(server) as socket:
        assert read_to(socket, "ready")[1] == [{"type": "ready", "format": "pcm", "sample_rate": 22050}]
        for pieces in ([TEXT], TEXT, halves_of_emoji):  # all are sent before any is read
            send_text(socket, *pieces)
            socket.send(FLUSH)
        replies = [read_to(socket, "done") for _ in range(3)]
    assert replies[0] == replies[1] == replies[2]
    audio, (*timed, done) = replies[0]
    whole = soundfile.read(io.BytesIO(expected["audio"]), dtype="int16")[0]
    np.testing.assert_allclose(np.frombuffer(audio, "<i2"), whole, atol=60)  # its first second is made apart
    assert [word for event in timed for word in event["words"]] == expected["words"]
    assert (done["seconds"], done["words_left_out"]) == (expected["seconds"], 1)


def test_a_sentence_is_heard_before_a_flush_and_reasoning_is_not(server):
    with opened(server, "text_format=markdown&format=mulaw") as socket:
        send_text(socket, "<thi", "nk>", *["The user wants. An answer. " * 40] * 20, "</think>It is **done**.")
        audio, (ready, timed) = read_to(socket, "words")
    assert [word["text"] for word in timed["words"]] == ["It", "is", "done."]
    assert ready["sample_rate"] == 8000 and 0 <= len(audio) / 8000 - timed["words"][-1]["end"] < 0.5


def test_a_cancel_drops_all_that_waits_and_the_connection_goes_on(server, monkeypatch):
    turns = Turns(monkeypatch)
    with opened(server) as socket:
        for _ in range(2):
            send_text(socket, "This is one of many. " * 50)
            socket.send(FLUSH)
        wait_until(lambda: turns.begun)
        socket.send(CANCEL)
        assert socket.ping().wait(PATIENCE)  # by when the server has had the cancel
        send_text(socket, "Next")
        socket.send(FLUSH)
        assert server.ask("/health")[0] == 200
        turns.allow(99)
        assert read_to(socket, "cancelled")[0] == b""
        assert [word["text"] for word in read_to(socket, "done")[1][0]["words"]] == ["Next"]
    assert len(turns.begun) == 2


def test_a_client_that_leaves_stops_its_work(server):
    before = server.metric("audio_seconds_total", voice="ljspeech") or 0
    with opened(server, "voice=ljspeech", close_timeout=0) as socket:
        send_text(socket, "Words go here. " * 3000)
        read_to(socket, "words")
    wait_until(lambda: not server.metric("requests_under_way"))
    assert server.metric("audio_seconds_total", voice="ljspeech") - before < 1500


@pytest.mark.parametrize(
    ("query", "message", "fault"),
    [
        ("voice=nobody", None, "no voice named"),
        ("speed=2", None, "Choose from: voice, format"),
        ("sample_rate=fast", None, "wrong sample_rate"),
        ("sample_rate=96000", None, "sample_rate=96000 must be at most"),
        ("", "Hello", "Send JSON"),
        ("", b"{}", "Send JSON"),
        ("", '{"type": "flush", "text": "Lost"}', "Send JSON"),
        ("", '{"type": "text"}', "must be a string"),
        ("", json.dumps({"type": "text", "text": "a" * 100_001}), "Over 100,000"),
        ("text_format=html", json.dumps({"type": "text", "text": "a " * 6000}), "over 10,000"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_fault_gets_an_error_and_ends_the_connection(server, query, message, fault):
    with opened(server, query) as socket:
        if message:
            socket.send(message)
        assert fault in read_to(socket, "error")[1][-1]["message"]
        with pytest.raises(ConnectionClosed, match="1008"):
            socket.recv(PATIENCE)


def test_only_a_text_under_way_holds_a_place():
    with running(max_requests=1) as server, opened(server), opened(server) as first, opened(server) as second:
        send_text(first, "Half a")
        wait_until(lambda: server.metric("requests_under_way"))
        send_text(second, "Hello")
        assert read_to(second, "error")[1][-1]["code"] == "busy"


def test_a_server_that_stops_says_the_text_that_it_has(monkeypatch):
    monkeypatch.setattr("tf_tts.serving.stopping.IDLE_SECONDS", 0.05)
    with running() as server:
        socket, idle = opened(server, max_queue=None).__enter__(), opened(server).__enter__()
        send_text(socket, "It is half")
        wait_until(lambda: server.metric("requests_under_way"))
    with socket, idle:
        events = read_to(socket, "error")[1]
        assert [event["type"] for event in events] == ["ready", "words", "done", "error"]
        assert events[-1]["code"] == read_to(idle, "error")[1][-1]["code"] == "stopping"


def handshake(server, **options):
    try:
        with opened(server, **options):
            return 101
    except InvalidStatus as refusal:
        return refusal.response.status_code


def preflight(server, origin):
    connection = begin(server.port, "/health")
    connection.getresponse().read()
    asked = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization, x-stainless-os"}
    connection.request("OPTIONS", "/v1/audio/speech", headers={"Origin": origin} | asked)
    reply = connection.getresponse()
    connection.close()
    return reply.status == 200 and reply.headers["access-control-allow-origin"]


def test_no_other_origin_is_let_in_by_default(server):
    assert handshake(server) == handshake(server, origin=server.url) == 101
    others = (APP, "null", f"http://{HOST}:1", f"{server.url}.example.org")
    assert {handshake(server, origin=origin) for origin in others} == {403} and not preflight(server, APP)


def test_an_allowed_origin_still_needs_the_key():
    with running(key="é key", allow_origin=["HTTPS://App.example.org:443/"]) as server:
        assert preflight(server, APP) == APP and not preflight(server, "http://app.example.org")
        connection = begin(server.port, "/api/voices", Origin=APP)
        reply = connection.getresponse()
        connection.close()
        assert (reply.status, reply.headers["access-control-allow-origin"]) == (401, APP)
        assert "x-warnings" in reply.headers["access-control-expose-headers"]
        right = ["bearer", urllib.parse.quote("é key")]
        assert handshake(server, origin=APP, subprotocols=right) == 101
        assert handshake(server, origin=APP) == handshake(server, subprotocols=["bearer", "wrong"]) == 403
        assert handshake(server, origin="https://example.org", subprotocols=right) == 403


@pytest.mark.parametrize(("name", "subtype"), [("mulaw", "ULAW"), ("alaw", "ALAW")])
@pytest.mark.parametrize("rate", [None, 16000])
def test_each_route_gives_a_telephones_encodings(server, name, subtype, rate):
    own = speech_of(server, format=name, sample_rate=rate)
    asked = {"model": "tts-1", "voice": "john", "input": TEXT, "response_format": name, "sample_rate": rate}
    assert server.ask("/v1/audio/speech", asked) == (200, own["audio"]) and own["sample_rate"] == (rate or 8000)
    expected, found = soundfile.read(io.BytesIO(speech_of(server, sample_rate=rate or 8000)["audio"]))
    decoded = soundfile.read(io.BytesIO(own["audio"]), samplerate=found, channels=1, format="RAW", subtype=subtype)[0]
    assert np.std(decoded - expected) < 0.03 * np.std(expected)


def test_the_servers_options_are_each_routes_defaults():
    defaults = {"speaking_rate": 1.5, "sentence_pause": 0.6, "sample_rate": 16000}
    with running(defaults=defaults | {"stop_threshold": 0.9}) as server:  # which only a Tacotron takes
        events = exchange(server, Synthesize(TEXT, SynthesizeVoice("john")), "audio-stop")
        assert_is_speech(pcm := np.frombuffer(audio_of(events), "<i2"), "john", TEXT, **defaults)
        assert events[0].data["rate"] == 16000 and speech_of(server)["seconds"] == len(pcm) / 16000
        with opened(server) as socket:
            send_text(socket, TEXT)
            socket.send(FLUSH)
            assert len(read_to(socket, "done")[0]) == pcm.nbytes
        wav = speech_of(server, speaking_rate=1.0)["audio"]
        assert_is_speech(
            soundfile.read(io.BytesIO(wav), dtype="int16")[0], "john", TEXT, **defaults | {"speaking_rate": 1}
        )
        assert speech_of(server, format="pcm")["sample_rate"] == 24000  # as OpenAI's clients take for granted
        assert server.ask("/v1/audio/speech", {"model": "tts-1", "voice": "john", "input": "Hi", "speed": 4})[0] == 200
        assert json.loads(server.ask("/api/voices")[1])["defaults"].items() >= defaults.items()


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("--allow_origin=app.example.org", "is not an origin"),
        (f"--allow_origin={APP}/page", "is not an origin"),
        ("--speaking_rate=9", "at most 4"),
        ("--stop_threshold=0.9", "is for a Tacotron"),
        ("--nozeroconf", "does nothing without --wyoming_port"),
    ],
)
def test_a_flag_that_could_not_work_is_refused(flag, message, capsys, monkeypatch):
    monkeypatch.setattr("tf_tts.serve.return_freed_memory", lambda: None)
    run("serve", "--voice=john", "--port=0", flag, status=2)
    assert message in capsys.readouterr().err
