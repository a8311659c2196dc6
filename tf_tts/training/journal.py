"""A run's line-by-line files: its log and its metrics."""

import contextlib
import json
import logging
from collections.abc import Iterator

from tf_tts.store import storage

METRICS, LOG = "metrics.jsonl", "train.log"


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


def read_metrics(folder: str) -> list[dict]:
    """Every whole line; a kill may have cut the last one short."""
    path = storage.join(folder, METRICS)
    lines = storage.read_bytes(path).splitlines(keepends=True) if storage.exists(path) else []
    rows = []
    for line in lines:
        with contextlib.suppress(ValueError):
            rows.append(json.loads(line))
    return rows


def open_metrics(folder: str, step: int) -> LineFile:
    """Drops what was logged after `step`, since those steps will be taken again."""
    kept = "".join(json.dumps(row) + "\n" for row in read_metrics(folder) if row["step"] <= step)
    storage.write_bytes(storage.join(folder, METRICS), kept.encode())
    return LineFile(storage.join(folder, METRICS))


class _Handler(logging.Handler):
    def __init__(self, file: LineFile) -> None:
        super().__init__(logging.INFO)
        self._file = file
        self.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))

    def emit(self, record: logging.LogRecord) -> None:
        self._file.write(self.format(record) + "\n")


@contextlib.contextmanager
def logging_to(folder: str) -> Iterator[LineFile]:
    file, logger = LineFile(storage.join(folder, LOG)), logging.getLogger("tf_tts")
    handler = _Handler(file)
    logger.addHandler(handler)
    try:
        yield file
    finally:
        logger.removeHandler(handler)
        file.flush()
