"""The text that `synthesize` is given, as a document or as lines."""

import itertools
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from tf_tts.errors import UserError
from tf_tts.outputs.book_tags import TAG_NAMES, retagged
from tf_tts.outputs.chapters import report_left_out
from tf_tts.runtime.options import STANDARD_OUTPUT, SynthesisOptions
from tf_tts.text.documents import formats
from tf_tts.text.documents.form import Document, paragraphs_of, parts_of
from tf_tts.text.documents.selection import select_chapters
from tf_tts.text.escapes import unescaped, without_terminal_codes
from tf_tts.textfile import all_lines, arriving_lines, arriving_pieces, decode_lines, read_lines

_STANDARD_INPUT = "standard input"
_CHAPTER_FLAGS = {"chapters", "mastering"}  # with these, plain text too is divided by its chapters
# A first line of SSML, or a cue's number and times, that has not ended.
_MAY_OPEN_DOCUMENT = re.compile(r"<\w*|<(?:speak|[?!])[^\n]*|(?:[01]\s*\n)?[\d:.,> \r-]*")
_SSML_EDGE = re.compile(r"^(?=<speak[\s>])|(?<=</speak>)", re.MULTILINE)


class Lines(NamedTuple):
    """Plain text whose lines are said apart: a list, or those of a pipe as they arrive."""

    source: str
    lines: Iterable[str]


class Pipe(NamedTuple):
    """Texts that are said as one stretch of audio, each in pieces as they arrive."""

    source: str
    texts: Iterable[Iterable[str]]


def read_text(given: Mapping[str, Any], options: SynthesisOptions) -> Document | Lines | Pipe:
    by_line, path = bool(given.get("output_dir")) and not _CHAPTER_FLAGS & given.keys(), given.get("text_file")
    source = "--text" if "text" in given else _STANDARD_INPUT if path is None else path
    kind = options.text_format if path is None else formats.format_of_file(path, options.text_format)
    if path is not None and (kind not in (None, "plain") or not by_line):
        return _checked(formats.read_document(path, kind, split=options.split_sentences), source, given)
    if "text" in given:
        lines = given["text"].splitlines()
    elif path is not None:
        lines = read_lines(path, formats.MAX_BYTES)
    elif _is_live(given, kind):
        # Unbuffered, since Python cannot end while another thread waits within a buffer's lock.
        pieces = arriving_pieces(getattr(sys.stdin.buffer, "raw", sys.stdin.buffer), source)
        start = _telling_start(pieces)
        pieces = itertools.chain([start], pieces)
        arriving = map(_visible, arriving_lines(pieces, source, formats.MAX_BYTES))
        if _visible(start).strip() and not (kind is None and _opens_document(_visible(start))):
            return Lines(source, arriving) if by_line else Pipe(source, _texts(pieces) if kind is None else [pieces])
        lines = all_lines(arriving, source, formats.MAX_BYTES)
    else:
        lines = decode_lines(sys.stdin.buffer, source, formats.MAX_BYTES)
    text = "\n".join(lines)
    if by_line and formats.format_of(text, kind) == "plain" and any(map(str.strip, shown := [*map(_visible, lines)])):
        return Lines(source, shown)
    try:
        document = formats.parse_text(text, kind, split=options.split_sentences)
    except UserError as error:
        raise UserError(f"{source}: {error}") from error
    return _checked(document, source, given)


def _is_live(given: Mapping[str, Any], kind: str | None) -> bool:
    """Whether text comes through a pipe, and its speech can be used before that closes."""
    is_used_early = any(map(given.get, ("output_dir", "play"))) or given.get("output") == STANDARD_OUTPUT
    needs_all = any(map(given.get, ("show_text", "plot", "dialogue_voice"))) or given.keys() & {
        *TAG_NAMES,
        *_CHAPTER_FLAGS,
    }
    is_read_early = kind in (None, "plain") or (kind == "markdown" and not given.get("output_dir"))
    return is_used_early and is_read_early and not needs_all and not sys.stdin.buffer.seekable()


def _telling_start(pieces: Iterable[str]) -> str:
    """Enough of them to tell whether they open a document."""
    start = ""
    for piece in pieces:
        start += piece
        shown = _visible(start).lstrip()
        is_header = any(header.startswith(shown) for header in ("WEBVTT", "[Script Info]"))
        if len(start) > formats.MAX_BYTES or not (is_header or _MAY_OPEN_DOCUMENT.fullmatch(shown)):
            break
    return start


def _texts(pieces: Iterable[str]) -> Iterator[Iterable[str]]:
    """A line of SSML is a text of its own, and so is what lies between two of those."""

    def numbered() -> Iterator[tuple[int, str]]:
        number = 0
        for piece in pieces:
            for index, part in enumerate(_SSML_EDGE.split(piece)):
                yield (number := number + bool(index)), part

    return ((part for _, part in own) for _, own in itertools.groupby(numbered(), lambda pair: pair[0]))


def _visible(line: str) -> str:
    """A line of nothing but colour codes or "&nbsp;" is blank."""
    line = without_terminal_codes(line)
    return line if unescaped(line).strip() else ""


def _opens_document(start: str) -> bool:
    """One that can be read only when it is whole."""
    first_line = start.lstrip().partition("\n")[0]
    return (formats.may_open_ssml(start) and "</speak>" not in first_line) or formats.format_of(start) == "subtitles"


def _checked(document: Document, source: str, given: Mapping[str, Any]) -> Document:
    """With the chapters, title, author and cover that flags give."""
    if paragraphs_of(parts_of(document)):
        document = select_chapters(document, given.get("chapters"))
    if not paragraphs_of(parts_of(document)):
        raise UserError(f"There is no text in {source}. Give some words to say.")
    if "chapters" not in given and not given.get("list_chapters"):
        report_left_out(document)
    return retagged(document, *map(given.get, TAG_NAMES))
