"""The work that `benchmark.py` gives to both sides, and how each side times it."""

import json
import os
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tools.bench.environment import ROOT

BATCH, SYMBOLS, FRAMES = 8, 60, 300  # Tacotron's; inference takes one row
CROP_FRAMES, VOCODED_FRAMES, HOP = 63, 256, 256  # WaveGlow's: 16,128 samples in training, and 3 s in inference
WAVEGLOW_BATCH = 3  # the recipe's share for each of eight GPUs
SLOW_REPEATS, QUICK_REPEATS = 3, 9
FRESH_SENTENCES = ROOT / "tools/bench/fresh_sentences.txt"
SENTENCES = (ROOT / "tools/build/quickstart_prompts.txt").read_text(encoding="utf-8").splitlines()[:10]
TWENTY_WORDS = (
    "When the last train had left the station, the old porter swept the platform and walked slowly home to bed."
)


def timed(work: Callable[[], Any], repeats: int) -> float:
    """The median time, after one run to warm up."""
    seconds = []
    for _ in range(1 + repeats):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds[1:])


def timed_speech(speak: Callable[[str], float]) -> float:
    """The time for a second of audio. `speak` says one sentence, and returns its length in seconds."""
    length = sum(map(speak, SENTENCES))
    return timed(lambda: [speak(line) for line in SENTENCES], SLOW_REPEATS) / length


def timed_fresh_speech(speak: Callable[[str], float]) -> float:
    """The same over all of the fresh sentences. Each pass meets the words again, for us and for the peer alike."""
    lines = FRESH_SENTENCES.read_text(encoding="utf-8").splitlines()
    seconds = sum(map(speak, lines))
    return timed(lambda: list(map(speak, lines)), QUICK_REPEATS) / seconds


def keep_to_one_core() -> None:
    """With the threads that NumPy has started already."""
    core = min(os.sched_getaffinity(0))
    for thread in os.listdir("/proc/self/task"):
        os.sched_setaffinity(int(thread), {core})


def run_case(*cases: Callable[..., float | str | None]) -> None:
    """Runs the case that the command line names, and prints its figure last."""
    name, *folders = sys.argv[1:]
    print(json.dumps({case.__name__: case for case in cases}[name](*map(Path, folders))))
