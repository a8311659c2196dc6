"""An EPUB 2 or 3 as a document.

Its pages are parsed as HTML and not as XML, since many are not well-formed.
"""

import collections
import dataclasses
import logging
import re
import zipfile
from collections.abc import Mapping, Sequence
from typing import BinaryIO, NamedTuple

from tf_tts.errors import UserError
from tf_tts.text.blocks import HEADING_PAUSE
from tf_tts.text.documents.archive import DAMAGE, MAX_TOTAL_BYTES, Archive
from tf_tts.text.documents.chapters import chapters_of, titles_at_headings
from tf_tts.text.documents.contents import Entry, chapter_titles
from tf_tts.text.documents.endnotes import with_notes_found
from tf_tts.text.documents.epub_lexicons import lexicons_of_pages
from tf_tts.text.documents.epub_navigation import Link, Navigation, anchor_in
from tf_tts.text.documents.epub_package import Package, SpinePage
from tf_tts.text.documents.form import (
    Chapter,
    Document,
    Paragraph,
    Part,
    TextSpan,
    characters_in,
    paragraphs_of,
    title_in,
)
from tf_tts.text.documents.html import Page
from tf_tts.text.documents.html_tree import decode
from tf_tts.text.documents.languages import as_passage, language_of_page, with_language
from tf_tts.text.documents.markup import Markup
from tf_tts.text.documents.matter import find_matter, kind_of_title

log = logging.getLogger(__name__)

_SUPPLEMENT = "supplement"  # the kind of a page that is outside the reading order
_LOWEST_MAIN_HEADING, _LONGEST_TITLE = 2, 80
_NAMES_A_PICTURE = re.compile(
    r"(?:(?:front |back )?cover(?: page| image)?|(?:half.?)?title.?page|frontispiece)", re.IGNORECASE
)


class _PlacedPage(NamedTuple):
    file: str
    page: Page
    start: int  # among the book's parts
    is_linear: bool


def parse_epub(file: BinaryIO) -> Document:
    try:
        with zipfile.ZipFile(file) as opened:
            return _Book(Archive(opened)).document()
    except DAMAGE as error:
        raise UserError(f"It is damaged, or not an EPUB ({error}). Download or convert it again.") from error


class _Book:
    def __init__(self, archive: Archive) -> None:
        self._archive, self._package = archive, Package(archive)
        self._parts: list[Part] = []
        self._markup = Markup()
        self._pages: list[_PlacedPage] = []
        self._by_file: dict[str | None, _PlacedPage] = {}
        self._sizes = collections.Counter[str]()  # the characters in the pages of each language
        self._bytes = 0

    def document(self) -> Document:
        package = self._package
        for page in package.pages():
            self._add(page)
        self._add_lexicons()
        chapters = self._chapters(Navigation(self._archive, package))
        book = Document(chapters, package.title, package.author, package.cover())
        # A book in which no page has the stated language is in that of most of its text.
        commonest = max(self._sizes, key=self._sizes.__getitem__, default="")
        return with_language(book, package.language if self._sizes[package.language] else commonest)

    def _add(self, listed: SpinePage) -> None:
        self._bytes += self._archive.size(listed.file)
        try:
            if self._bytes > MAX_TOTAL_BYTES:
                raise UserError(f"The pages unpack to over {MAX_TOTAL_BYTES:,} bytes.")
            page = Page(decode(self._archive.read(listed.file), listed.file), in_book=True)
        except UserError as error:
            if listed.is_linear:
                raise
            log.warning("%s is outside the book's reading order, and cannot be read. %s", listed.file, error)
            return
        self._pages.append(placed := _PlacedPage(listed.file, page, len(self._parts), listed.is_linear))
        for name in (listed.file, listed.listed):
            self._by_file.setdefault(name, placed)
        self._markup.add_page(page.markup, placed.start)
        language = language_of_page(page.parts, page.language, self._package.language)
        self._sizes[language] += characters_in(page.parts)
        self._parts += as_passage(page.parts, language)

    def _add_lexicons(self) -> None:
        found = ([self._archive.find(each.file, link) for link in each.page.lexicons] for each in self._pages)
        linked = [[name for name in names if name] for names in found]
        lexicons = lexicons_of_pages(self._archive, linked, self._package.lexicons())
        for (_, page, start, _), lexicon in zip(self._pages, lexicons, strict=True):
            for place in range(start, start + len(page.parts)) if lexicon else ():
                if isinstance(part := self._parts[place], Paragraph):
                    self._parts[place] = part._replace(lexicon=lexicon)

    def _place(self, file: str | None, anchor: str) -> int | None:
        if file is None or not (placed := self._by_file.get(file)) or (anchor and anchor not in placed.page.anchors):
            return None
        return placed.start + placed.page.anchors.get(anchor, 0)

    def _entries(self, contents: Sequence[Link]) -> list[Entry]:
        """A lost anchor starts no chapter, unless it is its page's first. Nor does a second link to one place."""
        entries, files, seen = [], set(), set()
        for file, anchor, title, level in contents:
            place = self._place(file, anchor if file in files or self._place(file, anchor) is not None else "")
            entries.append(Entry(title, level, None if (file, place, level) in seen else place))
            files.add(file)
            seen.add((file, place, level))
        return entries

    def _chapters(self, navigation: Navigation) -> tuple[Chapter, ...]:
        entries = self._entries(navigation.contents())
        parts, kinds = self._with_matter(navigation, entries)
        # A page that opens with no main heading and is not in the contents is the rest of a long chapter.
        titles = {
            each.start: title_in(each.page.parts)
            for each in self._pages
            if each.page.parts and (not entries or _opens_with_main_heading(each.page.parts))
        } | chapter_titles(entries, parts)
        if len(titles.keys() - kinds.keys()) < 2:
            headed, _ = titles_at_headings(parts, kinds, self._package.title)
            titles = headed if len(headed.keys() - kinds.keys()) > 1 else titles
        pictures = {each.start + place for each in self._pages for place in each.page.pictures}
        pictured: dict[int, list[Entry]] = {}
        for entry in entries:
            if entry.place in pictures and entry.place in titles and entry.place not in kinds:
                pictured.setdefault(entry.place, []).append(entry)
        return _divided(parts, titles, kinds, pictured, self._package.title)

    def _with_matter(self, navigation: Navigation, entries: Sequence[Entry]) -> tuple[list[Part], dict[int, str]]:
        """The parts without the notes' marks, and the kinds of those that are matter."""
        markup = self._markup
        pointers = [(entry.place, kind_of_title(entry.title)) for entry in entries]
        pointers += [(self._place(link.file, link.anchor), kind) for kind, link in navigation.landmarks()]
        markup.pointers |= {at: kind for at, kind in pointers if kind and at is not None and at < len(self._parts)}
        for file, page, start, _ in self._pages:
            for mark in page.markup.marks:
                linked = file if mark.link.startswith("#") else self._archive.find(file, mark.link)
                target = self._place(linked, anchor_in(mark.link)) if "#" in mark.link else None
                markup.marks.append(mark._replace(place=start + mark.place, target=target))
        parts, kinds = with_notes_found(self._parts, markup, find_matter(self._parts, markup))
        outside = next((each.start for each in self._pages if not each.is_linear), len(parts))
        return parts, dict.fromkeys(range(outside, len(parts)), _SUPPLEMENT) | kinds


def _opens_with_main_heading(parts: Sequence[Part]) -> bool:
    return any(0 < each.heading <= _LOWEST_MAIN_HEADING for each in paragraphs_of(parts)[:1])


def _divided(
    parts: Sequence[Part],
    titles: Mapping[int, str],
    kinds: Mapping[int, str],
    pictured: Mapping[int, list[Entry]],
    book_title: str,
) -> tuple[Chapter, ...]:
    """With the titles that are only pictures said from the contents."""
    said: list[Part] = []
    moved: dict[int, int] = {}
    for place, part in enumerate(parts):
        moved[place], unsaid = len(said), _unsaid(pictured.get(place, []), part)
        lexicon = part.lexicon if isinstance(part, Paragraph) else {}
        said += [*(Paragraph((TextSpan(title),), HEADING_PAUSE, heading=1, lexicon=lexicon) for title in unsaid), part]
    chapters = chapters_of(
        said,
        {moved[place]: title for place, title in titles.items() if place in moved},
        {moved[place]: kind for place, kind in kinds.items()},
        book_title,
    )
    return tuple(dataclasses.replace(each, _parts=_with_opening_pause(each._parts)) for each in chapters if each._parts)


def _with_opening_pause(parts: Sequence[Part]) -> tuple[Part, ...]:
    return (parts[0]._replace(pause=HEADING_PAUSE) if isinstance(parts[0], Paragraph) else parts[0], *parts[1:])


def _unsaid(entries: Sequence[Entry], first: Part) -> list[str]:
    """Of the titles of the entries at one place, such as a part's and its first chapter's."""
    titles = dict.fromkeys(each.title for each in entries if each.title and not _NAMES_A_PICTURE.fullmatch(each.title))
    return [title for title in titles if not _is_said(title, first, title == entries[-1].title)]


def _is_said(title: str, first: Part, is_its_own: bool) -> bool:
    """Whether the picture is only an ornament, above a title in words. A part's title is not its first chapter's."""
    if not isinstance(first, Paragraph):
        return False
    words, opening = (set(re.findall(r"\w+", text.lower())) for text in (title, first.text))
    is_title = len(first.text) <= _LONGEST_TITLE and first.text[-1:].isalnum()
    return words == opening or (is_its_own and (first.heading > 0 or (is_title and bool(words & opening - {"the"}))))
