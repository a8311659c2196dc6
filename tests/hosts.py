"""Hosts on one switch, each a network namespace that has no name and no way out, and ends with the test."""

import contextlib
import os
import shutil
import subprocess
from pathlib import Path

from tests.support import require
from tests.training.forks import enter, parent

SWITCH = "192.0.2.254"


class Network:
    def __init__(self, switch, hosts):
        self._switch, self.namespaces = switch, hosts
        self.addresses = [f"192.0.2.{index + 1}" for index in range(len(hosts))]
        # With no address of its own, the bridge would take a port's, and change it when that host is unplugged.
        bridge = "link add br0 up address 02:00:00:00:00:fe type bridge"
        _ip(switch, "link set lo up", bridge, f"address add {SWITCH}/24 dev br0")
        for index, (host, address) in enumerate(zip(hosts, self.addresses, strict=True)):
            _ip(switch, f"link add port{index} up master br0 type veth peer eth0 netns {host}")
            _ip(host, "link set lo up", "link set eth0 up", f"address add {address}/24 dev eth0")

    def bytes_sent(self, host):
        counters = Path(self.namespaces[host]).parents[1] / "net/dev"
        return int(counters.read_text().partition("eth0:")[2].split()[8])

    def unplugged(self, host):
        """Packets vanish, and neither end is told."""
        return self._changed([f"link set port{host} nomaster"], [f"link set port{host} master br0"])

    def cut_between(self, *hosts):
        """These still reach all the others."""
        change, undo = ([f"link set port{h} type bridge_slave isolated {on}" for h in hosts] for on in ("on", "off"))
        return self._changed(change, undo)

    def cut_from_switch(self, host):
        """It still reaches the other hosts, but no server at `SWITCH`."""
        return self._changed(*([f"route {verb} blackhole {self.addresses[host]}"] for verb in ("add", "delete")))

    @contextlib.contextmanager
    def _changed(self, change, undo):
        _ip(self._switch, *change)
        try:
            yield
        finally:
            _ip(self._switch, *undo)
            for host in self.namespaces:
                _ip(host, "neighbour flush all")


def _ip(namespace, *commands):
    subprocess.run(
        ["nsenter", f"--net={namespace}", "ip", "-batch", "-"], input="\n".join(commands), text=True, check=True
    )


@contextlib.contextmanager
def network_of(hosts):
    """The block runs on the switch, so that the hosts can reach a server that it starts."""
    require(all(map(shutil.which, ("ip", "unshare", "nsenter"))), "iproute2, unshare and nsenter")
    probe = "ip link add br0 type bridge && ip link add port0 master br0 type veth peer eth0"
    require(not subprocess.call(["unshare", "--net", "sh", "-c", probe]), "root, for network namespaces with a bridge")
    parent()  # now, or it would stay on this switch, and later tests' commands with it
    with contextlib.ExitStack() as stack:
        namespaces = []
        for _ in range(1 + hosts):
            holder = subprocess.Popen(
                ["unshare", "--net", "sh", "-c", "echo; read line"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
            )
            stack.enter_context(holder).stdout.readline()
            namespaces.append(f"/proc/{holder.pid}/ns/net")
        network = Network(namespaces[0], namespaces[1:])
        home = stack.enter_context(open("/proc/thread-self/ns/net"))
        stack.callback(enter, f"/proc/{os.getpid()}/fd/{home.fileno()}")
        enter(namespaces[0])
        yield network
