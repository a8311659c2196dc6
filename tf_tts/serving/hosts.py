"""The Host headers that a server answers.

A web page can point its own name at 127.0.0.1, and so reach a server there (DNS rebinding). The Host header shows it.
"""

import ipaddress
import re
from collections.abc import Iterable

_HOST = re.compile(r"(?:\[(?P<address>[0-9a-f:.]+)\]|(?P<name>[a-z0-9_.-]+?)\.?)(?::\d*)?")


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def host_name(written: str) -> str | None:
    """In one spelling, and without its port. None if it is no name or address."""
    if not (address := _address(written)):
        if not (match := _HOST.fullmatch(written.lower())):
            return None
        if match["name"]:
            return match["name"]
        address = _address(match["address"])
    return str(address) if address else None


def is_loopback(name: str) -> bool:
    return name == "localhost" or bool((address := _address(name)) and address.is_loopback)


class AllowedHosts:
    """A server that other machines can reach has names that it cannot know, so it checks only if it is given some."""

    def __init__(self, address: str, host: str, added: Iterable[str]) -> None:
        """`address` is the one that it listens on, and `host` is how that was named."""
        names = {host_name(name) for name in added}
        self._checks, self._names = bool(names) or is_loopback(address), {*names, host_name(host)}

    def allows(self, header: str, reached: str) -> bool:
        """`reached` is the address to which the client connected."""
        if not self._checks:
            return True
        name = host_name(header)
        return name is not None and (is_loopback(name) or name in self._names or name == host_name(reached))
