"""How far a long text has got, and how fast it goes."""

import logging
import time
from collections.abc import Iterable, Iterator

import tqdm

from tf_tts.runtime.speech import Speech

log = logging.getLogger(__name__)

_FEWEST_CHARACTERS, _REPORTS = 2000, 20


def _duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds < 60 else tqdm.tqdm.format_interval(seconds)


class ProgressBar:
    """A bar or, where there is no terminal to draw on, a line at each twentieth. Short texts get neither."""

    def __init__(self, characters: int) -> None:
        self._total, self._done, self._skipped, self._start = max(characters, 1), 0, 0, time.perf_counter()
        self._quiet, self.place = characters < _FEWEST_CHARACTERS, ""
        layout = "{percentage:3.0f}%|{bar}| {desc}"
        self._bar = tqdm.tqdm(total=self._total, bar_format=layout, leave=False, disable=self._quiet or None)

    def advance(self, characters: int, *, skipped: bool = False) -> None:
        """`skipped` work took no time, and so says nothing of the time left."""
        before, self._done = self._done, min(self._done + characters, self._total)
        self._skipped += (self._done - before) * skipped
        if self._done == self._skipped:
            self._start = time.perf_counter()
        left = (time.perf_counter() - self._start) * (self._total - self._done) / max(self._done - self._skipped, 1)
        status = f"{self.place}{'made earlier' if skipped else f'{tqdm.tqdm.format_interval(left)} left'}"
        self._bar.set_description_str(status, refresh=False)
        self._bar.update(self._done - before)
        if (
            self._bar.disable
            and not self._quiet
            and len({n * _REPORTS // self._total for n in (before, self._done)}) > 1
        ):
            log.info("%d%%, %s.", 100 * self._done // self._total, status)

    def close(self) -> None:
        self._bar.close()


class Tally:
    """Of the speech that passes through `counted` or `timed`."""

    def __init__(self) -> None:
        self.cut_off = 0  # sentences
        self.dropped = 0  # words
        self.written = 0.0  # seconds, with those that an earlier run made
        self._made = self._taken = 0.0

    def counted(self, parts: Iterable[Speech]) -> Iterator[Speech]:
        """Counts only what went wrong in them."""
        for part in parts:
            self.cut_off += part.truncated
            self.dropped += len(part.dropped)
            yield part

    def timed(self, parts: Iterable[Speech]) -> Iterator[Speech]:
        """Also counts the time that each part takes to make, and not what is done with it."""
        start = time.perf_counter()
        for part in self.counted(parts):
            self._taken += time.perf_counter() - start
            self._made += len(part.audio) / part.sample_rate
            yield part
            start = time.perf_counter()

    def __str__(self) -> str:
        factor = f", at a real-time factor of {self._taken / self._made:.4f}" if self._made else ""
        return _duration(self.written) + factor
