"""Files that a user asked for, which appear under their names only when they are whole."""

import contextlib
import hashlib
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator
from typing import IO

from tf_tts.audio.files import blocks_of
from tf_tts.errors import UserError
from tf_tts.store import storage
from tf_tts.store.locks import hold_lock

_LOCK = ".tf_tts_lock"


def is_ordinary(path: str) -> bool:
    """Whether it is, or will be, a file on a disk: not a pipe, a device or an object in a store."""
    is_device = os.path.abspath(path).startswith(("/dev/std", "/dev/fd/", "/proc/"))
    return not storage.is_remote(path) and not is_device and (os.path.isfile(path) or not os.path.exists(path))


def _nearest_folder(path: str) -> str:
    folder = os.path.realpath(path)
    while not os.path.lexists(folder):
        folder = os.path.dirname(folder)
    return folder


@contextlib.contextmanager
def naming_failure(path: str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise UserError(
            f"Cannot write {path} ({error.strerror or error}). Choose another path, or make room."
        ) from error


def require_writable(path: str, *, folder: bool = False) -> None:
    """Changes nothing."""
    if storage.is_remote(path):
        storage.require_support(path)
        return
    with naming_failure(path):
        if not folder and (os.path.isdir(path) or path.endswith(("/", os.sep))):
            raise OSError("it is a folder")
        with contextlib.suppress(FileNotFoundError):
            os.stat(path)  # fails for a name that is too long, or that leads through a file
        if not folder and os.path.exists(path):
            if not os.access(path, os.W_OK):
                raise OSError("it is read-only")
        else:
            tempfile.TemporaryFile(dir=_nearest_folder(path)).close()


@contextlib.contextmanager
def hold_outputs(paths: Iterable[str], *, folders: bool = False) -> Iterator[None]:
    """Refuses if another process holds one of them. A pipe, a device or a single object in a store has no lock."""
    locks = {_lock_path(path, folders): path for path in paths if folders or is_ordinary(path)}
    with contextlib.ExitStack() as stack:
        for lock, path in locks.items():
            busy = f"Another run is writing {path}. Wait for it to end, stop it, or choose another path."
            # A read-only folder may hold a writable file, and a network share may have no locks.
            with contextlib.suppress(OSError):
                stack.enter_context(hold_lock(lock, busy))
        yield


def _lock_path(path: str, is_folder: bool) -> str:
    path = path.rstrip("/") if storage.is_remote(path) else os.path.realpath(path)
    if is_folder:
        return storage.join(path, _LOCK)
    folder, name = os.path.split(path)  # the name may leave no room for a suffix
    return os.path.join(folder, f"{_LOCK}-{hashlib.sha256(os.fsencode(name)).hexdigest()[:16]}")


def write_whole(path: str, content: bytes) -> None:
    """If the write fails, an earlier file stays as it was."""
    with naming_failure(path):
        _write(path, content)


@contextlib.contextmanager
def drafted(path: str, finish: Callable[[IO[bytes]], Iterable[bytes]] = blocks_of) -> Iterator[IO[bytes]]:
    """What is written goes to `path` if the block ends well. The draft has no name, so not even a kill leaves it.

    `finish` may change it on the way.
    """
    with naming_failure(path), tempfile.TemporaryFile(dir=draft_folder(path)) as draft:
        yield draft
        draft.seek(0)
        _write(path, finish(draft))


def draft_folder(path: str) -> str | None:
    """Where a file can be made and then renamed to `path`, if anywhere."""
    folder = _nearest_folder(os.path.dirname(os.path.realpath(path)))
    return folder if is_ordinary(path) and os.access(folder, os.W_OK) else None


def _write(path: str, content: bytes | Iterable[bytes]) -> None:
    # An empty file is most often a temporary one, which its maker holds open and will read.
    if draft_folder(path) and not (os.path.exists(path) and os.path.getsize(path) == 0):
        storage.makedirs(os.path.dirname(target := os.path.realpath(path)))
        storage.write_bytes(target, content)
        return
    try:
        storage.write_in_place(path, content)
    except BrokenPipeError as error:  # only the reader of standard output may leave without a message
        raise OSError(error.strerror) from error
