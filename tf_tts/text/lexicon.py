"""The pronouncing dictionary, which travels with each voice that reads phonemes."""

import gzip
from pathlib import Path

CMUDICT = Path(__file__).with_name("cmudict.tsv.gz")
CMUDICT_NOTICE = Path(__file__).with_name("CMUDICT_NOTICE.txt")


def parse_lexicon(content: bytes) -> dict[str, str]:
    """Gzipped lines of word, tab, phonemes, as a mapping."""
    return dict(line.split("\t") for line in gzip.decompress(content).decode().splitlines())
