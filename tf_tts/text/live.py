"""Waiting for the pieces of an `ArrivingText`, and for the lulls between them."""

import collections
import concurrent.futures
import contextlib
import contextvars
import queue
import reprlib
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from typing import Any

from tf_tts.errors import UserError
from tf_tts.text.arriving import ArrivingText, Taken

# A lull lasts so many seconds, and so many of the writer's longest gaps. The long one follows a doubtful ending.
SHORT_LULL, LONG_LULL = (0.035, 1.5), (0.5, 3.0)
_GAPS_KEPT, _MOST_GAP_SECONDS = 16, 1.0
_FIRST_SLICE, _MOST_SLICE = 250, 2000  # characters
END = object()


class Pace:
    """A slow language model's gaps are no lulls, or "example." would lose its "com"."""

    def __init__(self, text: ArrivingText) -> None:
        self._text, self._gaps = text, collections.deque([0.0], _GAPS_KEPT)

    def lull(self) -> float | None:
        """The seconds without a piece after which the text's last sentence has ended. None if it cannot have."""
        if not self._text.may_have_sentence(after_lull=True):
            return None
        seconds, gaps = SHORT_LULL if self._text.ends_plainly else LONG_LULL
        return seconds + gaps * max(self._gaps)

    def note_gap(self, seconds: float) -> None:
        """Only one within a sentence shows how fast the words come."""
        if self._text.is_within_sentence:
            self._gaps.append(min(seconds, _MOST_GAP_SECONDS))


def adding(text: ArrivingText, piece: Any) -> Iterator[None]:
    """Yields whenever there may be a sentence to take. A long piece goes in slices, so that it is heard soon."""
    if not isinstance(piece, str):
        raise UserError(f"A piece of the text is {reprlib.repr(piece)}. Give strings, with '' in place of None.")
    start, size = 0, _FIRST_SLICE
    while start < len(piece):
        text.add(piece[start : start + size])
        start, size = start + size, min(2 * size, _MOST_SLICE)
        if text.may_have_sentence():
            yield


@contextlib.contextmanager
def _reader(pieces: Iterator[str]) -> Iterator[Callable[[], concurrent.futures.Future]]:
    """Gives a function that asks for the next piece. Unlike a pool's, its thread lets the program end as it waits."""
    requests = queue.SimpleQueue[concurrent.futures.Future | None]()

    def read() -> None:
        while request := requests.get():
            try:
                request.set_running_or_notify_cancel()
                request.set_result(next(pieces, END))
            except BaseException as error:
                request.set_exception(error)

    def ask() -> concurrent.futures.Future:
        requests.put(request := concurrent.futures.Future[Any]())
        return request

    threading.Thread(target=contextvars.copy_context().run, args=(read,), name="text", daemon=True).start()
    try:
        yield ask
    finally:
        requests.put(None)


def _arrives(coming: concurrent.futures.Future, seconds: float) -> bool:
    """On a busy machine the reader may start late, which is no lull."""
    while not (coming.running() or coming.done()):
        concurrent.futures.wait([coming], 0.001)
    return bool(concurrent.futures.wait([coming], seconds).done)


def takes(text: ArrivingText, pieces: Iterable[str]) -> Generator[Taken, None, None]:
    """The text's sentences as they end, and then its rest. A piece is read only once the last has been dealt with."""
    pace, has_lulls = Pace(text), not isinstance(pieces, Sequence)
    with _reader(iter(pieces)) as ask:
        while True:
            coming, start = ask(), time.monotonic()
            if has_lulls and (lull := pace.lull()) is not None and not _arrives(coming, lull):
                yield text.take(after_lull=True)
            if (piece := coming.result()) is END:
                break
            pace.note_gap(time.monotonic() - start)
            for _ in adding(text, piece):
                yield text.take()
    yield text.finish()
