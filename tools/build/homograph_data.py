"""Labelled homographs: Wikipedia Homograph Data, and the model-written sentences in `homograph_sentences/`."""

import csv
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tf_tts.text.normalize import normalize

EVERYDAY = Path(__file__).with_name("homograph_sentences")


class Example(NamedTuple):
    reading: str
    text: str  # normalised
    start: int  # of the homograph in the text; -1 if normalising spelled it out
    source: str
    held_out: bool


def _example(reading: str, before: str, word: str, after: str, source: str) -> Example:
    sentence, text = before + word + after, normalize(before + word + after)
    pattern = re.compile(rf"(?<![A-Za-z]){normalize(word)}(?![A-Za-z])", re.IGNORECASE)
    places = [match.start() for match in pattern.finditer(text)][len(pattern.findall(normalize(before))) :]
    return Example(reading, text, places[0] if places else -1, source, zlib.crc32(sentence.encode()) % 10 == 0)


def wikipedia(folder: Path) -> Iterator[Example]:
    with (folder / "train.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            content, start, end = row["sentence"].encode(), int(row["start"]), int(row["end"])
            before, word, after = (part.decode() for part in (content[:start], content[start:end], content[end:]))
            yield _example(row["wordid"], before, word, after, "Wikipedia")


def everyday() -> Iterator[Example]:
    for path in sorted(EVERYDAY.glob("*.tsv")):
        for line in path.read_text("utf-8").splitlines():
            reading, before, word, after = re.split(r"[\t\[\]]", line)
            yield _example(reading, before, word, after, "everyday")


def read(folder: Path) -> list[Example]:
    """One sentence in ten is held out from all training."""
    return [*wikipedia(folder), *everyday()]
