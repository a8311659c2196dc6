"""The HTTP application: both APIs, and the page."""

import asyncio

from fastapi import FastAPI

from tf_tts.serving import openai_api, own_api, page_files
from tf_tts.serving.errors import add_error_handlers
from tf_tts.serving.gate import Gate
from tf_tts.serving.hosts import AllowedHosts
from tf_tts.serving.speaking import Service


def make_app(service: Service, key: str, hosts: AllowedHosts, stopping: asyncio.Future[None]) -> FastAPI:
    app = FastAPI(title="tf_tts", docs_url=None, redoc_url=None)  # those pages load their scripts from the internet
    app.include_router(openai_api.routes(service))
    app.include_router(own_api.routes(service))
    app.include_router(page_files.routes())
    add_error_handlers(app)
    app.add_middleware(Gate, service.metrics, hosts, key, {*page_files.PAGE, "/health"}, stopping)
    return app
