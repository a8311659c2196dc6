"""OpenAI's speech API."""

import base64
import dataclasses
import json
import time
from collections.abc import Iterator
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Response
from pydantic import BaseModel, ConfigDict, Field, create_model

from tf_tts.runtime.options import MAX_SENTENCE_PAUSE, RATES, SynthesisOptions
from tf_tts.serving.clones import PREFIX
from tf_tts.serving.controls import CONTROLS, given_controls
from tf_tts.serving.encoding import REPLY_FORMATS, FormatName, ReplyEncoder
from tf_tts.serving.errors import RequestError
from tf_tts.serving.report import Report
from tf_tts.serving.responses import StepResponse
from tf_tts.serving.scheduler import Step
from tf_tts.serving.speaking import Service, SpeechJob
from tf_tts.serving.voices import ServedVoice, VoiceTable

MODELS = ("tts-1", "tts-1-hd", "gpt-4o-mini-tts")
_WOMEN = {"alloy": "kore", "coral": "sarah", "marin": "lily", "nova": "heart", "sage": "emma", "shimmer": "isabella"}
_MEN = {
    "ash": "puck", "ballad": "daniel", "cedar": "john", "echo": "eric", "fable": "fable", "onyx": "michael",
    "verse": "george",
}  # fmt: skip
VOICES = _WOMEN | _MEN  # the built-in voice for each of OpenAI's
_MAX_INPUT = 4096
# libsndfile cannot read a FLAC of unstated length, so one that is quick to make is sent whole.
_WHOLE_FLAC_CHARACTERS = 1000


class VoiceId(BaseModel):
    id: str


class _Speech(BaseModel):
    model_config = ConfigDict(extra="allow")  # clients send other servers' fields, and must still get speech

    model: str
    input: Annotated[str, Field(min_length=1, max_length=_MAX_INPUT)]
    voice: str | VoiceId
    instructions: Annotated[str | None, Field(max_length=_MAX_INPUT, description="Has no effect.")] = None
    response_format: FormatName | None = "mp3"
    speed: Annotated[float | None, Field(ge=0.25, le=4, allow_inf_nan=False)] = 1.0
    stream_format: Literal["audio", "sse"] | None = "audio"
    # This is not OpenAI's, but other servers have it.
    stream: Annotated[bool | None, Field(description="If false, the reply comes whole.")] = True


# Here null stands for the default, as it does in OpenAI's own fields.
_CONTROLS: dict[str, Any] = {name: (kind | None, field) for name, (kind, field) in CONTROLS.items()}
SpeechRequest: Any = create_model("SpeechRequest", __base__=_Speech, **_CONTROLS)


def _require_model(voices: VoiceTable, name: str) -> None:
    """A dated snapshot of a model counts as that model."""
    if name not in voices.voices and name not in MODELS and not name.startswith(tuple(f"{each}-" for each in MODELS)):
        message = f"There is no model named {name[:80]!r}. Choose from: {', '.join([*MODELS, *voices.voices])}."
        raise RequestError(message, "model", 404, "model_not_found")


def _choose(voices: VoiceTable, model: str, wanted: str) -> tuple[ServedVoice, str | None]:
    """A voice and its speaker. OpenAI's names yield to a `model` that names one of ours."""
    name, _, speaker = wanted.partition("/")
    if name in voices.voices or name.startswith(PREFIX):
        return voices.named(name), speaker or None
    chosen = voices.voices.get(model)
    if wanted in (chosen or voices.default).engine.speakers.names:
        return chosen or voices.default, wanted
    if (name := wanted.lower()) in VOICES:
        # Clients send "alloy" when nobody chose, and a user's own voice, which has no gender, answers to all.
        if not chosen and voices.default.gender and name != "alloy":
            alike = voices.like(VOICES[name]) or voices.like("female" if name in _WOMEN else "male")
            chosen = alike and alike.as_default()
        return chosen or voices.default.as_default(), None
    message = f"There is no voice named {wanted[:80]!r}. Choose from: {', '.join([*voices.voices, *VOICES])}."
    raise RequestError(message, "voice", code="invalid_value")


def _event(**fields: Any) -> bytes:
    return f"data: {json.dumps(fields)}\n\n".encode()


def _options(service: Service, voice: ServedVoice, request: _Speech, speaker: str | None) -> SynthesisOptions:
    """`speed` multiplies the speaking rate, and shortens the pauses to match."""
    given = REPLY_FORMATS[request.response_format or "mp3"].with_rate(given_controls(request))
    if speaker and given.setdefault("speaker", speaker) != speaker:
        raise RequestError("The voice names one speaker, and speaker another. Give one of them.", "speaker")
    options, speed = service.options(voice, given), request.speed or 1
    if speed == 1:
        return options
    rate, pause = options.speaking_rate * speed, options.sentence_pause / speed
    if "speaking_rate" not in given:  # a client cannot know the server's default
        rate = min(max(rate, RATES[0]), RATES[1])
    if "sentence_pause" not in given:
        pause = min(pause, MAX_SENTENCE_PAUSE)
    return dataclasses.replace(options, speaking_rate=rate, sentence_pause=pause)


def _job(
    service: Service, voice: ServedVoice, request: _Speech, options: SynthesisOptions, report: Report
) -> Iterator[Step]:
    name = request.response_format or "mp3"
    others = {"instructions": request.instructions or None, **(request.model_extra or {})}
    if ignored := [field for field, value in others.items() if value is not None]:
        report.warnings.append(f"These fields have no effect: {', '.join(ignored)}. /openapi.json lists those that do.")
    job, frames = SpeechJob(service, voice, request.input, options, report), 0
    is_short_flac = name == "flac" and len(request.input) <= _WHOLE_FLAC_CHARACTERS
    whole = job.is_one_part or is_short_flac or request.stream is False
    encoder = ReplyEncoder(REPLY_FORMATS[name], job.rate, whole=whole)
    for content, parts, last in job.encoded(encoder, streamed=not whole):
        if request.stream_format == "sse":
            frames += sum(len(part.mel) for part in parts)
            content = content and _event(type="speech.audio.delta", audio=base64.b64encode(content).decode())
            if last:  # our tokens are symbols and frames
                symbols = sum(len(segment.ids) for segment in job.parsed.segments)
                usage = {"input_tokens": symbols, "output_tokens": frames, "total_tokens": symbols + frames}
                content += _event(type="speech.audio.done", usage=usage, **report.fields())
        yield Step(content, last)


def routes(service: Service) -> APIRouter:
    router, voices, started = APIRouter(prefix="/v1"), service.voices, int(time.time())

    def described(name: str) -> dict[str, Any]:
        return {"id": name, "object": "model", "created": started, "owned_by": "tf_tts"}

    @router.post("/audio/speech")
    async def create_speech(request: SpeechRequest) -> Response:
        _require_model(voices, request.model)
        voice, speaker = _choose(voices, request.model, getattr(request.voice, "id", str(request.voice)))
        audio_type = REPLY_FORMATS[request.response_format or "mp3"].media_type
        media_type = "text/event-stream" if request.stream_format == "sse" else audio_type
        report = Report(service.metrics, voice.name)
        job = _job(service, voice, request, _options(service, voice, request, speaker), report)
        return StepResponse(service.scheduler, job, media_type, report)

    @router.get("/models")
    async def list_models() -> dict[str, Any]:
        return {"object": "list", "data": [described(name) for name in dict.fromkeys([*MODELS, *voices.voices])]}

    @router.get("/models/{model}")
    async def retrieve_model(model: str) -> dict[str, Any]:
        _require_model(voices, model)
        return described(model)

    # Not OpenAI's, but chat apps ask other servers for these to fill their menus.
    @router.get("/audio/voices")
    async def menu_of_voices() -> dict[str, Any]:
        return {"voices": [{"id": name, "name": name} for name in voices.voices]}

    @router.get("/audio/models")
    async def menu_of_models() -> dict[str, Any]:
        return {"models": [{"id": name, "name": name} for name in MODELS]}

    return router
