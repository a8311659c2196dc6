"""Deciding which of a table's columns are the clip, the transcript and the speaker. An ambiguous table is an error."""

import difflib
import itertools
import re
from pathlib import Path
from typing import NamedTuple

from tf_tts.data.settings import NO_COLUMN, DataSettings
from tf_tts.data.speaker_names import first_remark
from tf_tts.data.tables import SAMPLED_ROWS, Row, Table, heading, role_of
from tf_tts.data.utterance import Folder, is_common_audio
from tf_tts.errors import UserError
from tf_tts.text.normalize import normalize

NUMBER = re.compile(r"[-+]?[\d.,: ]*\d ?(s|ms|sec)?")
NAME = re.compile(r"[\w\u0300-\u036f-]+(?:\.? [\w\u0300-\u036f-]+)?")  # an accent may be a character of its own
_ABBREVIATED = re.compile(r"\S*(?:[\d%&§€$£°+=/]|\w\.\w)\S*|\b\w{1,4}\.")
_COMPARED_ROWS, _ALIKE = 50, 0.6
ADVICE = (
    "Name the columns with --id_column, --text_column and --speaker_column, or add a header row such as "
    "id|text|speaker. --layout=ljspeech is id|text|normalised text, piper id|speaker|text, filelist path|text|speaker."
)


class UncertainSpeakers(UserError):
    """The `column`, counted from 1, could hold speakers or remarks."""

    def __init__(self, message: str, column: int) -> None:
        super().__init__(message)
        self.column = column


class Columns(NamedTuple):
    text: int | None
    normalized: int | None = None
    speaker: int | None = None


# Counted from 0 among the columns other than the clip's.
LAYOUTS = {"ljspeech": Columns(0, normalized=1), "filelist": Columns(0, speaker=1), "piper": Columns(1, speaker=0)}


def is_written_out(raw: str, normalized: str) -> bool:
    """Whether the second is the first as it is read, in any language."""
    one, other = (re.sub(r"\W", "", normalize(text).lower()) for text in (raw, normalized))
    if one == other or difflib.SequenceMatcher(None, one, other, autojunk=False).ratio() >= _ALIKE:
        return True
    plain = _ABBREVIATED.sub(" ", raw) if re.search(r"\d|\w\.\w|[%&§€$£°+=/]", raw) else raw
    kept = all(word in normalized.lower() for word in re.findall(r"\w+", plain.lower()))
    return plain != raw and kept and not re.search(r"\d", normalized)


def _given(table: Table, settings: DataSettings, flag: str) -> int | None:
    name = getattr(settings, flag)
    if not name or name == NO_COLUMN:
        return None
    headings = list(map(heading, table.header.cells)) if table.header else []
    width = max(len(headings), *(len(row.cells) for row in table.rows))
    if heading(name) in headings:
        return headings.index(heading(name))
    if name.isdecimal() and 1 <= int(name) <= width:
        return int(name) - 1
    choices = f"one of {', '.join(table.header.cells)}, or " if table.header else ""
    raise UserError(f"{table.path} has no column for --{flag}={name}. Give {choices}a number from 1 to {width}.")


def clip_column(table: Table, folder: Folder, settings: DataSettings) -> int:
    """The one that names the most clips. Row numbers name clips too, if those are called 1.wav and so on."""
    if (given := _given(table, settings, "id_column")) is not None:
        return given
    rows, roles = table.rows[:SAMPLED_ROWS], table.roles
    cells = [[row.cell(index) for row in rows] for index in range(max(len(row.cells) for row in rows))]
    found = [{cell for cell in column if folder.find(cell)} for column in cells]
    if not any(found):
        return roles.get("path", roles.get("id", 0))
    taken = {roles.get("text"), roles.get("normalized"), roles.get("speaker")}

    def rank(index: int) -> tuple[bool, bool, bool, bool, int]:
        has_suffix = any(is_common_audio(Path(cell)) for cell in found[index])
        is_counter = _counts_rows(cells[index])
        return index == roles.get("path"), has_suffix, index not in taken, not is_counter, len(found[index])

    first, *others = sorted((index for index in range(len(cells)) if found[index]), key=rank, reverse=True)
    counter = next((index for index in others if _counts_rows(cells[index])), None)
    if counter is None or any(rank(first)[:2]) or cells[counter] == cells[first]:
        return first
    if 2 * len(found[first]) <= len(found[counter]):  # a speaker's number, or a word that is also a clip's name
        return counter
    if all(map(str.isdecimal, found[first])):
        raise table.error(rows[0], f"columns {counter + 1} and {first + 1} could each name the clips. {ADVICE}")
    return first


def _counts_rows(cells: list[str]) -> bool:
    """Rows may have been deleted or sorted since they were numbered."""
    numbers = [int(cell.rstrip(".)")) for cell in cells if re.fullmatch(r"\d{1,9}[.)]?", cell)]
    steps = [later - earlier for earlier, later in itertools.pairwise(sorted(numbers))]
    return len(numbers) == len(cells) > 1 and min(steps) == 1 and 2 * steps.count(1) >= len(steps)


def other_columns(table: Table, rows: list[Row], clip: int, folder: Folder, settings: DataSettings) -> Columns:
    """By the flags, or else the layout, the header and the cells, in that order. `rows` are those that name a clip."""
    text, speaker = (_given(table, settings, flag) for flag in ("text_column", "speaker_column"))
    if clip in (text, speaker):
        flag = "text_column" if clip == text else "speaker_column"
        raise UserError(f"{table.path}: --{flag}={getattr(settings, flag)} is the column that names the clips.")
    roles, headings = table.roles, table.header.cells if table.header else []
    notes = {index for index, cell in enumerate(headings) if role_of(cell) == "note"}
    # No layout has a number before the clip's name.
    others = [
        index
        for index in range(max(len(row.cells) for row in rows))
        if index not in (clip, speaker, *notes) and not (index < clip and _counts_rows([r.cell(index) for r in rows]))
    ]
    if text is not None:
        found = Columns(text, speaker=roles.get("speaker"))
    elif layout := LAYOUTS.get(settings.layout):
        if long := next((row for row in rows if any(map(row.cell, others[2:]))), None):
            raise table.error(long, f"it has too many cells. Quote text that holds {table.delimiter!r}.")
        found = Columns(*(None if place is None or place >= len(others) else others[place] for place in layout))
    elif roles.keys() & {"text", "normalized"}:
        found = Columns(roles.get("text", roles.get("normalized")), roles.get("normalized"), roles.get("speaker"))
    elif table.header:
        worded = [index for index in _worded(rows, others) if not role_of(table.header.cell(index))]
        if len(worded) != 1:
            raise table.error(
                table.header, "no column is headed text. Give one that heading, or name it with --text_column."
            )
        found = Columns(worded[0], speaker=roles.get("speaker"))
    else:
        found = _infer(table, rows, clip, others)
        if not settings.speaker_column:
            _refuse_remarks(table, rows, clip, found, folder)
    return found._replace(speaker=speaker) if settings.speaker_column else found


def _worded(rows: list[Row], indices: list[int]) -> list[int]:
    return [index for index in indices if not all(NUMBER.fullmatch(row.cell(index) or "0") for row in rows)]


def _infer(table: Table, rows: list[Row], clip: int, others: list[int]) -> Columns:
    widest = max(rows, key=lambda row: len(row.cells))
    if table.delimiter in ",;" and any(clip + 1 < len(row.cells) < len(widest.cells) for row in rows):
        raise table.error(
            widest, f"it has more cells than others. Quote text that holds {table.delimiter!r}, or use |."
        )
    columns = {index: [row.cell(index) for row in rows if row.cell(index)] for index in others}
    worded = _worded(rows, others)
    if len(worded) < 2:
        text = next(iter(worded or others), None)
        cells = columns[text] if text is not None else []
        are_names = len(cells) > 2 and 2 * len(set(cells)) <= len(cells) and all(map(NAME.fullmatch, cells))
        if are_names and not _spells_numbers(rows, others[0], text):
            raise table.error(widest, f"{cells[0]!r} looks like a speaker, not a transcript. {ADVICE}")
        return Columns(text, speaker=_numbered_speakers(rows, clip, others, text))
    if len(worded) == 2:
        both = [row for row in rows if all(map(row.cell, worded))][:_COMPARED_ROWS]
        if 2 * sum(is_written_out(*map(row.cell, worded)) for row in both) > len(both):
            return Columns(*worded)
        names = [i for i in worded if len(columns[i]) == len(rows) and all(map(NAME.fullmatch, columns[i]))]
        if len(names) == 1:
            text = sum(worded) - names[0]
            _refuse_split_text(table, rows, names[0], text)
            return Columns(text, speaker=names[0])
    raise table.error(widest, f"cannot tell which column is the transcript. {ADVICE}")


def _refuse_remarks(table: Table, rows: list[Row], clip: int, columns: Columns, folder: Folder) -> None:
    if (speaker := columns.speaker) is None:
        return
    paths = (folder.find(row.cell(clip)) for row in rows)
    inner = (path.relative_to(folder.path) if path and path.is_relative_to(folder.path) else "" for path in paths)
    labelled = [(row.cell(speaker), f"{row.cell(clip)} {path}") for row, path in zip(rows, inner, strict=True)]
    is_piper = table.delimiter == "|" and (clip, speaker, columns.text) == (0, 1, 2)
    if remark := first_remark(labelled, is_piper=is_piper):
        row = next(row for row in rows if row.cell(speaker) == remark)
        advice = f"Give --speaker_column=none if it is, or --speaker_column={speaker + 1} if it names a speaker."
        raise UncertainSpeakers(str(table.error(row, f"{remark!r} looks like a note. {advice}")), speaker + 1)


def _spells_numbers(rows: list[Row], number: int, text: int | None) -> bool:
    """Whether each number always has the same few words beside it, as in "12|zwölf"."""
    pairs = {(row.cell(number), row.cell(text).lower()) for row in rows}
    is_short = all(one.isdecimal() and re.fullmatch(r"[^\W\d]+([ -][^\W\d]+){0,5}", other) for one, other in pairs)
    return number != text and is_short and len(pairs) == len(dict(pairs))


def _numbered_speakers(rows: list[Row], clip: int, others: list[int], text: int | None) -> int | None:
    """Whole numbers are speakers where Piper's lists and NVIDIA's have them."""
    if len(others) < 2 or others[0] < clip:
        return None
    if text == others[1] and not _spells_numbers(rows, others[0], text):
        place = others[0]
    elif text == others[0] and re.search(r"[/\\]", rows[0].cell(clip)):
        place = others[1]
    else:
        return None
    cells = [row.cell(place) for row in rows if row.cell(place)]
    return place if all(map(str.isdecimal, cells)) and not (len(cells) > 2 and _counts_rows(cells)) else None


def _refuse_split_text(table: Table, rows: list[Row], name: int, text: int) -> None:
    """What looks like a name may be a transcript's first or last word, parted from it by a comma."""

    def is_part(row: Row) -> bool:
        word, rest = row.cell(name), row.cell(text)
        if name < text and re.match(rf"(?i){re.escape(word)}\b", rest):
            return True
        if table.delimiter not in ",;" or abs(name - text) > 1 or re.search(r"[\d_]", word):
            return False
        spaced = f"{table.delimiter} "
        is_prose = spaced + row.cell(max(name, text)) in row.written and row.written.count(spaced) < len(row.cells) - 1
        return is_prose or (name < text and word[0].isupper() and rest[:1].islower())

    if 2 * len(parts := list(filter(is_part, rows))) > len(rows):
        raise table.error(
            parts[0],
            f"{parts[0].cell(name)!r} could be a speaker or part of the text. "
            f"Quote text that holds {table.delimiter!r}. {ADVICE}",
        )
