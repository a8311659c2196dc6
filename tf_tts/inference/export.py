"""A voice as a SavedModel that needs only TensorFlow."""

import os
import uuid

import tensorflow as tf

from tf_tts import storage
from tf_tts.errors import UserError
from tf_tts.inference.acoustic import Acoustic
from tf_tts.inference.options import SynthesisOptions
from tf_tts.inference.parts import PathLike, build_vocoder, find_parts
from tf_tts.inference.stored import EXTRA, export_versions, pack
from tf_tts.inference.vocoders import Spectra, Vocoder

_GRAPH = "saved_model.pb"


class _Servable(tf.Module):
    def __init__(self, acoustic: Acoustic, vocoder: Vocoder, options: SynthesisOptions) -> None:
        super().__init__()
        # Tracking bare variables keeps Keras's own functions out of the export.
        self.weights = [*acoustic.model.named_weights().values(), *vocoder.variables]
        self.tokenizer = acoustic.tokenizer
        decoder_controls, vocoder_controls = acoustic.controls(options), vocoder.controls(options)
        audio = acoustic.audio

        def vocode(row: list[tf.Tensor]) -> tf.Tensor:
            length, *parts = row
            spectra = Spectra(*(part[:length] for part in parts))
            return tf.cond(length > 0, lambda: vocoder(spectra, vocoder_controls), lambda: tf.zeros([0]))

        def serve(text: tf.Tensor) -> dict[str, tf.Tensor]:
            mels = acoustic(text, decoder_controls)
            parts = [part for part in (mels.lengths, mels.mel, mels.linear) if part is not None]
            # One row at a time, so that no row hears another's padding.
            rows = tf.map_fn(vocode, parts, fn_output_signature=tf.RaggedTensorSpec([None], ragged_rank=0))
            return {
                "audio": tf.clip_by_value(rows.to_tensor(), -1.0, 1.0),
                "lengths": mels.lengths * audio.hop_size,
                "sample_rate": tf.fill(tf.shape(text), audio.sample_rate),
                "status": mels.status,
            }

        self.serve = tf.function(serve, [tf.TensorSpec([None], tf.string, name="text")], autograph=False)


def export_voice(
    export_dir: PathLike,
    path: PathLike | None = None,
    *,
    vocoder: PathLike | None = None,
    checkpoint: str | int = "latest",
    lexicon: PathLike | None = None,
) -> str:
    """Publishes a voice as the next numbered folder of `export_dir`, and returns that folder."""
    parent = os.fspath(export_dir)
    storage.require_support(parent)
    stored, stored_vocoder = find_parts(path, vocoder, checkpoint, lexicon)
    acoustic = Acoustic.load(stored)
    # espeak-ng cannot go into a graph, so such a voice must not look as though it takes plain text.
    signature = "serve_phonemes" if acoustic.reading.settings.units == "espeak" else "serving_default"
    servable = _Servable(acoustic, build_vocoder(stored, stored_vocoder), SynthesisOptions())
    draft = storage.join(parent, f".draft-{uuid.uuid4().hex}")  # TensorFlow Serving looks only at numbers
    try:
        storage.gfile.makedirs(draft)
        options = tf.saved_model.SaveOptions(experimental_custom_gradients=False)
        tf.saved_model.save(servable, draft, {signature: servable.serve}, options)
        pack([stored, *([stored_vocoder] if stored_vocoder else [])], storage.join(draft, EXTRA))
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
