"""Gathering lines into paragraphs, across columns and pages."""

import dataclasses
import itertools
import re
from collections.abc import Iterator, Mapping, Sequence

from tf_tts.text.documents.pdf.layout import CAPITAL, SMALLER, Line, is_closed, plain, usual_spacing
from tf_tts.text.english.words import FUNCTION_WORDS

BULLET = re.compile(r"[•◦▪▫■□●○‣⁃∙·➢►✓] ?|[*o–-] (?=[A-Z])")
_ITEM_NUMBER = re.compile(r"(?:\(?(?:\d{1,3}|[a-z]|[ivx]{1,4})[.)]|\[\d{1,3}\]) ")
CAPTION = re.compile(
    r"(?i:fig(?:ure|ura)?|tab(?:le|elle|la|leau)?|abb(?:ildung)?|plate|listing)\.? ?[\dIVX][\d.IVX]*[.:—]? ?[A-Z]"
)
_INDENT = 0.6  # of the type's size
_LONGEST_INTERRUPTION = 60  # paragraphs, such as a table's rows


@dataclasses.dataclass(eq=False)
class Block:
    """A paragraph, a heading, an item, a table's row or a line of verse."""

    lines: list[Line]
    is_close: bool = False  # to the one before it, as items and lines of verse are
    heading: int = 0

    @property
    def text(self) -> str:
        return plain(" ".join(line.text for line in self.lines))


@dataclasses.dataclass(frozen=True)
class _Column:
    lines: Sequence[Line]
    left: float
    right: float
    spacing: float


def blocks_of(columns: Sequence[Sequence[Line]], titles: Mapping[Line, int]) -> list[Block]:
    """`titles` numbers the headings that are known, on each of their lines.

    A figure, a table or a note that interrupts a sentence comes after its paragraph.
    """
    placed = [(line, column) for column in _measured(columns) for line in column.lines]
    blocks = [Block([line]) for line, _ in placed[:1]]
    current, cut_off = 0, None  # indices of blocks
    for (last, previous), (line, column) in itertools.pairwise(placed):
        block = blocks[current]
        if line in titles or last in titles:
            goes_on, cut_off = titles.get(line) == titles.get(last), None
        elif column is previous:
            goes_on = _goes_on(block.lines, line, column)
        else:
            goes_on = _goes_on_in_next(block.lines, previous, line, column)
        if cut_off is not None and not goes_on:
            if _is_prose_like(block, blocks[cut_off]) or len(blocks) - cut_off > _LONGEST_INTERRUPTION:
                cut_off = None
            elif _resumes(blocks[cut_off], line):
                goes_on, current, cut_off = True, cut_off, None
        if goes_on:
            blocks[current].lines.append(line)
            continue
        if cut_off is None and line not in titles and last not in titles and _is_cut_off(block, previous):
            cut_off = current
        blocks.append(Block([line], column is previous and len(block.lines) == 1 and not _has_gap(last, line, column)))
        current = len(blocks) - 1
    return blocks


def _measured(columns: Sequence[Sequence[Line]]) -> Iterator[_Column]:
    """A column of few lines does not show its own measure, so it takes that of others that start where it does."""
    columns = [each for each in columns if each]
    usual, measures = usual_spacing(columns), {}
    for lines in sorted(columns, key=len):
        measures[round(min(each.left for each in lines) / 3)] = _right_edge(lines)
    for lines in columns:
        left, right = min(each.left for each in lines), _right_edge(lines)
        is_filled = sum(each.right > right - 4 * each.size and each.width > 12 * each.size for each in lines) > 2
        right = right if is_filled else max(right, measures[round(left / 3)])
        runs_on = sum(each.text[0].islower() for each in lines) > 4
        yield _Column(lines, left, right, usual_spacing([lines]) if runs_on else usual)


def _right_edge(lines: Sequence[Line]) -> float:
    """A few lines may run into the margin."""
    return sorted(each.right for each in lines)[-1 - len(lines) // 12]


def _has_gap(last: Line, line: Line, column: _Column) -> bool:
    return line.baseline - last.baseline > (column.spacing + 0.22) * max(last.size, line.size)


def _is_short(lines: Sequence[Line], following: Line, column: _Column) -> bool:
    """Whether the last line has room for the next word. A quotation is as far in from the right as from the left."""
    last, word = lines[-1], following.text.partition(" ")[0]
    inset = max(min(each.left for each in [*lines[-2:], following]) - column.left, 0)
    room = column.right - last.right - (inset if not is_closed(last.text) or len(lines) == 1 else 0)
    return room > following.width * (len(word) + 1) / len(following.text) + last.size * (
        1 if is_closed(last.text) else 3
    )


def _differs(last: Line, line: Line) -> bool:
    is_resized = min(last.size, line.size) < SMALLER * max(last.size, line.size)
    is_rebolded = last.is_bold != line.is_bold and not line.text[0].islower()
    return is_resized or is_rebolded or line.text[0] == CAPITAL


def _runs_on(last: Line, line: Line) -> bool:
    """Whether the words alone show that a sentence goes on."""
    if last.has_cells or is_closed(last.text) or BULLET.match(line.text) or _ITEM_NUMBER.match(line.text):
        return False
    return line.text[0].islower() or last.text.rpartition(" ")[2] in FUNCTION_WORDS


def _goes_on(lines: Sequence[Line], line: Line, column: _Column) -> bool:
    last = lines[-1]
    is_short, indent = _is_short(lines, line, column), (line.left - last.left) / line.size
    if last.text[-1] in "-‐\u00ad" and last.text[-2:-1].isalpha() and line.text[0].islower() and not last.has_cells:
        return True
    if _has_gap(last, line, column):
        return _runs_on(last, line) and not is_short and not _differs(last, line) and not line.has_cells
    if _differs(last, line):
        is_open = _runs_on(last, line) or (len(lines) > 2 and not is_closed(last.text))  # as in small capitals
        return is_open and line.size < 1.25 * last.size < 1.6 * line.size and not is_short
    if _runs_on(last, line):
        return not (line.has_cells and is_short) and not (is_short and last.text[-1].isdecimal())
    if last.has_cells or line.has_cells or BULLET.match(line.text):
        return False
    if _ITEM_NUMBER.match(line.text) and (is_closed(last.text) or is_short or _ITEM_NUMBER.match(lines[0].text)):
        return False
    if not is_closed(last.text):
        is_centred = abs(line.left + line.right - last.left - last.right) < line.size < abs(line.left - last.left)
        return not is_short or (is_centred and last.is_bold) or last.width > 0.8 * (column.right - column.left)
    hangs = len(lines) == 1 and bool(BULLET.match(last.text) or _ITEM_NUMBER.match(last.text))
    if len(lines) == 1 and not hangs and min(last.left, line.left) - column.left > _INDENT * line.size:
        return False  # two paragraphs' first lines
    return not is_short and (indent < _INDENT or hangs) and (indent > -_INDENT or len(lines) == 1)


def _goes_on_in_next(lines: Sequence[Line], previous: _Column, line: Line, column: _Column) -> bool:
    last = lines[-1]
    if _differs(last, line) or last.has_cells or line.has_cells or CAPTION.match(line.text):
        return False
    if _runs_on(last, line):
        return not CAPTION.match(lines[0].text) and (len(lines) > 1 or last.width > 8 * last.size)
    is_full = not _is_short(lines, line, previous) and last.width > 8 * last.size
    is_indented = line.left - column.left > _INDENT * line.size
    starts_item = BULLET.match(line.text) or _ITEM_NUMBER.match(line.text)
    if is_closed(last.text):
        return is_full and not (is_indented or starts_item) and len(lines) > 1
    return is_full and not starts_item and (not is_indented or last.left - previous.left > _INDENT * last.size)


def _is_cut_off(block: Block, column: _Column) -> bool:
    last = block.lines[-1]
    is_full = last.right > column.right - 4 * last.size and last.width > 12 * last.size
    return is_full and not (is_closed(last.text) or last.has_cells or CAPTION.match(block.lines[0].text))


def _resumes(block: Block, line: Line) -> bool:
    last = block.lines[-1]
    is_alike = last.size == line.size and (line.width > 0.7 * last.width or is_closed(line.text) or ". " in line.text)
    return is_alike and line.text[0].islower() and not line.has_cells and line.page - last.page < 3


def _is_prose_like(block: Block, unfinished: Block) -> bool:
    """Whether the text has gone on without it."""
    is_alike = block.lines[0].size >= unfinished.lines[-1].size and not CAPTION.match(block.lines[0].text)
    is_wide = max(each.width for each in block.lines) > 0.8 * unfinished.lines[-1].width
    return is_alike and is_wide and not block.lines[0].has_cells
