"""OpenAI's API through its own client, and our routes."""

import base64
import io
import json

import numpy as np
import openai
import pytest
import soundfile
from prometheus_client.parser import text_string_to_metric_families

from tests.books import assert_sounds_like, decoded
from tests.servers import assert_is_speech, client_of, running
from tests.support import bundled_voice
from tf_tts import Word
from tf_tts.backends.litert.model import concurrent_calls
from tf_tts.loading import can_run
from tf_tts.packs.finding import VoiceChoice
from tf_tts.packs.given_voices import paths_by_name
from tf_tts.runtime.options import SynthesisOptions
from tf_tts.runtime.speakers import SpeakerTable
from tf_tts.serving import openai_api, speaking
from tf_tts.serving.voices import VoiceTable

TWO = "Hello there. It costs $5."
CODECS = {"mp3": "mp3", "opus": "opus", "aac": "aac", "flac": "flac", "wav": "pcm_s16le"}


@pytest.fixture(scope="module")
def server():
    with running() as started:
        yield started


@pytest.fixture(scope="module")
def speak(server):
    create = client_of(server).audio.speech.create
    return lambda **given: create(**{"model": "tts-1", "voice": "alloy", "input": "Hello there."} | given)


def pcm_of(wav):
    return soundfile.read(io.BytesIO(wav), dtype="int16")[0]


@pytest.mark.parametrize("text", ["Hello there.", TWO + " " * 1000], ids=["whole", "streamed"])
@pytest.mark.parametrize("kind", [*CODECS, "pcm", None])
def test_each_format_holds_the_librarys_speech(speak, kind, text):
    reply = speak(input=text, **{"response_format": kind} if kind else {})
    assert ("content-length" in reply.response.headers) == (text == "Hello there.")
    if kind == "pcm":
        rate, audio = 24000, np.frombuffer(reply.content, "<i2") / 32768
    else:
        codec, rate, audio = decoded(reply.content)
        assert codec == CODECS[kind or "mp3"] and reply.response.headers["content-type"].startswith("audio/")
    assert_sounds_like(audio, rate, bundled_voice("litert").synthesize(text))


@pytest.mark.parametrize("text", ["Hello there.", TWO + " " * 1000], ids=["whole", "streamed"])
@pytest.mark.parametrize(
    ("kind", "rate"), [("pcm", 16000), ("wav", 32000), ("flac", 44100), ("mp3", 48000), ("aac", 24000), ("opus", 48000)]
)
def test_each_format_comes_at_the_sample_rate_asked_for(speak, kind, rate, text):
    content = speak(input=text, response_format=kind, extra_body={"sample_rate": rate}).content
    found, audio = (rate, np.frombuffer(content, "<i2") / 32768) if kind == "pcm" else decoded(content)[1:]
    assert found == rate
    assert_sounds_like(audio, rate, bundled_voice("litert").synthesize(text))


def test_a_field_that_is_not_openais_takes_effect_or_is_named(speak):
    given = {"pitch": -2, "speaking_rate": 0.5, "seed": None, "stream": False, "lang_code": "a"}
    reply = speak(input=TWO, voice="john", speed=2, response_format="wav", extra_body=given)
    assert_is_speech(pcm_of(reply.content), "john", TWO, pitch=-2, sentence_pause=0.125)
    assert "content-length" in reply.response.headers
    assert "no effect: lang_code." in reply.response.headers["x-warnings"]


def test_openais_names_are_different_voices_of_their_own_genders_that_share_one_model():
    with concurrent_calls(1):
        table = VoiceTable(
            {name: VoiceChoice(name).find(can_run) for name in paths_by_name([])}, VoiceChoice(reference=True)
        )
    chosen = {name: openai_api._choose(table, "tts-1", name)[0] for name in openai_api.VOICES}
    assert (
        len({voice.name for voice in chosen.values()}) == len(chosen) == 13
        and chosen["alloy"].name == table.default.name == "kore"
    )
    men = {name for name, voice in chosen.items() if voice.gender == "male"}
    assert men == {"ash", "ballad", "cedar", "echo", "fable", "onyx", "verse"}
    assert len({voice.engine.acoustic._decoder for voice in chosen.values()}) == 2


def test_names_map_to_our_voices(server, speak):
    def wav(**given):
        return speak(response_format="wav", **given).content

    assert wav(voice="onyx") == wav(voice={"id": "john"}) == wav(model="john") != wav()
    assert wav() == wav(voice="nova", model="gpt-4o-mini-tts-2025-12-15", instructions="Smile") == wav(voice="bundled")
    assert_is_speech(pcm_of(wav(voice="john")), "john", "Hello there.")
    assert np.array_equal(pcm_of(speak(input=TWO, response_format="flac").content), pcm_of(wav(input=TWO)))
    models = client_of(server).models
    assert {"tts-1", "tts-1-hd", "john"} < {model.id for model in models.list()} and models.retrieve("john").created
    assert paths_by_name(["a=b/c", "runs/anna/", "exports/bo/3"]).keys() == {"a", "anna", "bo"}


def test_a_speaker_is_chosen_by_a_voices_name_or_by_ssml(server, speak, monkeypatch):
    engine, heard = server.service.voices.default.engine, []
    say = engine._say
    monkeypatch.setitem(vars(engine), "speakers", SpeakerTable({"al": np.zeros(1), "bo": np.ones(1)}))
    monkeypatch.setitem(vars(engine), "_say", lambda text, who, *rest: heard.append(who[0]) or say(text, who, *rest))
    speak(voice="bundled/bo")
    speak(voice="bo", input='<speak>A <voice name="al">b</voice> c <voice name="john">d</voice></speak>')
    assert heard == [1, 1, 0, 1]


@pytest.mark.parametrize("voice", ["bundled", "john"])
def test_speed_scales_all_of_the_audio(speak, voice):
    lengths = {
        s: len(speak(input=f"{TWO} A.", voice=voice, speed=s, response_format="pcm").content) for s in (0.25, 1, 4)
    }
    assert [speed * length / lengths[1] for speed, length in lengths.items()] == pytest.approx([1, 1, 1], abs=0.03)


def test_server_sent_events_hold_the_same_audio(speak):
    reply = speak(input=TWO, stream_format="sse")
    *deltas, done = (json.loads(event.removeprefix("data: ")) for event in reply.text.strip().split("\n\n"))
    assert {delta["type"] for delta in deltas} == {"speech.audio.delta"} and len(deltas) > 1
    assert b"".join(base64.b64decode(delta["audio"]) for delta in deltas) == speak(input=TWO).content
    assert done["type"] == "speech.audio.done" and done["usage"]["total_tokens"] > done["usage"]["input_tokens"] > 0


@pytest.mark.parametrize(
    ("given", "status", "param"),
    [
        ({"speed": 4.1}, 400, "speed"),
        ({"speed": 0}, 400, "speed"),
        ({"speed": 0.25, "extra_body": {"sentence_pause": 5}}, 400, None),
        ({"input": "a" * 4097}, 400, "input"),
        ({"input": "a" * 2_000_000}, 413, None),
        ({"input": ""}, 400, "input"),
        ({"extra_body": {"sample_rate": 4000}}, 400, "sample_rate"),
        ({"extra_body": {"sample_rate": 22050}, "response_format": "opus"}, 400, "sample_rate"),
        ({"input": 'a <break time="3000s"/>'}, 400, None),
        ({"voice": "tf_tts/packs/built_in/voice/john"}, 400, "voice"),
        ({"voice": "john/anna"}, 400, None),
        ({"model": "whisper-1"}, 404, "model"),
        ({"response_format": "ogg"}, 400, "response_format"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_errors_have_openais_shape(speak, given, status, param):
    with pytest.raises(openai.APIStatusError) as caught:
        speak(**given)
    error = caught.value
    assert (error.status_code, error.param, error.type) == (status, param, "invalid_request_error")
    assert set(error.body) == {"message", "type", "param", "code"} and 20 < len(error.body["message"]) < 300


def test_our_route_takes_every_control_and_gives_word_times(server):
    options = {"seed": 3, "pitch": -2, "speaking_rate": 1.2, "prenet_dropout": 0.25, "text_format": "markdown"}
    body = {"text": f"**{TWO}** 你", **options}
    reply, expected = json.loads(server.ask("/api/speech", body)[1]), bundled_voice("litert").synthesize(**body)
    assert_is_speech(pcm_of(base64.b64decode(reply["audio"])), "bundled", **body)
    assert [Word(**word) for word in reply["words"]] == list(expected.words) and "cannot read: 你" in reply["warnings"][
        0
    ]
    lines = [json.loads(line) for line in server.ask("/api/speech", body | {"stream": True})[1].splitlines()]
    assert len(lines) > 1 and [word for line in lines for word in line["words"]] == reply["words"]
    assert_is_speech(pcm_of(b"".join(base64.b64decode(line["audio"]) for line in lines)), "bundled", **body)
    fields = json.loads(server.ask("/openapi.json")[1])["components"]["schemas"]["TimedSpeechRequest"]["properties"]
    assert SynthesisOptions().to_json().keys() - fields.keys() == {"reference", "dialogue_voice"}


@pytest.mark.parametrize(
    ("body", "status", "message"),
    [
        ({"text": "Hi", "reference": "docs/samples/john.wav"}, 400, "no field named reference"),
        ({"text": "Hi", "voice": "tf_tts/packs/built_in/voice/john"}, 400, "Choose from: bundled, john, ljspeech."),
        ({"text": "Hi", "pitch": 13}, 400, '"pitch=13.0 must be at most 12'),
        ({"text": "Hi", "voice": "john", "attention_window": 3}, 400, "is for a Tacotron"),
        ({"text": "a" * 10_001}, 400, "at most 10,000 at a time"),
        ({"text": "Hi", "max_frames": 20_000}, 400, "at most 6000"),
        ('{"text": "é"}'.encode("latin-1"), 400, "in UTF-8"),
        ({"text": "Hi", "voice": "\ud800"}, 400, "no voice named"),
        ('{"text": "Hi", "volume": NaN}', 400, "finite"),
        ('{"text": ', 400, "Send a JSON object"),
        ("[" * 50_000, 400, "error"),
        ([b"a" * 100_000] * 2, 413, "over 131,072 bytes"),
        (None, 405, "GET /api/speech"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_bad_requests_to_our_route(server, body, status, message):
    answer = server.ask("/api/speech", body)
    assert answer[0] == status and message in answer[1].decode() and json.loads(answer[1])["error"]["message"]


def test_speech_past_the_limit_is_an_error_and_a_stream_is_left_unfinished(server, speak, monkeypatch):
    monkeypatch.setattr(speaking, "MAX_AUDIO_SECONDS", 2)
    assert server.ask("/api/speech", {"text": TWO * 2})[0] == 400
    with pytest.raises(openai.APIConnectionError):
        speak(input=f"{TWO} {TWO}")


def test_a_server_can_take_all_text_for_markdown_and_fills_a_chat_apps_menus(speak):
    with running(text_format="markdown") as server:
        for text in ("[Hello](http://a.example) `there`.", "<speak>Hello there.</speak>"):
            assert (
                client_of(server).audio.speech.create(model="tts-1", voice="alloy", input=text).content
                == speak().content
            )
        assert json.loads(server.ask("/v1/audio/voices")[1])["voices"][1]["id"] == "john"


def test_a_key_guards_all_but_the_page_and_health_and_metrics_count():
    with running(key="sesame") as server:
        paths = ("/", "/page.js", "/health", "/api/voices", "/metrics", "/v1/models", "/nowhere")
        assert [server.ask(path)[0] for path in paths] == [200] * 3 + [401] * 4
        with pytest.raises(openai.AuthenticationError):
            client_of(server, "wrong").models.list()
        reply = client_of(server, "sesame").audio.speech.create(
            model="tts-1", voice="john", input=TWO, response_format="wav"
        )
        key = {"Authorization": "Bearer sesame"}
        assert [voice["sample_rate"] for voice in json.loads(server.ask("/api/voices", **key)[1])["voices"]][:2] == [
            16000,
            22050,
        ]
        families = text_string_to_metric_families(server.ask("/metrics", **key)[1].decode())
        values = {(each.name, *each.labels.values()): each.value for family in families for each in family.samples}
    assert (
        values["tf_tts_requests_total", "/v1/audio/speech", "200"] == values["tf_tts_first_audio_seconds_count",] == 1
    )
    assert values["tf_tts_requests_total", "other", "401"] == 5
    assert values["tf_tts_audio_seconds_total", "john"] == pytest.approx(len(pcm_of(reply.content)) / 22050)
