"""The one form of every document."""

import collections
import dataclasses
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from tf_tts.text.spans import Prosody

MAX_CHARACTERS = 10_000_000  # three times War and Peace
SECTION_CHARACTERS = 20_000  # about twenty minutes of speech
PAUSE_WITHIN_SENTENCE = 0.2  # where the voice changes, as a multiple of the pause between two sentences
_TITLE_CHARACTERS = 200


class Hint(NamedTuple):
    """How markup asks for a span to be said."""

    kind: str  # "sub", "arpabet", or one of SSML's interpret-as values
    value: str = ""  # the alias, the phonemes, or a date's format


class TextSpan(NamedTuple):
    text: str
    hint: Hint | None = None
    prosody: Prosody = Prosody()
    language: str = ""  # of a passage that is not in its document's


class Paragraph(NamedTuple):
    """Or a heading, an item, or the part of one that lies between two pauses or changes of voice."""

    spans: tuple[TextSpan, ...]
    pause: float = 1.0  # before it, as a multiple of the pause between two sentences
    heading: int = 0  # its level, from 1
    voice: str | None = None
    language: str = ""  # of its document, if that states one
    runs_on: bool = False  # whether its last sentence goes on, in another voice or the next line of verse
    lexicon: Mapping[str, str] = {}  # its book's own pronunciations

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans).strip()


Part = Paragraph | float  # a number is a pause, in seconds


def ends_sentence(text: str) -> bool:
    return text.rstrip("\"'”’»«“‘›‹」』) \u00a0\u202f")[-1:] in ".!?"


def paragraphs_of(parts: Sequence[Part]) -> list[Paragraph]:
    return [part for part in parts if isinstance(part, Paragraph)]


def characters_in(parts: Sequence[Part]) -> int:
    return sum(len(paragraph.text) for paragraph in paragraphs_of(parts))


@dataclasses.dataclass(frozen=True)
class Chapter:
    title: str
    _parts: Sequence[Part] = dataclasses.field(repr=False)
    matter: str = ""  # its kind, such as "imprint", if it is front or back matter that is read only when asked for
    number: int = 0  # from 1, among all of its file's chapters

    @property
    def text(self) -> str:
        """Its paragraphs without markup, and a blank line between each two."""
        return "\n\n".join(paragraph.text for paragraph in paragraphs_of(self._parts))


@dataclasses.dataclass(frozen=True)
class Document:
    """Made by `load_document`."""

    chapters: tuple[Chapter, ...]
    title: str = ""
    author: str = ""
    cover: bytes = dataclasses.field(default=b"", repr=False)  # an image file's content
    left_out: tuple[Chapter, ...] = dataclasses.field(default=(), repr=False)  # the file's other chapters


def parts_of(whole: Document | Chapter) -> list[Part]:
    chapters = whole.chapters if isinstance(whole, Document) else [whole]
    return [part for chapter in chapters for part in chapter._parts]


def sections_of(whole: Document | Chapter | Sequence[Part]) -> Iterator[list[Part]]:
    """Runs of paragraphs that are short enough to read in one go, and to lose in an interruption."""
    section: list[Part] = []
    size = 0
    for part in whole if isinstance(whole, Sequence) else parts_of(whole):
        if size >= SECTION_CHARACTERS:
            yield section
            section, size = [], 0
        section.append(part)
        size += characters_in([part])
    if section:
        yield section


def title_in(parts: Sequence[Part]) -> str:
    """The heading that opens them, if one does."""
    first = next((part for part in parts if isinstance(part, Paragraph)), None)
    return " ".join(first.text.split())[:_TITLE_CHARACTERS] if first and first.heading else ""


def divided_at_headings(parts: Sequence[Part], title: str = "", author: str = "") -> Document:
    """Chapters start at the highest heading that occurs twice. A single one above those is the title."""
    levels = collections.Counter(each.heading for each in paragraphs_of(parts) if each.heading)
    level = min((level for level, count in levels.items() if count > 1), default=0)
    if not title and levels and levels[min(levels)] == 1:
        title = title_in([each for each in paragraphs_of(parts) if each.heading == min(levels)])
    chapters: list[list[Part]] = [[]]
    for part in parts:
        if isinstance(part, Paragraph) and 0 < part.heading <= level and paragraphs_of(chapters[-1]):
            chapters.append([])
        chapters[-1].append(part)
    return Document(tuple(Chapter(title_in(each) or title, tuple(each)) for each in chapters), title, author)
