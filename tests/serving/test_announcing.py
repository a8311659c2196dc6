"""Zeroconf, in a network namespace of the test's own."""

import shutil
import subprocess
import sys

from tests.support import ROOT, require

NETWORK = """
ip link set lo up
ip link add ours type veth peer name theirs
ip address add 192.0.2.1/24 dev ours
ip link set ours up
ip link set theirs up
ip route add default dev ours
exec "$@"
"""
BROWSE = """
import queue, signal, socket, subprocess, sys, zeroconf
kind, changes = "_wyoming._tcp.local.", queue.Queue()
with zeroconf.Zeroconf(["192.0.2.1"]) as browser:
    zeroconf.ServiceBrowser(browser, kind, [lambda name, state_change, **_: changes.put((state_change.name, name))])
    serve = [sys.executable, "-m", "tf_tts.serve", "--voice=john", "--port=0", "--wyoming_port"]
    flags = ["1"], ["2", "--host=0.0.0.0", "--nozeroconf"], ["3", "--host=0.0.0.0"]
    servers = [subprocess.Popen(serve + each, stderr=subprocess.PIPE) for each in flags]
    try:
        assert all(any(b"Serving" in line for line in server.stderr) for server in servers)
        change, name = changes.get(timeout=60)
        info = browser.get_service_info(kind, name, 60_000)
        socket.create_connection((info.parsed_addresses()[0], info.port)).close()
        print(change, info.parsed_addresses(), info.port)
    finally:
        for server in servers:
            server.send_signal(signal.SIGTERM)
    print([server.wait(60) for server in servers])
    while (change := changes.get(timeout=60))[0] == "Updated":
        pass
    print(change == ("Removed", name))
"""


def test_wyoming_is_announced_only_off_loopback_and_withdrawn_at_the_end():
    namespace = ["unshare", "--map-root-user", "--net"]
    require(shutil.which("ip") and shutil.which("unshare"), "iproute2 and unshare")
    require(not subprocess.run([*namespace, "true"]).returncode, "network namespaces")
    command = [*namespace, "sh", "-ec", NETWORK, "sh", sys.executable, "-c", BROWSE]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=300)
    assert done.stdout.splitlines() == ["Added ['192.0.2.1'] 3", "[0, 0, 0]", "True"], done.stderr
