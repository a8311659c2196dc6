"""The pronouncing dictionary, which travels with each voice that reads phonemes."""

import functools
import gzip
import io
import zlib
from collections.abc import Mapping
from pathlib import Path

from tf_tts.errors import UserError

CMUDICT = Path(__file__).with_name("cmudict.tsv.gz")
CMUDICT_ID = "cmudict"  # cards store it, so it must always mean that file
DICTIONARY_IDS = {CMUDICT: CMUDICT_ID}
CMUDICT_NOTICE = Path(__file__).with_name("CMUDICT_NOTICE.txt")

_CORRECTIONS = Path(__file__).with_name("data") / "corrections.tsv"
_MAX_UNPACKED_BYTES = 32_000_000  # nine times the CMU dictionary


@functools.lru_cache(1)
def parse_lexicon(content: bytes) -> dict[str, str]:
    """Gzipped lines of word, tab, phonemes, as a mapping that its callers share."""
    try:
        if len(lines := gzip.GzipFile(fileobj=io.BytesIO(content)).read(_MAX_UNPACKED_BYTES + 1)) > _MAX_UNPACKED_BYTES:
            raise UserError(f"it unpacks to over {_MAX_UNPACKED_BYTES:,} bytes")
        cells = iter(lines.decode().replace("\t", "\n").splitlines())
        return dict(zip(cells, cells, strict=True))
    except (OSError, EOFError, zlib.error, ValueError) as error:
        raise UserError("it is not gzipped UTF-8 lines of a word, a tab and phonemes") from error


@functools.cache
def cmu_dictionary() -> Mapping[str, str]:
    return parse_lexicon(CMUDICT.read_bytes())


def corrections() -> dict[str, str]:
    """Common words that the CMU dictionary lacks, or gives a rare reading or one that a voice cannot sound."""
    return dict(line.split("\t") for line in _CORRECTIONS.read_text(encoding="utf-8").splitlines()[1:])
