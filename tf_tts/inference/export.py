"""A voice or a speaker encoder as a SavedModel that needs only TensorFlow."""

import os
import uuid

import tensorflow as tf

from tf_tts import storage
from tf_tts.errors import UserError
from tf_tts.inference.acoustic import Acoustic
from tf_tts.inference.embedder import Embedder
from tf_tts.inference.parts import PathLike, build_vocoder, find_encoder, find_parts
from tf_tts.inference.servables import EncoderServable, VoiceServable
from tf_tts.inference.stored import EXTRA, StoredModel, export_versions, pack

_GRAPH = "saved_model.pb"


def export_voice(
    export_dir: PathLike,
    path: PathLike | None = None,
    *,
    vocoder: PathLike | None = None,
    checkpoint: str | int = "latest",
    lexicon: PathLike | None = None,
) -> str:
    """Publishes a voice as the next numbered folder of `export_dir`, and returns that folder."""
    stored, stored_vocoder = find_parts(path, vocoder, checkpoint, lexicon)
    encoder = stored.own_encoder()
    embedder = Embedder(encoder.build()) if encoder else None
    servable = VoiceServable(Acoustic.load(stored), build_vocoder(stored, stored_vocoder), embedder)
    return _export(servable, [stored, *([stored_vocoder] if stored_vocoder else [])], os.fspath(export_dir))


def export_encoder(export_dir: str, path: str, checkpoint: str) -> str:
    encoder = find_encoder(path, checkpoint)
    return _export(EncoderServable(Embedder(encoder.build())), [encoder], export_dir)


def _export(servable: VoiceServable | EncoderServable, models: list[StoredModel], parent: str) -> str:
    storage.require_support(parent)
    draft = storage.join(parent, f".draft-{uuid.uuid4().hex}")  # TensorFlow Serving looks only at numbers
    try:
        storage.gfile.makedirs(draft)
        options = tf.saved_model.SaveOptions(experimental_custom_gradients=False)
        tf.saved_model.save(servable, draft, dict(servable.functions), options)
        pack(models, storage.join(draft, EXTRA))
        target = storage.join(parent, str(max(export_versions(parent), default=0) + 1))
        _publish(draft, target)
    except tf.errors.OpError as error:
        raise UserError(f"Cannot write to --export_dir={parent}: {error.message}") from error
    finally:
        if storage.gfile.exists(draft):
            storage.gfile.rmtree(draft)
    return target


def _publish(draft: str, target: str) -> None:
    if not storage.is_remote(target):
        storage.gfile.rename(draft, target)
        return
    # An object store has no rename, so the files that loaders look for go last.
    paths = [storage.join(folder, name) for folder, _, names in storage.gfile.walk(draft) for name in names]
    for path in sorted(paths, key=lambda path: (path.endswith(_GRAPH), path.endswith(f"{EXTRA}/model.json"))):
        storage.gfile.copy(path, target + path.removeprefix(draft))
