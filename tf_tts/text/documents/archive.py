"""The ZIP archive of an EPUB or a DOCX, read within limits and never unpacked to disk."""

import posixpath
import unicodedata
import zipfile
import zlib
from collections.abc import Sequence
from urllib.parse import unquote
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from tf_tts.errors import UserError

MAX_FILES, MAX_FILE_BYTES, MAX_TOTAL_BYTES = 20_000, 20_000_000, 50_000_000
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError)


def _folded(name: str) -> str:
    """Books are made on disks that ignore letter case, and that store accents in either way."""
    return unicodedata.normalize("NFC", name.replace("\\", "/")).lower()


class Archive:
    def __init__(self, file: zipfile.ZipFile) -> None:
        if len(file.infolist()) > MAX_FILES:
            raise UserError(f"It holds over {MAX_FILES:,} files. Divide the book.")
        self._file = file
        self._names = {_folded(name): name for name in file.namelist()} | {name: name for name in file.namelist()}
        for entry in file.infolist():
            if not entry.flag_bits & 0x800:  # UTF-8 names are often not marked as such
                self._names.setdefault(_folded(entry.filename.encode("cp437").decode(errors="replace")), entry.filename)

    def ending_in(self, ending: str) -> str | None:
        """Someone who zips a book's folder gets its name before every path."""
        return min((name for name in self._file.namelist() if _folded(name).endswith(ending)), key=len, default=None)

    def find(self, base: str, link: str) -> str | None:
        """The file that a `link` in the file `base` means."""
        for written in (unquote(link.partition("#")[0]), link):
            path = posixpath.normpath(posixpath.join(posixpath.dirname(base), written)).lstrip("/")
            if name := self._names.get(path) or self._names.get(_folded(path)):
                return name
        return None

    def size(self, name: str) -> int:
        return self._file.getinfo(name).file_size

    def check(self, names: Sequence[str]) -> None:
        entries = [self._file.getinfo(name) for name in names]
        for entry in entries:
            if entry.flag_bits & 1:
                raise UserError("It is locked with a password. Give a copy without one.")
            if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise UserError(
                    f"{entry.filename} is compressed in a way that its format forbids. Convert the book again."
                )
            if entry.file_size > MAX_FILE_BYTES:
                raise UserError(f"{entry.filename} unpacks to over {MAX_FILE_BYTES:,} bytes. Divide the book.")
        if sum(entry.file_size for entry in entries) > MAX_TOTAL_BYTES:
            raise UserError(f"Its pages unpack to over {MAX_TOTAL_BYTES:,} bytes. Divide the book.")

    def read(self, name: str) -> bytes:
        self.check([name])
        with self._file.open(name) as file:
            return file.read(MAX_FILE_BYTES)  # whatever its stated size

    def xml(self, name: str) -> Element:
        try:
            return ElementTree.fromstring(self.read(name).lstrip())
        except DefusedXmlException as error:
            raise UserError(f"{name} declares XML entities, which are not read. Convert the book again.") from error
        except (ParseError, LookupError, ValueError) as error:
            raise UserError(f"{name} is not well-formed XML ({error}). Convert the book again.") from error
