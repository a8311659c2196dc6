"""Finding what lies beside a page's text: the numbers of its lines, and running heads in the outer margin."""

import collections
import dataclasses
import itertools
from collections.abc import Iterator, Sequence

from tf_tts.text.documents.pdf.layout import Line, Page

_LEAST_STEPS = {1: 10, 5: 2, 10: 2}  # for line numbers that count by each of these
_MOST_HEADS = 5  # fragments. More are rather the names of a play's speakers.
_NEAR = 4  # pages
_WIDE = 12  # times the type's size


def without_side_margins(pages: Sequence[Page]) -> list[Page]:
    numbers = [set(_line_numbers(page.fragments)) for page in pages]
    beside = [
        _beside([each for each in page.fragments if each not in own]) for page, own in zip(pages, numbers, strict=True)
    ]
    kept = []
    for index, page in enumerate(pages):
        near = [each for own in beside[max(index - _NEAR, 0) : index + _NEAR + 1] for each in own]
        gone = numbers[index] | {each for each in beside[index] if sum(_repeats(each, other) for other in near) > 1}
        kept.append(dataclasses.replace(page, fragments=[each for each in page.fragments if each not in gone]))
    return kept


def _beside(fragments: Sequence[Line]) -> list[Line]:
    wide = [each for each in fragments if each.width > _WIDE * each.size]
    if len(wide) < 5:
        return []
    left, right = min(each.left for each in wide), max(each.right for each in wide)
    beside = [each for each in fragments if each.right < left - each.size / 2 or each.left > right + each.size / 2]
    return beside if len(beside) <= _MOST_HEADS else []


def _repeats(line: Line, other: Line) -> bool:
    """At the same place on another page, with the same words or with that page's number."""
    if line.page == other.page or abs(line.baseline - other.baseline) + abs(line.left - other.left) > line.size:
        return False
    if _is_number(line) and _is_number(other):
        return int(line.text) - line.page == int(other.text) - other.page
    return line.text == other.text and len(line.text) > 1


def _is_number(line: Line) -> bool:
    return line.text.isdecimal() and len(line.text) < 6


def _line_numbers(fragments: Sequence[Line]) -> Iterator[Line]:
    """Those of a manuscript, a transcript or a poem count up evenly, beside all of its text."""
    words = [each for each in fragments if not _is_number(each)]
    left, right = min((each.left for each in words), default=0), max((each.right for each in words), default=0)
    sides = collections.defaultdict[bool, list[Line]](list)
    for each in fragments:
        if _is_number(each) and (each.right < left or each.left > right):
            sides[each.right < left].append(each)
    for side in sides.values():
        values = [int(each.text) for each in sorted(side, key=lambda each: each.baseline)]
        steps = collections.Counter(after - before for before, after in itertools.pairwise(values))
        for step, least in _LEAST_STEPS.items():
            is_even = steps[step] >= max(least, 0.8 * (len(side) - 1))
            if is_even and 0.6 * (step - 1) * len(side) <= len(words) < 3 * step * len(side):
                yield from side
