"""LibriSpeech's readers, and which of them no model may learn from."""

from pathlib import Path
from typing import NamedTuple

TEST_READERS = ("84", "1462", "3536", "6319", "251", "2086", "3752", "7976")
TUNING_READERS = ("1988", "2277", "6313", "1272", "3170", "5694")  # on whom constants are chosen


class Clip(NamedTuple):
    path: Path  # named READER-CHAPTER-NUMBER

    @property
    def reader(self) -> str:
        return self.path.stem.split("-")[0]

    @property
    def chapter(self) -> str:
        return self.path.stem.rpartition("-")[0]

    @property
    def text(self) -> str:
        """In lower case, with no punctuation; empty if its chapter has no transcripts."""
        listing = self.path.with_name(f"{self.chapter}.trans.txt")
        lines = listing.read_text(encoding="utf-8").splitlines() if listing.exists() else []
        return dict(line.split(" ", 1) for line in lines).get(self.path.stem, "").lower()


def clips_in(*folders: Path) -> list[Clip]:
    """A clip that two folders hold is taken from the first."""
    paths = (path for folder in reversed(folders) for path in folder.rglob("*") if path.suffix in (".flac", ".ogg"))
    return [Clip(path) for _, path in sorted({path.stem: path for path in paths}.items())]


def training_clips(*folders: Path) -> list[Clip]:
    return [clip for clip in clips_in(*folders) if clip.reader not in TEST_READERS + TUNING_READERS]
