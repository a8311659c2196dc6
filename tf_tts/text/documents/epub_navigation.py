"""An EPUB's contents and landmarks, from EPUB 3's navigation page or else EPUB 2's NCX and guide.

Both are read leniently, as a book can do without.
"""

from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from turbohtml import Axis, Element

from tf_tts.text.documents.archive import Archive
from tf_tts.text.documents.builder import as_shown
from tf_tts.text.documents.epub_package import Package
from tf_tts.text.documents.html_roles import attribute, roles_of
from tf_tts.text.documents.html_tree import decode, parse_tree
from tf_tts.text.documents.markup import ENDNOTES
from tf_tts.text.documents.matter import KINDS

_LANDMARKS = KINDS | dict.fromkeys(("notes", "footnotes"), ENDNOTES)


class Link(NamedTuple):
    file: str | None
    anchor: str
    title: str = ""
    level: int = 0  # in the contents


def anchor_in(address: str) -> str:
    return unquote(address.partition("#")[2])


class Navigation:
    def __init__(self, archive: Archive, package: Package) -> None:
        self._archive, self._name = archive, package.navigation or package.ncx or ""
        self._tree = parse_tree(decode(archive.read(self._name)) if self._name else "")
        self._package = package

    def contents(self) -> list[Link]:
        return list(self._listed() if self._package.navigation else self._points())

    def landmarks(self) -> Iterator[tuple[str, Link]]:
        """Those of matter, each with its kind."""
        typed = [(role, Link(file, anchor_in(address))) for role, file, address in self._package.guide()]
        for link in self._tree.find_all("a"):
            typed += [(role, self._link(attribute(link, "href"))) for role in roles_of(link)]
        return ((_LANDMARKS[role.lower()], link) for role, link in typed if role.lower() in _LANDMARKS)

    def _listed(self) -> Iterator[Link]:
        for listed in sorted(self._tree.find_all("nav"), key=lambda each: "toc" not in roles_of(each))[:1]:
            for label in listed.find_all(["a", "span"]):
                if label.tag == "a":
                    yield self._link(attribute(label, "href"), label.text, _level(label))
                elif getattr(label.parent, "tag", "") == "li" and _is_group(label):
                    yield Link(None, "", as_shown(label.text).strip(), _level(label))

    def _points(self) -> Iterator[Link]:
        for point in self._tree.find_all("navpoint"):
            if (content := point.find("content")) and (label := point.find("text")):
                yield self._link(attribute(content, "src"), label.text, _level(content))

    def _link(self, address: str, title: str = "", level: int = 0) -> Link:
        file = self._name if address.startswith("#") else self._archive.find(self._name, address)
        return Link(file, anchor_in(address), as_shown(title).strip(), level)


def _level(element: Element) -> int:
    return len(element.find_all(["li", "navpoint"], axis=Axis.ANCESTORS))


def _is_group(label: Element) -> bool:
    """Whether it heads a list and has no link, as an author's name does over their stories."""
    return label.parent is not None and not label.parent.find("a", axis=Axis.CHILDREN) and not label.find("a")
