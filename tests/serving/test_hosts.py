"""The Host header, by which a server on loopback tells its own clients from a web page's."""

import json

import pytest

from tests.servers import running
from tests.support import run
from tf_tts.serving.hosts import AllowedHosts

OWN = ["localhost", "LocalHost:8000", "localhost.", "127.0.0.1:8000", "127.0.0.2", "[::1]:80", "[::ffff:127.0.0.1]"]
OTHERS = ["a.example", "localhost.a.example", "127.0.0.1.a.example:8000", "localhost@a.example", "0.0.0.0", "[::1", ""]


def test_a_server_on_loopback_refuses_other_hosts_on_every_route():
    with running(allow_host=["TTS.example:443", "fd00::1"]) as added, running(key="sesame") as server:
        assert {server.ask("/health", Host=host)[0] for host in OWN} == {200}
        assert {each.ask("/health", Host=host)[0] for host in OTHERS for each in (server, added)} == {403}
        for path, body in (("/", None), ("/metrics", None), ("/nowhere", None), ("/api/speech", {"text": "Hi"})):
            status, reply = server.ask(path, body, Host="tts.example:8000", Authorization="Bearer sesame")
            assert status == 403 and json.loads(reply)["error"]["message"].endswith("--allow_host=tts.example")
        assert {added.ask("/health", Host=host)[0] for host in ("tts.example", "[FD00:0::1]:80", *OWN)} == {200}


@pytest.mark.parametrize(
    ("address", "host", "added", "allowed"),
    [
        ("::1", "::1", [], ["localhost"]),
        ("127.0.1.1", "desk", [], ["localhost", "desk"]),
        ("0.0.0.0", "0.0.0.0", [], ["localhost", "desk", "tts.example", "192.0.2.1", "192.0.2.2"]),
        ("0.0.0.0", "0.0.0.0", ["tts.example"], ["localhost", "tts.example", "192.0.2.1"]),
    ],
)
def test_a_server_that_other_machines_reach_checks_only_if_it_is_given_names(address, host, added, allowed):
    hosts, reached = AllowedHosts(address, host, added), "192.0.2.1" if address == "0.0.0.0" else address
    names = ["localhost", "desk", "tts.example", "192.0.2.1", "192.0.2.2"]
    assert [name for name in names if hosts.allows(name, reached)] == allowed


@pytest.mark.parametrize("name", ["https://tts.example", "*", "a.example,b.example", ""])
def test_allow_host_takes_only_a_name(name, capsys):
    run("serve", "--port=0", "--allow_host=a.example", f"--allow_host={name}", status=2)
    assert f"--allow_host={name} is not a host name" in capsys.readouterr().err
