"""Keeping a second process off what a live one writes, without ever letting a dead one block a restart."""

import contextlib
import itertools
import os
from collections.abc import Iterator
from pathlib import Path

import filelock

from tf_tts.errors import UserError
from tf_tts.store import storage
from tf_tts.store.leases import LEASE_SECONDS, OnLost, hold_lease


def hold_lock(
    path: str, busy: str, seconds: float = LEASE_SECONDS, on_lost: OnLost | None = None
) -> contextlib.AbstractContextManager[None]:
    """The file at `path` lasts as long as the block. If a live process holds it, `busy` is raised as a `UserError`.

    In an object store it is a lease of so many `seconds`, which can be lost. Writes to its folder then raise
    `LockLost`, and `on_lost` is called at once, from any thread.
    """
    return hold_lease(path, busy, seconds, on_lost) if storage.is_remote(path) else _file_lock(path, busy)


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
