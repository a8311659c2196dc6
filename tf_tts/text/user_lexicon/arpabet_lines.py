"""A lexicon's line that gives its sounds in ARPAbet."""

import re
from collections.abc import Sequence

from tf_tts.text.symbols import BRITISH_PHONEMES
from tf_tts.text.symbols import PHONEMES as AMERICAN_PHONEMES

PHONEMES = (*AMERICAN_PHONEMES, *BRITISH_PHONEMES)
SEPARATORS = "\t,;|=:"
_FIELD = rf'[^\s{SEPARATORS}{{}}"]+'
_NAMES = {phoneme.rstrip("012") for phoneme in PHONEMES}


def is_arpabet(entry: str, fields: Sequence[str]) -> bool:
    """Whether they are meant as such, though they may be mistyped. The entry's own letters, one by one, are not."""
    if any(re.fullmatch(r"[AEIOU][A-Z]\d", field.upper()) for field in fields):
        return True
    if list(map(str.lower, fields)) == re.findall(r"\w", entry.lower()):
        return False
    are_capitals = all(field.isupper() and len(field) < 4 for field in fields)
    is_mostly = are_capitals and 2 * sum(field in _NAMES for field in fields) > len(fields)
    return bool(fields) and (is_mostly or all(field.upper() in PHONEMES for field in fields))


def _entry_end(line: str) -> int:
    """At the first separator or, failing one, before the first word that looks like a phoneme."""
    in_capitals = line.rstrip('}"')[-2:].isupper()

    def is_phoneme(word: str) -> bool:
        """A mistyped one counts, or it would pass as a word of a phrase."""
        if word.upper() in PHONEMES and word[0].lower() == line[0].lower():
            return True
        is_short = bool(re.fullmatch(r"[A-Za-z]{1,3}\d*", word)) and (not in_capitals or word[-1].isdigit())
        return is_short or not word.isascii() or (word.isupper() and (len(word) < 4 or not line.isupper()))

    for separator in re.finditer(rf"(?<=\S)(?:\s*[{SEPARATORS}{{]|\s\s)", line):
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


def split_line(line: str) -> tuple[str, list[str]]:
    """A line's entry and its phonemes."""
    line = line.rstrip(SEPARATORS + " ")  # a spreadsheet's empty cells
    quoted = re.match(r'"([^"]+)"', line)
    end = quoted.end() if quoted else _entry_end(line)
    entry, rest = quoted[1] if quoted else line[:end], line[end:]
    return entry, re.findall(_FIELD, rest)


def fault_in(entry: str, sounds: Sequence[str], line: str) -> str:
    for sound in sounds:
        if f"{sound}1" in PHONEMES:
            return f"the vowel {sound} has no stress; write {sound}1 if it is stressed, and {sound}0 if not"
        if sound not in PHONEMES:
            return f"{sound[:20]!r} is not an ARPAbet phoneme"
    if line.count("{") > line.count("}") or line[len(entry) + 2 :].count('"') % 2:
        return "a brace or a quote is not closed, so the line may be cut off"
    return ""


def cut_off(entry: str, sounds: Sequence[str]) -> str:
    """For a last line with no line end, which many editors save. It is doubted only if its sounds fall well short."""
    syllables, vowels = len(re.findall("[aeiouy]+(?!$)", entry.lower())), re.findall("[012]", " ".join(sounds))
    if len(vowels) < syllables and ("1" not in vowels or 2 * len(sounds) < len(entry) - 1):
        return "the file seems to be cut off here; if the line is whole, end it with a line break"
    return ""
