"""The HTTP application: the APIs, and the page."""

import asyncio

from fastapi import FastAPI
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp

from tf_tts.serving import openai_api, own_api, page_files, stream_api
from tf_tts.serving.errors import add_error_handlers
from tf_tts.serving.gate import Gate
from tf_tts.serving.hosts import AllowedHosts
from tf_tts.serving.speaking import Service

_REPORTING_HEADERS = ("x-warnings", "x-words-left-out", "retry-after")


def make_app(service: Service, key: str, hosts: AllowedHosts, stopping: asyncio.Future[None]) -> ASGIApp:
    app = FastAPI(title="tf_tts", docs_url=None, redoc_url=None)  # those pages load their scripts from the internet
    app.include_router(openai_api.routes(service))
    app.include_router(own_api.routes(service))
    app.include_router(stream_api.routes(service, stopping))
    app.include_router(page_files.routes())
    add_error_handlers(app)
    origins = service.settings.origins
    app.add_middleware(Gate, service.metrics, hosts, origins, key, {*page_files.PAGE, "/health"}, stopping)
    if not origins:
        return app
    # Around all else, since a preflight has no key, and a page should be able to read an error too.
    return CORSMiddleware(app, origins, ("GET", "HEAD", "POST"), ("*",), expose_headers=_REPORTING_HEADERS)
