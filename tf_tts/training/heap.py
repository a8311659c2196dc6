"""Tuning glibc's heap: it should give back what the compiler frees, and keep what a step frees."""

import contextlib
import ctypes
import platform
import threading
from collections.abc import Iterator

_SECONDS_APART = 0.1
_M_TOP_PAD, _M_MMAP_THRESHOLD = -2, -3  # from malloc.h
_THREAD_HEAP, _LARGEST_KEPT = 64 << 20, 8 << 20  # bytes


@contextlib.contextmanager
def compiling() -> Iterator[None]:
    """For a step that compiles. glibc keeps the hundreds of megabytes that this frees, and tensors cannot use them.

    One call compiles a step and then runs it, so only another thread can come between the two.
    """
    if platform.libc_ver()[0] != "glibc":
        yield
        return
    libc, done = ctypes.CDLL(None), threading.Event()

    def trim() -> None:
        while not done.wait(_SECONDS_APART):
            libc.malloc_trim(0)

    libc.mallopt(_M_TOP_PAD, 0)
    threading.Thread(target=trim, daemon=True).start()
    try:
        yield
    finally:
        done.set()
        # Each of XLA's matmuls mallocs its packed operands. A heap that shrank would fault their pages in every time.
        libc.mallopt(_M_TOP_PAD, _THREAD_HEAP)
        libc.mallopt(_M_MMAP_THRESHOLD, _LARGEST_KEPT)
