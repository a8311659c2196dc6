"""Deciding which of a table's columns is the transcript. An ambiguous table is an error."""

import difflib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tf_tts.data.tables import Row, Table, read_table
from tf_tts.data.utterance import Folder, Utterance, clip_id
from tf_tts.text.normalize import normalize

_NUMBER = re.compile(r"[-+]?[\d.,: ]*\d ?(s|ms|sec)?")
_NAME = re.compile(r"[\w-]+(?:\.? [\w-]+)?")
_SAMPLED_ROWS, _ALIKE = 50, 0.6


class Columns(NamedTuple):
    text: int
    normalized: int | None = None
    speaker: int | None = None


LAYOUTS = {"ljspeech": Columns(1, normalized=2), "filelist": Columns(1, speaker=2), "piper": Columns(2, speaker=1)}
_ADVICE = (
    "Give --layout=ljspeech for id|text|normalised text, piper for id|speaker|text or filelist for path|text|speaker, "
    "or add a header row such as id|text|speaker."
)


def _alike(raw: str, normalized: str) -> bool:
    one, other = (re.sub(r"\W", "", normalize(text).lower()) for text in (raw, normalized))
    return one == other or difflib.SequenceMatcher(None, one, other, autojunk=False).ratio() >= _ALIKE


def _infer(table: Table) -> Columns:
    rows = [row for row in table.rows if row.clip] or table.rows
    widest = max(rows, key=lambda row: len(row.cells))
    if table.delimiter in ",;" and any(1 < len(row.cells) < len(widest.cells) for row in rows):
        raise table.error(
            widest, f"it has more cells than others. Quote text that holds {table.delimiter!r}, or use |."
        )
    columns = {index: [row.cell(index) for row in rows if row.cell(index)] for index in range(1, len(widest.cells))}
    worded = [index for index, cells in columns.items() if not all(map(_NUMBER.fullmatch, cells))]
    if len(worded) < 2:
        text = worded[0] if worded else 1
        cells = columns.get(text, [])
        if len(cells) > 2 and 2 * len(set(cells)) <= len(cells) and all(map(_NAME.fullmatch, cells)):
            raise table.error(widest, f"{cells[0]!r} looks like a speaker, not a transcript. {_ADVICE}")
        # Whole numbers are speakers where NVIDIA's lists and Piper's have them.
        place = 1 if text == 2 else 2 if "/" in widest.cells[0] else None
        return Columns(text, speaker=place if place in columns and all(map(str.isdecimal, columns[place])) else None)
    if len(worded) == 2:
        both = [row for row in rows if all(map(row.cell, worded))][:_SAMPLED_ROWS]
        if 2 * sum(_alike(*map(row.cell, worded)) for row in both) > len(both):
            return Columns(*worded)
        names = [i for i in worded if len(columns[i]) == len(rows) and all(map(_NAME.fullmatch, columns[i]))]
        if len(names) == 1:
            return Columns(sum(worded) - names[0], speaker=names[0])
    raise table.error(widest, f"cannot tell which column is the transcript. {_ADVICE}")


def _text(table: Table, row: Row, columns: Columns) -> str:
    raw, normalized = row.cell(columns.text), row.cell(columns.normalized)
    if raw and (_NUMBER.fullmatch(normalized) or _NAME.fullmatch(normalized)) and not _alike(raw, normalized):
        raise table.error(row, f"{normalized!r} is not the text {raw[:40]!r} written out. Remove it. {_ADVICE}")
    return normalized or raw


def read_listing(path: Path, folder: Folder, layout: str | None, split: str | None = None) -> Iterator[Utterance]:
    """`layout` is a key of LAYOUTS, or None to go by the header or else the cells."""
    table = read_table(path, folder)
    if not table.rows:
        return
    if table.named and not layout:
        text = table.named.get("text", table.named.get("normalized", 1))
        columns = Columns(text, table.named.get("normalized"), table.named.get("speaker"))
    else:
        columns = LAYOUTS[layout] if layout else _infer(table)
    for row in table.rows:
        if len(row.cells) < 2 and not row.clip:
            raise table.error(row, "it names no clip. Write each line as id|text, with the whole text on that line.")
        if (layout and len(row.cells) > 3) or (table.named and len(row.cells) > table.width):
            raise table.error(row, f"it has too many cells. Quote text that holds {table.delimiter!r}.")
        name = clip_id(row.cells[0])
        clip = row.clip or folder.path / (row.cells[0] if name != row.cells[0] else f"wavs/{name}.wav")
        # A bare id, a file name and a path all give one id, unless folders are what tells clips apart.
        stem = clip_id(clip.name)
        unique = not row.clip or folder.find(stem) == row.clip
        speaker = row.cell(columns.speaker) or folder.name
        yield Utterance(stem if unique else name, clip, _text(table, row, columns), speaker, split)
