"""Files on a disk, through the standard library, or in an object store, through `tf.io.gfile`.

Either way, a failure is an `OSError`.
"""

import contextlib
import hashlib
import os
import posixpath
import re
import shutil
import sys
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from tf_tts.dependencies import import_extra, import_tensorflow
from tf_tts.errors import UserError

PathLike = str | os.PathLike[str]
DRAFT = re.compile(r"\.draft-[0-9a-f]{32}")  # the names that `draft_in` gives
_guards: dict[str, Callable[[], None]] = {}  # by the path of their lock


def is_remote(path: str) -> bool:
    return "://" in path


def join(folder: str, *names: str) -> str:
    return (posixpath if is_remote(folder) else os.path).join(folder, *names)


def require_support(path: str) -> None:
    """Loads tensorflow-io if `path` is in an object store that TensorFlow cannot reach by itself."""
    if not is_remote(path):
        return
    scheme, gfile = path.partition("://")[0], import_tensorflow(path).io.gfile
    if scheme not in gfile.get_registered_schemes():
        if sys.platform == "win32" or sys.version_info >= (3, 13):
            raise UserError(
                f"{path} needs the io extra, which has no wheels for Windows or for Python 3.13 and later. "
                "Use Python 3.10 to 3.12 on Linux or macOS, or copy the files to a disk."
            )
        import_extra("tensorflow_io", "io", path)
    if scheme not in gfile.get_registered_schemes():
        raise UserError(f"Neither TensorFlow nor tensorflow-io reads {scheme}://. Use a folder, or s3://.")


@contextlib.contextmanager
def _gfile(path: str) -> Iterator[Any]:
    require_support(path)
    tf = import_tensorflow(path)
    try:
        yield tf.io.gfile
    except tf.errors.OpError as error:
        raise (FileNotFoundError if isinstance(error, tf.errors.NotFoundError) else OSError)(error.message) from error


@contextlib.contextmanager
def guarding_writes(lock: str, confirm: Callable[[], None]) -> Iterator[None]:
    """`confirm` is called before each change in the folder of `lock`, and raises to prevent it."""
    _guards[lock] = confirm
    try:
        yield
    finally:
        del _guards[lock]


def confirm_write(path: str) -> None:
    """Call this before writing by other means than this module's."""
    for lock, confirm in list(_guards.items()):
        if path != lock and f"{path}/".startswith(f"{posixpath.dirname(lock)}/"):
            confirm()


def _apply(path: str, local: Callable[[str], Any], remote: Callable[[Any], Any]) -> Any:
    if not is_remote(path):
        return local(path)
    with _gfile(path) as gfile:
        return remote(gfile)


def exists(path: str) -> bool:
    return _apply(path, os.path.exists, lambda gfile: gfile.exists(path))


def isdir(path: str) -> bool:
    return _apply(path, os.path.isdir, lambda gfile: gfile.isdir(path))


def size(path: str) -> int:
    return _apply(path, os.path.getsize, lambda gfile: gfile.stat(path).length)


def names_in(folder: str) -> list[str]:
    """The files and subfolders of `folder`; none if it is not a folder."""
    names = _apply(folder, os.listdir, lambda gfile: gfile.listdir(folder)) if isdir(folder) else []
    return [name.rstrip("/") for name in names]


def files_under(folder: str) -> list[str]:
    walked = _apply(folder, os.walk, lambda gfile: list(gfile.walk(folder)))
    return [join(parent, name) for parent, _, names in walked for name in names]


def makedirs(path: str) -> None:
    confirm_write(path)
    _apply(path, lambda _: os.makedirs(path, exist_ok=True), lambda gfile: gfile.makedirs(path))


def remove(path: str) -> None:
    confirm_write(path)
    _apply(path, os.remove, lambda gfile: gfile.remove(path))


def rmtree(path: str) -> None:
    confirm_write(path)
    _apply(path, shutil.rmtree, lambda gfile: gfile.rmtree(path))


def copy(path: str, target: str) -> None:
    confirm_write(target)
    _apply(target, lambda _: shutil.copyfile(path, target), lambda gfile: gfile.copy(path, target))


def rename(path: str, target: str) -> None:
    """Replaces a file at `target`."""
    confirm_write(path)
    confirm_write(target)
    _apply(path, lambda _: os.replace(path, target), lambda gfile: gfile.rename(path, target, overwrite=True))


@contextlib.contextmanager
def open_file(path: str, mode: str) -> Iterator[Any]:
    if "r" not in mode:
        confirm_write(path)
    if is_remote(path):
        with _gfile(path) as gfile, gfile.GFile(path, mode) as file:
            yield file
    else:
        with open(path, mode) as file:
            yield file


def read_bytes(path: str) -> bytes:
    try:
        with open_file(path, "rb") as file:
            return file.read()
    except FileNotFoundError as error:
        raise UserError(f"{path} is missing. Check the path, or restore the file.") from error


@contextlib.contextmanager
def draft_in(folder: str) -> Iterator[str]:
    """An unused path on a disk, for a file or folder that is renamed once it is whole. Whatever stays there is removed.

    It is hidden and unique, so neither what a kill leaves nor another writer is in anyone's way.
    """
    draft = os.path.join(folder, f".draft-{uuid.uuid4().hex}")
    try:
        yield draft
    finally:
        shutil.rmtree(draft, ignore_errors=True)
        with contextlib.suppress(OSError):
            os.remove(draft)


def write_in_place(path: str, content: bytes | Iterable[bytes]) -> None:
    with open_file(path, "wb") as file:
        for block in [content] if isinstance(content, bytes) else content:
            file.write(block)


def write_bytes(path: str, content: bytes | Iterable[bytes]) -> None:
    """Writes a file that readers see whole or not at all."""
    try:
        if is_remote(path):  # an object appears only when it is complete
            write_in_place(path, content)
            return
        with draft_in(os.path.dirname(path)) as draft:
            write_in_place(draft, content)
            if os.path.exists(path):
                shutil.copymode(path, draft)
            os.replace(draft, path)
    except OSError as error:
        error.filename = path  # a full disk does not say which file met it
        raise


def move_into(target: str, folder: str, names: Sequence[str]) -> None:
    """Moves some of a folder's files and subfolders into a new folder."""
    makedirs(target)
    for name in names:
        rename(join(folder, name), join(target, name))


def portable_path(path: str, base: str) -> str:
    """`path` as it should be stored in `base`: relative if it lies within, so that `base` can move."""
    path, base = (each.rstrip("/") if is_remote(each) else os.path.abspath(each) for each in (path, base))
    return path.removeprefix(base + "/")


def resolve_path(stored: str, base: str) -> str:
    """Undoes `portable_path`."""
    return stored if is_remote(stored) or os.path.isabs(stored) else join(base, stored)


def sha256(path: str) -> str:
    digest = hashlib.sha256()
    with open_file(path, "rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()
