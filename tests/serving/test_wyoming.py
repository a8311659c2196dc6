"""Wyoming, through its own client and as Home Assistant drives it."""

import random
import socket

import numpy as np
import pytest
from wyoming.event import Event
from wyoming.info import Describe, Info
from wyoming.tts import Synthesize, SynthesizeChunk, SynthesizeStart, SynthesizeStop, SynthesizeVoice

from tests.servers import HOST, PATIENCE, assert_is_speech, audio_of, exchange, running, wait_until
from tf_tts.serving.wyoming_api import _job_for

JOHN = SynthesizeVoice("john")
TEXT = 'Dr. Lee paid $3.50 for it. "Why?" she asked. It was J. K. Smith, e.g. a friend. 🙂'


@pytest.fixture(scope="module")
def server():
    with running() as started:
        yield started


def others(events):
    return [event.type for event in events if event.type != "audio-chunk"]


def test_describe_and_synthesize_on_one_connection(server):
    info, *events = exchange(server, Event("unknown"), Describe(), "info", Synthesize(TEXT, JOHN), "audio-stop")
    (program,) = Info.from_event(info).tts
    assert program.installed and program.supports_synthesize_streaming
    assert [voice.name for voice in program.voices][:2] == ["bundled", "john"]
    for voice in program.voices:
        assert {"en", "en-US", "en-GB", "en-AU", "en_US"} < set(voice.languages)
        assert all(tag[:2] == "en" for tag in voice.languages)
    assert others(events) == ["audio-start", "audio-stop"] and events[0].data["rate"] == 22050
    assert_is_speech(np.frombuffer(audio_of(events), "<i2"), "john", TEXT)


def test_a_language_chooses_the_closest_voice(server, monkeypatch):
    for name, language in {"john": "pt", "ljspeech": "pt-br"}.items():
        monkeypatch.setattr(server.service.voices.voices[name].engine.front_end, "language", language)
    chosen = {
        "en-US": "bundled",
        "pt": "john",
        "pt-PT": "john",
        "pt-BR": "ljspeech",
        "pt_BR": "ljspeech",
    }
    for tag, name in chosen.items():
        utterance = _job_for(server.service, Synthesize("", SynthesizeVoice(language=tag)).event().data)
        assert (utterance.voice.name, bool(utterance.report.warnings)) == (name, False)


@pytest.mark.parametrize(("language", "remedy"), [("de_DE", "pip install ./voices/de"), ("nl", "speaks Dutch")])
def test_a_language_that_no_voice_speaks_is_refused_with_the_remedy(server, language, remedy):
    (event,) = exchange(server, Synthesize("Hallo.", SynthesizeVoice(language=language)), "error")
    assert event.type == "error" and remedy in event.data["text"]


def test_text_in_any_pieces_sounds_as_it_does_whole_and_only_once(server, monkeypatch):
    monkeypatch.setattr("tf_tts.text.live.SHORT_LULL", (PATIENCE, 0))
    chance, text = random.Random(0), f"See No. 7 on p. 12.\n\n{TEXT}"
    whole = audio_of(exchange(server, Synthesize(text, JOHN), "audio-stop"))
    for count in (1, 9, len(text) - 1):
        cuts = [0, *sorted(chance.sample(range(1, len(text)), count)), len(text)]
        chunks = [SynthesizeChunk(text[start:end]) for start, end in zip(cuts, cuts[1:], strict=False)]
        script = [SynthesizeStart(JOHN), *chunks, Synthesize(text, JOHN), SynthesizeStop(), "synthesize-stopped"]
        events = exchange(server, *script)
        assert others(events) == ["audio-start", "audio-stop", "synthesize-stopped"] and audio_of(events) == whole


@pytest.mark.parametrize("first", ["One moment. ", "One moment.", "One moment\n", "One moment. I", "**One moment.**"])
def test_a_sentence_is_heard_before_the_text_ends(server, first):
    script = [SynthesizeStart(), SynthesizeChunk(first), "audio-chunk", SynthesizeChunk(" 🙂"), SynthesizeStop()]
    assert others(exchange(server, *script, "synthesize-stopped")) == [
        "audio-start",
        "audio-stop",
        "synthesize-stopped",
    ]


@pytest.mark.parametrize(
    ("event", "message"),
    [
        (Synthesize("Hi", SynthesizeVoice("tf_tts/packs/built_in/voice/john")), "no voice named"),
        (Synthesize("Hi", SynthesizeVoice(speaker="al")), "no speaker named"),
        (Synthesize("a" * 10_001), "over 10,000 characters"),
        (Event("synthesize", {"text": 5}), "must be a string"),
        (Event("synthesize", {"text": "Hi", "voice": "john"}), "must be an object"),
    ],
    ids=lambda value: str(value)[:16],
)
def test_a_fault_gets_an_error_and_ends_the_connection(server, event, message):
    (error,) = exchange(server, event, "the end")
    assert error.type == "error" and message in error.data["text"]


def test_a_lull_does_not_split_a_number_and_a_stream_with_no_pieces_says_its_whole_text(server, monkeypatch):
    monkeypatch.setattr("tf_tts.text.live.LONG_LULL", (0, 0))
    whole, end = Synthesize("It is 21.5 now.", JOHN), [SynthesizeStop(), "synthesize-stopped"]
    expected = audio_of(exchange(server, whole, "audio-stop"))
    pieces = [SynthesizeChunk("It is 21."), Event("ping"), "pong", SynthesizeChunk("5 now.")]
    for middle in (pieces, [whole]):
        assert audio_of(exchange(server, SynthesizeStart(JOHN), *middle, *end)) == expected


def test_a_client_that_hangs_up_stops_its_work(server):
    before = server.metric("audio_seconds_total", voice="ljspeech") or 0
    exchange(server, Synthesize("Words go here. " * 600, SynthesizeVoice("ljspeech")), "audio-chunk")
    wait_until(lambda: server.metric("requests_total", route="wyoming", status="499"))
    assert server.metric("audio_seconds_total", voice="ljspeech") - before < 300


def test_an_event_is_refused_by_the_size_that_it_claims(server):
    for line, message in (
        (b'{"type": "synthesize", "data_length": 1000000000}', b"over 131,072"),
        (b"[]", b"not a Wy"),
        (b"Hello", b"a line of JSON"),
    ):
        with socket.create_connection((HOST, server.wyoming_port), PATIENCE) as connection:
            connection.sendall(line + b"\n")
            assert message in connection.makefile("rb").read()
