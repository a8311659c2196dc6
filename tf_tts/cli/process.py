"""Setting up and ending a command's process. A program that imports tf_tts gets none of this."""

import ctypes
import gc
import logging
import os
import platform
import signal
import sys
from collections.abc import MutableMapping
from typing import NoReturn, TextIO

import tqdm

from tf_tts import dependencies

_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8  # from glibc's malloc.h


def discard(stream: TextIO) -> None:
    """Drops all further output to a pipe whose reader has left. Python would flush to it again as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


class _Console(logging.Handler):
    """Writes above a progress bar rather than through it."""

    def emit(self, record: logging.LogRecord) -> None:
        if not getattr(record, "beside_bar", False):
            prefix = "warning: " if record.levelno >= logging.WARNING else ""
            try:
                tqdm.tqdm.write(prefix + record.getMessage(), file=sys.stderr)
            except BrokenPipeError:  # Ctrl-C ends a `tee` first, and what is under way must still be finished
                discard(sys.stderr)


def collect_less_often() -> None:
    """Importing TensorFlow and tracing make millions of lasting objects, which Python would search again and again."""
    gc.set_threshold(50_000)


def return_freed_memory() -> None:
    """glibc would keep a heap for each thread, as large as the most that the thread ever held."""
    if platform.libc_ver()[0] == "glibc":
        for option, value in ((_M_ARENA_MAX, 1), (_M_MMAP_THRESHOLD, 1 << 20)):
            ctypes.CDLL(None).mallopt(option, value)


def configure_process(environment: MutableMapping[str, str]) -> None:
    collect_less_often()
    dependencies.hide_native_notices = environment.setdefault("TF_CPP_MIN_LOG_LEVEL", "3") == "3"
    # XLA takes its scratch memory anew at each step. This allocator keeps it, and saves the page faults.
    environment.setdefault("TF_CPU_ALLOCATOR_USE_BFC", "true")
    environment["KERAS_BACKEND"] = "tensorflow"
    logger = logging.getLogger("tf_tts")
    logger.addHandler(_Console())
    logger.setLevel(logging.INFO)
    logger.propagate = False


def unwind_on_sigterm() -> None:
    """So that what is half written is removed, as it is after Ctrl-C."""
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))


def leave(status: int) -> NoReturn:
    """Exits. With tensorflow-io loaded, the usual tear-down aborts the process, so it is skipped."""
    if "tensorflow_io" in sys.modules:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)
    sys.exit(status)
