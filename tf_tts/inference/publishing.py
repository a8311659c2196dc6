"""Adding the next numbered folder to an export folder, whole or not at all."""

import uuid
from collections.abc import Callable, Sequence

import tensorflow as tf

from tf_tts import storage
from tf_tts.errors import UserError
from tf_tts.inference.stored import export_versions


def publish(parent: str, write: Callable[[str], None], *, last: Sequence[str]) -> str:
    """`write` fills a draft. An object store has no rename, so the files that loaders look for are copied `last`."""
    storage.require_support(parent)
    draft = storage.join(parent, f".draft-{uuid.uuid4().hex}")  # TensorFlow Serving looks only at numbers
    try:
        storage.gfile.makedirs(draft)
        write(draft)
        target = storage.join(parent, str(max(export_versions(parent), default=0) + 1))
        if storage.is_remote(target):
            paths = [storage.join(folder, name) for folder, _, names in storage.gfile.walk(draft) for name in names]
            for path in sorted(paths, key=lambda path: [path.endswith(name) for name in reversed(last)]):
                storage.gfile.copy(path, target + path.removeprefix(draft))
        else:
            storage.gfile.rename(draft, target)
    except tf.errors.OpError as error:
        raise UserError(f"Cannot write to --export_dir={parent}: {error.message}") from error
    finally:
        if storage.gfile.exists(draft):
            storage.gfile.rmtree(draft)
    return target
