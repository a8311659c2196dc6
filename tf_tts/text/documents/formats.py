"""Choosing a text's parser. Each loads its library only when it is used."""

import dataclasses
import os
import re
from typing import BinaryIO

from tf_tts.errors import UserError
from tf_tts.text.documents.form import MAX_CHARACTERS, Document, Part, characters_in, parts_of
from tf_tts.text.documents.markup import CONTENTS, NOTES
from tf_tts.text.documents.plain import parse_plain
from tf_tts.text.documents.subtitles import opens_subtitles, parse_subtitles
from tf_tts.text.escapes import without_terminal_codes
from tf_tts.text.pauses import check_total
from tf_tts.textfile import read_lines

MAX_BYTES = 10_000_000
_BY_ENDING = {
    **dict.fromkeys((".md", ".markdown"), "markdown"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".srt", ".vtt", ".sbv", ".sub", ".ass", ".ssa", ".lrc", ".ttml", ".dfxp"), "subtitles"),
    ".ssml": "ssml",
    ".epub": "epub",
    ".kepub": "epub",
    ".pdf": "pdf",
    **dict.fromkeys((".docx", ".docm", ".dotx"), "docx"),
}
_BINARY_FORMATS = ("epub", "pdf", "docx")  # which only files have, so that no `text_format` names them
_UNREAD_ENDINGS = (".doc", ".odt", ".rtf", ".mobi", ".azw", ".azw3")
_SSML_START = re.compile(
    r"\s*(?:(?:<!--(?:[^-]|-(?!-)){0,2000}-->|<[?!](?!--)[^<>]{0,2000}>)\s*){0,9}<(?:!DOCTYPE |\w+:)?speak[\s>/]"
)


def format_of(text: str, given: str | None = None) -> str:
    """No one who starts with <speak>, or with a cue's times, wants that read."""
    return given or ("ssml" if _SSML_START.match(text) else "subtitles" if opens_subtitles(text) else "plain")


def unless_ssml(text: str, default: str | None) -> str | None:
    """A server's `default` format, or None for SSML, which is read as such whatever the default."""
    return None if _SSML_START.match(text) else default


def may_open_ssml(arriving: str) -> bool:
    """For text of which too little may have come for `format_of` to tell."""
    return arriving.lstrip().startswith(("<?xml", "<speak"))


def parse_text(text: str, text_format: str | None = None, *, split: bool = True) -> Document:
    """Without `split`, plain text is one paragraph."""
    text = without_terminal_codes(text.encode(errors="replace").decode())
    match format_of(text, text_format):
        case "markdown":
            from tf_tts.text.documents.markdown import parse_markdown as parse
        case "html":
            from tf_tts.text.documents.html import parse_html as parse
        case "ssml":
            from tf_tts.text.documents.ssml import parse_ssml as parse
        case "subtitles":
            return _within_limits(parse_subtitles(text, split=split))
        case _:
            return parse_plain(text, split=split)
    return _within_limits(parse(text))


def parts_to_say(text: str, text_format: str | None = None, *, split: bool = True) -> list[Part]:
    """For a caller who cannot choose chapters: all of the text, but for the notes and contents of marked-up text."""
    is_plain = format_of(text, text_format) == "plain"
    chapters = parse_text(text, text_format, split=split).chapters
    read = [each for each in chapters if is_plain or each.matter not in (*NOTES, CONTENTS)] or chapters
    return [part for chapter in read for part in parts_of(chapter)]


def _within_limits(document: Document) -> Document:
    parts = parts_of(document)
    check_total(parts)
    if characters_in(parts) > MAX_CHARACTERS:
        raise UserError(f"It has over {MAX_CHARACTERS:,} characters. Divide it.")
    return document


def format_of_file(path: str, given: str | None = None) -> str | None:
    """None where only the text can tell."""
    ending = os.path.splitext(path)[1].lower()
    if ending in _UNREAD_ENDINGS and not given:
        raise UserError(f"{path} is of a type that cannot be read. Save it as EPUB, DOCX, PDF or plain text.")
    return given or _BY_ENDING.get(ending)


def read_document(path: str, text_format: str | None = None, *, split: bool = True) -> Document:
    text_format = format_of_file(path, text_format)
    text = None if text_format in (*_BINARY_FORMATS, "html") else "\n".join(read_lines(path, MAX_BYTES))
    try:
        document = _read_binary(path, text_format) if text is None else parse_text(text, text_format, split=split)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except UserError as error:
        raise UserError(f"{path}: {error}") from error
    return dataclasses.replace(document, title=document.title or os.path.splitext(os.path.basename(path))[0])


def _read_binary(path: str, text_format: str | None) -> Document:
    with open(path, "rb") as file:
        match text_format:
            case "epub":
                from tf_tts.text.documents.epub import parse_epub as parse
            case "pdf":
                from tf_tts.text.documents.pdf.reader import parse_pdf as parse
            case "docx":
                from tf_tts.text.documents.docx.reader import parse_docx as parse
            case _:
                return _read_html(file)
        return _within_limits(parse(file))


def _read_html(file: BinaryIO) -> Document:
    from tf_tts.text.documents.html_tree import decode

    if len(content := file.read(MAX_BYTES + 1)) > MAX_BYTES:
        raise UserError(f"It is over the limit of {MAX_BYTES:,} bytes. Divide it.")
    return parse_text(decode(content), "html")
