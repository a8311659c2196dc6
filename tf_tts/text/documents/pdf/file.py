"""What PDFium reads from a file: its glyphs, outline and metadata. It runs no script, and opens no other file."""

import contextlib
import ctypes
import io
import itertools
import math
import threading
from collections.abc import Iterator
from typing import Any, BinaryIO, NamedTuple

from tf_tts.dependencies import import_extra
from tf_tts.errors import UserError
from tf_tts.text.documents.form import MAX_CHARACTERS
from tf_tts.text.documents.pdf.layout import OutlineEntry

pdfium = import_extra("pypdfium2", "pdf", "Reading a PDF")
raw = pdfium.raw

MAX_BYTES, MAX_PAGES, MAX_PAGE_CHARACTERS = 500_000_000, 5_000, 100_000
_MOST_ENTRIES = 50_000
_MOST_SKEW = 0.12  # of a quarter turn. Text that slants more is a watermark.
_LOCK = threading.Lock()  # PDFium is not thread-safe, even for different files


class Glyph(NamedTuple):
    """Its place is in the page's own coordinates, turned so that it is upright, with y running down."""

    character: str
    left: float
    right: float
    baseline: float
    size: float
    turns: int  # anticlockwise quarter turns of its line
    follows_space: bool
    is_mapped: bool  # whether its font says which character it is
    number: int  # on its page


def upright(x: float, y: float, turns: int) -> tuple[float, float]:
    return ((x, -y), (y, x), (-x, y), (-y, -x))[turns]


class PdfPage:
    def __init__(self, page: Any) -> None:
        self._page, self._text = page, page.get_textpage()
        self.characters: int = self._text.count_chars()
        self._box: tuple[float, float, float, float] = page.get_bbox()

    def corners(self, turns: int) -> tuple[float, float, float, float]:
        """Left, top, right and bottom."""
        (x0, y0), (x1, y1) = upright(*self._box[:2], turns), upright(*self._box[2:], turns)
        return min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)

    def glyphs(self) -> Iterator[Glyph]:
        """In the order in which they are drawn, without those that are cropped off."""
        text, box, matrix = self._text.raw, raw.FS_RECTF(), raw.FS_MATRIX()
        x, y, follows_space = ctypes.c_double(), ctypes.c_double(), False
        west, south, east, north = self._box
        for number in range(self.characters):
            code = raw.FPDFText_GetUnicode(text, number)
            if code in (32, 160, 9) or (code in (10, 13) and raw.FPDFText_IsGenerated(text, number)):
                follows_space = follows_space or code not in (10, 13)
                continue
            raw.FPDFText_GetCharOrigin(text, number, x, y)
            raw.FPDFText_GetLooseCharBox(text, number, box)
            raw.FPDFText_GetMatrix(text, number, matrix)
            size = raw.FPDFText_GetFontSize(text, number)
            angle = math.atan2(matrix.b * size, matrix.a * size) / (math.pi / 2)
            size = abs(size * (matrix.a * matrix.d - matrix.b * matrix.c)) / (math.hypot(matrix.a, matrix.b) or 1)
            is_shown = west - 1 <= x.value <= east and south <= y.value <= north
            if not (is_shown and 0 < size < math.inf and abs(angle - round(angle)) < _MOST_SKEW):
                continue
            turns = round(angle) % 4
            ends = upright(box.left, box.top, turns)[0], upright(box.right, box.bottom, turns)[0]
            if size < 1.5:  # a bitmap font has its size in its glyphs
                size = max(size, box.right - box.left if turns % 2 else box.top - box.bottom)
            is_hyphen = code in (2, 0xFFFE) and raw.FPDFText_IsHyphen(text, number)
            character = "-" if is_hyphen else chr(code) if code < 0x110000 else "\ufffd"
            start, baseline = upright(x.value, y.value, turns)
            is_mapped = not raw.FPDFText_HasUnicodeMapError(text, number)
            yield Glyph(character, start, max(ends), baseline, size, turns, follows_space, is_mapped, number)
            follows_space = False

    def font_of(self, glyph: Glyph) -> str:
        name = ctypes.create_string_buffer(200)
        raw.FPDFText_GetFontInfo(self._text.raw, glyph.number, name, len(name), None)
        return name.value.decode("latin-1")

    def is_invisible(self, glyph: Glyph) -> bool:
        """As the text is that OCR lays over a scan."""
        mode = raw.FPDFTextObj_GetTextRenderMode(raw.FPDFText_GetTextObject(self._text.raw, glyph.number))
        return bool(mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE)

    def pictured_share(self) -> float:
        """How much of its area pictures cover."""
        area = 0.0
        for picture in self._page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]):
            bounds = picture.get_bounds()
            while (picture := picture.container) is not None:
                bounds = picture.get_matrix().on_rect(*bounds)
            area += (bounds[2] - bounds[0]) * (bounds[3] - bounds[1])
        west, south, east, north = self._box
        return area / max((east - west) * (north - south), 1)


class PdfFile:
    def __init__(self, document: Any) -> None:
        self._document = document

    def pages(self) -> Iterator[PdfPage | None]:
        """None for one that is damaged. Each is freed when the next is taken."""
        for index in range(len(self._document)):
            try:
                page = self._document[index]
            except pdfium.PdfiumError:
                yield None
                continue
            with contextlib.closing(page):
                yield PdfPage(page)

    def check_size(self) -> None:
        """In a pass of its own, since counting characters is far quicker than laying them out."""
        if len(self._document) > MAX_PAGES:
            raise UserError(f"It has over {MAX_PAGES:,} pages. Divide it.")
        total = 0
        for number, count in enumerate((page.characters if page else 0 for page in self.pages()), 1):
            if count > MAX_PAGE_CHARACTERS:
                raise UserError(
                    f"Page {number} has over {MAX_PAGE_CHARACTERS:,} characters. Print it on smaller pages."
                )
            if (total := total + count) > MAX_CHARACTERS:
                raise UserError(f"It has over {MAX_CHARACTERS:,} characters. Divide it.")

    def metadata(self, key: str) -> str:
        return _string(raw.FPDF_GetMetaText, self._document.raw, key.encode())

    def language(self) -> str:
        return _string(raw.FPDFCatalog_GetLanguage, self._document.raw)

    def outline(self) -> Iterator[OutlineEntry]:
        for bookmark in itertools.islice(self._document.get_toc(), _MOST_ENTRIES):
            title, target = _string(raw.FPDFBookmark_GetTitle, bookmark.raw), bookmark.get_dest()
            action = raw.FPDFBookmark_GetAction(bookmark.raw)
            if target is None or (action and raw.FPDFAction_GetType(action) != raw.PDFACTION_GOTO):
                yield OutlineEntry(title, bookmark.level + 1, None, None, None)
            else:
                yield OutlineEntry(title, bookmark.level + 1, target.get_index(), *_point(*target.get_view()))


def _point(view: int, numbers: list[float]) -> tuple[float | None, float | None]:
    """A coordinate that a destination leaves open is given as 0."""
    if view == raw.PDFDEST_VIEW_XYZ and len(numbers) > 1:
        return numbers[0] or None, numbers[1] or None
    if view in (raw.PDFDEST_VIEW_FITH, raw.PDFDEST_VIEW_FITBH) and numbers:
        return None, numbers[0] or None
    return (numbers[0], numbers[3]) if view == raw.PDFDEST_VIEW_FITR and len(numbers) > 3 else (None, None)


def _string(function: Any, *arguments: Any) -> str:
    """pypdfium2's own helpers raise an error on text that is wrongly encoded."""
    size = function(*arguments, None, 0)
    buffer = (ctypes.c_ushort * (size // 2))()
    function(*arguments, buffer, size)
    return " ".join(bytes(buffer).decode("utf-16-le", "ignore").replace("\0", "").split())


@contextlib.contextmanager
def open_pdf(file: BinaryIO) -> Iterator[PdfFile]:
    if file.seek(0, io.SEEK_END) > MAX_BYTES:
        raise UserError(f"It is over the limit of {MAX_BYTES:,} bytes. Divide it.")
    with _LOCK:
        try:
            with contextlib.closing(pdfium.PdfDocument(file)) as document:
                (pdf := PdfFile(document)).check_size()
                yield pdf
        except pdfium.PdfiumError as error:
            if error.err_code == raw.FPDF_ERR_PASSWORD:
                raise UserError("It is locked with a password. Give a copy without one.") from error
            if error.err_code == raw.FPDF_ERR_SECURITY:
                raise UserError("It is protected by DRM, so its text cannot be read. Give a copy without.") from error
            raise UserError("It is damaged, or not a PDF. Download or export it again.") from error
