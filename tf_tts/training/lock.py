"""Keeping a second trainer off a live run."""

from contextlib import AbstractContextManager

from tf_tts.store import storage
from tf_tts.store.leases import LEASE_SECONDS, OnLost
from tf_tts.store.locks import hold_lock

LOCK = ".lock"


def hold_run(
    folder: str, seconds: float = LEASE_SECONDS, on_lost: OnLost | None = None
) -> AbstractContextManager[None]:
    busy = f"Another trainer is working in {folder}. Stop it first, or use another --run_dir."
    return hold_lock(storage.join(folder, LOCK), busy, seconds, on_lost)
