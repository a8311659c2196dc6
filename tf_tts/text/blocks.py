"""Plain text's headings, paragraphs, list items and lines of verse."""

import itertools
import re
from collections.abc import Iterator

from tf_tts.text.documents.form import Hint, Paragraph, TextSpan, ends_sentence
from tf_tts.text.documents.gutenberg import END, START
from tf_tts.text.english.words import FUNCTION_WORDS
from tf_tts.text.verse_lines import verse_breaks, without_line_numbers

# As multiples of the pause between two sentences.
LINE_PAUSE, ITEM_PAUSE, PARAGRAPH_PAUSE, HEADING_PAUSE = 1.0, 2.0, 3.0, 4.0
LONE_NUMERALS = {"I": "1", "V": "5", "X": "10"}  # which are letters anywhere but as a heading
_LONGEST_HEADING = 70
_RULE = re.compile(r"(?:[-=*_~#+─━═—•] ?){3,}")
_HEADING_MARK = re.compile(r"#{1,6} +(?!of )")
_BULLET = re.compile(r"(?:[-*+•◦▪–] |>+ (?!\d))\s*")
_NUMBER = re.compile(r"\d{1,3}[.)] ")
_NUMBERED_HEADING = re.compile(r"(?i:chapter|part|section|book|act|scene) (?:\d+|[IVXL]+|[A-Z][a-z]+)\b")


def is_rule(line: str) -> bool:
    """Whether a line, such as "=====", is only there to be seen."""
    return bool(_RULE.fullmatch(line.strip()))


def _is_closed(line: str) -> bool:
    return bool(re.search(r"[.!?:;,…。？！][\"'”’»)*_]*$", line[-8:]))


def _is_title(line: str, following: str) -> bool:
    """For a short line with no blank one after it, which may be only the start of a wrapped sentence."""
    if "," in line or not following.lstrip("\"'“‘")[:1].isupper():
        return False
    words = line.split()
    capitalised = all(not word[0].islower() or word in FUNCTION_WORDS for word in words)
    return (
        capitalised
        and words[-1].lower() not in FUNCTION_WORDS - {"i", "one"}
        and (len(following) > len(line) or bool(_NUMBERED_HEADING.match(line)))
    )


def _names_a_chapter(line: str, pause: float) -> bool:
    """Unlike "Part 2 was worse.", which only starts like one."""
    return pause == HEADING_PAUSE or not _NUMBERED_HEADING.sub("", line).lstrip()[:1].islower()


def split_paragraphs(text: str) -> Iterator[Paragraph]:
    """A single line break is a space, unless it starts an item, or ends a heading or a line of verse."""
    lines = [line.strip() for line in text.splitlines()]
    held: list[str] = []
    pause = PARAGRAPH_PAUSE
    last = max((index for index, line in enumerate(lines) if line), default=0)
    for index, (line, following) in enumerate(zip(lines, [*lines[1:], ""], strict=False)):
        if not line or is_rule(line):
            continue
        heading, bullet = _HEADING_MARK.match(line), _BULLET.match(line)
        line = line[mark.end() :] if (mark := heading or bullet) else line
        if not held:
            pause = ITEM_PAUSE if (bullet and bullet[0][0] != ">") or _NUMBER.match(line) else PARAGRAPH_PAUSE
        ends = not following or is_rule(following)
        stands_alone = not held and pause == PARAGRAPH_PAUSE and bool(line)
        is_short = len(line) <= _LONGEST_HEADING and not _is_closed(line)
        if heading or (stands_alone and is_short and (ends or _is_title(line, following))):
            pause, ends = HEADING_PAUSE, True
        held.append(line)
        starts_item = re.match(r"[-*+•◦▪] ", following) or (
            _NUMBER.match(following) and (pause == ITEM_PAUSE or _is_closed(line) or following[:2] in ("1.", "1)"))
        )
        is_marker = line.endswith("***") and (START.match(held[0]) or END.match(held[0]))
        if ends or starts_item or is_marker or any(each.match(following) for each in (_HEADING_MARK, START, END)):
            is_numbered = _NUMBERED_HEADING.match(held[0]) and len(held) <= 2 and len(held[0]) <= _LONGEST_HEADING
            level = heading[0].count("#") if heading else int(bool(is_numbered and _names_a_chapter(held[0], pause)))
            if len(held) == 1 and line.endswith(".") and line[:-1] in LONE_NUMERALS and index < last:
                yield Paragraph((TextSpan(line, Hint("sub", LONE_NUMERALS[line[:-1]])),), pause, level)
            else:
                yield from _by_lines_of_verse(held, pause, level)
            held = []


def _by_lines_of_verse(lines: list[str], pause: float, level: int) -> Iterator[Paragraph]:
    unnumbered = without_line_numbers(lines)
    breaks = range(0) if level else verse_breaks(unnumbered)
    for start, end in itertools.pairwise([0, *breaks, len(lines)]):
        text = "\n".join((unnumbered if breaks else lines)[start:end])
        yield Paragraph(
            (TextSpan(text),), LINE_PAUSE if start else pause, level, runs_on=end in breaks and not ends_sentence(text)
        )
