"""Sending one message's events. One thread makes them and another sends them, so a stop never waits for a model."""

import logging
import queue
import threading
import traceback
from collections.abc import Iterable
from concurrent.futures import Executor

import numpy as np

from tf_tts.desktop.protocol import BEGIN, END, PAUSED, STOPPED, Audio, Connection, Event, IndexMark

log = logging.getLogger(__name__)

_EVENTS_AHEAD = 200  # ten seconds of audio, which covers the time that the next sentence takes
# The daemon puts marks of its own after sentences. It pauses only at one of these, and resumes from there.
_DAEMONS_MARK = "__spd_"
_START_MARK = IndexMark(f"{_DAEMONS_MARK}-1")
# Version 0.11 hangs if a client pauses while END waits in the pipe. So END waits here, while the daemon reads the last
# audio. The daemon has more than this still to play.
_END_DELAY_SECONDS = 0.2
# The daemon queues a mark, and only then resolves to pause there. With nothing to play, it may miss it and hang.
_SILENCE_BEFORE_PAUSE_SECONDS = 0.25


class Delivery:
    def __init__(self, connection: Connection, events: Iterable[Event], synthesis: Executor) -> None:
        self._connection, self._queue = connection, queue.SimpleQueue[Event | None]()
        self._room, self._interrupted = threading.Semaphore(_EVENTS_AHEAD), threading.Event()
        self._ending, self._resume_mark = END, _START_MARK
        self._sample_rate, self.paused_at_start = 16000, False  # a message has one rate, which its audio sets
        synthesis.submit(self._make, events)
        self._sender = threading.Thread(target=self._send)
        self._sender.start()

    def interrupt(self, ending: str) -> None:
        """`ending` is STOPPED or PAUSED. After the message has ended, it does nothing."""
        self._ending = STOPPED if self._ending == STOPPED else ending
        self._interrupted.set()
        self._queue.put(None)
        self._room.release()

    def wait(self) -> None:
        self._sender.join()

    def _make(self, events: Iterable[Event]) -> None:
        try:
            remaining = iter(events)
            while self._room.acquire() and not self._interrupted.is_set() and (event := next(remaining, None)):
                self._queue.put(event)
        except Exception as error:  # the next message must still be spoken
            # An error's own words may quote the text, which may be a password.
            places = "".join(traceback.format_tb(error.__traceback__))
            log.warning("A message was cut short by a %s, here:\n%s", type(error).__name__, places)
        finally:
            self._queue.put(None)

    def _send(self) -> None:
        try:
            self._connection.send(BEGIN)
            while (event := self._queue.get()) and not self._interrupted.is_set():
                self._connection.send_event(event)
                self._room.release()
                if isinstance(event, Audio):
                    self._sample_rate = event.sample_rate
                elif isinstance(event, IndexMark) and event.name.startswith(_DAEMONS_MARK):
                    self._resume_mark = event
            self._interrupted.wait(_END_DELAY_SECONDS)
            if (ending := self._ending) == PAUSED:
                self._pause()
            self._connection.send(ending)
        except BrokenPipeError:  # the daemon has gone
            self.interrupt(STOPPED)

    def _pause(self) -> None:
        """Repeating the last mark pauses now, and not at the sentence's end. That sentence is then said again."""
        silence = np.zeros(round(_SILENCE_BEFORE_PAUSE_SECONDS * self._sample_rate), "<i2")
        self._connection.send_event(Audio(silence, self._sample_rate))
        self._connection.send_event(self._resume_mark)
        self.paused_at_start = self._resume_mark is _START_MARK
