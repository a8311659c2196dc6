"""Warnings about a request's text, which are for its client and must stay out of the server's log."""

import contextlib
import logging
import threading
from collections.abc import Iterator

_ROOMS = ("tf_tts.text", "tf_tts.runtime")
_local = threading.local()


class _Collector(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        getattr(_local, "messages", []).append(record.getMessage())


@contextlib.contextmanager
def diverted() -> Iterator[None]:
    """While a server runs."""
    handler, loggers = _Collector(logging.WARNING), [logging.getLogger(name) for name in _ROOMS]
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
def collected(messages: list[str]) -> Iterator[None]:
    """Those of this thread."""
    _local.messages = messages
    try:
        yield
    finally:
        del _local.messages
