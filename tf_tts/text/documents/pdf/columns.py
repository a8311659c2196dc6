"""The order in which a page is read: a recursive cut at the gutters between its columns."""

import collections
import dataclasses
import itertools
import re
import statistics
from collections.abc import Iterator, Sequence

from tf_tts.text.documents.pdf.layout import END, RAISED, Line, is_closed, plain, rows_of, usual_size

# These distances are multiples of the type's size.
_NARROWEST_COLUMN, _CELL_GAP, _FIGURE_GAP = 7.0, 2.0, 3.0
_MOST_GUTTERS, _MOST_CUTS = 8, 100  # that are tried for one cut, and made on one page
_LABEL = re.compile(r"[^\w]{1,2}|\W?(?:\d[\d.]*|\w{1,4}[.)\]])\W?")
_LEADER = re.compile(r",? ?[.·](?: ?[.·]){3,200},? ?(?=[\divxlc][\divxlc, –-]{0,60}$)")

Band = list[Line]  # fragments that no level line can part


def columns_of(fragments: Sequence[Line]) -> list[list[Line]]:
    """Runs of whole lines, in reading order. Text above, between or below columns is a run of its own."""
    columns, waiting, cuts = [], [list(fragments)], 0
    while waiting:
        if not (region := waiting.pop()):
            continue
        if cuts < _MOST_CUTS and (parts := _cut(region)):
            waiting += reversed(parts)
            cuts += 1
        else:
            columns.append([_without_leader(_line(row)) for row in rows_of(region)])
    return columns


def _cut(region: list[Line]) -> list[list[Line]] | None:
    """What lies above, left of, right of and below the gutter that parts the most text."""
    size, bands = usual_size(region), _bands(region)
    edges, margin = collections.Counter[int](), min(each.left for each in region)
    for each in region:
        if each.left > margin + 2 * size:
            edges[round(each.left)] += len(each.text)
    best, parts = 0.0, None
    for gutter in (edge - 0.5 * size for edge, _ in edges.most_common(_MOST_GUTTERS)):
        for start, end in _stretches(bands, gutter, size):
            left, right = _sides(bands[start:end], gutter)
            if (parted := min(sum(each.width for each in side) for side in (left, right))) > best:
                best, parts = parted, [_joined(bands[:start]), left, right, _joined(bands[end:])]
    return parts


def _bands(region: Sequence[Line]) -> list[Band]:
    bands: list[Band] = []
    bottom = -float("inf")
    for each in sorted(region, key=lambda each: each.top):
        if each.top > bottom:
            bands.append([])
        bands[-1].append(each)
        bottom = max(bottom, each.baseline)
    return bands


def _joined(bands: Sequence[Band]) -> list[Line]:
    return [each for band in bands for each in band]


def _sides(bands: Sequence[Band], gutter: float) -> tuple[list[Line], list[Line]]:
    fragments = _joined(bands)
    return [each for each in fragments if each.left < gutter], [each for each in fragments if each.left >= gutter]


def _stretches(bands: Sequence[Band], gutter: float, size: float) -> Iterator[tuple[int, int]]:
    """The ranges of bands in which there are columns on both sides of the gutter.

    Most files draw one column and then the next, which shows where they start and end. Where a file draws row by row,
    only full lines on both sides tell columns from a table.
    """
    is_clear = [not any(each.left < gutter < each.right for each in band) for band in bands]
    for clear, group in itertools.groupby(range(len(bands)), is_clear.__getitem__):
        if not clear:
            continue
        own = list(group)
        start, end = own[0], own[-1] + 1
        drawn = list(itertools.pairwise([start, *(start + at for at in _drawing_breaks(bands[start:end])), end]))
        by_column = [(first, last) for first, last in drawn if _is_drawn_by_column(bands[first:last], gutter)]
        yield from by_column
        if 2 * sum(last - first for first, last in by_column) < len(own):
            gaps = [at for at in own[1:] if _gap_above(bands, at) > _FIGURE_GAP * size]
            for first, last in itertools.pairwise([start, *gaps, end]):
                if all(_is_prose(side, size) for side in _sides(bands[first:last], gutter)):
                    yield first, last


def _drawing_breaks(bands: Sequence[Band]) -> list[int]:
    """The bands before which everything above has been drawn, and nothing below."""
    latest = list(itertools.accumulate((max(each.order for each in band) for band in bands), max))
    earliest = list(itertools.accumulate((min(each.order for each in band) for band in reversed(bands)), min))[::-1]
    return [at for at in range(1, len(bands)) if latest[at - 1] < earliest[at]]


def _gap_above(bands: Sequence[Band], at: int) -> float:
    return min(each.top for each in bands[at]) - max(each.baseline for each in bands[at - 1])


def _is_drawn_by_column(bands: Sequence[Band], gutter: float) -> bool:
    """Or cell by cell, with several lines in one. Parts of a formula are drawn so too, but are narrow."""
    left, right = _sides(bands, gutter)
    if not left or not right or max(each.width / each.size for each in left + right) < _NARROWEST_COLUMN:
        return False
    drawn = [each.left < gutter for each in sorted(left + right, key=lambda each: each.order)]
    crossings = sum(before != after for before, after in itertools.pairwise(drawn))
    return crossings < len(rows_of(left + right))


def _is_prose(side: Sequence[Line], size: float) -> bool:
    """Whether it has wide lines, and sentences that run on from one to the next."""
    lines = [_line(row) for row in rows_of(side)]
    if len(lines) < 3 or statistics.median(each.width for each in lines) < _NARROWEST_COLUMN * size:
        return False
    pairs = list(itertools.pairwise(lines))
    running = sum(not is_closed(above.text) and below.text[:1].islower() for above, below in pairs)
    sentences = sum(bool(re.search(r"\w[.!?][”\"]?(?: |$)", each.text)) for each in lines)
    return running > 0.5 * len(pairs) or sentences > 0.1 * len(lines)


def _line(row: Sequence[Line]) -> Line:
    """With commas between a table's cells, but not after the number of an item or a heading."""
    if len(row) == 1:
        return row[0]
    main = max(row, key=lambda each: each.width)
    gaps = [(after.left - before.right) / main.size for before, after in itertools.pairwise(row)]
    text, has_cells = row[0].text, False
    for fragment, gap in zip(row[1:], gaps, strict=True):
        is_label = fragment is row[1] and _LABEL.fullmatch(plain(text)) and len(row) == 2
        if gap > _CELL_GAP and not is_label:
            text, has_cells = text + "," * (text[-1] not in ".,;:!?"), True
        is_raised = fragment.size < 0.9 * main.size and main.baseline - fragment.baseline > 0.2 * main.size
        is_mark = is_raised and len(fragment.text) < 5
        text += f"{RAISED}{plain(fragment.text)}{END}" if is_mark else " " * (abs(gap) > 0.15) + fragment.text
    return dataclasses.replace(
        main,
        text=text,
        left=row[0].left,
        right=max(each.right for each in row),
        is_bold=all(each.is_bold for each in row),
        has_cells=has_cells,
    )


def _without_leader(line: Line) -> Line:
    """The dots between an entry and its page, in the contents or an index."""
    text, count = _LEADER.subn(", ", line.text) if len(line.text) < 400 else (line.text, 0)
    return dataclasses.replace(line, text=text, has_cells=True) if count else line
