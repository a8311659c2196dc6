"""Finding running heads and feet, and page numbers."""

import dataclasses
import itertools
import re
from collections.abc import Iterator, Mapping, Sequence

from tf_tts.text.documents.pdf.layout import (
    LARGER,
    RAISED,
    SMALLER,
    Line,
    Page,
    letters_of,
    plain,
    rows_of,
    usual_spacing,
)
from tf_tts.text.documents.pdf.side_margins import without_side_margins

_MOST_ROWS = 4  # of a head or a foot
_MARGIN, _OUTER_MARGIN = 0.25, 0.075  # of a page's height: where a head may lie, and where little else does
_LEAST_RUNNING = 0.4  # of the rows at one height, for that to be the place of heads
_NEAR = (-4, -3, -2, -1, 1, 2, 3, 4)  # pages
_ROMAN = re.compile(r"(?=.)(c{0,3})(xc|xl|l?x{0,3})(ix|iv|v?i{0,3})")
_NUMERAL = re.compile(r"(?<![\w.,:])(?:\d{1,5}|[ivxlc]{1,8}|[IVXLC]{1,8})(?!\w|[.,:]\d)")
_PAGE = r"(?:page|pg|p|seite|s|p[áa]gina|p[áa]g|side|sida|strona|стр)\.?"
_PAGE_NUMBER = re.compile(rf"\W*(?:{_PAGE}\s*)?#(?:\s*(?:/|of|von|de|di|sur|van)\s*\d+)?\W*", re.IGNORECASE)
_NUMBERED_TITLE = re.compile(r"[^\W\d]+ #(?:[.:].*)?|(?i:chapter|part|book|section|act) #.*|#[.)] .*")
_SENTENCE = re.compile(r"[a-z]{2}[.!?,;][\"'”’)]*$")


@dataclasses.dataclass
class _Row:
    """One of the outermost on a page."""

    fragments: list[Line]
    from_edge: float  # as a share of the page's height
    is_top: bool
    is_outermost: bool
    has_gap: bool  # before the next row within it
    is_apart: bool  # whether it has one, or a row that may be part of the same head has
    offsets: dict[int, bool]  # each number in it less the page's index, and whether that is all that the row says
    is_running: bool = False

    @property
    def main(self) -> Line:
        return max(self.fragments, key=lambda each: each.width)

    @property
    def text(self) -> str:
        return plain(" ".join(each.text for each in self.fragments))

    def words(self, relative_size: float) -> str:
        """What a repeat of it shares. In small type, such as a printer's, numbers may differ."""
        letters = letters_of(self.text)
        return re.sub(r"\d+", "0", letters) if relative_size < 0.85 and not letters.isdecimal() else letters

    def is_level_with(self, other: "_Row") -> bool:
        return self.is_top == other.is_top and abs(self.from_edge - other.from_edge) < 0.008


def without_margins(pages: Sequence[Page], body_size: float, titles: Mapping[int | None, set[str]]) -> list[Page]:
    """`titles` has the letters of those that the outline gives for each page. One that is printed once is kept."""
    pages = without_side_margins(pages)
    spacing = usual_spacing([row[0] for row in rows_of(page.fragments)] for page in pages)
    outer = [list(_outer_rows(page, spacing * body_size)) for page in pages]
    for index, rows in enumerate(outer):
        near = [row for step in _NEAR if 0 <= index + step < len(outer) for row in outer[index + step]]
        for row in rows:
            row.is_running = _is_running(row, near, body_size)
    for index, (page, rows) in enumerate(zip(pages, outer, strict=True)):
        near = [row for own in outer[max(index - 10, 0) : index + 11] for row in own]
        gone: set[Line] = set()
        for _, side in itertools.groupby(rows, lambda row: row.is_top):
            head: list[_Row] = []
            for row in side:
                if (row.is_running or _stands_in(row, near)) and not _is_title(row, page, titles.get(index, set())):
                    head.append(row)
                elif row.main.size >= SMALLER * body_size:
                    break
            while head and _is_refrain(head[-1], near, body_size):
                head.pop()
            gone.update(each for row in head for each in row.fragments)
        page.fragments = [each for each in page.fragments if each not in gone]
    return pages


def _outer_rows(page: Page, leading: float) -> Iterator[_Row]:
    """From the top inwards, and then from the bottom."""
    rows = rows_of(page.fragments)
    for is_top, inwards in ((True, rows), (False, rows[::-1])):
        places = [row[0].baseline if is_top else page.height - row[0].baseline for row in inwards[: _MOST_ROWS + 1]]
        gaps = [inner - outer for outer, inner in itertools.pairwise([*places, 2 * page.height])][:_MOST_ROWS]
        for at, row in enumerate(inwards[:_MOST_ROWS]):
            wide = [gap > 1.25 * leading for gap in gaps[at : at + 2 + (not at)]]
            if places[at] < (_MARGIN if at else 0.5) * page.height:
                yield _Row(row, places[at] / page.height, is_top, not at, wide[0], any(wide), dict(_offsets(row)))


def _offsets(row: Sequence[Line]) -> Iterator[tuple[int, bool]]:
    for fragment in row:
        text = "" if fragment.text.startswith(RAISED) else plain(fragment.text)  # a footnote
        for found in itertools.islice(_NUMERAL.finditer(text), 8):
            shape = f"{text[: found.start()]}#{text[found.end() :]}"
            is_alone = bool(_PAGE_NUMBER.fullmatch(shape))
            is_at_end = shape[0] == "#" or shape[-1] == "#" or re.search(rf"(?i)(?:\b{_PAGE}|[|·•–—-]) ?#", shape)
            if (value := _value(found[0])) and (is_alone or (is_at_end and not _NUMBERED_TITLE.fullmatch(shape))):
                yield value - fragment.page, is_alone and len(row) == 1


def _value(numeral: str) -> int:
    if numeral.isdecimal() or not _ROMAN.fullmatch(numeral.lower()):
        return int(numeral) if numeral.isdecimal() else 0
    values = [{"i": 1, "v": 5, "x": 10, "l": 50, "c": 100}[letter] for letter in numeral.lower()]
    return sum(-value if value < following else value for value, following in itertools.pairwise([*values, 0]))


def _is_running(row: _Row, near: Sequence[_Row], body_size: float) -> bool:
    """Whether it holds the page's number, or nearby pages repeat it."""
    size, page = row.main.size / body_size, row.main.page
    level = [each for each in near if each.is_level_with(row)]
    alike = [each for each in level if 1 / LARGER < each.main.size / row.main.size < LARGER]
    twins = [each for each in alike if each.words(size) == row.words(size)]
    counted = {offset for each in near for offset in each.offsets} | {1}
    is_numbered, is_number = not counted.isdisjoint(row.offsets), any(row.offsets.values())
    if is_number and not row.is_top:
        return is_numbered or (row.is_apart and size < LARGER and not re.search(r"\d{4}|[A-Z]", row.text))
    if size > LARGER:  # a title, at least the first time
        is_repeated = len(twins) > 1 and any(each.main.page < page for each in twins)
        is_no_title = len(row.fragments) > 1 or (is_number and len(row.text) > 2 and row.text.isdecimal())
        return row.from_edge < _OUTER_MARGIN and (is_repeated or (is_numbered and is_no_title))
    if is_number:
        return is_numbered and (not row.main.is_bold or row.from_edge < 1.5 * _OUTER_MARGIN)
    may_be_body = row.from_edge > _OUTER_MARGIN and (size > SMALLER or not row.is_top)
    if not row.is_apart or row.from_edge > _MARGIN or (may_be_body and size > SMALLER and _SENTENCE.search(row.text)):
        return False
    has_own_number = row.is_top and any(_NUMERAL.fullmatch(each.text) for each in row.fragments)
    if not row.is_outermost or (may_be_body and not has_own_number):
        is_numbered = any(not row.offsets.keys().isdisjoint(each.offsets) for each in alike)
    return (is_numbered or bool(twins)) and 2 * sum(each.is_apart for each in level) >= len(level)


def _stands_in(row: _Row, near: Sequence[_Row]) -> bool:
    """Whether it is where other pages have their heads, and in their type: that of a short chapter is there once."""
    level = [each for each in near if each.is_level_with(row)]
    running = [each for each in level if each.is_running and not any(each.offsets.values())]
    is_alike = any(each.main.size == row.main.size and each.main.is_bold >= row.main.is_bold for each in running)
    is_margin = all(each.is_apart for each in level) and len(running) >= max(2, _LEAST_RUNNING * len(level))
    return is_alike and is_margin and row.is_top and not _SENTENCE.search(row.text)


def _is_refrain(row: _Row, near: Sequence[_Row], body_size: float) -> bool:
    """Or a speaker's name. It is repeated too, but in the text's own type and where other pages have their text."""
    if row.offsets or row.from_edge < _OUTER_MARGIN or row.main.size < SMALLER * body_size:
        return False
    level = [each for each in near if each.is_level_with(row)]
    return not row.has_gap or sum(each.is_running for each in level) < _LEAST_RUNNING * len(level)


def _is_title(row: _Row, page: Page, titles: set[str]) -> bool:
    letters = letters_of(row.text)
    others = letters_of("".join(each.text for each in page.fragments if each not in row.fragments)) if titles else ""
    return letters in titles and letters not in others
