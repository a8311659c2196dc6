"""Reading a PDF: its pages are laid out, and then written as HTML, whose reader knows powers and drop capitals."""

import collections
import html
import itertools
import logging
import math
import re
from collections.abc import Iterator, Sequence
from typing import BinaryIO

from tf_tts.errors import UserError
from tf_tts.text.documents.converted import Converted, as_document
from tf_tts.text.documents.form import Document
from tf_tts.text.documents.markup import FOOTNOTES
from tf_tts.text.documents.pdf import glyphs, layout
from tf_tts.text.documents.pdf.columns import columns_of
from tf_tts.text.documents.pdf.file import PdfFile, open_pdf, upright
from tf_tts.text.documents.pdf.footnotes import take_footnotes
from tf_tts.text.documents.pdf.headings import find_title, heading_lines, mark_headings
from tf_tts.text.documents.pdf.hyphens import LineJoiner
from tf_tts.text.documents.pdf.layout import Line, OutlineEntry, Page, letters_of, usual_size
from tf_tts.text.documents.pdf.margins import without_margins
from tf_tts.text.documents.pdf.paragraphs import BULLET, Block, blocks_of
from tf_tts.text.language_id import likeliest_language

log = logging.getLogger(__name__)

_OCR = "Add its text with an OCR program, such as OCRmyPDF."
_SCANNED, _GARBLED, _DAMAGED = "scanned", "garbled", "damaged"
# For a whole file, and for some of its pages.
_FAULTS = {
    _SCANNED: (f"It is only scans or pictures of pages, with no text. {_OCR}", "scans or pictures, with no text"),
    _GARBLED: (
        f"Its fonts do not say which characters they draw, so its text cannot be read. {_OCR}",
        "in fonts that do not say which characters they draw",
    ),
    _DAMAGED: ("Its pages are damaged. Download or export it again.", "damaged"),
}
_MOST_STAMPED, _LEAST_CAPTION = 500, 30  # characters: on a scan, with its running heads, and under a picture
_MOST_UNREADABLE = 0.05  # of a page's glyphs. Fewer are mostly symbols.
_MOST_ENTRIES_OF_PAGE, _MOST_RANGES = 100, 12
_TAGS = {layout.RAISED: "sup", layout.LOWERED: "sub", layout.CAPITAL: "span"}
_ENCLOSED = re.compile(f"([{''.join(_TAGS)}])([^{layout.END}]*){layout.END}")


def parse_pdf(file: BinaryIO) -> Document:
    with open_pdf(file) as pdf:
        pages, outline = _pages(pdf, list(pdf.outline()))
        title, author, language = pdf.metadata("Title"), pdf.metadata("Author"), pdf.language()
    body_size = usual_size(line for page in pages for line in page.fragments)
    titles = collections.defaultdict[int | None, set[str]](set)
    for entry in outline:
        titles[entry.page].add(letters_of(entry.title))
    bodies = without_margins(pages, body_size, titles)
    pages = bodies if any(page.fragments or page.fault for page in bodies) else pages
    _report_faults(pages)
    columns = [columns_of(page.fragments) + columns_of(page.sideways) for page in pages]
    notes = take_footnotes(columns)
    blocks, starts = _blocks(columns, outline, body_size)
    texts = [line.text for lines in [*(block.lines for block in blocks), *notes] for line in lines]
    likeliest = likeliest_language(" ".join(texts[:: len(texts) // 300 + 1]))
    joiner = LineJoiner(texts, is_english=(likeliest or language or "en").lower().startswith("en"))
    converted = Converted(
        body="".join(_element(block, joiner, number) for number, block in enumerate(blocks)),
        notes={FOOTNOTES: "".join(f"<p>{_markup(joiner.join([line.text for line in note]))}</p>" for note in notes)},
        outline=[(entry.title, entry.depth, str(start)) for entry, start in zip(outline, starts, strict=True)],
    )
    return as_document(converted, title, author, language)


def _pages(pdf: PdfFile, outline: list[OutlineEntry]) -> tuple[list[Page], list[OutlineEntry]]:
    """And the outline, with its points in the coordinates of its pages' lines."""
    pages: list[Page] = []
    corners, incomplete = {}, []
    for index, page in enumerate(pdf.pages()):
        own = list(page.glyphs()) if page else []
        if not page or glyphs.is_garbled(own):
            pages.append(Page([], 1, [], _GARBLED if page else _DAMAGED))
            continue
        pages.append(glyphs.lay_out(page, own, index))
        incomplete += [index + 1] if glyphs.unreadable_share(own) > _MOST_UNREADABLE else []
        if len(own) < _MOST_STAMPED and not any(map(page.is_invisible, own)) and page.pictured_share() > 0.5:
            pages[-1].fault = _SCANNED
        corners[index] = (turns := glyphs.main_turns(own)), page.corners(turns)
    if incomplete:
        log.warning(
            "Some text on these pages of the PDF is lost, since it is %s: %s.",
            _FAULTS[_GARBLED][1],
            _ranges(incomplete),
        )
    return pages, [_on_page(entry, *corners[entry.page]) if entry.page in corners else entry for entry in outline]


def _on_page(entry: OutlineEntry, turns: int, corners: Sequence[float]) -> OutlineEntry:
    x, y = upright(entry.x or math.nan, entry.y or math.nan, turns)
    return entry._replace(x=None if math.isnan(x) else x - corners[0], y=None if math.isnan(y) else y - corners[1])


def _report_faults(pages: Sequence[Page]) -> None:
    """Refuses a file with no page of text, and names the pages that another loses. A picture book has its words."""
    faults = collections.defaultdict[str, list[int]](list)
    for number, page in enumerate(pages, 1):
        if page.fault and sum(len(each.text) for each in page.fragments) < _LEAST_CAPTION:
            faults[page.fault].append(number)
    faulty = {number for numbers in faults.values() for number in numbers}
    if not any(page.fragments for number, page in enumerate(pages, 1) if number not in faulty):
        fault = max(faults, key=lambda each: len(faults[each]), default=None)
        raise UserError(_FAULTS[fault][0] if fault else f"It has no text: its pages are blank, or drawings. {_OCR}")
    for fault, numbers in faults.items():
        log.warning("These pages of the PDF are not read, since they are %s: %s.", _FAULTS[fault][1], _ranges(numbers))


def _ranges(numbers: Sequence[int]) -> str:
    runs = [[number for _, number in run] for _, run in itertools.groupby(enumerate(numbers), lambda at: at[1] - at[0])]
    named = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs[:_MOST_RANGES]]
    return ", ".join(named) + (f" and {rest} more" if (rest := sum(map(len, runs[_MOST_RANGES:]))) else "")


def _blocks(
    columns: Sequence[list[list[Line]]], outline: Sequence[OutlineEntry], body_size: float
) -> tuple[list[Block], list[int | None]]:
    """And for each entry of the outline, the index of the block at which it starts."""
    titles: dict[Line, int] = {}
    firsts = list(_first_lines([[line for column in page for line in column] for page in columns], outline, titles))
    blocks = blocks_of([column for page in columns for column in page], titles)
    for block in blocks:
        if block.lines[0] in titles:
            block.heading = min(outline[titles[block.lines[0]]].depth, 6)
    blocks = mark_headings(blocks, body_size)
    # No chapter starts within a paragraph.
    places = {
        line: at + (line is not block.lines[0] and not block.heading)
        for at, block in enumerate(blocks)
        for line in block.lines
    }
    return blocks, [places[line] if line else None for line in firsts]


def _first_lines(
    pages: Sequence[list[Line]], outline: Sequence[OutlineEntry], titles: dict[Line, int]
) -> Iterator[Line | None]:
    """That each entry leads to. Adds the lines that print its title to `titles`."""
    following: list[Line | None] = [None]  # the first line after each page, from the last
    for lines in reversed(pages):
        following.append(lines[0] if lines else following[-1])
    counts = collections.Counter[int | None]()
    for number, entry in enumerate(outline):
        counts[entry.page] += 1
        if entry.page is None or entry.page >= len(pages) or counts[entry.page] > _MOST_ENTRIES_OF_PAGE:
            yield None
            continue
        printed, first = find_title(entry, pages[entry.page])
        printed = [line for line in printed if line not in titles]  # as "Part One" is, above its first chapter
        titles.update(dict.fromkeys(printed, number))
        yield next(iter(printed), first) or following[len(pages) - 1 - entry.page]


def _markup(text: str) -> str:
    def element(found: re.Match[str]) -> str:
        return f"<{_TAGS[found[1]]}{' class=dropcap' * (found[1] == layout.CAPITAL)}>{found[2]}</{_TAGS[found[1]]}>"

    return layout.plain(_ENCLOSED.sub(element, html.escape(text, quote=False)))


def _element(block: Block, joiner: LineJoiner, number: int) -> str:
    text = joiner.join(heading_lines(block) if block.heading else [line.text for line in block.lines])
    bullet = BULLET.match(text)
    is_item = bullet or block.is_close or block.lines[0].has_cells
    tag = f"h{block.heading}" if block.heading else "dd" if is_item else "p"
    return f'<{tag} id="{number}">{_markup(text[bullet.end() :] if bullet else text)}</{tag}>'
