"""How workers start together, with threads on loopback for workers."""

import concurrent.futures
import socket
import time
from unittest import mock

import pytest

from tf_tts.errors import UserError
from tf_tts.training.peers import watching_peers
from tf_tts.training.settings import LaunchOptions
from tf_tts.training.topology import Topology


def on_each(work, count):
    """The future of `work(topology)` for each of so many workers."""
    sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    addresses = tuple(f"127.0.0.1:{each.getsockname()[1]}" for each in sockets)
    for each in sockets:
        each.close()
    with concurrent.futures.ThreadPoolExecutor(count) as pool:
        return [pool.submit(work, Topology(addresses, rank)) for rank in range(count)]


def test_no_worker_goes_on_while_another_still_listens_on_tensorflows_port(monkeypatch):
    close, listeners = socket.socket.__exit__, []

    def linger(listener, *error):
        if listener.getsockopt(socket.SOL_SOCKET, socket.SO_ACCEPTCONN):
            listeners.append(listener)
            time.sleep(0.3 * len(listeners))
        close(listener, *error)

    def work(topology):
        with watching_peers(topology, LaunchOptions(join_timeout=60), mock.Mock()):
            return [listener.fileno() for listener in listeners]

    monkeypatch.setattr(socket.socket, "__exit__", linger)
    assert [future.result() for future in on_each(work, 3)] == [[-1] * 3] * 3


def test_workers_must_have_as_many_devices():
    def work(topology):
        with watching_peers(topology, LaunchOptions(join_timeout=60), mock.Mock()) as await_servers:
            await_servers([4, 2][topology.rank])

    for future, message in zip(
        on_each(work, 2), ("Worker 1 .* has 2 device", "The chief .* has 4 device"), strict=True
    ):
        with pytest.raises(UserError, match=f"{message}.* --gpus"):
            future.result()
