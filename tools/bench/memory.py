"""The part of `benchmark.py` that checks memory: what a worker costs, and that a server and a book stay flat."""

import os
import random
import re
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice, pairwise
from pathlib import Path

from tf_tts.text.lexicon import cmu_dictionary
from tools.bench import serving
from tools.bench.targets import Target

REQUESTS, LIMIT = 10_000, 1.1
_SENTENCES_AN_HOUR = 800
WORKERS = (3, 9)  # the first is the default on two cores
MEGABYTES, MEGABYTES_A_WORKER = Target(450, 470, at_most=True), Target(50, at_most=True)
_KINDS = (("kore", "wav"), ("george", "mp3"), ("bundled", "opus"), ("john", "flac"))


def _sentences() -> Iterator[str]:
    """Each with a word and a number of its own, so that a cache with no bound would show."""
    chance, words = random.Random(0), sorted(filter(str.isalpha, cmu_dictionary()))
    while True:
        yield f"{chance.choice(serving.SENTENCES)[:-1]}, {chance.choice(words)} {chance.randrange(100)}."


def _resident_megabytes(process: int, field: str = "VmRSS") -> float:
    return int(re.findall(rf"{field}:\s+(\d+)", Path(f"/proc/{process}/status").read_text())[0]) * 1024 / 1e6


def _peak_for_workers(workers: int) -> float:
    """With sentences of up to 30 words, in each voice in turn and then in all at once."""
    short = serving.SENTENCES
    texts = short + [f"{first[:-1]} and {second.lower()}" for first, second in pairwise(short)]
    with serving.server(sys.executable, "tf_tts.serve", f"--workers={workers}") as (port, process):
        endpoints = [serving.ours(port, *kind) for kind in _KINDS]
        for _round in range(2):
            for endpoint in endpoints:
                endpoint.under_load(texts)
            with ThreadPoolExecutor(2) as pool:
                list(pool.map(lambda endpoint: endpoint.under_load(texts), endpoints))
        return _resident_megabytes(process, "VmHWM")


def of_workers(_: Path) -> bool:
    few, many = map(_peak_for_workers, WORKERS)
    each = (many - few) / (WORKERS[1] - WORKERS[0])
    print(
        f"\nThe server peaks at {few:.0f} MB with {WORKERS[0]} workers, and at {each:.0f} MB more for each further one."
    )
    print(f"The targets are {MEGABYTES.describe(few)} and {MEGABYTES_A_WORKER.describe(each)}.")
    return MEGABYTES.fails(few) or MEGABYTES_A_WORKER.fails(each)


def of_server(_: Path) -> bool:
    """True if it grows past the limit."""
    texts, sizes = _sentences(), []
    with serving.server(sys.executable, "tf_tts.serve") as (port, process):
        for _tenth in range(10):
            for voice, kind in _KINDS:
                serving.ours(port, voice, kind).under_load(list(islice(texts, REQUESTS // 40)))
            sizes.append(_resident_megabytes(process))
    listed = ", ".join(f"{size:.0f}" for size in sizes)
    print(
        f"\nAfter each tenth of {REQUESTS:,} requests, the server holds {listed} MB. The limit is {LIMIT} of the first."
    )
    return sizes[-1] > LIMIT * sizes[0]


def _peak_for_book(folder: Path, hours: int, ending: str) -> tuple[float, str]:
    """In megabytes, and the length of the audio."""
    sentences, paragraphs = _sentences(), []
    for index in range(hours * _SENTENCES_AN_HOUR // 5):
        paragraphs += [f"# Chapter {index // 50 + 1}"] * (index % 50 == 0) + [" ".join(islice(sentences, 5))]
    (folder / "book.md").write_text("\n\n".join(paragraphs), encoding="utf-8")
    flags = [f"--text_file={folder}/book.md", f"--output={folder}/book.{ending}", f"--timestamps={folder}/book.vtt"]
    command = [sys.executable, "-m", "tf_tts.synthesize", *flags]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr
        messages = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(messages)
    return usage.ru_maxrss * 1024 / 1e6, re.findall(r"Wrote .*: ([\d:]+),", messages)[0]


def of_book(folder: Path) -> bool:
    missed = False
    for ending in ("m4b", "flac"):
        (short, short_length), (long, long_length) = (_peak_for_book(folder, hours, ending) for hours in (1, 10))
        print(
            f"\nAs {ending.upper()}, a book of {short_length} peaks at {short:.0f} MB, and one of {long_length} at "
            f"{long:.0f} MB. The limit is {LIMIT} times as much.",
            flush=True,
        )
        missed |= long > LIMIT * short
    return missed


CASES = {"worker_memory": of_workers, "server_memory": of_server, "book_memory": of_book}
