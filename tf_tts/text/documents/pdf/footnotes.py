"""Finding footnotes: smaller type at the foot of a column, under a label that a mark on the page refers to."""

import re
import statistics
import unicodedata
from collections.abc import Sequence

from tf_tts.text.documents.pdf.layout import END, RAISED, SMALLER, Line, is_closed, plain, usual_size
from tf_tts.text.english.amounts import SUPERSCRIPT

_SIGNS = "*∗†‡§¶⋆"
_MARK = re.compile(
    rf"(?<=\S) ?{RAISED}([^{END}]{{1,12}}){END}|(?<=\S)([{SUPERSCRIPT}]{{1,3}})"
    rf"|(?<=[\w.,;:!?”’])([{_SIGNS}]{{1,3}})(?!\w)"
)
_LABEL = re.compile(
    rf"{RAISED}([^{END}]{{1,5}}){END}|([{SUPERSCRIPT}]{{1,3}})"
    rf"|[(\[]?(\d{{1,4}})(?:[.)\]]? |(?=[A-Z]))|([{_SIGNS}]{{1,3}})"
)


def _labels(found: re.Match[str] | None) -> list[str]:
    text = unicodedata.normalize("NFKC", "".join(filter(None, found.groups()))) if found else ""
    return re.findall(rf"\w+|[{_SIGNS}]+", text.replace("∗", "*"))


def take_footnotes(pages: Sequence[list[list[Line]]]) -> list[list[Line]]:
    """Out of each page's columns. A note that does not end on its page goes on at the foot of the next."""
    notes: list[list[Line]] = []
    unfinished = 0.0  # the size of its type
    # Notes may outweigh the text, and a title may have marks.
    everything = [line for columns in pages for column in columns for line in column]
    marked = [line.size for line in everything if _MARK.search(line.text)]
    body_size = max(usual_size(everything), statistics.median_low(marked) if len(marked) > 4 else 0)
    for columns in pages:
        lines = [line for column in columns for line in column]
        marks = {
            label: line for line in reversed(lines) for mark in _MARK.finditer(line.text) for label in _labels(mark)
        }
        noted: set[str] = set()
        carried, unfinished = unfinished, 0.0
        for column in columns:
            if (start := _first_note(column, marks, body_size, unfinished or carried)) is None:
                continue
            if not _has_text_below(column[-1], lines):
                for line in column[start:]:
                    own = marks.keys() & _labels(_LABEL.match(line.text))
                    notes += [[]] if own or not notes else []
                    notes[-1].append(line)
                    noted |= own
                last = column[-1]
                is_cut = not is_closed(last.text) and last.right > max(each.right for each in column) - 4 * last.size
                carried, unfinished = 0.0, last.size * is_cut
                del column[start:]
        for line in lines if noted else []:
            line.text = _without_marks(line.text, noted)
    return notes


def _without_marks(text: str, noted: set[str]) -> str:
    """A raised number after a single letter or a digit may be a power, though a note has that number too."""

    def kept(mark: re.Match[str]) -> str:
        is_power = re.search(r"(?:\b[^\W\d]|\b[ck]m|\b\d\d?)$", text[max(mark.start() - 4, 0) : mark.start()])
        is_noted = bool(labels := _labels(mark)) and noted.issuperset(labels)
        return "" if is_noted and not (is_power and labels[0].isdecimal()) else mark[0]

    return _MARK.sub(kept, text)


def _first_note(column: Sequence[Line], marks: dict[str, Line], body_size: float, unfinished: float) -> int | None:
    """`unfinished` is the size of a note that runs on from the last column."""
    if not column:
        return None
    size, start = column[-1].size, len(column)
    while start and column[start - 1].size < size / SMALLER:
        start -= 1
    if start and abs(size - unfinished) < 0.2:
        return start
    for at in range(start, len(column)):
        marked = next(filter(None, map(marks.get, _labels(_LABEL.match(column[at].text))[:1])), None)
        if marked and size < SMALLER * min(marked.size, body_size) and plain(column[at].text).strip("0123456789"):
            return at
    return None


def _has_text_below(note: Line, lines: Sequence[Line]) -> bool:
    return any(
        each.baseline > note.baseline and each.size > note.size / SMALLER and each.left < note.right < each.right
        for each in lines
    )
