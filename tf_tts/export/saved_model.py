"""A voice or a speaker encoder as a SavedModel that needs only TensorFlow."""

import contextlib
from collections.abc import Iterator

import numpy as np
import tensorflow as tf

from tf_tts.backends.tensorflow.voice import make_engine
from tf_tts.errors import UserError
from tf_tts.export import warmup
from tf_tts.export.servables import EncoderServable, Servable, VoiceServable
from tf_tts.models.stored import StoredModel, write_models
from tf_tts.packs.files import CARD
from tf_tts.runtime.options import SynthesisOptions
from tf_tts.runtime.speech import join
from tf_tts.store import storage
from tf_tts.store.publishing import EXTRA, publish

_TOLERANCE = 0.03  # relative; Griffin-Lim's iterations magnify the rounding by which two graphs differ


@contextlib.contextmanager
def _whole_float32() -> Iterator[None]:
    """A recent GPU rounds a matmul's inputs to ten bits by default, and two equal graphs then drift apart."""
    config = tf.config.experimental
    rounded = config.tensor_float_32_execution_enabled()
    config.enable_tensor_float_32_execution(False)
    try:
        yield
    finally:
        config.enable_tensor_float_32_execution(rounded)


@_whole_float32()
def export_voice(export_dir: str, voice: StoredModel, vocoder: StoredModel) -> str:
    """Publishes it as the next numbered folder of `export_dir`, and returns that folder."""
    graph, vocoder_graph, encoder = voice.graph(), vocoder.graph(), voice.own_encoder()
    servable = VoiceServable(voice.card, graph, vocoder_graph, encoder.graph() if encoder else None)
    engine = make_engine(voice.card, graph, vocoder_graph.vocoder())
    expected = join(engine.speak([engine.front_end.spelled(servable.probe)], SynthesisOptions())).audio
    models = [voice.naming_vocoder(vocoder.card.model), *([vocoder] if vocoder.weights else [])]
    return _export(servable, models, export_dir, "audio", expected)


@_whole_float32()
def export_encoder(export_dir: str, encoder: StoredModel) -> str:
    servable = EncoderServable(graph := encoder.graph())
    expected = graph.embedder().of_waveform(servable.examples["serving_default"]["audio"][0])[0]
    return _export(servable, [encoder], export_dir, "embedding", expected)


def _export(servable: Servable, models: list[StoredModel], parent: str, output: str, expected: np.ndarray) -> str:
    """`expected` is what the run gives, in this process, for that `output` of the main signature's example."""

    def write(draft: str) -> None:
        options = tf.saved_model.SaveOptions(experimental_custom_gradients=False)
        tf.saved_model.save(servable.root, draft, servable.functions, options)
        write_models(models, storage.join(draft, EXTRA))
        warmup.write_warmup(storage.join(draft, EXTRA, warmup.FILE), servable.examples)
        _verify(draft, servable, output, expected)

    return publish(parent, write, last=(f"{EXTRA}/{CARD}", "saved_model.pb"))


def _verify(draft: str, servable: Servable, output: str, expected: np.ndarray) -> None:
    name, inputs = next(iter(servable.examples.items()))
    reloaded = tf.saved_model.load(draft)
    served = reloaded.signatures[name](**inputs)[output].numpy()[0]
    if served.shape != expected.shape or not np.linalg.norm(served - expected) <= _TOLERANCE * np.linalg.norm(expected):
        raise UserError(
            f"Once reloaded, the export gave other {output} than the run, so it was not published. "
            "Check the disk, and that the run's weights are finite; then export again."
        )
