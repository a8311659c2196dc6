"""The routes of the web page's files."""

from collections.abc import Awaitable, Callable
from pathlib import Path

from fastapi import APIRouter, Response

_FOLDER = Path(__file__).with_name("page")
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
PAGE = {"/" + file.name.removesuffix("index.html"): file for file in _FOLDER.iterdir() if file.suffix in _MEDIA_TYPES}
_PAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "Cache-Control": "no-cache",
}


def _file_route(file: Path) -> Callable[[], Awaitable[Response]]:
    content = file.read_bytes()

    async def send() -> Response:
        return Response(content, headers=_PAGE_HEADERS, media_type=_MEDIA_TYPES[file.suffix])

    return send


def routes() -> APIRouter:
    router = APIRouter()
    for path, file in PAGE.items():
        router.add_api_route(path, _file_route(file), methods=["GET", "HEAD"], include_in_schema=False)
    return router
