"""The one rule for folders that we share with a user: we replace or remove only files that we wrote.

Such a folder holds a hidden list of them. A name is listed before its file is written, so that what an interruption
leaves is ours too. Files that a person might edit are then sealed with a checksum, and an edit makes them theirs.
"""

import contextlib
import os
from collections.abc import Callable, Iterable, Iterator

from tf_tts.errors import UserError
from tf_tts.store import storage
from tf_tts.store.line_files import JsonLines
from tf_tts.store.output_files import naming_failure, write_whole

LISTING = ".tf_tts_files"


def same_file(one: str, other: str) -> bool:
    """Also by way of a link, or of a file system that ignores case."""
    with contextlib.suppress(OSError):
        return os.path.samefile(one, other)
    return os.path.realpath(one) == os.path.realpath(other)


class OwnFiles:
    """Our files in `folder`, which `flag` named, by their paths from it. The command's `inputs` are never replaced."""

    def __init__(self, folder: str, flag: str, inputs: Iterable[str] = ()) -> None:
        self.folder, self._flag, self._inputs = folder, flag, list(inputs)
        self._checksums: dict[str, str | None] = {}
        self._history: list[tuple[str, str | None]] = []
        self._listing = JsonLines(self.path(LISTING))
        for entry in self._listing.stored:
            with contextlib.suppress(ValueError, TypeError):  # the list may have been edited
                name, checksum = entry
                if _lies_within(name):
                    self._checksums[name] = checksum
                    self._history.append((name, checksum))

    def __contains__(self, name: str) -> bool:
        return name in self._checksums

    def is_listed(self) -> bool:
        return storage.exists(self.path(LISTING))

    def path(self, name: str) -> str:
        return storage.join(self.folder, name)

    def adopt(self, names: Iterable[str]) -> None:
        """For files that something other than the list shows to be ours, such as a manifest."""
        self._checksums = dict.fromkeys(filter(_lies_within, names)) | self._checksums

    def _objection(self, name: str) -> str | None:
        path = self.path(name)
        if not storage.exists(path) and not os.path.islink(path):
            return None
        if any(same_file(path, each) for each in self._inputs):
            return "is also read by this command"
        if name not in self or os.path.islink(path):
            return "is not listed as written by tf_tts"
        if self._checksums[name] and (storage.isdir(path) or storage.sha256(path) != self._checksums[name]):
            return "was changed after tf_tts wrote it"
        return None

    def require_free(self, names: Iterable[str]) -> None:
        """Refuses if writing any of these would replace something of the user's."""
        for name in names:
            if objection := self._objection(name):
                raise UserError(
                    f"{self.path(name)} {objection}, so it is not replaced. Move it away, or name another {self._flag}."
                )

    def claim(self, *names: str) -> None:
        """Makes them ours, whatever they come to hold."""
        self.require_free(names)
        self._record(dict.fromkeys(names))

    @contextlib.contextmanager
    def writing(self, *names: str) -> Iterator[None]:
        """Claims them for the block, and seals what is there when it ends."""
        self.claim(*names)
        try:
            yield
        finally:
            paths = {name: self.path(name) for name in names}
            self._record({name: storage.sha256(path) if storage.exists(path) else "-" for name, path in paths.items()})

    def write(self, name: str, content: bytes) -> None:
        with self.writing(name):
            write_whole(self.path(name), content)

    def remove(self, names: Iterable[str]) -> int:
        """Those of them that are still ours. Returns how many."""
        removed = 0
        for name in names:
            path = self.path(name)
            if name in self and storage.exists(path) and not storage.isdir(path) and not self._objection(name):
                storage.remove(path)
                removed += 1
        return removed

    def names(self) -> list[str]:
        return list(self._checksums)

    def outdated(self, source_of: Callable[[str], str]) -> set[str]:
        """The files whose source has changed since. A file's source is sealed with it, or next after it."""
        next_checksums: dict[str, str] = {}
        written_from: dict[str, str | None] = {}
        for name, checksum in reversed(self._history):
            if checksum:
                next_checksums[name] = checksum
                written_from.setdefault(name, next_checksums.get(source_of(name)))
        return {name for name, then in written_from.items() if then and then != self._checksums[source_of(name)]}

    def _record(self, checksums: dict[str, str | None]) -> None:
        if not checksums:
            return
        self._checksums |= checksums
        self._history += checksums.items()
        with naming_failure(self.path(next(iter(checksums)))):
            storage.makedirs(self.folder)
            self._listing.append(*checksums.items())
            self._listing.flush()


def _lies_within(name: str) -> bool:
    """A list that came with someone else's folder must not reach outside it."""
    return not os.path.isabs(name) and not {"..", ""} & set(name.replace("\\", "/").split("/")) and ":" not in name
