"""The routes of the web page's files."""

from collections.abc import Awaitable, Callable
from pathlib import Path

from fastapi import APIRouter, Response

PAGE = {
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


def routes() -> APIRouter:
    router = APIRouter()
    for path, file in PAGE.items():
        router.add_api_route(path, _file_route(*file), methods=["GET", "HEAD"], include_in_schema=False)
    return router
