"""An export folder's numbered versions, each added whole or not at all."""

import uuid
from collections.abc import Callable, Sequence

from tf_tts.errors import UserError
from tf_tts.store import storage

LITERT_CARD = "litert.json"
EXTRA = "assets.extra"  # where a SavedModel keeps its cards and named weights


def export_versions(folder: str) -> list[int]:
    return sorted(int(name) for name in storage.names_in(folder) if name.isdecimal())


def newest_first(path: str) -> list[str]:
    """The folders that `path` may mean: itself, and then each of its versions."""
    return [path, *(storage.join(path, str(version)) for version in reversed(export_versions(path)))]


def is_litert_export(folder: str) -> bool:
    return storage.exists(storage.join(folder, LITERT_CARD))


def publish(parent: str, write: Callable[[str], None], *, last: Sequence[str]) -> str:
    """`write` fills a draft. An object store has no rename, so the files that loaders look for are copied `last`."""
    draft = storage.join(parent, f".draft-{uuid.uuid4().hex}")  # TensorFlow Serving looks only at numbers
    try:
        storage.makedirs(draft)
        write(draft)
        target = storage.join(parent, str(max(export_versions(parent), default=0) + 1))
        if storage.is_remote(target):
            paths = storage.files_under(draft)
            for path in sorted(paths, key=lambda path: [path.endswith(name) for name in reversed(last)]):
                storage.copy(path, target + path.removeprefix(draft))
        else:
            storage.rename(draft, target)
    except OSError as error:
        raise UserError(f"Cannot write to --export_dir={parent}: {error}") from error
    finally:
        if storage.exists(draft):
            storage.rmtree(draft)
    return target
