"""Giving the compiler's memory back to the system."""

import contextlib
import ctypes
import platform
import threading
from collections.abc import Iterator

_SECONDS_APART = 0.1


@contextlib.contextmanager
def trimmed() -> Iterator[None]:
    """glibc keeps the hundreds of megabytes that compiling frees, and tensors cannot use them.

    One call compiles a step and then runs it, so only another thread can come between the two.
    """
    done = threading.Event()

    def trim() -> None:
        while not done.wait(_SECONDS_APART):
            ctypes.CDLL(None).malloc_trim(0)

    if platform.libc_ver()[0] == "glibc":
        threading.Thread(target=trim, daemon=True).start()
    try:
        yield
    finally:
        done.set()
