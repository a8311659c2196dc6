"""The part of `benchmark.py` that checks that memory stays flat: in a server, and over a book."""

import os
import random
import re
import subprocess
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import speed_serving

from tf_tts.text.lexicon import cmu_dictionary

REQUESTS, LIMIT = 10_000, 1.1
_SENTENCES_AN_HOUR = 800


def _sentences() -> Iterator[str]:
    """Each with a word and a number of its own, so that a cache with no bound would show."""
    chance, words = random.Random(0), sorted(filter(str.isalpha, cmu_dictionary()))
    while True:
        yield f"{chance.choice(speed_serving.SENTENCES)[:-1]}, {chance.choice(words)} {chance.randrange(100)}."


def _resident_megabytes(process: int) -> float:
    return int(re.findall(r"VmRSS:\s+(\d+)", Path(f"/proc/{process}/status").read_text())[0]) * 1024 / 1e6


def of_server(_: Path) -> bool:
    """True if it grows past the limit."""
    texts, sizes = _sentences(), []
    with speed_serving.server(sys.executable, "tf_tts.serve") as (port, process):
        for _tenth in range(10):
            for voice, kind in (("bundled", "wav"), ("john", "mp3"), ("ljspeech", "opus"), ("john", "flac")):
                speed_serving.ours(port, voice, kind).under_load(list(islice(texts, REQUESTS // 40)))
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
    command = [sys.executable, "-m", "tf_tts.synthesize", "--voice=john", *flags]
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


CASES = {"server_memory": of_server, "book_memory": of_book}
