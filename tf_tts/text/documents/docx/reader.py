"""Reading a DOCX: its body is written as HTML, whose reader knows tables, powers and formulas."""

import logging
import zipfile
from typing import BinaryIO

from tf_tts.errors import UserError
from tf_tts.text.documents.archive import DAMAGE, Archive
from tf_tts.text.documents.converted import Converted, as_document
from tf_tts.text.documents.docx.body import BodyWriter, main_language
from tf_tts.text.documents.docx.numbering import Numbering
from tf_tts.text.documents.docx.package import Element, Package, W
from tf_tts.text.documents.docx.styles import Styles
from tf_tts.text.documents.form import Document
from tf_tts.text.documents.markup import NOTES

log = logging.getLogger(__name__)

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # which holds either an old .doc or an encrypted DOCX


def parse_docx(file: BinaryIO) -> Document:
    if file.read(len(_COMPOUND_FILE)) == _COMPOUND_FILE:
        raise UserError("It is locked with a password, or is an old .doc file. Save it as DOCX, without a password.")
    try:
        with zipfile.ZipFile(file) as opened:
            package = Package(Archive(opened))
            converted, language = _convert(package)
            properties = package.xml("core-properties")
    except DAMAGE as error:
        raise UserError(f"It is damaged, or not a DOCX ({error}). Download or save it again.") from error
    title, author, stated = (_property(properties, name) for name in ("title", "creator", "language"))
    return as_document(converted, title, author, stated or language)


def _property(properties: Element | None, name: str) -> str:
    return "" if properties is None else " ".join(properties.findtext(f"{{*}}{name}", "").split())


def _convert(package: Package) -> tuple[Converted, str]:
    """And the language of most of its text."""
    root = package.xml("officeDocument")
    if root is None or root.tag != f"{W}document":
        raise UserError("It is another kind of Office file than a Word document. Save its text as DOCX.")
    styles, numbering = Styles(package.xml("styles")), Numbering(package.xml("numbering"))
    language = main_language(root, styles)
    has_title = any(styles.of_paragraph(each)["name"] == "title" for each in root.iter(f"{W}p"))
    writer = BodyWriter(styles, numbering, language, has_title=has_title)
    text = writer.blocks(root)
    if writer.has_attachments:
        log.warning("The DOCX holds another file's text, which is not read. Word merges the two when it saves them.")
    note_writer = BodyWriter(styles, numbering, language, has_title=False)
    notes = {kind: note_writer.blocks(own) for kind in NOTES if (own := package.xml(kind)) is not None}
    return Converted(text, notes, matter=writer.matter), language
