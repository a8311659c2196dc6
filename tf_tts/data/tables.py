"""Cutting a metadata file into cells, as people and their spreadsheets save it."""

import csv
import re
import statistics
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tf_tts.data.utterance import Folder
from tf_tts.errors import UserError
from tf_tts.textfile import read_lines

MAX_LINE_CHARACTERS = 5000
_DELIMITERS = "|\t;,"
_SAMPLED_LINES, _MOST_LINES_A_ROW = 200, 10
_HEADINGS = {
    "clip": r"(audio|wav|clip|utt|utterance)?_?(id|file|file_?name|file_?path|path|name)?",
    "text": r"(raw_?)?(text|transcript|transcription|sentence)",
    "normalized": r"(normali[sz]ed.*|.*normali[sz]ed)",
    "speaker": r"(speaker|client)_?(id|name)?",
}


class Row(NamedTuple):
    line: int
    cells: list[str]  # the clip's name first, and no empty ones at the end
    clip: Path | None

    def cell(self, index: int | None) -> str:
        return self.cells[index] if index is not None and index < len(self.cells) else ""


class Table(NamedTuple):
    path: Path
    delimiter: str
    rows: list[Row]
    named: dict[str, int]  # the columns that a header row names
    width: int  # of that row

    def error(self, row: Row, problem: str) -> UserError:
        return UserError(f"{self.path}, line {row.line}: {problem}")


def _quoted(text: str, delimiter: str) -> list[str] | None:
    """The cells by a spreadsheet's rules for quotes, if the text keeps them."""
    try:
        return next(csv.reader([text], delimiter=delimiter, strict=True, skipinitialspace=True), [])
    except csv.Error:
        return None


def _tidy(cells: list[str]) -> list[str]:
    cells = [" ".join(cell.split()) for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _cells(text: str, delimiter: str) -> list[str]:
    return _tidy(_quoted(text.strip(" "), delimiter) or text.split(delimiter))


def _roles(cells: list[str]) -> dict[str, int]:
    """The first column that each heading fits."""
    names = [re.sub(r"[\s-]+", "_", cell.lower().strip("#: ")) for cell in cells]
    fits = ((role, i) for i, name in enumerate(names) for role, form in _HEADINGS.items() if re.fullmatch(form, name))
    return dict(reversed([(role, index) for role, index in fits if names[index]]))


def _rows(lines: list[str], delimiter: str, folder: Folder) -> Iterator[tuple[int, list[str]]]:
    """A quoted cell may run on over lines, but never over one that names a clip."""
    index = 0
    while index < len(lines):
        text, first = lines[index], index
        index += 1
        if _quoted(text, delimiter) is None:
            for end in range(index, min(first + _MOST_LINES_A_ROW, len(lines))):
                if any(map(folder.find, _cells(lines[end], delimiter))):
                    break
                if _quoted(joined := " ".join(lines[first : end + 1]), delimiter):
                    text, index = joined, end + 1
                    break
        if cells := _cells(text, delimiter):
            yield first + 1, cells


def read_table(path: Path, folder: Folder) -> Table:
    lines = read_lines(path)
    for number, line in enumerate(lines, start=1):
        if len(line) > MAX_LINE_CHARACTERS:
            raise UserError(
                f"{path}, line {number}, is over {MAX_LINE_CHARACTERS:,} characters. Give each clip a line."
            )

    def fit(delimiter: str) -> tuple[int, int]:
        sample = [_cells(line, delimiter) for line in lines[:_SAMPLED_LINES]]
        return sum(any(map(folder.find, cells)) for cells in sample), sum(len(cells) > 1 for cells in sample)

    # Where no clip is found, commas in the text must not outvote the real delimiter.
    best = max(_DELIMITERS, key=lambda delimiter: (fit(delimiter)[0], delimiter == "|" and fit(delimiter)[1]))
    raw = list(_rows(lines, best, folder))
    named: dict[str, int] = {}
    width = 0
    while raw and not any(map(folder.find, raw[0][1])):
        cells = raw[0][1]
        if {"text", "normalized"} & set(roles := _roles(cells)) and len(cells) > 1:
            named, width = roles, len(cells)
        elif roles.keys() >= {"clip", "speaker"}:
            raise UserError(f"{path}, line {raw[0][0]}: no column is headed text. Give the transcripts that heading.")
        elif len(cells) > 1 and not cells[0].startswith("#"):
            break  # neither a header nor a title, so a clip that is missing
        del raw[0]
    found = [i for _, cells in raw[:_SAMPLED_LINES] for i, cell in enumerate(cells) if folder.find(cell)]
    first = statistics.mode(found) if found else named.get("clip", 0)
    named = {role: index for role, index in named.items() if role != "clip"}
    rows = []
    for number, cells in raw:
        cells = cells + [""] * (first + 1 - len(cells))
        clip = folder.find(cells[first])
        if clip or not (cells[0].startswith("#") or (named and _roles(cells).items() >= named.items())):
            rows.append(Row(number, _tidy([cells[first], *cells[:first], *cells[first + 1 :]]) or [""], clip))
    return Table(path, best, rows, {role: index + (index < first) for role, index in named.items()}, width)
