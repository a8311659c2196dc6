"""Ending the process from any thread, since nothing interrupts an all-reduce or a store's request that hangs."""

import contextlib
import os
import threading
from collections.abc import Callable
from typing import NoReturn

MISTAKE = 2
UNFINISHED = 75  # EX_TEMPFAIL, which asks a scheduler to start the job again
_CLEAN_UP_SECONDS = 2.0


class Abort:
    """A context manager, whose block either ends by itself or is aborted, so that one message is printed."""

    def __init__(self) -> None:
        self.notify: Callable[[str, int], None] = lambda message, status: None  # must not block
        self.clean_up: Callable[[], None] = lambda: None  # may hang
        self._ending, self._ended = threading.Lock(), False

    def __enter__(self) -> "Abort":
        return self

    def __exit__(self, *_: object) -> None:
        with self._ending:
            self._ended = True

    def __call__(self, message: str, status: int, *, clean_up: bool = True) -> NoReturn:
        with self._ending:
            if not self._ended:
                try:
                    self.notify(message, status)
                    with contextlib.suppress(OSError):
                        os.write(2, f"\nerror: {message}\n".encode())  # another thread may hold `sys.stderr`
                    if clean_up:
                        (thread := threading.Thread(target=self.clean_up, daemon=True)).start()
                        thread.join(_CLEAN_UP_SECONDS)
                finally:
                    os._exit(status)
        raise SystemExit  # of a watching thread alone, as the block is over
