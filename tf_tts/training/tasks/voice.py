"""What training any voice takes: symbols beside their mels, who speaks, and spoken samples."""

import dataclasses
import functools
import logging
from collections.abc import Callable, Iterator, Sequence

import numpy as np
import tensorflow as tf

from tf_tts.backends.tensorflow.acoustic import AcousticGraph
from tf_tts.backends.tensorflow.voice import make_engine
from tf_tts.data.lookup import table
from tf_tts.data.pipeline import Batch
from tf_tts.data.prepared import Entry, PreparedData
from tf_tts.loading import load_vocoder
from tf_tts.models.catalog import CATALOG
from tf_tts.models.mode import site_seed
from tf_tts.packs.card import ModelCard
from tf_tts.packs.finding import default_vocoder
from tf_tts.runtime.embedder import unit_mean
from tf_tts.runtime.engine import Engine
from tf_tts.runtime.options import SynthesisOptions
from tf_tts.runtime.protocols import Vocoder
from tf_tts.runtime.speakers import SpeakerTable
from tf_tts.runtime.transcripts import say_transcript
from tf_tts.runtime.vocoding import vocode_frames
from tf_tts.training.clip_embeddings import ClipEmbeddings
from tf_tts.training.task import Sample, Task
from tf_tts.training.tasks.mixed_symbols import MixedSymbols
from tf_tts.training.verdict import judge

log = logging.getLogger(__name__)


class VoiceTask(Task):
    bucketed = True

    def __init__(self, card: ModelCard, data: PreparedData, clip_embeddings: ClipEmbeddings | None = None) -> None:
        """Without each clip's own embedding, a voice is conditioned on its table of speakers."""
        super().__init__(card, data)
        assert card.text
        self._text = card.text
        with tf.device("CPU:0"):
            self._symbols = MixedSymbols(card.text, sorted({entry.text for entry in data.entries()}))
            self._speaker_rows = table({name: row for row, name in enumerate(card.speakers.names)}, 0)
            self._clip_vectors = None if clip_embeddings is None else self._fit_to_embeddings(clip_embeddings)
        if self._symbols.unreadable:
            log.warning(
                "The transcripts hold characters that a voice for --language=%s does not read: %s",
                card.text.language,
                " ".join(sorted(self._symbols.unreadable)),
            )
        self._graphs: tuple[AcousticGraph, Engine] | None = None  # teacher forcing and free running, for samples

    def _fit_to_embeddings(self, embeddings: ClipEmbeddings) -> Callable[[Batch], tf.Tensor]:
        """Sets the speaker table from the clips' vectors. Returns a lookup from a clip to its vector."""
        entries, vectors = self.data.entries(), tf.constant(embeddings.vectors)
        owners = np.array([entry.speaker for entry in entries])
        self.model.speakers.table.assign([unit_mean(embeddings.vectors[owners == n]) for n in self.card.speakers.names])
        rows = table({f"{entry.speaker}/{entry.id}": row for row, entry in enumerate(entries)}, 0)
        return lambda clip: vectors[rows.lookup(clip["speaker"] + "/" + clip["id"])]

    def padding(self, entries: Sequence[Entry]) -> dict[str, int]:
        symbols = max(self._symbols.longest[entry.text] for entry in entries)
        return {"ids": symbols, "mel": max(entry.frames for entry in entries)}

    def example(self, clip: Batch, key: tf.Tensor, *, training: bool) -> Batch:
        ids = self._symbols(clip["text"], site_seed(key, "letters") if training else None)
        example = {"ids": ids, "id_lengths": tf.size(ids), "mel": clip["mel"], "mel_lengths": tf.shape(clip["mel"])[0]}
        if self._clip_vectors:
            example["speaker_vector"] = self._clip_vectors(clip)
        elif self.card.speakers.names:
            example["speaker_row"] = self._speaker_rows.lookup(clip["speaker"])
        return example

    def speaker(self, batch: Batch) -> tf.Tensor | None:
        """The vectors [B, size], if the voice takes any."""
        rows = batch.get("speaker_row")
        return batch.get("speaker_vector") if rows is None else tf.gather(self.model.speakers.vectors(), rows)

    @functools.cached_property
    def _vocoder(self) -> Vocoder:
        return load_vocoder(default_vocoder(self.card), None)

    def _speaking(self) -> tuple[AcousticGraph, Engine]:
        """The graph follows the weights as they train, but the speakers' vectors are a copy."""
        if self._graphs is None:
            graph = CATALOG[self.card.model].make_graph(self.model)
            self._graphs = graph, make_engine(self.card, graph, self._vocoder)
        graph, engine = self._graphs
        return graph, dataclasses.replace(
            engine, speakers=SpeakerTable(graph.speaker_vectors(self.card.speakers.names))
        )

    def verdict(self, entries: Sequence[Entry]) -> str:
        return str(judge(functools.partial(say_transcript, self._speaking()[1]), self.data, entries))

    def samples(self, clip: Batch) -> Iterator[Sample]:
        graph, engine = self._speaking()
        text, speaker = clip["text"].numpy().decode(), clip["speaker"].numpy().decode()
        if self._clip_vectors:  # as in training, and not the speaker's mean
            engine = dataclasses.replace(engine, speakers=SpeakerTable({speaker: self._clip_vectors(clip).numpy()}))
        frames, alignment = graph.teacher_force(
            engine.front_end.ids(text), clip, engine.speakers.vector_for_clip(speaker)
        )
        yield Sample(
            "teacher_forced", text, vocode_frames(engine.vocoder, frames, SynthesisOptions()), frames.mel, alignment
        )
        if said := say_transcript(engine, text, speaker):
            yield Sample("free_running", text, said.audio, said.mel, said.timing.alignment)

    def embeddings(self) -> tuple[Sequence[str], np.ndarray]:
        return self._text.symbols, self.model.encoder.embedding.numpy()
