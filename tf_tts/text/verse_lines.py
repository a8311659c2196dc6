"""Telling verse from wrapped prose where only its line breaks show it."""

import re
from collections.abc import Sequence

_LONGEST_LINE, _LONGEST_FIRST_LINE, _FEWEST_LINES = 62, 52, 3  # wrapped prose fills its first line
_OPENING = "\"'“‘’«([_*—- "
_WRAPPED = re.compile(r"(?:\b(?:an?|the|of|and|Mrs?\.|Dr\.|St\.)|[a-z]-)$")
_ENDS_WITHIN = re.compile(r"[.!?…。？！]\S*\s+\S")
_LINE_NUMBER = re.compile(r"(?<=\S)\s{2,80}(\d{0,4}[05])$")


def verse_breaks(lines: Sequence[str]) -> range:
    """The lines of a paragraph, by index, that start after a line of verse. None unless it is plainly verse.

    Text that is still arriving is spoken once a long and a short next line would leave it alike. So more text can turn
    verse into prose, but must never turn a finished sentence of prose into verse.
    """
    if len(lines) < 2 or len(lines[0]) > _LONGEST_FIRST_LINE or not all(map(_may_be_verse, lines)):
        return range(0)
    if _ENDS_WITHIN.search(lines[1]):  # that sentence was finished before a third line could show verse
        return range(2, len(lines))
    return range(1, len(lines)) if len(lines) >= _FEWEST_LINES or _rhymes(*lines) else range(0)


def _may_be_verse(line: str) -> bool:
    return len(line) <= _LONGEST_LINE and line.lstrip(_OPENING)[:1].isupper() and not _WRAPPED.search(line)


def _rhymes(first: str, second: str) -> bool:
    one, other = (re.sub(r"\W", "", line)[-3:] for line in (first, second))
    return one == other != "ing" and one.isalpha()


def without_line_numbers(lines: Sequence[str]) -> list[str]:
    """For numbers in the margin that count the lines, as a column of amounts does not."""
    numbers = {index: int(found[1]) for index, line in enumerate(lines) if (found := _LINE_NUMBER.search(line[-100:]))}
    if len(numbers) < 2 or len({number - index for index, number in numbers.items()}) > 1:
        return list(lines)
    return [line.rsplit(maxsplit=1)[0] if index in numbers else line for index, line in enumerate(lines)]
