"""Heartbeats between all of a cluster's workers, so that each learns which one is lost, and how.

Threads send them, so a worker that is busy is not taken for dead. Every pair has a connection, as an all-reduce also
hangs on a link that is cut between just two. They are made on the workers' own ports before TensorFlow's servers take
those over, so a cluster needs no further port.
"""

import collections
import contextlib
import json
import logging
import socket
import threading
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from typing import BinaryIO

from tf_tts.errors import UserError
from tf_tts.training.abort import MISTAKE, UNFINISHED, Abort
from tf_tts.training.settings import LaunchOptions
from tf_tts.training.topology import Topology

log = logging.getLogger(__name__)

_BEAT_SECONDS = 0.5
_MOST_NAMED = 5
_FINISHED = "finished"
_RESUME = "Run the same command again on every worker, to go on from the last checkpoint."


@contextlib.contextmanager
def watching_peers(topology: Topology, options: LaunchOptions, abort: Abort) -> Iterator[Callable[[int], None]]:
    """The block begins once all workers have joined, and ends on all together. If one is lost or fails, all abort.

    It yields a function that waits for the others' TensorFlow servers. Call it with this worker's number of devices.
    """
    if not topology.is_cluster:
        yield lambda devices: None
        return
    # Setting up devices can hold the GIL, and so the heartbeats, for long.
    peers = _Peers(topology, max(options.join_timeout, options.heartbeat_timeout), abort)

    def await_servers(devices: int) -> None:
        for rank, theirs in peers.barrier("serving", devices).items():
            if theirs != devices:  # TensorFlow takes every worker to have as many as this one
                raise UserError(
                    f"{_capital(topology.name(rank))} has {theirs} device(s), and {topology.name(topology.rank)} has "
                    f"{devices}. Give every worker as many, by --gpus or by srun's --gpus-per-task."
                )
        peers.timeout = options.heartbeat_timeout

    abort.notify = peers.report
    try:
        peers.join(options.join_timeout)
        peers.barrier("joined")  # or TensorFlow could call a port on which `join` still listens
        yield await_servers
        peers.barrier(_FINISHED)  # the rest may still need this worker's server
    except KeyboardInterrupt:
        peers.report(f"It was interrupted. {_RESUME}", UNFINISHED)
        raise
    except BaseException as error:
        peers.report(str(error) if isinstance(error, UserError) else f"{error!r}. Its own output says more.", MISTAKE)
        raise
    finally:
        peers.close()


class _Peers:
    """A message is a line of JSON, and a heartbeat an empty line."""

    def __init__(self, topology: Topology, timeout: float, abort: Abort) -> None:
        self._topology, self.timeout, self._abort = topology, timeout, abort
        self._others = set(range(len(topology.addresses))) - {topology.rank}
        self._cluster_id = zlib.crc32(" ".join(topology.addresses).encode())
        self._connections: dict[int, socket.socket] = {}
        self._silence: dict[int, float] = {}  # in seconds
        self._dial_errors: dict[int, str] = {}
        self._arrived: dict[str, dict[int, int]] = collections.defaultdict(dict)  # by barrier, then by rank
        self._changed, self._closed = threading.Condition(), threading.Event()

    def join(self, timeout: float) -> None:
        """Each worker calls those before it, and takes calls from those after it."""
        log.info("Waiting up to %g s for %d other worker(s).", timeout, len(self._others))
        deadline = time.monotonic() + timeout
        with self._listen() as listener:
            _start(self._beat)
            for rank in range(self._topology.rank):
                _start(self._dial, rank)
            listener.settimeout(0.1)
            while missing := self._others - set(self._connections):
                if time.monotonic() > deadline:
                    causes = sorted({self._dial_errors[rank] for rank in missing if rank in self._dial_errors})
                    raise UserError(
                        f"No connection to {self._names(missing)} after {timeout:g} s"
                        f"{': ' * bool(causes)}{'; '.join(causes)}. Start every worker with the same list of "
                        "addresses, and check the network. To wait longer, raise --join_timeout."
                    )
                with contextlib.suppress(TimeoutError, ConnectionError):
                    _start(self._talk, listener.accept()[0])

    def barrier(self, name: str, value: int = 0) -> dict[int, int]:
        """Waits for all the others, and returns the `value` that each gave."""
        self._send(_line(barrier=name, value=value))
        with self._changed:
            self._changed.wait_for(lambda: set(self._arrived[name]) == self._others)
        return self._arrived[name]

    def report(self, message: str, status: int) -> None:
        """Tells the others why this worker stops. One that passes on another's report sends that as it came."""
        if not self._closed.is_set():
            self._closed.set()
            self._send(
                _line(message=f"{_capital(self._names([self._topology.rank]))} stopped: {message}", status=status)
            )

    def close(self) -> None:
        self._closed.set()
        for connection in list(self._connections.values()):
            with contextlib.suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def _listen(self) -> socket.socket:
        """On every interface, as TensorFlow's server does."""
        port, both = self._topology.endpoint(self._topology.rank)[1], socket.has_dualstack_ipv6()
        try:
            family = socket.AF_INET6 if both else socket.AF_INET
            return socket.create_server(("", port), family=family, backlog=socket.SOMAXCONN, dualstack_ipv6=both)
        except OSError as error:
            raise UserError(
                f"Cannot listen on port {port}: {error.strerror}. "
                "Stop any earlier worker on this machine, or choose another port in TF_CONFIG or by --slurm_port."
            ) from error

    def _dial(self, rank: int) -> None:
        while rank not in self._connections and not self._closed.is_set():
            try:
                connection = socket.create_connection(self._topology.endpoint(rank), timeout=5)
            except OSError as error:
                self._dial_errors[rank] = error.strerror or str(error)
            else:
                self._talk(connection)
                self._dial_errors[rank] = "something else answers there"
            time.sleep(_BEAT_SECONDS)

    def _talk(self, connection: socket.socket) -> None:
        with connection, connection.makefile("rb") as lines:
            if (rank := self._greet(connection, lines)) is None:
                return
            with contextlib.suppress(OSError):
                for line in lines:
                    self._silence[rank] = 0.0
                    if line.strip() and line.endswith(b"\n"):
                        self._receive(rank, line)
            if rank not in self._arrived[_FINISHED] and not self._closed.is_set():
                cause = "its connection closed, so it was killed or it crashed"
                self._abort(f"Lost {self._names([rank])}: {cause}. {_RESUME}", UNFINISHED)

    def _greet(self, connection: socket.socket, lines: BinaryIO) -> int | None:
        """The other's rank, or None if it is no worker that this one waits for."""
        try:
            connection.settimeout(self.timeout)
            connection.sendall(_line(cluster=self._cluster_id, rank=self._topology.rank))
            hello = json.loads(lines.readline(1000))
            connection.settimeout(None)
            if hello["cluster"] != self._cluster_id or (rank := hello["rank"]) not in self._others:
                return None
        except (OSError, ValueError, LookupError, TypeError):
            return None
        return rank if self._connections.setdefault(rank, connection) is connection else None

    def _receive(self, rank: int, line: bytes) -> None:
        fields = json.loads(line)
        if "barrier" in fields:
            with self._changed:
                self._arrived[fields["barrier"]][rank] = fields["value"]
                self._changed.notify_all()
        elif not self._closed.is_set():
            self._closed.set()
            self._send(line)  # for those whom the sender cannot reach
            self._abort(fields["message"], fields["status"])

    def _beat(self) -> None:
        before = time.monotonic()
        while not self._closed.wait(_BEAT_SECONDS):
            self._send(b"\n")
            # Time in which this process did not run, as in a suspended job, is not the others' silence.
            now = time.monotonic()
            elapsed, before = min(now - before, 2 * _BEAT_SECONDS), now
            awaited = set(self._connections) - set(self._arrived[_FINISHED])
            for rank in awaited:
                self._silence[rank] = self._silence.get(rank, 0.0) + elapsed
            if any(self._silence[rank] >= self.timeout for rank in awaited):
                silent = self._names(rank for rank in awaited if self._silence[rank] > self.timeout / 2)
                cause = f"no heartbeat for {self.timeout:g} s, so a link is cut, or a machine is down or frozen"
                self._abort(f"Lost {silent}: {cause}. {_RESUME}", UNFINISHED)

    def _send(self, line: bytes) -> None:
        for connection in list(self._connections.values()):
            with contextlib.suppress(OSError):  # the thread that reads it reports that
                connection.sendall(line)

    def _names(self, ranks: Iterable[int]) -> str:
        names = [self._topology.name(rank) for rank in sorted(ranks)]
        if len(names) > _MOST_NAMED:
            names[_MOST_NAMED:] = [f"{len(names) - _MOST_NAMED} more"]
        return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _line(**fields: object) -> bytes:
    return json.dumps(fields).encode() + b"\n"


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def _start(target: Callable[..., None], *arguments: object) -> None:
    threading.Thread(target=target, args=arguments, daemon=True).start()
