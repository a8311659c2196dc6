"""Stored models as the runtime's parts."""

from tf_tts.backends.tensorflow.vocoders import vocoder_graph
from tf_tts.models.stored import StoredModel
from tf_tts.runtime.engine import Engine
from tf_tts.runtime.protocols import Vocoder
from tf_tts.runtime.speakers import Embedder, SpeakerTable
from tf_tts.store.storage import PathLike


def make_vocoder(voice: StoredModel | None, vocoder: StoredModel | None) -> Vocoder:
    return vocoder_graph(voice, vocoder).vocoder()


def make_engine(voice: StoredModel, vocoder: Vocoder, lexicon: PathLike | None = None, *, jit: bool) -> Engine:
    card, graph = voice.card, voice.graph()
    assert card.text

    def load_embedder() -> Embedder | None:
        encoder = voice.own_encoder()
        return encoder.graph().embedder() if encoder else None

    speakers = SpeakerTable(graph.speaker_vectors(card.speakers.names), load_embedder, card.speakers.trained_on)
    return Engine(card.text.with_lexicon(lexicon), speakers, graph.acoustic(jit=jit), vocoder)
