"""Choosing which of a document's chapters are read."""

import dataclasses
import os
import re

from tf_tts.errors import UserError
from tf_tts.text.documents.form import Document
from tf_tts.text.documents.formats import read_document


def select_chapters(document: Document, wanted: str | None = None) -> Document:
    """Numbers the chapters of a parsed document. `wanted` is as "2-4,7" or "all"; by default, all but the matter."""
    chapters = [dataclasses.replace(each, number=number) for number, each in enumerate(document.chapters, 1)]
    if wanted is None:
        numbers = {each.number for each in chapters if not each.matter} or {each.number for each in chapters}
    else:
        numbers = _numbers(wanted, len(chapters))
    return dataclasses.replace(
        document,
        chapters=tuple(each for each in chapters if each.number in numbers),
        left_out=tuple(each for each in chapters if each.number not in numbers),
    )


def _numbers(wanted: str, count: int) -> set[int]:
    numbers: set[int] = set()
    for item in re.sub(r"\s*[-–]\s*", "-", wanted).replace(",", " ").split() or [""]:
        if not (bounds := re.fullmatch(r"(\d{1,9})(?:(-)(\d{1,9})?)?", "1-" if item.lower() == "all" else item)):
            raise UserError(f"--chapters={wanted} must be numbers and ranges, as in 2-4,7,9-, or all.")
        first, last = int(bounds[1]), int(bounds[3] or (count if bounds[2] else bounds[1]))
        if not 1 <= first <= last <= count:
            raise UserError(f"--chapters={wanted}: {item} is not within 1-{count}. --list_chapters gives the numbers.")
        numbers.update(range(first, last + 1))
    return numbers


def load_document(path: str | os.PathLike[str], *, chapters: str | None = None) -> Document:
    """Reads an EPUB, PDF, DOCX, Markdown, HTML, SSML or subtitle file, by its extension. Any other is plain text.

    `chapters` chooses some, as by "2-4,7" or "all". By default, front and back matter is left out.
    """
    if not isinstance(path, str | os.PathLike):
        raise UserError(f"path={path!r:.40} must be a string or a Path.")
    return select_chapters(read_document(os.fspath(path)), chapters)
