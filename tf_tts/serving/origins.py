"""The origins of the web pages that may call a server."""

import re
from collections.abc import Collection

ANY = "*"
_ORIGIN = re.compile(r"(?P<scheme>[a-z][a-z\d+.-]*)://(?P<host>[a-z\d_.-]+|\[[\da-f:.]+\])(?::(?P<port>\d+))?/?")
_USUAL_PORTS = {"http": "80", "https": "443"}


def origin(written: str) -> str | None:
    """As a browser writes it. None if it is no origin."""
    if not (match := _ORIGIN.fullmatch(written.lower())):
        return ANY if written == ANY else None
    port = "" if match["port"] in (None, _USUAL_PORTS.get(match["scheme"])) else f":{match['port']}"
    return f"{match['scheme']}://{match['host']}{port}"


def may_connect(sent: str | None, host: str, allowed: Collection[str]) -> bool:
    """A browser lets any page open a WebSocket, and only tells the server whose it is. Other clients send no origin."""
    if sent is None or ANY in allowed:
        return True
    own = origin(f"{sent.partition(':')[0]}://{host}")
    return (found := origin(sent)) is not None and (found in allowed or found == own)
