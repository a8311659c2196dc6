"""Noticing that an object store has gone out of reach. tensorflow-io would wait and retry for minutes, in silence."""

import contextlib
import threading
import time
from collections.abc import Callable, Iterator

from tf_tts.store.objects import open_object

# Shares of the timeout. The last probe, of two tries, must also end within it.
_PERIOD, _REQUEST, _PATIENCE = 0.1, 0.15, 0.5


@contextlib.contextmanager
def watching_store(path: str, timeout: float, on_lost: Callable[[str], None]) -> Iterator[None]:
    """Keeps reading the small object at `path`. If that fails for long, a thread gives `on_lost` a message."""
    stored, done = open_object(path, _REQUEST * timeout), threading.Event()

    def probe() -> None:
        failing_since = None
        while not done.wait(_PERIOD * timeout):
            sent = time.monotonic()
            try:
                stored.read()
                failing_since = None
            except OSError as error:
                # One failure is never enough, as this process may have been suspended during it.
                if failing_since is not None and time.monotonic() - failing_since > _PATIENCE * timeout:
                    on_lost(f"Lost the object store ({error}). Check the network, and run the same command again.")
                    return
                failing_since = failing_since or sent

    threading.Thread(target=probe, daemon=True).start()
    try:
        yield
    finally:
        done.set()
