"""From a table of clips to `Utterance`s."""

import re
from collections.abc import Iterator
from pathlib import Path

from tf_tts.data.columns import ADVICE, NAME, NUMBER, Columns, clip_column, is_written_out, other_columns
from tf_tts.data.settings import DataSettings
from tf_tts.data.tables import Row, Table, heading, read_table
from tf_tts.data.utterance import Folder, Utterance, clip_id


def _text(table: Table, row: Row, columns: Columns) -> str:
    raw, normalized = row.cell(columns.text), row.cell(columns.normalized)
    if raw and (NUMBER.fullmatch(normalized) or NAME.fullmatch(normalized)) and not is_written_out(raw, normalized):
        raise table.error(row, f"{normalized!r} is not the text {raw[:40]!r} written out. Remove it. {ADVICE}")
    return normalized or raw


def read_listing(path: Path, folder: Folder, settings: DataSettings, split: str | None = None) -> Iterator[Utterance]:
    given = (settings.id_column, settings.text_column, settings.speaker_column)
    table = read_table(path, folder, {heading(name) for name in given if name and not name.isdecimal()})
    if not table.rows:
        return
    first = clip_column(table, folder, settings)
    # A sheet's rows may be numbered before they are filled in.
    rows = [row for row in table.rows if row.cell(first) or not re.fullmatch(r"[\d.)]*", "".join(row.cells))]
    clips = [folder.find(row.cell(first)) for row in rows]
    if not rows:
        return
    for row, clip in zip(rows, clips, strict=True):
        if not row.cell(first) or (len(row.cells) < 2 and not clip and table.delimiter):
            raise table.error(row, "it names no clip. Write each line as id|text, with the whole text on that line.")
        if table.header and len(row.cells) > len(table.header.cells):
            raise table.error(row, f"it has too many cells. Quote text that holds {table.delimiter!r}.")
    found = [row for row, clip in zip(rows, clips, strict=True) if clip]
    columns = other_columns(table, found or rows, first, folder, settings)
    for row, clip in zip(rows, clips, strict=True):
        name = clip_id(row.cell(first))
        expected = clip or folder.path / (row.cell(first) if name != row.cell(first) else f"wavs/{name}.wav")
        # A bare id, a file name and a path all give one id, unless folders are what tells clips apart.
        stem = clip_id(expected.name)
        unique = not clip or folder.find(stem) == clip
        speaker = row.cell(columns.speaker) or folder.name
        yield Utterance(stem if unique else name, expected, _text(table, row, columns), speaker, split)
