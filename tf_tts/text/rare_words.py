"""Words that the CMU dictionary lacks, from misaki's. `tools/build/list_rare_words.py` makes the list."""

import bisect
import functools
import gzip
from collections.abc import Mapping

from tf_tts.text import lstm
from tf_tts.text.symbols import PHONEMES

RARE_WORDS = lstm.DATA / "rare_words.bin.gz"
_FIRST_CODE = 128  # a phoneme is one byte, from this one on


class RareWords:
    """Sorted lines of a word, a tab and its phonemes. They stay as bytes, at a tenth of the memory of a dict."""

    def __init__(self, lines: bytes) -> None:
        self._lines = lines

    def get(self, word: str) -> str:
        """Its ARPAbet, or nothing."""
        wanted = f"{word}\t".encode()
        line = self._line_at(bisect.bisect_left(range(len(self._lines)), wanted, key=self._line_at))
        return " ".join(PHONEMES[code - _FIRST_CODE] for code in line[len(wanted) :]) if line.startswith(wanted) else ""

    def _line_at(self, place: int) -> bytes:
        return self._lines[self._lines.rfind(b"\n", 0, place) + 1 : self._lines.find(b"\n", place)]


def packed(entries: Mapping[str, str]) -> bytes:
    """In the form that `RareWords` takes."""
    codes = {phoneme: code for code, phoneme in enumerate(PHONEMES, _FIRST_CODE)}
    lines = (f"{word}\t".encode() + bytes(codes[each] for each in entries[word].split()) for word in sorted(entries))
    return b"".join(line + b"\n" for line in lines)


@functools.cache
def rare_words() -> RareWords:
    return RareWords(gzip.decompress(RARE_WORDS.read_bytes()))
