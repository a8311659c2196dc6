"""What mastering adds to the time of `synthesize`, and its memory for a short and a long book.

  python -m tools.bench.mastering [--minutes=60] [--rounds=3] [--hours 1 10]

The exit status is 1 if a figure misses its limit.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

from tools.bench import memory, serving

MOST_TIME = 1.2
_PARAGRAPHS_AN_HOUR, _PARAGRAPHS_A_CHAPTER = 200, 40
_MP3, _M4B = ("--output_dir={}/out", "--output_format=mp3"), ("--output={}/out.m4b",)
_ACX, _LOUDNESS = ("--output_dir={}/out", "--mastering=acx"), "--loudness=-16"
# Each case's flags, and the case that it is compared with.
_TIMED = {
    "MP3s": (_MP3, "MP3s"),
    "MP3s, `--loudness=-16`": ((*_MP3, _LOUDNESS), "MP3s"),
    "`--mastering=acx`": (_ACX, "MP3s"),
    "M4B": (_M4B, "M4B"),
    "M4B, `--loudness=-16`": ((*_M4B, _LOUDNESS), "M4B"),
    "WAVs": (_MP3[:1], "WAVs"),
    "WAVs, `--loudness=-16`": ((_MP3[0], _LOUDNESS), "WAVs"),
}


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def _book(hours: float) -> str:
    sentences = cycle(serving.SENTENCES)
    return "\n\n".join(
        "# Chapter\n\n" * (index % _PARAGRAPHS_A_CHAPTER == 0) + f"On day {index}: " + " ".join(islice(sentences, 5))
        for index in range(round(hours * _PARAGRAPHS_AN_HOUR))
    )


def _cost(hours: float, flags: Sequence[str]) -> Cost:
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as messages:
        (book := Path(folder, "book.md")).write_text(_book(hours), encoding="utf-8")
        arguments = [f"--text_file={book}", *(flag.format(folder) for flag in flags)]
        start = time.perf_counter()
        with subprocess.Popen([sys.executable, "-m", "tf_tts.synthesize", *arguments], stderr=messages) as process:
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            messages.seek(0)
            raise SystemExit(messages.read())
        return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)


def of_time(minutes: float, rounds: int) -> bool:
    """True if a case misses its limit. The cases take turns, so that a change in the machine's load meets them all."""
    turns = [{title: _cost(minutes / 60, flags) for title, (flags, _) in _TIMED.items()} for _ in range(rounds)]
    print(f"| A book of about {minutes:g} minutes | Seconds | Ratio | Ratio of CPU time |\n|---|---|---|---|")
    missed = False
    for title, (_, plain) in _TIMED.items():
        seconds = statistics.median(turn[title].seconds for turn in turns)
        ratio = statistics.median(turn[title].seconds / turn[plain].seconds for turn in turns)
        cpu = statistics.median(turn[title].cpu_seconds / turn[plain].cpu_seconds for turn in turns)
        print(f"| {title} | {seconds:.1f} | {ratio:.2f} | {cpu:.2f} |")
        missed |= ratio > MOST_TIME
    print(f"| Limit | | {MOST_TIME} | |", flush=True)
    return missed


def of_memory(hours: Sequence[float]) -> bool:
    print(f"\n| Peak, MB | About {hours[0]:g} h | About {hours[1]:g} h | Ratio |\n|---|---|---|---|")
    missed = False
    for title in ("M4B, `--loudness=-16`", "`--mastering=acx`"):
        short, long = (_cost(each, _TIMED[title][0]).megabytes for each in hours)
        print(f"| {title} | {short:.0f} | {long:.0f} | {long / short:.2f} |", flush=True)
        missed |= long > memory.LIMIT * short
    print(f"| Limit | | | {memory.LIMIT} |")
    return missed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--minutes", type=float, default=60, help="of the book that is timed")
    parser.add_argument("--rounds", type=int, default=3, help="0 measures only memory")
    parser.add_argument("--hours", type=float, nargs=2, default=(1, 10), help="of the short and the long book")
    given = parser.parse_args()
    is_slow = bool(given.rounds) and of_time(given.minutes, given.rounds)
    sys.exit(of_memory(given.hours) or is_slow)


if __name__ == "__main__":
    main()
