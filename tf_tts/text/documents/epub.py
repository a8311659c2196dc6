"""An EPUB 2 or 3 as a document.

Its pages are parsed as HTML and not as XML, since many are not well-formed.
"""

import collections
import itertools
import logging
import re
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from typing import BinaryIO, NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from turbohtml import Axis

from tf_tts.errors import UserError
from tf_tts.text.blocks import HEADING_PAUSE
from tf_tts.text.documents.archive import DAMAGE, MAX_FILE_BYTES, Archive
from tf_tts.text.documents.builder import as_shown
from tf_tts.text.documents.form import (
    Chapter,
    Document,
    Paragraph,
    Part,
    TextSpan,
    characters_in,
    divided_at_headings,
    paragraphs_of,
    title_in,
)
from tf_tts.text.documents.html import Page
from tf_tts.text.documents.html_roles import attribute
from tf_tts.text.documents.html_tree import decode, parse_tree
from tf_tts.text.documents.languages import as_passage, language_of_page, with_language
from tf_tts.text.tags import stated_language

log = logging.getLogger(__name__)

_CONTAINER = "meta-inf/container.xml"
_DEEPEST_CHAPTER = 2  # in the contents: parts, and their chapters
_MOST_FALLBACKS, _LONGEST_TITLE = 20, 80
_PAGE_TYPES = ("application/xhtml+xml", "text/html", "text/x-oeb1-document", "")
_LAST_RESORTS = ("image/svg+xml", "application/x-dtbook+xml", "application/xml", "text/xml", "text/plain")
_NAMES_A_PICTURE = re.compile(
    r"(?:(?:front |back )?cover(?: page| image)?|(?:half.?)?title.?page|frontispiece)", re.IGNORECASE
)


class _Entry(NamedTuple):
    """Of the contents."""

    file: str | None
    anchor: str
    title: str


def parse_epub(file: BinaryIO) -> Document:
    try:
        with zipfile.ZipFile(file) as opened:
            return _Book(Archive(opened)).document()
    except DAMAGE as error:
        raise UserError(f"It is damaged, or not an EPUB ({error}). Download or convert it again.") from error


def _text(element: Element) -> str:
    return as_shown("".join(element.itertext())).strip()


def _media_type(item: Element) -> str:
    return item.get("media-type", "").partition(";")[0].strip().lower()


class _Book:
    def __init__(self, archive: Archive) -> None:
        self._archive, container = archive, archive.ending_in(_CONTAINER)
        if container is None:
            raise UserError("It has no META-INF/container.xml, so it is not an EPUB. Convert it to one.")
        self._root = container[: -len(_CONTAINER)]
        paths = (each.get("full-path", "") for each in archive.xml(container).iterfind(".//{*}rootfile"))
        if (path := archive.find(self._root, next(paths, ""))) is None:
            raise UserError("Its package file is missing. Download or convert it again.")
        self._path, self._package = path, archive.xml(path)
        self._items = {item.get("id"): item for item in self._package.iterfind("{*}manifest/{*}item")}
        self._language = next(
            filter(None, map(stated_language, map(_text, self._package.iterfind(".//{*}language")))), ""
        )
        self._sizes = collections.Counter[str]()  # the characters in the pages of each language
        self._stands_for: dict[str, str | None] = {}  # the spine's own file, by the page that is read for it

    def document(self) -> Document:
        pages = list(self._spine())
        self._refuse_drm(pages)
        self._archive.check(pages)
        title = next(map(_text, self._package.iterfind(".//{*}title")), "")
        authors = ", ".join(filter(None, map(_text, self._package.iterfind(".//{*}creator"))))
        book = Document(self._chapters(pages, title), title, authors, self._cover())
        # A book in which no page has the stated language is in that of most of its text.
        stated = (
            self._language if self._sizes[self._language] else max(self._sizes, key=self._sizes.__getitem__, default="")
        )
        return with_language(book, stated)

    def _file(self, item: Element | None) -> str | None:
        return None if item is None else self._archive.find(self._path, item.get("href", ""))

    def _item_with(self, key: str, word: str) -> Element | None:
        return next((item for item in self._items.values() if word in item.get(key, "").split()), None)

    def _spine(self) -> Iterator[str]:
        references = list(self._package.iterfind("{*}spine/{*}itemref"))
        items = [self._items.get(reference.get("idref")) for reference in references]
        pages = [self._page_for(item) for item in items]
        uses, done = collections.Counter(pages), {*items, self._item_with("properties", "nav")}
        for reference, item, page in zip(references, items, pages, strict=True):
            listed = reference.get("idref") if item is None else item.get("href")
            # A fallback that many pictures share only says that they cannot be shown.
            if item is not None and _media_type(item).startswith("image/") and (page is None or uses[page] > 1):
                continue
            if not (name := self._file(page)):
                fault = "in a form that is not text" if self._file(item) else "and does not hold it"
                log.warning("The book lists %s, %s. That part is left out.", listed, fault)
            elif reference.get("linear") == "no":
                log.info("The book puts %s outside its reading order, so it is left out.", name)
            elif page is item or page not in done:
                done.add(page)
                self._stands_for[name] = self._file(item)
                yield name

    def _page_for(self, item: Element | None) -> Element | None:
        """The item, or the one among the manifest's fallbacks for it that is best to read."""
        chain: list[Element] = []
        while item is not None and item not in chain and len(chain) < _MOST_FALLBACKS:
            chain.append(item)
            item = self._items.get(item.get("fallback", ""))
        held = [each for each in chain if self._file(each)]
        pages = (each for each in held if _media_type(each) in _PAGE_TYPES or each.get("href", "").endswith("html"))
        return next(itertools.chain(pages, (each for each in held if _media_type(each) in _LAST_RESORTS)), None)

    def _refuse_drm(self, pages: Sequence[str]) -> None:
        """Fonts are often scrambled in books that are free to read, and a book can keep its rights without DRM."""
        archive, listing = self._archive, self._archive.find(self._root, "META-INF/encryption.xml")
        listed = archive.xml(listing).iterfind(".//{*}CipherReference") if listing and archive.size(listing) else []
        is_listed = not {archive.find(self._root, each.get("URI", "")) for each in listed}.isdisjoint(pages)
        is_scrambled = archive.ending_in("rights.xml") and any(
            b"</" not in archive.read(name)[-64:] for name in pages[:3]
        )
        if is_listed or is_scrambled:
            raise UserError("It is protected by DRM, so its text cannot be read. Give an edition without DRM.")

    def _cover(self) -> bytes:
        named = (each.get("content") for each in self._package.iterfind(".//{*}meta[@name='cover']"))
        name = self._file(self._item_with("properties", "cover-image")) or self._file(self._items.get(next(named, "")))
        return self._archive.read(name) if name and self._archive.size(name) <= MAX_FILE_BYTES else b""

    def _contents(self) -> list[_Entry]:
        """From EPUB 3's navigation page, or else EPUB 2's NCX. Both are read leniently, as a book can do without."""
        navigation = self._file(self._item_with("properties", "nav"))
        if not (name := navigation or self._file(self._item_with("media-type", "application/x-dtbncx+xml"))):
            return []
        tree = parse_tree(decode(self._archive.read(name)))
        if navigation:
            lists = sorted(tree.find_all("nav"), key=lambda each: "toc" not in attribute(each, "epub:type").split())
            found = [(each, attribute(each, "href"), each) for listed in lists[:1] for each in listed.find_all("a")]
        else:
            points = ((point.find("content"), point.find("text")) for point in tree.find_all("navpoint"))
            found = [(content, attribute(content, "src"), label) for content, label in points if content and label]
        return [
            _Entry(self._archive.find(name, link), unquote(link.partition("#")[2]), as_shown(label.text).strip())
            for place, link, label in found
            if len(place.find_all(["li", "navpoint"], axis=Axis.ANCESTORS)) <= _DEEPEST_CHAPTER
        ]

    def _chapters(self, pages: Sequence[str], book_title: str) -> tuple[Chapter, ...]:
        contents: dict[str | None, list[_Entry]] = {}
        for entry in self._contents():
            contents.setdefault(entry.file, []).append(entry)
        parts: list[Part] = []
        titles: dict[int, str] = {}  # by the index of a chapter's first part
        pictured: dict[int, list[str]] = {}  # the same, for the titles of chapters that open with a picture
        for name in pages:
            page = Page(decode(self._archive.read(name), name))
            # A page that opens with no main heading and is not in the contents is the rest of a long chapter.
            if not contents or any(0 < each.heading <= _DEEPEST_CHAPTER for each in paragraphs_of(page.parts)[:1]):
                titles.setdefault(len(parts), title_in(page.parts))
            entries = contents.get(name) or contents.get(self._stands_for[name] or name, [])
            own: dict[int, str] = {}
            for index, entry in enumerate(entries):
                if entry.anchor in page.anchors or not index:
                    own.setdefault(page.anchors.get(entry.anchor, 0), entry.title)
            for place, title in own.items():
                titles[len(parts) + place] = title
                if place in page.pictures and title and not _NAMES_A_PICTURE.fullmatch(title):
                    pictured.setdefault(len(parts) + place, []).append(title)
            language = language_of_page(page.parts, page.language, self._language)
            self._sizes[language] += characters_in(page.parts)
            parts += as_passage(page.parts, language)
        if len(titles) < 2 and len(chapters := divided_at_headings(parts, book_title).chapters) > 1:
            return chapters
        return _divided(parts, {0: book_title} | titles, pictured)


def _divided(
    parts: Sequence[Part], titles: Mapping[int, str], pictured: Mapping[int, list[str]]
) -> tuple[Chapter, ...]:
    starts, chapters = sorted(titles), []
    for start, end in zip(starts, [*starts[1:], len(parts)], strict=True):
        if own := list(parts[start:end]):
            unsaid = (title for title in pictured.get(start, []) if not _is_said(title, own, title == titles[start]))
            own[:0] = [Paragraph((TextSpan(title),), HEADING_PAUSE, heading=1) for title in unsaid]
            own[0] = own[0]._replace(pause=HEADING_PAUSE) if isinstance(own[0], Paragraph) else own[0]
            chapters.append(Chapter(titles[start] or title_in(own), tuple(own)))
    return tuple(chapters)


def _is_said(title: str, chapter: Sequence[Part], is_its_own: bool) -> bool:
    """Whether the picture is only an ornament, above a title in words. A part's title is not its first chapter's."""
    if not (first := next((part for part in chapter if isinstance(part, Paragraph)), None)):
        return False
    words, opening = (set(re.findall(r"\w+", text.lower())) for text in (title, first.text))
    is_title = len(first.text) <= _LONGEST_TITLE and first.text[-1:].isalnum()
    return words == opening or (is_its_own and (first.heading > 0 or (is_title and bool(words & opening - {"the"}))))
