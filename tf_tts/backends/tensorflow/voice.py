"""From a model's weights to the runtime's parts."""

from collections.abc import Callable

from tf_tts.backends.tensorflow.acoustic import AcousticGraph
from tf_tts.models.stored import StoredModel
from tf_tts.packs.card import ModelCard
from tf_tts.runtime.engine import Engine
from tf_tts.runtime.protocols import Vocoder
from tf_tts.runtime.speakers import SpeakerTable
from tf_tts.text.front_end import TextFrontEnd


def make_engine(
    card: ModelCard,
    graph: AcousticGraph,
    vocoder: Vocoder,
    *,
    jit: bool = False,
    load_encoder: Callable[[], StoredModel | None] = lambda: None,
) -> Engine:
    assert card.text
    speakers = SpeakerTable(
        graph.speaker_vectors(card.speakers.names),
        lambda: encoder.graph().embedder() if (encoder := load_encoder()) else None,
        card.speakers.trained_on,
        analyser=graph.analyser.traced() if graph.analyser else None,
    )
    return Engine(TextFrontEnd(card.text), speakers, graph.acoustic(jit=jit), vocoder)
