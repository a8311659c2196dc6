"""What went amiss in one request's speech: for its client in full, and for the log and the metrics without the text."""

import json
import logging
import re
from collections.abc import Sequence
from typing import Any

from tf_tts.serving.errors import for_clients
from tf_tts.serving.metrics import Metrics

log = logging.getLogger(__name__)

_HEADER_BYTES, _WARNING_CHARACTERS = 3000, 200  # nginx has 4,096 bytes for all of a reply's headers
_PLACEHOLDER = re.compile(r"%[-.\d]*[a-z]")


class Report:
    def __init__(self, metrics: Metrics, voice: str) -> None:
        self._metrics, self._voice = metrics, voice
        self.unreadable: list[str] = []
        self.dropped: list[str] = []
        self.truncated = False
        self.words_left_out = 0
        self.warnings: list[str] = []

    def warn(self, template: str, *values: object) -> None:
        """The log gets none of the `values`, which may be the client's text."""
        self._warn(template % values if values else template, template)

    def add_reading(self, unreadable: Sequence[str], warnings: Sequence[logging.LogRecord]) -> None:
        self.unreadable += unreadable
        self._count(len(unreadable), "unreadable")
        for record in warnings:
            self._warn(record.getMessage(), str(record.msg))

    def add_speech(self, dropped: Sequence[str], cut_off: int) -> None:
        """`cut_off` is the number of words that a sentence lost at the decoder's cap."""
        self.dropped += dropped
        self._count(len(dropped), "dropped")
        self._count(cut_off, "truncated")
        if dropped:
            self.warn("The voice dropped these words: %s", " ".join(dropped))
        if cut_off:
            self.truncated = True
            self._metrics.cut_off.inc()
            self.warn("A sentence was cut off.")

    def fields(self) -> dict[str, Any]:
        """For the last event of a stream. Empty if all went well."""
        return {"words_left_out": self.words_left_out, "warnings": self.warnings} if self.warnings else {}

    def headers(self) -> dict[str, str]:
        """Of what is known so far. JSON's escapes keep the client's text from breaking a header."""
        shown: list[str] = []
        for warning in self.warnings:
            if len(json.dumps(longer := [*shown, warning[:_WARNING_CHARACTERS]])) <= _HEADER_BYTES:
                shown = longer
        headers = {"x-words-left-out": str(self.words_left_out)} if self.words_left_out else {}
        return headers | ({"x-warnings": json.dumps(shown)} if shown else {})

    def _warn(self, message: str, template: str) -> None:
        if (message := for_clients(message)) not in self.warnings:
            self.warnings.append(message)
            log.warning("A request to %s got a warning: %s", self._voice, _PLACEHOLDER.sub("[...]", template))

    def _count(self, words: int, cause: str) -> None:
        self.words_left_out += words
        self._metrics.left_out.labels(self._voice, cause).inc(words)
        if words:
            log.warning("A request to %s had words left out: %d %s.", self._voice, words, cause)
