"""Keeping a second trainer off a live run, without ever letting a dead one block a restart."""

import contextlib
import os
import threading
import time
import uuid
from collections.abc import Iterator

import filelock

from tf_tts.errors import UserError
from tf_tts.store import storage

LOCK = ".lock"
_HEARTBEAT_SECONDS = 5.0


def _busy(folder: str) -> UserError:
    return UserError(f"Another trainer is working in {folder}. Stop it first, or use another --run_dir.")


@contextlib.contextmanager
def hold_run(folder: str) -> Iterator[None]:
    if storage.is_remote(folder):
        with _heartbeat(folder):
            yield
        return
    os.makedirs(folder, exist_ok=True)
    try:
        lock = filelock.FileLock(os.path.join(folder, LOCK)).acquire(blocking=False)  # the kernel frees it at death
    except filelock.Timeout as error:
        raise _busy(folder) from error
    with lock:
        yield


@contextlib.contextmanager
def _heartbeat(folder: str) -> Iterator[None]:
    """An object store has no locks, so a live trainer keeps rewriting a file, and a new one watches it."""
    path, done = storage.join(folder, LOCK), threading.Event()
    if storage.exists(path):
        seen = storage.read_bytes(path)
        time.sleep(2.5 * _HEARTBEAT_SECONDS)
        if storage.exists(path) and storage.read_bytes(path) != seen:
            raise _busy(folder)

    def beat() -> None:
        while not done.wait(_HEARTBEAT_SECONDS):
            with contextlib.suppress(OSError):  # a missed beat must not end the training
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
