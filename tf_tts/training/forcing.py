"""Teacher forcing a stored voice on batches of clips, over this machine's replicas."""

import logging
from collections.abc import Callable, Sequence

import numpy as np
import tensorflow as tf

from tf_tts.backends.tensorflow.acoustic import AcousticGraph, forcing_batch
from tf_tts.backends.tensorflow.tracing import trace
from tf_tts.data.pipeline import Batch
from tf_tts.data.prepared import Entry, PreparedData
from tf_tts.models.stored import StoredModel
from tf_tts.runtime.embedder import unit_mean
from tf_tts.runtime.speakers import SpeakerTable
from tf_tts.text.front_end import TextFrontEnd
from tf_tts.training.clip_embeddings import FROM_DATA, ClipEmbeddings, clip_embedder
from tf_tts.training.cluster import Cluster
from tf_tts.training.run import has_record, read_record

log = logging.getLogger(__name__)


class BatchForcer:
    def __init__(self, voice: StoredModel, data: PreparedData, cluster: Cluster) -> None:
        assert voice.card.text
        self._cluster, self._front_end = cluster, TextFrontEnd(voice.card.text)
        with cluster.strategy.scope():
            self._graph = voice.graph()
        speakers = SpeakerTable(self._graph.speaker_vectors(voice.card.speakers.names))
        self._speaker = _clip_vectors(voice, self._graph, data) or (
            lambda entry, _: speakers.vector_for_clip(entry.speaker)
        )
        self._run = trace(self._on_replicas, [self._graph.batch_spec] * cluster.replicas)

    def __call__(self, clips: Sequence[tuple[Entry, Batch]]) -> list[np.ndarray]:
        """Each parsed record's predicted mel [frames, mels]."""
        if not clips:
            return []
        rows = [
            self._graph.forcing_inputs(self._front_end.ids(entry.text), clip, self._speaker(entry, clip))
            for entry, clip in clips
        ]
        count = self._cluster.replicas
        # A replica that the last few clips leave idle does the first one again.
        shares = self._run([forcing_batch(rows[index::count] or rows[:1]) for index in range(count)])
        mels = [share.numpy() for share in shares]
        return [mels[row % count][row // count, : entry.frames] for row, (entry, _) in enumerate(clips)]

    def _on_replicas(self, batches: list[Batch]) -> Sequence[tf.Tensor]:
        strategy = self._cluster.strategy
        mels = strategy.run(
            lambda batch: self._graph.force_batch(batch)[0]["mel"], (self._cluster.distribute(batches),)
        )
        return strategy.experimental_local_results(mels)


def _clip_vectors(
    voice: StoredModel, graph: AcousticGraph, data: PreparedData
) -> Callable[[Entry, Batch], np.ndarray] | None:
    """Each clip's own embedding, if the voice trained on such and they can be had."""
    if not (source := voice.card.speakers.source):
        return None
    if encoder := voice.own_encoder():
        embed = clip_embedder(encoder, data, graph.analyser.traced() if graph.analyser else None)
        return lambda _, clip: embed(clip)
    if has_record(voice.folder) and data.has_identity(read_record(voice.folder)["data_identity"]):
        vectors = ClipEmbeddings.read(voice.folder).vectors
        if len(vectors) == len(entries := data.entries()):
            by_entry = dict(zip(entries, vectors, strict=True))
            return lambda entry, _: by_entry[entry]
    size, transcribed = voice.card.speakers.size, (entry for entry in data.entries() if entry.text)
    if source == FROM_DATA and all(data.read(entry)["embedding"].shape == [size] for entry in transcribed):
        return lambda _, clip: unit_mean([clip["embedding"].numpy()])
    log.warning("The voice has no encoder to embed these clips with, so each gets its speaker's mean embedding.")
    return None
