"""Writing a voice as a pack of LiteRT graphs, with built-in ops only. Random draws and loops are the runtime's."""

import contextlib
import dataclasses
import io
import os
import tempfile
import zipfile

import tensorflow as tf

from tf_tts.audio import stft
from tf_tts.backends.tensorflow.portable import Subgraph
from tf_tts.models.stored import StoredModel
from tf_tts.packs.card import Graphs
from tf_tts.packs.files import CARD
from tf_tts.packs.installed import built_in_name
from tf_tts.packs.pack import ENCODER
from tf_tts.store import archives, storage
from tf_tts.store.output_files import drafted
from tf_tts.store.publishing import publish


def export_litert(export_dir: str, voice: StoredModel, vocoder: StoredModel, *, int8: bool) -> str:
    """Publishes the next numbered folder of `export_dir`, with all of the graphs and no weights, and returns it."""
    return publish(export_dir, lambda draft: write_voice(draft, voice, vocoder, weights=False, int8=int8), last=[CARD])


def export_zip(path: str, voice: StoredModel, vocoder: StoredModel, *, int8: bool) -> str:
    """One file, with graphs to speak and weights to train from. A built-in vocoder is only named."""
    name = built_in_name(vocoder.folder)
    with tempfile.TemporaryDirectory() as top, drafted(path) as draft:
        write_voice(top, voice.naming_vocoder(name), None if name else vocoder, weights=True, int8=int8)
        files = sorted(storage.files_under(top))
        archives.require_size(f"Unpacked, {path}", sum(map(os.path.getsize, files)))
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
            for file in files:
                archive.write(file, os.path.relpath(file, top))
    return path


def write_voice(folder: str, voice: StoredModel, vocoder: StoredModel | None, *, weights: bool, int8: bool) -> None:
    if vocoder:
        write_pack(storage.join(folder, vocoder.card.model), vocoder, weights=weights, int8=int8)
        voice = voice.naming_vocoder(vocoder.card.model)
    if encoder := voice.own_encoder():
        write_pack(storage.join(folder, ENCODER), encoder, weights=weights, int8=int8)
    write_pack(folder, voice, weights=weights, int8=int8)


def write_pack(
    folder: str, model: StoredModel, *, weights: bool = True, int8: bool = False, half: bool = False
) -> None:
    """One model of any role, with the graphs that it declares."""
    graph, names = model.graph(), model.card.speakers.names
    runner, parts, spec, defaults = graph.portable()
    storage.makedirs(folder)
    for name, part in parts.items():
        storage.write_bytes(storage.join(folder, f"{name}.tflite"), _convert(part, int8 and part.quantizable))
    vectors = {name: each.tolist() for name, each in graph.speaker_vectors(names).items()} if model.card.text else {}
    card = dataclasses.replace(model.card, graphs=Graphs(runner, tuple(parts), spec, defaults, vectors))
    dataclasses.replace(model, card=card).write(folder, weights=weights, half=half)


def _convert(part: Subgraph, int8: bool) -> bytes:
    """With `int8`, kernels are stored in 8 bits, and each matmul's input is rounded to 8 bits as it runs."""
    named = {key: tf.TensorSpec(spec.shape, spec.dtype, key) for key, spec in part.inputs.items()}
    with stft.by_matmul():
        traced = tf.function(lambda **tensors: part.function(tensors), autograph=False).get_concrete_function(**named)
    root = tf.Module()
    root.weights = list(traced.variables)
    converter = tf.lite.TFLiteConverter.from_concrete_functions([traced], root)
    converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS]
    converter.optimizations = [tf.lite.Optimize.DEFAULT] if int8 else []
    with contextlib.redirect_stdout(io.StringIO()):
        return converter.convert()
