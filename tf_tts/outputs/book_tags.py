"""A document's title, author and cover, as the tags of its audio files."""

import dataclasses
import logging
import os

from tf_tts.audio.covers import MAX_COVER_BYTES, read_cover
from tf_tts.audio.tags import Tags
from tf_tts.errors import UserError
from tf_tts.outputs.paths import OutputPaths
from tf_tts.text.documents.form import Document

log = logging.getLogger(__name__)

TAG_NAMES = ("title", "author", "cover")
_COVERS = f"a whole JPEG or PNG of up to {MAX_COVER_BYTES:,} bytes"


def require_tags(targets: OutputPaths, name: str) -> None:
    if not targets.audio_format.has_tags:
        raise UserError(
            f"--{name} is stored only in M4B, M4A, MP3, Ogg, Opus and FLAC files. Write one of those, or leave it out."
        )


def retagged(
    document: Document, title: str | None, author: str | None, cover: str | os.PathLike[str] | None
) -> Document:
    """None keeps the document's own."""
    return dataclasses.replace(
        document,
        title=document.title if title is None else title,
        author=document.author if author is None else author,
        cover=document.cover if cover is None else _read(cover),
    )


def _read(path: str | os.PathLike[str]) -> bytes:
    try:
        with open(path, "rb") as file:
            content = file.read(MAX_COVER_BYTES + 1)
    except OSError as error:
        raise UserError(f"Cannot read --cover={path}: {error.strerror}. Check the path.") from error
    if not read_cover(content):
        raise UserError(f"--cover={path} is not {_COVERS}. Save it as one.")
    return content


def tags_of(document: Document, targets: OutputPaths) -> Tags:
    """For one file of all its chosen chapters. That is a track of the book if it holds only one of them."""
    cover = read_cover(document.cover)
    if document.cover and not cover and targets.audio_format.has_tags:
        log.warning("The cover is not %s, so it is left out. --cover can give another.", _COVERS)
    track = (1, 1) if document.title else None
    if len(document.chapters) == 1 and not all(chapter.matter for chapter in document.left_out):
        track = document.chapters[0].number, 1 + len(document.left_out)
    return Tags(document.title, document.author, document.title, track, cover)
