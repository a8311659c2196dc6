"""Choosing which of a document's chapters are read."""

import dataclasses
import numbers
import os
import re
import reprlib
from collections.abc import Iterable

from tf_tts.errors import UserError
from tf_tts.text.documents.form import Document
from tf_tts.text.documents.formats import read_document


def select_chapters(document: Document, wanted: str | None = None) -> Document:
    """Numbers the chapters of a parsed document. `wanted` is as "2-4,7" or "all"; by default, all but the matter."""
    chapters = [dataclasses.replace(each, number=number) for number, each in enumerate(document.chapters, 1)]
    if wanted is None:
        chosen = {each.number for each in chapters if not each.matter} or {each.number for each in chapters}
    else:
        chosen = _chosen_numbers(wanted, len(chapters))
    return dataclasses.replace(
        document,
        chapters=tuple(each for each in chapters if each.number in chosen),
        left_out=tuple(each for each in chapters if each.number not in chosen),
    )


def _chosen_numbers(wanted: str, count: int) -> set[int]:
    chosen: set[int] = set()
    for item in re.sub(r"\s*[-–]\s*", "-", wanted).replace(",", " ").split() or [""]:
        if not (bounds := re.fullmatch(r"(\d{1,9})(?:(-)(\d{1,9})?)?", "1-" if item.lower() == "all" else item)):
            raise UserError(f"--chapters={wanted} must be numbers and ranges, as in 2-4,7,9-, or all.")
        first, last = int(bounds[1]), int(bounds[3] or (count if bounds[2] else bounds[1]))
        if not 1 <= first <= last <= count:
            raise UserError(f"--chapters={wanted}: {item} is not within 1-{count}. --list_chapters gives the numbers.")
        chosen.update(range(first, last + 1))
    return chosen


def _as_flag(chapters: object) -> str | None:
    if chapters is None or isinstance(chapters, str):
        return chapters
    listed = list(chapters) if isinstance(chapters, Iterable) and not isinstance(chapters, bytes) else [chapters]
    if not listed or any(isinstance(each, bool) or not isinstance(each, numbers.Integral) for each in listed):
        raise UserError(f'chapters={reprlib.repr(chapters)} must be a number, a list of them, or as "2-4,7" or "all".')
    return ",".join(map(str, listed))


def load_document(path: str | os.PathLike[str], *, chapters: str | int | Iterable[int] | None = None) -> Document:
    """Reads an EPUB, PDF, DOCX, Markdown, HTML, SSML or subtitle file, by its extension. Any other is plain text.

    `chapters` chooses some, from 1, as by [2, 3], "2-4,7" or "all". By default, front and back matter is left out.
    """
    if not isinstance(path, str | os.PathLike):
        raise UserError(f"path={path!r:.40} must be a string or a Path.")
    wanted = _as_flag(chapters)
    return select_chapters(read_document(os.fspath(path)), wanted)
