"""Files that grow a line at a time: logs, and JSON lines."""

import contextlib
import json
from typing import Any

from tf_tts.store import storage


class LineFile:
    """Appends at once on a disk. An object store rewrites the whole object, so there it waits for `flush`."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._pending: list[str] = []

    def write(self, text: str) -> None:
        self._pending.append(text)
        if not storage.is_remote(self._path):
            self.flush()

    def flush(self) -> None:
        text, self._pending = "".join(self._pending), []
        if text:
            with storage.open_file(self._path, "ab") as file:
                file.write(text.encode(errors="replace"))


class JsonLines(LineFile):
    """A JSON value on each line. A kill may cut the last one short, and such a line is skipped."""

    def __init__(self, path: str) -> None:
        super().__init__(path)
        content = storage.read_bytes(path) if storage.exists(path) else b""
        self._line_is_open = not content.endswith(b"\n") and bool(content)
        self.stored: list[Any] = []  # as the file was when it was opened
        for line in content.splitlines():
            with contextlib.suppress(ValueError):
                self.stored.append(json.loads(line))

    def append(self, *values: Any) -> None:
        text = "\n" * self._line_is_open + _lines(values)
        self._line_is_open = True  # if the write fails
        self.write(text)
        self._line_is_open = False

    def replace(self, *values: Any) -> None:
        """The whole file, at once."""
        storage.write_bytes(self._path, _lines(values).encode())
        self._line_is_open = False


def _lines(values: tuple[Any, ...]) -> str:
    return "".join(f"{json.dumps(value)}\n" for value in values)
