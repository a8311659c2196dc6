"""Reading and writing stored things through `tf.io.gfile`, on a disk or in an object store."""

import hashlib
import io
import json
import os
import shutil
from collections.abc import Sequence
from typing import Any, BinaryIO

import tensorflow as tf

from tf_tts.errors import UserError, import_extra

gfile = tf.io.gfile
join = gfile.join


def is_remote(path: str) -> bool:
    return "://" in path


def require_support(path: str) -> None:
    """Loads tensorflow-io if `path` is in an object store that TensorFlow cannot reach by itself."""
    scheme = path.partition("://")[0]
    if not is_remote(path) or scheme in gfile.get_registered_schemes():
        return
    import_extra("tensorflow_io", "io", path)
    if scheme not in gfile.get_registered_schemes():
        raise UserError(f"Neither TensorFlow nor tensorflow-io reads {scheme}://. Use a folder, or s3://.")


def read_bytes(path: str) -> bytes:
    try:
        with gfile.GFile(path, "rb") as file:
            return file.read()
    except tf.errors.NotFoundError as error:
        raise UserError(f"{path} is missing. Check the path, or restore the file.") from error


def write_bytes(path: str, content: bytes) -> None:
    """Writes a file that readers see whole or not at all."""
    # An object appears only when complete; a local file needs a rename to do the same.
    target = path if is_remote(path) else f"{path}.partial"
    with gfile.GFile(target, "wb") as file:
        file.write(content)
    if target != path:
        gfile.rename(target, path, overwrite=True)


def write_output(path: str, content: bytes | BinaryIO) -> None:
    """Writes a file where a user asked for it, which may be a pipe or a device, so with no rename."""
    require_support(path)
    try:
        if not is_remote(path):
            gfile.makedirs(os.path.dirname(path) or ".")
        with gfile.GFile(path, "wb") as file:
            shutil.copyfileobj(io.BytesIO(content) if isinstance(content, bytes) else content, file)
    except tf.errors.OpError as error:
        raise UserError(f"Cannot write {path} ({error.message}). Choose another path.") from error


def move_into(target: str, folder: str, names: Sequence[str]) -> None:
    """Moves some of a folder's files and subfolders into another folder."""
    gfile.makedirs(target)
    for name in names:
        gfile.rename(join(folder, name), join(target, name))


def portable_path(path: str, base: str) -> str:
    """`path` as it should be stored in `base`: relative if it lies within, so that `base` can move."""
    path, base = (each.rstrip("/") if is_remote(each) else os.path.abspath(each) for each in (path, base))
    return path.removeprefix(base + "/")


def resolve_path(stored: str, base: str) -> str:
    """Undoes `portable_path`."""
    return stored if is_remote(stored) or os.path.isabs(stored) else join(base, stored)


def sha256(path: str) -> str:
    digest = hashlib.sha256()
    with gfile.GFile(path, "rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


def write_marker(path: str, content: dict[str, Any], *, version: int) -> None:
    """Writes the JSON file that describes a folder and says that it is complete."""
    text = json.dumps({"format_version": version, **content}, indent=2, ensure_ascii=False)
    write_bytes(path, f"{text}\n".encode())


def read_marker(path: str, *, version: int) -> dict[str, Any]:
    """Reads what `write_marker` wrote, in format `version` or an earlier one."""
    try:
        content = json.loads(read_bytes(path))
        stored = int(content.pop("format_version"))
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise UserError(f"{path} is damaged or not from tf_tts ({error}). Restore it from a copy.") from error
    if stored > version:
        raise UserError(f"{path} has format {stored}, and this release reads up to {version}. Upgrade tf_tts.")
    return content
