"""Finding headings: those that the outline names, and those that their type shows."""

import collections
import re
from collections.abc import Iterator, Sequence

from tf_tts.text.documents.pdf.layout import LARGER, Line, OutlineEntry, is_closed, letters_of, plain
from tf_tts.text.documents.pdf.paragraphs import CAPTION, Block

_MOST_LINES, _LONGEST_HEADING, _DEEPEST = 4, 200, 6
_DIVISION = r"(?:chapter|part|book|appendix|kapitel|teil|anhang|chapitre|partie|cap[ií]tulo|parte|capitolo|hoofdstuk)"
_NUMBER = r"(?:\d{1,3}(?:\.\d{1,3})*|[IVXLC]{1,7}|[A-Z](?:\.\d{1,3})*)"
_LABEL = re.compile(rf"(?:(?i:{_DIVISION}) ?(?:{_NUMBER}|[^\W\d]+(?:-\w+)?)|{_NUMBER})(?:[.:]|\b)\W*")
_NUMBERED = re.compile(r"(?:\d{1,2}((?:\.\d{1,2})*)\.?|[IVX]{1,5}\.) [A-Z]")
_CHAPTER = re.compile(rf"(?i:{_DIVISION}) (?:\d+|[IVXLC]+|[A-Z][\w-]+)(?:$|[.:]| [—–-]| [A-Z])")


def find_title(target: OutlineEntry, lines: Sequence[Line]) -> tuple[list[Line], Line | None]:
    """Among its page's `lines`: those that print its title, if any do, and the first that it leads to."""
    if printed := list(_printings(target.title, lines)):

        def distance(run: Sequence[Line]) -> tuple[float, float]:
            below = 0 if target.y is None else run[-1].baseline - target.y
            return round(abs(below) / 100) + (below < -2 * run[-1].size), -run[-1].size - run[-1].is_bold

        own = min(printed, key=distance)
        return own, own[0]
    below = [each for each in lines if target.y is None or each.baseline >= target.y - 0.5 * each.size]
    beside = (each for each in below if target.x is None or each.right > target.x)
    return [], next(beside, next(iter(below), None))


def _unlabelled(text: str) -> str:
    return text[label.end() :] if (label := _LABEL.match(text)) else text


def _printings(title: str, lines: Sequence[Line]) -> Iterator[list[Line]]:
    """Either the page or the outline may leave out a heading's number."""
    wanted = {letters_of(title), letters_of(_unlabelled(title))} - {""}
    longest = max(map(len, wanted), default=0) + 30
    for start, first in enumerate(lines):
        text = ""
        for end, line in enumerate(lines[start : start + _MOST_LINES], start + 1):
            if len(text := f"{text} {plain(line.text)}".lstrip()) > 2 * longest:
                break
            if letters_of(line.text) and wanted & {letters_of(text), letters_of(_unlabelled(text))}:
                before = lines[start - 1] if start else None
                is_labelled = before and before.baseline < first.baseline and _is_label(before, first)
                yield list(lines[start - bool(is_labelled) : end])
                break


def _is_label(line: Line, title: Line) -> bool:
    """As "Chapter 3" is, above a title."""
    return bool(_LABEL.fullmatch(line.text)) and (len(line.text) > 7 or line.size > 0.9 * title.size)


def mark_headings(blocks: list[Block], body_size: float) -> list[Block]:
    """The larger its type, the higher a heading's level. A label such as "Chapter 3" joins the title under it."""
    ranks: dict[Block, tuple[float, int]] = {}
    joined: list[Block] = []
    uses = collections.Counter(block.lines[0].text for block in blocks)
    for block in blocks:
        rank = None if block.heading else _rank(block, body_size, is_unique=uses[block.lines[0].text] == 1)
        last = joined[-1] if joined else block
        if rank and last in ranks and _continues(last, block):
            last.lines += block.lines
            ranks[last] = max(ranks[last], rank)
            continue
        joined.append(block)
        if rank:
            ranks[block] = rank
    pages = collections.defaultdict[tuple[float, int], set[int]](set)
    for block, rank in ranks.items():
        pages[rank].add(block.lines[0].page)
    # The author and the publisher on a title page are in type that occurs nowhere else.
    recurring = {rank for rank, own in pages.items() if len(own) > 1}
    title = max(ranks, key=ranks.__getitem__, default=None)
    levels = sorted(recurring | {ranks[title]} if title and recurring else pages, reverse=True)
    for block, rank in ranks.items():
        is_counted = block is title or rank in recurring or not recurring
        block.heading = min(levels.index(rank) + 1, _DEEPEST) if is_counted else _DEEPEST
    return joined


def _rank(block: Block, body_size: float, *, is_unique: bool) -> tuple[float, int] | None:
    """Its size, and then how high its number puts it. None if it is not a heading."""
    text, line = block.text, block.lines[0]
    if len(block.lines) > _MOST_LINES or len(text) > _LONGEST_HEADING or line.has_cells or CAPTION.match(text):
        return None
    is_chapter, numbered = _CHAPTER.match(text) and len(block.lines) == 1, _NUMBERED.match(text)
    if line.size > LARGER * body_size:
        has_words = re.search(r"[^\W\d]{3}|[\u3000-\u9fff]", text) or _LABEL.fullmatch(text)
        is_sentence = len(text) > 80 and is_closed(text)
        return (round(line.size * 2) / 2, 0) if has_words and not is_sentence and not text[0].islower() else None
    is_set_off = line.is_bold or text.isupper()
    is_listed = text[-1].isdecimal() and text.count(" ") > 1  # in the contents, with its page
    if is_chapter and len(text) < 70 and (is_set_off or not is_closed(text)) and not is_listed:
        return body_size, 1
    if numbered and is_set_off and len(text) < 80 and not is_closed(text):
        return body_size, -(numbered[1] or "").count(".")
    is_capitals = line.is_bold and text.isupper() and len(block.lines) == 1 and not (block.is_close or is_closed(text))
    return (body_size, 0) if is_capitals and is_unique and len(text) > 3 else None  # unlike a speaker's name


def _continues(heading: Block, block: Block) -> bool:
    last, line = heading.lines[-1], block.lines[0]
    if last.page != line.page or line.baseline < last.baseline or _CHAPTER.match(block.text):
        return False
    is_next_line = last.size == line.size and line.baseline - last.baseline < 1.6 * line.size
    return (is_next_line or bool(_LABEL.fullmatch(heading.text))) and not _NUMBERED.match(block.text)


def heading_lines(block: Block) -> list[str]:
    """With a colon after a label that has a line to itself, for the pause."""
    first, *others = (line.text for line in block.lines)
    return [f"{first}:" if others and _LABEL.fullmatch(first) and first[-1].isalnum() else first, *others]
