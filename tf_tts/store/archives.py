"""Opening a zip file that may come from a stranger. Nothing is ever unpacked onto a disk."""

import contextlib
import io
import zipfile
import zlib
from collections.abc import Iterator

from tf_tts.errors import UserError
from tf_tts.store import storage

MAX_BYTES, MAX_FILES = 2_000_000_000, 10_000  # a full-size Tacotron 2 and WaveGlow, in both forms, are half of this
# Weights shrink to a third at most, so a large file that shrank much further holds none.
_MAX_RATIO, _ANY_RATIO_BYTES = 20, 50_000_000


@contextlib.contextmanager
def naming_damage(path: str) -> Iterator[None]:
    try:
        yield
    # RuntimeError is for a password, or for a feature that zipfile lacks.
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OverflowError) as error:
        raise UserError(f"{path} is damaged ({error}). Copy it again.") from error


def require_size(path: str, size: int, limit: int = MAX_BYTES) -> None:
    if size > limit:
        raise UserError(f"{path} takes {size:,} bytes, and the limit is {limit:,}. Ask its maker for a smaller one.")


def open_zip(path: str, content: bytes | None = None) -> zipfile.ZipFile:
    """The file at `path`, unless its `content` is given. It is refused before any of it is inflated."""
    require_size(path, size := storage.size(path) if content is None else len(content))
    content = storage.read_bytes(path) if content is None and storage.is_remote(path) else content
    with naming_damage(path):
        archive = zipfile.ZipFile(path if content is None else io.BytesIO(content))
        files = archive.infolist()
        if any(each.header_offset < 0 for each in files):
            raise ValueError("its index points outside it")
    if len(files) > MAX_FILES:
        raise UserError(f"{path} holds {len(files):,} files, and the limit is {MAX_FILES:,}. Zip only the voice.")
    # zipfile stops at a file's stated size only for these two.
    if any(each.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for each in files):
        raise UserError(f"{path} is compressed by another method than Deflate. Zip it again with the usual one.")
    limit = min(max(_MAX_RATIO * size, _ANY_RATIO_BYTES), MAX_BYTES)
    require_size(f"Unpacked, {path}", sum(each.file_size for each in files), limit)
    return archive


def read_file(archive: zipfile.ZipFile, name: str) -> bytes:
    """Asking for all of it would inflate whatever is there, and only then cut it to its stated size."""
    with archive.open(name) as file:
        return file.read(archive.getinfo(name).file_size + 1)
