"""The pronouncing dictionary, which travels with each voice that reads phonemes, and users' additions to it."""

import functools
import gzip
import io
import re
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path

from tf_tts.errors import UserError
from tf_tts.text.symbols import BRITISH_PHONEMES
from tf_tts.text.symbols import PHONEMES as AMERICAN_PHONEMES
from tf_tts.text.user_words import ATOM, MOST_ATOMS
from tf_tts.text.written import english_form
from tf_tts.textfile import read_lines

CMUDICT = Path(__file__).with_name("cmudict.tsv.gz")
CMUDICT_ID = "cmudict"  # cards store it, so it must always mean that file
DICTIONARY_IDS = {CMUDICT: CMUDICT_ID}
CMUDICT_NOTICE = Path(__file__).with_name("CMUDICT_NOTICE.txt")

PHONEMES = (*AMERICAN_PHONEMES, *BRITISH_PHONEMES)
_CORRECTIONS = Path(__file__).with_name("data") / "corrections.tsv"
_MAX_BYTES, _MAX_LINE = 20_000_000, 1000
_MAX_UNPACKED_BYTES = 32_000_000  # nine times the CMU dictionary
_SEPARATORS = "\t,;|=:"
_FIELD = rf'[^\s{_SEPARATORS}{{}}"]+'
_ADVICE = "Write a word or a phrase, a tab, and its ARPAbet, as in: tomato\tT AH0 M AA1 T OW2"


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


def read_pronunciations(path: str) -> dict[str, str]:
    """A user's list: on each line a word or a phrase, and then its ARPAbet. An entry's first line wins."""
    entries: dict[str, str] = {}
    lines = read_lines(path, _MAX_BYTES)
    for number, line in enumerate(lines, start=1):
        line = re.sub(r"(^|\s)(#|;;;).*", "", english_form(line)).strip()
        if line.strip(_SEPARATORS + ' "'):
            entry, sounds = _split(line[:_MAX_LINE])
            too_long = len(line) > _MAX_LINE and f"it is over {_MAX_LINE:,} characters"
            if fault := too_long or _fault(entry, sounds, line) or (number == len(lines) and _cut_off(entry, sounds)):
                raise UserError(f"{path}, line {number}: {fault}. {_ADVICE}")
            entries.setdefault(entry.lower(), " ".join(sounds))
    return entries


def _entry_end(line: str) -> int:
    """At the first separator or, failing one, before the first word that looks like a phoneme."""
    in_capitals = line.rstrip('}"')[-2:].isupper()

    def is_phoneme(word: str) -> bool:
        """A mistyped one counts, or it would pass as a word of a phrase."""
        if word.upper() in PHONEMES and word[0].lower() == line[0].lower():
            return True
        is_short = bool(re.fullmatch(r"[A-Za-z]{1,3}\d*", word)) and (not in_capitals or word[-1].isdigit())
        return is_short or not word.isascii() or (word.isupper() and (len(word) < 4 or not line.isupper()))

    for separator in re.finditer(rf"(?<=\S)(?:\s*[{_SEPARATORS}{{]|\s\s)", line):
        before, after = line[: separator.start()], re.findall(rf"{_FIELD}|$", line[separator.start() :])[0]
        if "\t" not in separator[0] and _holds_phonemes(before, after):
            break
        if separator[0].isspace() or is_phoneme(after):
            return separator.start()
    return next((word.start() for word in re.finditer(rf"\s({_FIELD})", line) if is_phoneme(word[1])), len(line))


def _holds_phonemes(before: str, after: str) -> bool:
    """Whether a separator stands among the phonemes, as in "cat K, AE1, T" and not in "vitamin B, V AY1 T"."""
    word, *rest = before.upper().split()
    if not rest or not set(rest) <= set(PHONEMES):
        return False
    return (
        len(rest) > 1
        or rest[0][0] == word[0]
        or (rest[0][-1].isdigit() != after[-1:].isdigit() and word[0] not in "AEIOU")
    )


def _split(line: str) -> tuple[str, list[str]]:
    """A line's entry and its phonemes."""
    line = line.rstrip(_SEPARATORS + " ")  # a spreadsheet's empty cells
    quoted = re.match(r'"([^"]+)"', line)
    end = quoted.end() if quoted else _entry_end(line)
    entry, rest = quoted[1] if quoted else line[:end], line[end:]
    entry = re.sub(r"(?<=\w)\(\d\)$", "", " ".join(entry.split()))  # the CMU dictionary numbers its variants
    return entry, re.findall(_FIELD, rest.upper())


def _fault(entry: str, sounds: Sequence[str], line: str) -> str:
    if not sounds:
        return f"{entry[:40]!r} has no phonemes after it"
    if len(ATOM.findall(entry)) > MOST_ATOMS:
        return f"the entry has over {MOST_ATOMS} words and signs"
    for sound in sounds:
        if f"{sound}1" in PHONEMES:
            return f"the vowel {sound} has no stress; write {sound}1 if it is stressed, and {sound}0 if not"
        if sound not in PHONEMES:
            return f"{sound[:20]!r} is not an ARPAbet phoneme"
    if line.count("{") > line.count("}") or line[len(entry) + 2 :].count('"') % 2:
        return "a brace or a quote is not closed, so the line may be cut off"
    return ""


def _cut_off(entry: str, sounds: Sequence[str]) -> str:
    """For a last line with no line end, which many editors save. It is doubted only if its sounds fall well short."""
    syllables, vowels = len(re.findall("[aeiouy]+(?!$)", entry.lower())), re.findall("[012]", " ".join(sounds))
    if len(vowels) < syllables and ("1" not in vowels or 2 * len(sounds) < len(entry) - 1):
        return "the file seems to be cut off here; if the line is whole, end it with a line break"
    return ""
