"""The wire format of Speech Dispatcher's module protocol: commands on one pipe, replies and events on another."""

import contextlib
import os
import sys
import threading
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

import numpy as np

BEGIN, END, STOPPED, PAUSED = "701 BEGIN", "702 END", "703 STOP", "704 PAUSE"
_PIPE_BYTES = 4096


class Audio(NamedTuple):
    pcm: np.ndarray  # little-endian int16 [samples]
    sample_rate: int


class IndexMark(NamedTuple):
    name: str


class SoundIcon(NamedTuple):
    path: str


Event = Audio | IndexMark | SoundIcon


class Connection:
    """One thread reads, and any may write."""

    def __init__(self, commands: BinaryIO, replies: BinaryIO) -> None:
        self._commands, self._replies, self._lock = commands, replies, threading.Lock()

    @classmethod
    def on_standard_streams(cls) -> "Connection":
        """From now on, whatever a library prints goes to the log, where it cannot be taken for a reply."""
        replies = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)
        if sys.platform == "linux":
            import fcntl

            # A pause is heard only after the audio that is in the pipe, which by default holds 1.5 seconds.
            with contextlib.suppress(OSError):
                fcntl.fcntl(replies, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
        return cls(sys.stdin.buffer, replies)

    def lines(self) -> Iterator[str]:
        while line := self._commands.readline():
            yield line.removesuffix(b"\n").decode(errors="replace")

    def read_block(self) -> list[str]:
        """The lines before a lone dot. The daemon doubles any other dot that starts a line."""
        lines = self.lines()
        return [line.removeprefix(".") for line in iter(lambda: next(lines, "."), ".")]

    def send(self, *lines: str) -> None:
        self._write("".join(f"{line}\n" for line in lines).encode(errors="replace"))

    def send_event(self, event: Event) -> None:
        if isinstance(event, IndexMark):
            self.send(f"700-{event.name}", "700 INDEX MARK")
        elif isinstance(event, SoundIcon):
            self.send(f"706-{event.path}", "706 ICON")
        else:
            fields = f"bits=16 num_channels=1 sample_rate={event.sample_rate} num_samples={len(event.pcm)} big_endian=0"
            header = "".join(f"705-{field}\n" for field in fields.split())
            # The samples make one line. As in HDLC, "}" escapes a byte, whose bit 5 is then flipped.
            escaped = event.pcm.tobytes().replace(b"}", b"}]").replace(b"\n", b"}*")
            self._write(b"%b705-AUDIO\0%b\n705 AUDIO\n" % (header.encode(), escaped))

    def _write(self, content: bytes) -> None:
        with self._lock:
            self._replies.write(content)
            self._replies.flush()
