"""An EPUB's package file: its pages in reading order, its metadata, and its other files."""

import collections
import itertools
import logging
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element

from tf_tts.errors import UserError
from tf_tts.text.documents.archive import MAX_FILE_BYTES, Archive
from tf_tts.text.documents.builder import as_shown
from tf_tts.text.tags import stated_language

log = logging.getLogger(__name__)

_CONTAINER = "meta-inf/container.xml"
_MOST_FALLBACKS = 20
_PAGE_TYPES = ("application/xhtml+xml", "text/html", "text/x-oeb1-document", "")
_LAST_RESORTS = ("image/svg+xml", "application/x-dtbook+xml", "application/xml", "text/xml", "text/plain")


class SpinePage(NamedTuple):
    file: str
    listed: str | None  # the spine's own file, for which that may be the fallback
    is_linear: bool  # whether it is in the reading order


def _text(element: Element) -> str:
    return as_shown("".join(element.itertext())).strip()


def _media_type(item: Element) -> str:
    return item.get("media-type", "").partition(";")[0].strip().lower()


class Package:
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
        self.language = next(
            filter(None, map(stated_language, map(_text, self._package.iterfind(".//{*}language")))), ""
        )
        self.title = next(map(_text, self._package.iterfind(".//{*}title")), "")
        self.author = ", ".join(filter(None, map(_text, self._package.iterfind(".//{*}creator"))))
        self.navigation = self._file(self._item_with("properties", "nav"))
        self.ncx = self._file(self._item_with("media-type", "application/x-dtbncx+xml"))

    def pages(self) -> list[SpinePage]:
        """Those that are outside the reading order come last."""
        pages = sorted(self._spine(), key=lambda page: not page.is_linear)
        self._refuse_drm(names := [page.file for page in pages if page.is_linear])
        self._archive.check(names)
        return pages

    def guide(self) -> list[tuple[str, str | None, str]]:
        """EPUB 2's landmarks: the type, the file and the link of each."""
        references = self._package.iterfind("{*}guide/{*}reference")
        return [(each.get("type", ""), self._file(each), each.get("href", "")) for each in references]

    def lexicons(self) -> list[str]:
        items = (item for item in self._items.values() if _media_type(item) == "application/pls+xml")
        return [name for item in items if (name := self._file(item))]

    def _file(self, item: Element | None) -> str | None:
        return None if item is None else self._archive.find(self._path, item.get("href", ""))

    def _item_with(self, key: str, word: str) -> Element | None:
        return next((item for item in self._items.values() if word in item.get(key, "").split()), None)

    def _spine(self) -> Iterator[SpinePage]:
        references = list(self._package.iterfind("{*}spine/{*}itemref"))
        items = [self._items.get(reference.get("idref")) for reference in references]
        pages = [self._page_for(item) for item in items]
        uses, done = collections.Counter(pages), {*items, self._item_with("properties", "nav")}
        for reference, item, page in zip(references, items, pages, strict=True):
            listed = reference.get("idref") if item is None else item.get("href")
            is_linear = reference.get("linear") != "no"
            # A fallback that many pictures share only says that they cannot be shown.
            if item is not None and _media_type(item).startswith("image/") and (page is None or uses[page] > 1):
                continue
            if not (name := self._file(page)):
                fault = "in a form that is not text" if self._file(item) else "and does not hold it"
                log.warning("The book lists %s, %s. That part is left out.", listed, fault)
            elif (page is item or page not in done) and (is_linear or name not in (self.navigation, self.ncx)):
                done.add(page)
                yield SpinePage(name, self._file(item), is_linear)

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

    def cover(self) -> bytes:
        named = (each.get("content") for each in self._package.iterfind(".//{*}meta[@name='cover']"))
        name = self._file(self._item_with("properties", "cover-image")) or self._file(self._items.get(next(named, "")))
        return self._archive.read(name) if name and self._archive.size(name) <= MAX_FILE_BYTES else b""
