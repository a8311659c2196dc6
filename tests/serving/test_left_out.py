"""Pieces with nothing to say, and words that are not spoken, on each protocol."""

import base64
import dataclasses
import json

import pytest
from wyoming.tts import Synthesize, SynthesizeChunk, SynthesizeStart, SynthesizeStop

from tests.servers import audio_of, client_of, exchange, running
from tf_tts.runtime.engine import Engine


@pytest.fixture(scope="module")
def server():
    with running() as started:
        yield started


def over_openai(server, text, **given):
    create = client_of(server).audio.speech.create
    return create(**{"model": "tts-1", "voice": "alloy", "input": text, "response_format": "pcm"} | given).response


def by_headers(server, text):
    reply = over_openai(server, text, extra_body={"stream": False})
    warnings = json.loads(reply.headers.get("x-warnings", "[]"))
    return reply.content, int(reply.headers.get("x-words-left-out", 0)), warnings


def by_last_event(server, text):
    events = over_openai(server, text, stream_format="sse").text.strip().split("\n\n")
    *deltas, done = (json.loads(event.removeprefix("data: ")) for event in events)
    audio = b"".join(base64.b64decode(delta["audio"]) for delta in deltas)
    return audio, done.get("words_left_out", 0), done.get("warnings", [])


def by_audio_stop(server, *script):
    events = exchange(server, *script, "audio-stop")
    assert (events[0].type, events[-1].type) == ("audio-start", "audio-stop")
    return audio_of(events), events[-1].data.get("words_left_out", 0), events[-1].data.get("warnings", [])


def by_wyoming(server, text):
    return by_audio_stop(server, Synthesize(text))


def by_wyoming_pieces(server, text):
    return by_audio_stop(server, SynthesizeStart(), *map(SynthesizeChunk, text), Synthesize(text), SynthesizeStop())


each_protocol = pytest.mark.parametrize("ask", [by_headers, by_last_event, by_wyoming, by_wyoming_pieces])


@each_protocol
def test_a_piece_with_nothing_to_say_gets_a_moment_of_silence(server, ask):
    for text, left_out in {"---": 0, "...": 0, " \n": 0, "**": 0, "<speak/>": 0, "🙂": 1, "Привет, мир.": 2}.items():
        audio, count, _ = ask(server, text)
        assert len(audio) // 2 in (16000 // 4, 24000 // 4) and not any(audio) and count == left_out, text


def test_our_route_gives_silence_too_but_refuses_words_of_which_it_can_read_none(server):
    reply = json.loads(server.ask("/api/speech", {"text": "..."})[1])
    assert (reply["seconds"], reply["words"]) == (0.25, [])
    status, body = server.ask("/api/speech", {"text": "Привет"})
    assert status == 400 and b"cannot read" in body


@pytest.fixture
def faulty_voice(monkeypatch):
    """It drops "secret", and is cut off after "private"."""
    say = Engine._say

    def faulty(*given):
        for speech in say(*given):
            texts = [word.text for word in speech.words]
            end = texts.index("private") + 1 if "private" in texts else None
            dropped = tuple(text for text in texts if text == "secret")
            yield dataclasses.replace(speech, dropped=dropped, truncated=bool(end), words=speech.words[:end])

    monkeypatch.setattr(Engine, "_say", faulty)


@each_protocol
@pytest.mark.usefixtures("faulty_voice")
def test_words_left_out_reach_the_client_the_metrics_and_the_log(server, ask, caplog):
    def counts():
        causes = ("unreadable", "dropped", "truncated")
        return [server.metric("left_out_words_total", voice="bundled", cause=cause) or 0 for cause in causes]

    before = counts()
    assert ask(server, "Café costs $5.")[1:] == (0, []) and counts() == before
    _, count, warnings = ask(server, "Say 秘密 or 密. A private one two three. My secret is out.")
    assert count == 6 and [now - then for now, then in zip(counts(), before, strict=True)] == [2, 1, 3]
    assert all(word in " ".join(warnings) for word in ("密", "secret", "cut off"))
    log = " ".join(record.getMessage() for record in caplog.records if record.name.startswith("tf_tts.serving"))
    assert all(line in log for line in ("2 unreadable", "1 dropped", "3 truncated"))
    assert not any(word in log for word in ("密", "secret", "private"))


def test_a_real_cut_off_is_counted(server):
    reply = over_openai(server, "One two three four five six.", voice="john", extra_body={"max_frames": 40})
    assert 2 <= int(reply.headers["x-words-left-out"]) <= 5


def test_a_stream_has_the_header_for_all_of_its_unreadable_text_and_headers_stay_small(server):
    reply = over_openai(server, "Hi. So. " + " ".join(map(chr, range(0x4E00, 0x4E00 + 1000))) + "\r\nx-a: b")
    assert "content-length" not in reply.headers and "x-a" not in reply.headers
    assert reply.headers["x-words-left-out"] == "1000" and 0 < len(reply.headers["x-warnings"]) <= 3000


def test_the_log_names_another_language_without_its_text(server, caplog):
    assert by_wyoming(server, "Guten Tag, wie geht es Ihnen?")[2][0].endswith("use a voice for that language.")
    assert "German" in caplog.text and "Guten" not in caplog.text


def test_the_client_is_told_of_text_in_another_language_and_the_log_gets_none_of_it(server, caplog):
    (warning,) = json.loads(server.ask("/api/speech", {"text": "Guten Tag, wie geht es Ihnen?"})[1])["warnings"]
    assert "seems to be in German" in warning and "Guten" not in caplog.text + warning
