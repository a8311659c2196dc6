"""Dividing a document's parts into chapters, with its matter in chapters of its own."""

import dataclasses
import itertools
from collections.abc import Mapping, Sequence

from tf_tts.text.documents.form import Chapter, Document, Paragraph, Part, divided_at_headings, parts_of, title_in
from tf_tts.text.documents.markup import ENDNOTES, FOOTNOTES, NOTES, Markup
from tf_tts.text.documents.matter import LICENCE, find_matter, kind_of_title, texts_of


def with_matter_apart(document: Document) -> Document:
    """For a document whose chapters are known. The same parts, with the matter that their text shows set apart."""
    parts = parts_of(document)
    marked = enumerate(chapter.matter for chapter in document.chapters for _ in chapter._parts)
    kinds = find_matter(parts, Markup({place: kind for place, kind in marked if kind}))
    return dataclasses.replace(document, chapters=chapters_of(parts, _titles_in(document), kinds))


def titles_at_headings(parts: Sequence[Part], kinds: Mapping[int, str], title: str) -> tuple[dict[int, str], str]:
    """The chapters' titles by their places, and the document's. The matter's own headings have no say."""
    body = [
        part._replace(heading=0) if place in kinds and isinstance(part, Paragraph) else part
        for place, part in enumerate(parts)
    ]
    document = divided_at_headings(body, title)
    return _titles_in(document), document.title


def _titles_in(document: Document) -> dict[int, str]:
    starts = itertools.accumulate((len(chapter._parts) for chapter in document.chapters), initial=0)
    return dict(zip(starts, (chapter.title for chapter in document.chapters), strict=False))


@dataclasses.dataclass
class _Draft:
    title: str
    kind: str
    parts: list[Part] = dataclasses.field(default_factory=list)


def chapters_of(parts: Sequence[Part], titles: Mapping[int, str], kinds: Mapping[int, str]) -> tuple[Chapter, ...]:
    """`titles` and `kinds` go by places. All the notes make one chapter, which follows that of the last."""
    drafts: list[_Draft] = []
    notes, notes_follow = [place for place in sorted(kinds) if kinds[place] in NOTES], 0
    title, is_new = "", True  # of the last chapter that is not matter
    for place, part in enumerate(parts):
        kind = kinds.get(place, "")
        if place in titles:
            is_new = True
            title = titles[place] if not (kind and place) or not kind_of_title(titles[place]) else title
        if kind in NOTES:
            notes_follow = len(drafts)
            continue
        if not drafts or drafts[-1].kind != kind or (is_new and not kind):
            opening = title_in(parts[place : place + 1])
            own = _matter_title(kind, titles.get(place, ""), parts[place]) if kind else titles.get(place) or opening
            drafts.append(_Draft(own or title, kind))
        is_new = False
        drafts[-1].parts.append(part)
    if notes:
        kind = ENDNOTES if notes[-1] - notes[0] < len(notes) and kinds[notes[0]] == ENDNOTES else FOOTNOTES
        own = _matter_title(kind, "", parts[notes[0]]) if kind == ENDNOTES else kind.capitalize()
        drafts.insert(notes_follow, _Draft(own, kind, [parts[place] for place in notes]))
    chapters = tuple(Chapter(each.title, tuple(each.parts), each.kind) for each in drafts)
    return chapters or (Chapter(titles.get(0, ""), ()),)


def _matter_title(kind: str, listed: str, first: Part) -> str:
    """The title that the contents give its place may be that of the chapter around it."""
    if kind == LICENCE:
        return "Project Gutenberg's licence"
    named = (each for each in (listed, *texts_of([first])) if kind_of_title(each) == kind)
    return title_in([first]) or next(named, kind.capitalize())
