"""A lock in an object store: a lease that its holder keeps renewing, and that others take over once it has expired.

Every write to it is a compare-and-swap. Each process times the lease by itself, so no clocks have to agree.
"""

import contextlib
import json
import logging
import os
import socket
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from typing import NoReturn

from tf_tts.errors import UserError
from tf_tts.store import storage
from tf_tts.store.objects import StoredObject, Version, open_object

log = logging.getLogger(__name__)

LEASE_SECONDS = 30.0
# Shares of a lease. With no renewal, writes wait after _VALID, and the holder gives up within _GRACE and one more
# _PERIOD. That leaves it a margin to stop in before anyone may take over.
_PERIOD, _VALID, _GRACE = 0.1, 0.5, 0.3


class LockLost(UserError):
    def __init__(self, message: str, *, taken: bool) -> None:
        super().__init__(message)
        self.taken = taken  # or else the store could not be reached


OnLost = Callable[[LockLost], NoReturn]


@contextlib.contextmanager
def hold_lease(path: str, busy: str, seconds: float, on_lost: OnLost | None) -> Iterator[None]:
    lease = _Lease(open_object(path, _GRACE * seconds), seconds, on_lost)
    lease.acquire(busy)
    try:
        with storage.guarding_writes(path, lease.confirm):
            yield
    finally:
        lease.release()


class _Lease:
    def __init__(self, stored: StoredObject, seconds: float, on_lost: OnLost | None) -> None:
        self._stored, self._seconds, self._on_lost = stored, seconds, on_lost
        self._token, self._renewals = uuid.uuid4().hex, 0
        self._renewed = (0.0, 0.0)  # when the last successful renewal was sent
        self._failure = "no answer"
        self._lost: LockLost | None = None
        self._changed, self._released, self._requesting = threading.Condition(), threading.Event(), threading.Lock()

    def acquire(self, busy: str) -> None:
        stored = self._stored
        expired = self._await_expiry(busy)
        self._renewed = _now()
        # A write whose reply went missing is sent again and refused, so only reading tells who won.
        stored.write(self._next_content(), expired)
        if (current := stored.read()) and self._is_ours(current) and not stored.checks_conditions(current):
            log.warning(
                "%s is in a store without conditional writes, so two that start at once may both run.", stored.path
            )
            time.sleep(_PERIOD * self._seconds)  # for a rival's write to land; the last one wins
        if not self._is_ours(stored.read()):
            raise UserError(busy)
        threading.Thread(target=self._keep_renewing, daemon=True).start()
        if self._on_lost:
            threading.Thread(target=self._watch, daemon=True).start()

    def confirm(self) -> None:
        """Returns only while no one else can hold the lock. After a pause, that takes a renewal."""
        with self._changed:
            if not self._changed.wait_for(lambda: self._lost or self._is_valid(), _GRACE * self._seconds):
                self._lost = LockLost(
                    f"Could not renew the lock, so stopped writing before it expired ({self._failure}). "
                    "Check the network and the object store, and run the same command again.",
                    taken=False,
                )
        if self._lost:
            if self._on_lost and not self._released.is_set():
                self._on_lost(self._lost)
            raise self._lost

    def release(self) -> None:
        self._released.set()
        if self._lost:
            return
        with self._requesting, contextlib.suppress(OSError):  # a lock that stays expires
            if self._is_ours(self._stored.read()) and self._is_valid():
                self._stored.remove()

    def _await_expiry(self, busy: str) -> Version | None:
        """The lock that its holder has stopped renewing, or None if there is no lock."""
        first = self._stored.read()
        if first is None:
            return None
        holder, seconds = _describe(first)
        log.info(
            "%s is held by %s. Waiting up to %g s to see if that is still running.", self._stored.path, holder, seconds
        )
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            time.sleep(min(_PERIOD * seconds, 1.0))
            if (current := self._stored.read()) is None:
                return None
            if current.content != first.content:
                raise UserError(busy)
        return first

    def _keep_renewing(self) -> None:
        while not self._released.wait(_PERIOD * self._seconds) and not self._lost:
            with self._requesting:
                try:
                    if not self._released.is_set():
                        self._renew()
                except OSError as error:
                    self._failure = str(error)
            with self._changed:
                self._changed.notify_all()

    def _renew(self) -> None:
        sent, current = _now(), self._stored.read()
        if not self._is_ours(current):
            fate = f"taken over by {_describe(current)[0]}" if current else "removed"
            self._lost = LockLost(
                f"The lock {self._stored.path} was {fate}, so this process writes nothing more. "
                "If no other is at work there, run the same command again.",
                taken=True,
            )
        elif self._stored.write(self._next_content(), current):
            self._renewed, self._failure = sent, "no answer"

    def _watch(self) -> None:
        """The main thread may be inside a long write, or one that hangs."""
        with contextlib.suppress(LockLost):
            while not self._released.wait(_PERIOD * self._seconds / 2):
                self.confirm()

    def _is_valid(self) -> bool:
        return max(now - then for now, then in zip(_now(), self._renewed, strict=True)) < _VALID * self._seconds

    def _is_ours(self, version: Version | None) -> bool:
        return version is not None and self._token.encode() in version.content

    def _next_content(self) -> bytes:
        self._renewals += 1  # an ETag is a hash of the content, so that must never repeat
        holder = f"process {os.getpid()} on {socket.gethostname()}"
        fields = {"holder": holder, "seconds": self._seconds, "token": self._token, "renewals": self._renewals}
        return json.dumps(fields).encode()


def _now() -> tuple[float, float]:
    """The monotonic clock stops while a machine sleeps, and the other can be set back."""
    return time.monotonic(), time.time()


def _describe(version: Version) -> tuple[str, float]:
    """A lock's holder, and the length of its lease."""
    try:
        fields = json.loads(version.content)
        return str(fields["holder"]), float(fields["seconds"])
    except (ValueError, LookupError, TypeError):
        return "another process", LEASE_SECONDS
