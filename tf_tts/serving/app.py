"""The HTTP application: both APIs, and the page."""

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import Path

from fastapi import FastAPI, Response

from tf_tts.serving import openai_api, own_api
from tf_tts.serving.errors import add_error_handlers
from tf_tts.serving.gate import Gate
from tf_tts.serving.hosts import AllowedHosts
from tf_tts.serving.speaking import Service

_PAGE = {
    "/": ("index.html", "text/html"),
    "/page.js": ("page.js", "text/javascript"),
    "/clip.js": ("clip.js", "text/javascript"),
    "/page.css": ("page.css", "text/css"),
}
_PAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; media-src blob:; frame-ancestors 'none'",
    "Cache-Control": "no-cache",
}


def _file_route(name: str, media_type: str) -> Callable[[], Awaitable[Response]]:
    content = Path(__file__).with_name("page").joinpath(name).read_bytes()

    async def send() -> Response:
        return Response(content, headers=_PAGE_HEADERS, media_type=media_type)

    return send


def make_app(service: Service, key: str, hosts: AllowedHosts, stopping: asyncio.Future[None]) -> FastAPI:
    app = FastAPI(title="tf_tts", docs_url=None, redoc_url=None)  # those pages load their scripts from the internet
    app.include_router(openai_api.routes(service))
    app.include_router(own_api.routes(service))
    for path, file in _PAGE.items():
        app.add_api_route(path, _file_route(*file), methods=["GET", "HEAD"], include_in_schema=False)
    add_error_handlers(app)
    app.add_middleware(Gate, service.metrics, hosts, key, {*_PAGE, "/health"}, stopping)
    return app
