"""Cutting a metadata file into cells, as people, their spreadsheets and other tools save it.

A spreadsheet's quoting applies only to rows that keep its rules, since LJ Speech has unbalanced quotes.
"""

import csv
import itertools
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from tf_tts.data.utterance import Folder
from tf_tts.errors import UserError
from tf_tts.textfile import read_lines

MAX_LINE_CHARACTERS = 5000
JSON_SUFFIXES = (".json", ".jsonl")
SAMPLED_ROWS = 200
_DELIMITERS = "|\t;,"
_MOST_LINES_A_ROW, _MOST_TITLE_ROWS = 10, 50
_HEADINGS = {
    "path": r"((audio|wav|wave|sound|clip)_?)?(file|file_?name|file_?path|path)|audio|wav|recording",
    "id": r"((audio|wav|clip|utt|utterance|file)_?)?(id|name)|clip|utt",
    "text": r"(raw_?)?(text|transcript|transcription|sentence)",
    "normalized": r"(normali[sz]ed.*|.*normali[sz]ed)",
    "speaker": r"(speaker|client)_?(id|name)?",
    "note": r"notes?|comments?|remarks?|status|quality|rating|take|ok",
}


class Row(NamedTuple):
    line: int
    cells: list[str]  # with no empty ones at the end
    written: str = ""

    def cell(self, index: int | None) -> str:
        return self.cells[index] if index is not None and index < len(self.cells) else ""


class Table(NamedTuple):
    path: Path
    delimiter: str  # empty for JSON
    rows: list[Row]
    header: Row | None

    @property
    def roles(self) -> dict[str, int]:
        """The first column that each heading fits."""
        cells = self.header.cells if self.header else []
        return {role: index for index, cell in reversed(list(enumerate(cells))) if (role := role_of(cell))}

    def error(self, row: Row, problem: str) -> UserError:
        return UserError(f"{self.path}, line {row.line}: {problem}")


def heading(cell: str) -> str:
    return re.sub(r"[\s-]+", "_", cell.lower().strip("#:* "))


def role_of(cell: str) -> str | None:
    return next((role for role, form in _HEADINGS.items() if re.fullmatch(form, heading(cell))), None)


def quoted_cells(text: str, delimiter: str) -> list[str] | None:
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
    return _tidy(quoted_cells(text.strip(" "), delimiter) or text.split(delimiter))


def _rows(lines: list[str], delimiter: str, folder: Folder) -> Iterator[Row]:
    """A quoted cell may run on over lines, but never over one that names a clip."""
    index = 0
    while index < len(lines):
        text, first = lines[index], index
        index += 1
        if quoted_cells(text, delimiter) is None:
            for end in range(index, min(first + _MOST_LINES_A_ROW, len(lines))):
                if any(map(folder.find, _cells(lines[end], delimiter))):
                    break
                if quoted_cells(joined := " ".join(lines[first : end + 1]), delimiter):
                    text, index = joined, end + 1
                    break
        if cells := _cells(text, delimiter):
            yield Row(first + 1, cells, text)


def _headings_in(row: Row, folder: Folder, named: set[str]) -> int:
    """None in a row that is no header. A clip may be called "text", but then the rest of its row is no heading."""
    known = [cell for cell in row.cells if role_of(cell) or heading(cell) in named]
    clips = list(filter(folder.find, row.cells))
    is_header = len(row.cells) > 1 and len(known) > len(clips) and all(clip in known for clip in clips)
    return len(known) if is_header and set(map(role_of, known)) != {"note"} else 0


def _split_header(rows: list[Row], folder: Folder, named: set[str]) -> tuple[Row | None, list[Row]]:
    """Titles above the header go with it. With no header, a row of several cells is a clip that is missing."""
    top = itertools.takewhile(
        lambda row: _headings_in(row, folder, named) or not any(map(folder.find, row.cells)), rows[:_MOST_TITLE_ROWS]
    )
    header = max(top, key=lambda row: _headings_in(row, folder, named), default=None)
    if header and _headings_in(header, folder, named):
        repeated = list(map(heading, header.cells))
        return header, [row for row in rows if row.line > header.line and list(map(heading, row.cells)) != repeated]
    while rows and len(rows[0].cells) == 1 and not folder.find(rows[0].cells[0]):
        del rows[0]
    return None, rows


def read_table(path: Path, folder: Folder, named: set[str]) -> Table:
    """`named` has the headings that the user gave as flags."""
    lines = read_lines(path)
    if path.suffix.lower() in JSON_SUFFIXES:
        return _json_table(path, lines)
    for number, line in enumerate(lines, start=1):
        if len(line) > MAX_LINE_CHARACTERS:
            raise UserError(
                f"{path}, line {number}, is over {MAX_LINE_CHARACTERS:,} characters. Give each clip a line."
            )

    def fit(delimiter: str) -> tuple[int, int]:
        sample = [_cells(line, delimiter) for line in lines[:SAMPLED_ROWS]]
        return sum(any(map(folder.find, cells)) for cells in sample), sum(len(cells) > 1 for cells in sample)

    # Where no clip is found, commas in the text must not outvote the real delimiter.
    best = max(_DELIMITERS, key=lambda delimiter: (fit(delimiter)[0], delimiter == "|" and fit(delimiter)[1]))
    rows = [row for row in _rows(lines, best, folder) if not _is_comment(row, folder, named)]
    header, rows = _split_header(rows, folder, named)
    return Table(path, best, rows, header)


def _is_comment(row: Row, folder: Folder, named: set[str]) -> bool:
    return (
        row.cells[0].startswith("#") and not any(map(folder.find, row.cells)) and not _headings_in(row, folder, named)
    )


def _objects(path: Path, text: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """One to a line or, as a formatter leaves them, over several lines or in one list."""
    decoder, between = json.JSONDecoder(), re.compile(r"[\s,\[\]]*")
    start, end, line = 0, 0, 1
    while (end := between.match(text, end).end()) < len(text):  # type: ignore[union-attr]
        start, line = end, line + text.count("\n", start, end)
        try:
            entry, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            place, reason = getattr(error, "lineno", line), getattr(error, "msg", "Nested too deeply")
            raise UserError(f"{path}, line {place}, is not JSON: {reason}. Mend it.") from error
        if not isinstance(entry, dict):
            raise UserError(f'{path}, line {line}: write it as {{"audio_filepath": "a.wav", "text": "Hello."}}.')
        yield line, entry


def _json_table(path: Path, lines: list[str]) -> Table:
    """NeMo's manifests and Hugging Face's metadata. Their keys are the header."""
    entries = list(_objects(path, "\n".join(lines)))
    keys = list(dict.fromkeys(key for _, entry in entries for key in entry))
    table = Table(path, "", [], Row(1, keys))
    for line, entry in entries:
        values = [value.get("path") if isinstance(value, dict) else value for value in map(entry.get, keys)]
        table.rows.append(Row(line, _tidy(["" if value is None else str(value) for value in values])))
        if entry.get("offset") not in (None, 0, "0", "0.0"):
            raise table.error(
                table.rows[-1],
                "its offset makes it part of a longer recording. Give each clip a file, as python -m tf_tts.cut does.",
            )
    return table
