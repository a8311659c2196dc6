"""Warnings about a request's text, which may quote it and so must not go straight to the server's log."""

import contextlib
import logging
import threading
from collections.abc import Iterator

_PACKAGES = ("tf_tts.text", "tf_tts.runtime")
_local = threading.local()


class _Collector(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        getattr(_local, "records", []).append(record)


@contextlib.contextmanager
def diverted() -> Iterator[None]:
    """While a server runs."""
    handler, loggers = _Collector(logging.WARNING), [logging.getLogger(name) for name in _PACKAGES]
    for logger in loggers:
        logger.addHandler(handler)
        logger.propagate = False
    try:
        yield
    finally:
        for logger in loggers:
            logger.removeHandler(handler)
            logger.propagate = True


@contextlib.contextmanager
def collected() -> Iterator[list[logging.LogRecord]]:
    """Those of this thread."""
    _local.records = []
    try:
        yield _local.records
    finally:
        del _local.records
