"""Keeping a second process off what a live one writes, without ever letting a dead one block a restart."""

import contextlib
import itertools
import os
import threading
import time
import uuid
from collections.abc import Iterator
from pathlib import Path

import filelock

from tf_tts.errors import UserError
from tf_tts.store import storage

_HEARTBEAT_SECONDS = 5.0


def hold_lock(path: str, busy: str) -> contextlib.AbstractContextManager[None]:
    """The file at `path` lasts as long as the block. If a live process holds it, `busy` is raised as a `UserError`."""
    return _heartbeat(path, busy) if storage.is_remote(path) else _file_lock(path, busy)


@contextlib.contextmanager
def _file_lock(path: str, busy: str) -> Iterator[None]:
    new_folders = list(itertools.takewhile(lambda folder: not folder.exists(), Path(path).absolute().parents))
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    try:
        lock = filelock.FileLock(path).acquire(blocking=False)  # the kernel frees it at death
    except filelock.Timeout as error:
        raise UserError(busy) from error
    with lock:
        try:
            yield
        finally:
            # Removed while it is held, or the next holder's file could be. filelock refuses a lock on a removed file.
            with contextlib.suppress(OSError):
                os.remove(path)
                for folder in new_folders:
                    folder.rmdir()  # only if nothing was written


@contextlib.contextmanager
def _heartbeat(path: str, busy: str) -> Iterator[None]:
    """An object store has no locks, so a live process keeps rewriting a file, and a new one watches it."""
    done = threading.Event()
    if storage.exists(path):
        seen = storage.read_bytes(path)
        time.sleep(2.5 * _HEARTBEAT_SECONDS)
        if storage.exists(path) and storage.read_bytes(path) != seen:
            raise UserError(busy)

    def beat() -> None:
        while not done.wait(_HEARTBEAT_SECONDS):
            with contextlib.suppress(OSError):  # a missed beat must not end the work
                storage.write_bytes(path, uuid.uuid4().bytes)

    storage.write_bytes(path, uuid.uuid4().bytes)
    thread = threading.Thread(target=beat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
        storage.remove(path)
