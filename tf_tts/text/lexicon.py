"""The pronouncing dictionary, which travels with each voice that reads phonemes, and users' additions to it."""

import gzip
import re
from collections.abc import Mapping
from pathlib import Path

from tf_tts.errors import UserError
from tf_tts.text.normalize import plain_letters
from tf_tts.text.symbols import ARPABET
from tf_tts.textfile import read_lines

CMUDICT = Path(__file__).with_name("cmudict.tsv.gz")
CMUDICT_NOTICE = Path(__file__).with_name("CMUDICT_NOTICE.txt")


def parse_lexicon(content: bytes) -> dict[str, str]:
    """Gzipped lines of word, tab, phonemes, as a mapping."""
    return dict(line.split("\t") for line in gzip.decompress(content).decode().splitlines())


def read_pronunciations(path: str) -> dict[str, str]:
    """A user's list: on each line a word and then its ARPAbet, as in the CMU dictionary. A word's first line wins."""
    entries: dict[str, str] = {}
    for number, line in enumerate(read_lines(path), start=1):
        line = re.sub(r"(^|\s)(#|;;;).*", "", plain_letters(line))
        if fields := re.findall(r"[^\s,;|=:{}\"]+", line):
            word, sounds = re.sub(r"\(\d\)$", "", fields[0]).lower(), " ".join(fields[1:]).upper()
            if not re.fullmatch(r"[a-z0-9]+(['-][a-z0-9]+)*", word) or not re.fullmatch(ARPABET, f"{{{sounds}}}"):
                raise UserError(
                    f"{path}, line {number}: write one word and its ARPAbet, as in: tomato T AH0 M AA1 T OW2"
                )
            entries.setdefault(word, sounds)
    return entries


def apply_pronunciations(text: str, entries: Mapping[str, str]) -> str:
    """Puts each listed word's phonemes in its place, in braces."""

    def replace(match: re.Match[str]) -> str:
        if sounds := entries.get(match[0].lower()):
            return f"{{{sounds}}}"
        parts = match[0].split("-")
        return "-".join(apply_pronunciations(part, entries) for part in parts) if len(parts) > 1 else match[0]

    return re.sub(rf"{ARPABET}|\w+(?:['-]\w+)*", replace, plain_letters(text)) if entries else text
