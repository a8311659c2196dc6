"""The XML files of a DOCX, parsed by python-docx. Pictures are never unpacked, and no link is followed."""

import itertools
import posixpath
import re
from typing import Any

from tf_tts.dependencies import import_extra
from tf_tts.errors import UserError
from tf_tts.text.documents.archive import Archive

oxml = import_extra("docx.oxml", "docx", "Reading a DOCX")

MAX_RUNS = 500_000
_PARAGRAPH_OR_RUN = re.compile(rb"<(?:\w{1,20}:)?[pr][\s/>]")
Element = Any  # lxml's, or python-docx's subclass for its tag
W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_STRICT = b"http://purl.oclc.org/ooxml/wordprocessingml/main"  # the same elements, in the ISO standard's namespace


def name_of(element: Element) -> str:
    """Without its namespace. A comment has none."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def value_of(parent: Element | None, path: str) -> str | None:
    """The `val` of the element at a path such as "pPr/pStyle". One that is there without any is switched on."""
    found = None if parent is None else parent.find("/".join(W + step for step in path.split("/")))
    return None if found is None else found.get(f"{W}val", "1")


def number_of(value: str | None, default: int) -> int:
    return int(value) if value and value.isdecimal() and len(value) < 10 else default


class Package:
    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        root = (archive.ending_in("[content_types].xml") or "")[: -len("[content_types].xml")]
        self._names = self._related(root)
        if not (main := self._names.get("officeDocument")):
            raise UserError("It holds no Word document. Open it in Word or LibreOffice, and save it as DOCX.")
        self._names = self._related(main) | self._names
        kinds = ("officeDocument", "styles", "numbering", "footnotes", "endnotes", "core-properties")
        archive.check([self._names[kind] for kind in kinds if kind in self._names])

    def _related(self, source: str) -> dict[str, str]:
        """The files within the archive that one refers to, by the last word of their relationship's type."""
        folder, name = posixpath.split(source)
        listing = self._archive.find("", posixpath.join(folder, "_rels", f"{name}.rels"))
        return {
            each.get("Type", "").rpartition("/")[2]: target
            for each in (self._archive.xml(listing) if listing else [])
            if each.get("TargetMode") != "External" and (target := self._archive.find(source, each.get("Target", "")))
        }

    def xml(self, kind: str) -> Element | None:
        if not (name := self._names.get(kind)):
            return None
        content = self._archive.read(name)
        if next(itertools.islice(_PARAGRAPH_OR_RUN.finditer(content), MAX_RUNS, None), None):
            raise UserError(f"It has over {MAX_RUNS:,} paragraphs and runs of text. Divide it.")
        try:
            root = oxml.parse_xml(content.lstrip().replace(_STRICT, W[1:-1].encode()))
        except SyntaxError as error:
            raise UserError(f"{name} is not well-formed XML, or is nested too deeply. Save the file again.") from error
        if root.getroottree().docinfo.doctype:
            raise UserError(f"{name} declares XML entities, which are not read. Save the file again.")
        return root
