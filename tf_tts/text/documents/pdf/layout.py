"""Text as it lies on a page. Distances are in points, from the top left of the page when its text is upright."""

import collections
import dataclasses
import itertools
import re
import statistics
from collections.abc import Iterable, Sequence
from typing import NamedTuple

# Control codes, which a page's own text never keeps, enclose what is raised, lowered or a drop capital.
RAISED, LOWERED, CAPITAL, END = "\x01", "\x02", "\x03", "\x04"
_CODES = dict.fromkeys(map(ord, (RAISED, LOWERED, CAPITAL, END)))
_CLOSED = re.compile(rf"[.!?:…。？！][\"'”’»«“)\]]*(?:{RAISED}[^{END}]*{END})?$")
_WIDEST_SINGLE_SPACING = 1.5
LARGER, SMALLER = 1.12, 0.95  # than the type beside it, as ratios of size


@dataclasses.dataclass(slots=True, eq=False)
class Line:
    """Or a fragment of one, between two wide gaps."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    is_bold: bool
    order: int  # in which its page draws it
    page: int  # from 0
    has_cells: bool = False

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def top(self) -> float:
        return self.baseline - 0.7 * self.size


@dataclasses.dataclass(slots=True)
class Page:
    fragments: list[Line]
    height: float
    sideways: list[Line]  # a passage that is turned, such as a wide table
    fault: str = ""  # what may keep its text from being read


class OutlineEntry(NamedTuple):
    title: str
    depth: int  # from 1
    page: int | None
    x: float | None
    y: float | None


def plain(text: str) -> str:
    return text.translate(_CODES)


def is_closed(text: str) -> bool:
    """Whether a paragraph could end there."""
    return bool(_CLOSED.search(text[-24:]))


def letters_of(text: str) -> str:
    """For comparing titles, whatever their case, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", text.casefold())


def usual_size(lines: Iterable[Line]) -> float:
    sizes = collections.Counter[float]()
    for line in lines:
        sizes[line.size] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=1.0)


def rows_of(fragments: Iterable[Line]) -> list[list[Line]]:
    """Those that share a baseline, from the top down and from left to right."""
    rows: list[list[Line]] = []
    main = None  # the last row's widest
    for each in sorted(fragments, key=lambda each: each.baseline):
        if main and each.baseline - main.baseline < 0.5 * max(each.size, main.size):
            rows[-1].append(each)
            main = each if each.width > main.width else main
        else:
            rows.append([main := each])
    return [sorted(row, key=lambda each: each.left) for row in rows]


def usual_spacing(columns: Iterable[Sequence[Line]]) -> float:
    """From one baseline to the next within a paragraph, as a multiple of the type's size."""
    pairs = [
        (above, below) for lines in columns for above, below in itertools.pairwise(lines) if above.size == below.size
    ]
    running = [(above, below) for above, below in pairs if not is_closed(above.text) and below.text[0].islower()]
    spacings = [(below.baseline - above.baseline) / above.size for above, below in running or pairs]
    usual = max(statistics.median_low(spacings), 1.0) if spacings else _WIDEST_SINGLE_SPACING
    return usual if running else min(usual, _WIDEST_SINGLE_SPACING)
