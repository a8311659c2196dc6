"""Our own routes: the voices, clones, speech with word times and every control, health, and metrics."""

import base64
import json
from collections.abc import Iterator
from typing import Annotated, Any

import prometheus_client
from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, ConfigDict, Field, create_model

from tf_tts.audio.recordings import Upload
from tf_tts.runtime.options import SynthesisOptions
from tf_tts.serving.controls import CONTROLS, given_controls
from tf_tts.serving.encoding import REPLY_FORMATS, FormatName, ReplyEncoder
from tf_tts.serving.errors import RequestError
from tf_tts.serving.report import Report
from tf_tts.serving.responses import StepResponse
from tf_tts.serving.scheduler import Step
from tf_tts.serving.settings import CLONES_PATH, MAX_CHARACTERS
from tf_tts.serving.speaking import Service, SpeechJob
from tf_tts.serving.voices import ServedVoice

_CLIP_TYPES = ("audio/", "video/", "application/octet-stream")


class _Text(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    text: Annotated[str, Field(max_length=MAX_CHARACTERS)]
    voice: Annotated[str | None, Field(description="By default, the first.")] = None
    format: FormatName = "wav"
    stream: Annotated[bool, Field(description="A line of JSON for each part, as it is made.")] = False


TimedSpeechRequest: Any = create_model("TimedSpeechRequest", __base__=_Text, **CONTROLS)


def _job(
    service: Service, voice: ServedVoice, request: _Text, options: SynthesisOptions, report: Report
) -> Iterator[Step]:
    job, kind = SpeechJob(service, voice, request.text, options, report), REPLY_FORMATS[request.format]
    if any(sign.isalpha() for word in report.unreadable for sign in word):  # it has words, unlike "..." or an emoji
        voice.engine.front_end.require_speech(job.parsed, request.text)
    encoder = ReplyEncoder(kind, job.rate, whole=not request.stream)
    words: list[dict[str, Any]] = []
    samples = 0
    for content, parts, last in job.encoded(encoder, streamed=request.stream):
        words += [word._asdict() for part in parts for word in part.words]
        samples += sum(len(part.audio) for part in parts)
        if not (request.stream or last):
            yield Step(b"")
            continue
        reply = {"audio": base64.b64encode(content).decode(), "words": words, "seconds": samples / job.rate}
        reply |= {"sample_rate": kind.whole.rate_for(job.rate), "truncated": report.truncated}
        reply |= {"dropped": report.dropped, "unreadable": report.unreadable, "warnings": report.warnings}
        yield Step(json.dumps(reply | {"done": last}).encode() + b"\n", last)
        words = []


def _described(voice: ServedVoice) -> dict[str, Any]:
    engine = voice.engine
    return {
        "name": voice.name,
        "description": voice.description,
        "language": engine.front_end.language,
        "sample_rate": engine.audio.sample_rate,
        "speakers": engine.speakers.names,
        "takes_pitch": engine.vocoder.shifts,
    }


def routes(service: Service) -> APIRouter:
    router = APIRouter()

    @router.post("/api/speech")
    async def speak(request: TimedSpeechRequest) -> Response:
        voice = service.voices.named(request.voice)
        options = service.options(voice, REPLY_FORMATS[request.format].with_rate(given_controls(request)))
        report = Report(service.metrics, voice.name)
        media_type = "application/x-ndjson" if request.stream else "application/json"
        return StepResponse(service.scheduler, _job(service, voice, request, options, report), media_type, report)

    @router.post(CLONES_PATH)
    async def clone(request: Request) -> dict[str, str]:
        """The body is an audio file of one person, who has agreed to it. The reply names a `voice` like theirs."""
        if not service.settings.uploads:
            raise RequestError("This server takes no clips. Start it without --nouploads.", None, 403, "uploads_off")
        # Any web page may post other types here without the browser asking us first.
        if not request.headers.get("content-type", "").lower().startswith(_CLIP_TYPES):
            message = "Send the file itself as the body, with the header Content-Type: application/octet-stream."
            raise RequestError(message, None, 415, "unsupported_media_type")
        clip = Upload(await request.body())
        with service.scheduler.admitted():
            return {"voice": await service.scheduler.run(lambda: service.voices.clones.add(clip))}

    @router.get("/api/voices")
    async def list_voices() -> dict[str, Any]:
        voices = [_described(voice) for voice in service.voices.voices.values()]
        limits = {"takes_clips": service.settings.uploads, "max_characters": MAX_CHARACTERS}
        defaults = SynthesisOptions(**service.defaults, text_format=service.settings.text_format)
        return {"voices": voices, **limits, "defaults": {name: getattr(defaults, name) for name in CONTROLS}}

    @router.head("/health", include_in_schema=False)
    @router.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    @router.get("/metrics")
    async def metrics() -> Response:
        content = prometheus_client.generate_latest(service.metrics.registry)
        return Response(content, headers={"content-type": prometheus_client.CONTENT_TYPE_LATEST})

    return router
