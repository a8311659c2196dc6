"""An export folder's numbered versions, each added whole or not at all."""

import contextlib
import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import filelock

from tf_tts.errors import UserError
from tf_tts.store import storage

EXTRA = "assets.extra"  # where a SavedModel keeps its cards and named weights
_LOCK = "lock"


def export_versions(folder: str) -> list[int]:
    return sorted(int(name) for name in storage.names_in(folder) if name.isdecimal())


def newest_first(path: str) -> list[str]:
    """The folders that `path` may mean: itself, and then each of its versions."""
    return [path, *(storage.join(path, str(version)) for version in reversed(export_versions(path)))]


def publish(parent: str, write: Callable[[str], None], *, last: Sequence[str]) -> str:
    """`write` fills a draft. An object store has no rename, so the files that loaders look for are copied `last`."""
    try:
        _remove_abandoned_drafts(parent)
        with _locked_draft(parent) as draft:
            write(draft)
            target = storage.join(parent, str(max(export_versions(parent), default=0) + 1))
            if storage.is_remote(target):
                paths = [Path(path).relative_to(draft).as_posix() for path in storage.files_under(draft)]
                for path in sorted(paths, key=lambda path: [path.endswith(name) for name in reversed(last)]):
                    storage.copy(os.path.join(draft, path), storage.join(target, path))
            else:
                storage.rename(draft, target)
    except OSError as error:
        raise UserError(f"Cannot write to --export_dir={parent}: {error}") from error
    return target


@contextlib.contextmanager
def _locked_draft(parent: str) -> Iterator[str]:
    """An empty folder on a disk, within one that is locked for as long as this process lives."""
    with storage.draft_in(tempfile.gettempdir() if storage.is_remote(parent) else parent) as top:
        os.makedirs(draft := os.path.join(top, "export"))
        with filelock.FileLock(os.path.join(top, _LOCK)):
            yield draft


def _remove_abandoned_drafts(parent: str) -> None:
    for name in filter(storage.DRAFT.fullmatch, storage.names_in(parent)):
        with contextlib.suppress(OSError):  # a live export's lock raises one too
            if not storage.is_remote(parent):
                filelock.FileLock(os.path.join(parent, name, _LOCK)).acquire(blocking=False).lock.release()
            storage.rmtree(storage.join(parent, name))
