"""Announcing the Wyoming port by zeroconf, so that Home Assistant offers to add it."""

import asyncio
import contextlib
import ipaddress
import logging
import socket

import ifaddr
import zeroconf
from zeroconf.asyncio import AsyncServiceInfo, AsyncZeroconf

log = logging.getLogger(__name__)

SERVICE = "_wyoming._tcp.local."
_MULTICAST_DNS = ("224.0.0.251", 5353)


def _addresses(listening: str) -> list[str]:
    """Home Assistant takes one of them, so a container's bridge must not be among them if there is a better one."""
    if not (address := ipaddress.ip_address(listening)).is_unspecified:
        return [listening]
    if address.version == 4:
        with contextlib.suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
            probe.connect(_MULTICAST_DNS)  # which sends nothing, and finds the route
            return [probe.getsockname()[0]]
    own = (
        ipaddress.ip_address(ip.ip if isinstance(ip.ip, str) else ip.ip[0])
        for each in ifaddr.get_adapters()
        for ip in each.ips
    )
    return [str(ip) for ip in own if ip.version == address.version and not (ip.is_loopback or ip.is_link_local)]


async def announce(listening: str, port: int, stopping: asyncio.Future[None]) -> None:
    """Until the server stops. Home Assistant knows a service by its name, so that is the same at each start."""
    name = f"tf-tts-{socket.gethostname().partition('.')[0][:40]}-{port}"
    async with contextlib.AsyncExitStack() as stack:
        try:
            if not (addresses := _addresses(listening)):
                raise OSError("this machine has no network")
            responder = await stack.enter_async_context(AsyncZeroconf(interfaces=addresses))
            info = AsyncServiceInfo(
                SERVICE, f"{name}.{SERVICE}", port, parsed_addresses=addresses, server=f"{name}.local."
            )
            await responder.async_register_service(info, allow_name_change=True)
            log.info("Announced Wyoming by zeroconf, as %s at %s", name, ", ".join(addresses))
        except (OSError, RuntimeError, zeroconf.Error) as error:
            log.warning("Cannot announce Wyoming by zeroconf (%s). Add it to Home Assistant by its address.", error)
        await asyncio.wait([stopping])
