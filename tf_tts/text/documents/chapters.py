"""Dividing a document's parts into chapters, with its matter in chapters of its own."""

import dataclasses
import itertools
from collections.abc import Mapping, Sequence

from tf_tts.text.documents.endnotes import with_notes_found
from tf_tts.text.documents.form import Chapter, Document, Paragraph, Part, characters_in, divided_at_headings, title_in
from tf_tts.text.documents.gutenberg import header_field
from tf_tts.text.documents.markup import ENDNOTES, FOOTNOTES, NOTES, Markup
from tf_tts.text.documents.matter import LICENCE, find_matter, kind_of_title, texts_of

_SHORTEST_BOOK = 20_000  # characters


def document_of(parts: Sequence[Part], markup: Markup, title: str = "", author: str = "") -> Document:
    """For a text whose chapters start at its headings. Only a book has a chapter for its footnotes."""
    kinds = find_matter(parts, markup)
    licence = texts_of([parts[place] for place in sorted(kinds) if kinds[place] == LICENCE])
    title, author = header_field(licence, "Title") or title, header_field(licence, "Author") or author
    titles, title = titles_at_headings(parts, kinds, title)
    if licence or (len(titles) > 1 and characters_in(parts) >= _SHORTEST_BOOK):
        parts, kinds = with_notes_found(parts, markup, kinds)
        return Document(chapters_of(parts, titles, kinds, title), title, author)
    chapters = tuple(each for each in chapters_of(parts, titles, kinds, title) if each.matter != FOOTNOTES)
    return Document(chapters or (Chapter(title, ()),), title, author)


def titles_at_headings(parts: Sequence[Part], kinds: Mapping[int, str], title: str) -> tuple[dict[int, str], str]:
    """The chapters' titles by their places, and the document's. The matter's own headings have no say."""
    body = [
        part._replace(heading=0) if place in kinds and isinstance(part, Paragraph) else part
        for place, part in enumerate(parts)
    ]
    document = divided_at_headings(body, title)
    starts = itertools.accumulate((len(chapter._parts) for chapter in document.chapters), initial=0)
    return dict(zip(starts, (chapter.title for chapter in document.chapters), strict=False)), document.title


@dataclasses.dataclass
class _Draft:
    title: str
    kind: str
    parts: list[Part] = dataclasses.field(default_factory=list)


def chapters_of(
    parts: Sequence[Part], titles: Mapping[int, str], kinds: Mapping[int, str], title: str = ""
) -> tuple[Chapter, ...]:
    """`titles` and `kinds` go by places, and `title` is the document's.

    All the notes make one chapter. If they are scattered, it follows the last chapter that is not matter.
    """
    notes = [place for place in sorted(kinds) if kinds[place] in NOTES]
    notes_kind = ENDNOTES if any(kinds[place] == ENDNOTES for place in notes) else FOOTNOTES
    is_gathered = bool(notes) and (notes_kind == FOOTNOTES or notes[-1] - notes[0] >= len(notes))
    drafts: list[_Draft] = []
    is_new = True
    for place, part in enumerate(parts):
        kind, listed = kinds.get(place, ""), titles.get(place, "")
        if place in titles:
            is_new = True
            title = title if kind == LICENCE or (kind and kind_of_title(listed)) else listed
        if kind in NOTES and is_gathered:
            continue
        kind = notes_kind if kind in NOTES else kind
        if not drafts or drafts[-1].kind != kind or (is_new and not kind):
            drafts.append(
                _Draft(_matter_title(kind, listed, part) if kind else listed or title_in([part]) or title, kind)
            )
        is_new = False
        drafts[-1].parts.append(part)
    if is_gathered:
        after_body = max((index for index, each in enumerate(drafts, 1) if not each.kind), default=0)
        drafts.insert(after_body, _Draft("Notes", notes_kind, [parts[place] for place in notes]))
    return tuple(Chapter(each.title, tuple(each.parts), each.kind) for each in drafts or [_Draft(title, "")])


def _matter_title(kind: str, listed: str, first: Part) -> str:
    """The title that the contents give its place may be that of the chapter around it."""
    if kind == LICENCE:
        return "Project Gutenberg's licence"
    named = (each for each in (listed, *texts_of([first])) if kind_of_title(each) == kind)
    return title_in([first]) or next(named, kind.capitalize())
