"""A run's line-by-line files: its log and its metrics."""

import contextlib
import logging
from collections.abc import Iterator

from tf_tts.store import storage
from tf_tts.store.line_files import JsonLines, LineFile

METRICS, LOG = "metrics.jsonl", "train.log"


def read_metrics(folder: str) -> list[dict]:
    return JsonLines(storage.join(folder, METRICS)).stored


def open_metrics(folder: str, step: int) -> JsonLines:
    """Drops what was logged after `step`, since those steps will be taken again."""
    metrics = JsonLines(storage.join(folder, METRICS))
    metrics.replace(*(row for row in metrics.stored if row["step"] <= step))
    return metrics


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
