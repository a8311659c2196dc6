"""The files of one model, in a folder or in a zip file."""

import dataclasses
import zipfile
from pathlib import PurePosixPath, PureWindowsPath

from tf_tts.errors import UserError
from tf_tts.store import archives, storage

CARD = "model.json"
LITERT_CARD = "litert.json"  # the card of a LiteRT export from an earlier release


@dataclasses.dataclass(frozen=True)
class PackFiles:
    path: str  # a folder or, for messages, a place within the archive
    archive: zipfile.ZipFile | None = None
    prefix: str = ""  # of this folder's names in the archive

    @classmethod
    def in_zip(cls, path: str) -> "PackFiles":
        """People zip a pack's folder as often as its files, so the shallowest card marks the top."""
        archive = archives.open_zip(path)
        for name in archive.namelist():
            if (parsed := PureWindowsPath(name)).anchor or ".." in parsed.parts:
                raise UserError(f"{path} is damaged: its file {name!r:.80} points outside it. Ask for another copy.")
        cards = [name for name in archive.namelist() if PurePosixPath(name).name in (CARD, LITERT_CARD)]
        if not cards:
            raise UserError(f"{path} is not a pack: it has no {CARD}. Make one with export --output=NAME.zip.")
        folder, slash, _ = min(cards, key=lambda name: name.count("/")).rpartition("/")
        return cls(path, archive, folder + slash)

    def path_of(self, name: str) -> str:
        return storage.join(self.path, name)

    def subfolder(self, name: str) -> "PackFiles":
        return PackFiles(self.path_of(name), self.archive, f"{self.prefix}{name}/")

    def names(self) -> set[str]:
        """Of its files and subfolders."""
        if self.archive is None:
            return set(storage.names_in(self.path))
        within = (name for name in self.archive.namelist() if name.startswith(self.prefix))
        return {name.removeprefix(self.prefix).partition("/")[0] for name in within}

    def has(self, name: str) -> bool:
        return self.prefix + name in self.archive.NameToInfo if self.archive else storage.exists(self.path_of(name))

    def read(self, name: str, limit: int = archives.MAX_BYTES) -> bytes:
        path = self.path_of(name)
        if not self.has(name):
            raise UserError(f"{path} is missing, so {self.path} is damaged. Copy it again.")
        if self.archive is None:
            archives.require_size(path, storage.size(path), limit)
            return storage.read_bytes(path)
        archives.require_size(path, self.archive.getinfo(self.prefix + name).file_size, limit)
        with archives.naming_damage(path):
            return archives.read_file(self.archive, self.prefix + name)
