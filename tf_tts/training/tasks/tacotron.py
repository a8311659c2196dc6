"""Training a Tacotron."""

import functools
import logging
from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np
import tensorflow as tf

from tf_tts.audio import spectrogram
from tf_tts.backends.tensorflow.tacotron import TacotronGraph
from tf_tts.backends.tensorflow.vocoders import UNTRAINED
from tf_tts.data.lookup import table
from tf_tts.data.pipeline import Batch
from tf_tts.data.prepared import Entry, PreparedData
from tf_tts.errors import UserError
from tf_tts.models.mode import Mode, site_seed
from tf_tts.models.tacotron.losses import Targets, needs_linear, tacotron_counts, tacotron_terms
from tf_tts.models.terms import Term
from tf_tts.runtime.options import SynthesisOptions
from tf_tts.runtime.protocols import Acoustic, Vocoder
from tf_tts.runtime.speakers import SpeakerTable, unit_mean
from tf_tts.runtime.vocoding import vocode_frames
from tf_tts.store.card import ModelCard
from tf_tts.text.front_end import TextFrontEnd
from tf_tts.training.clip_embeddings import ClipEmbeddings
from tf_tts.training.optimizer import Group
from tf_tts.training.stages import Stage
from tf_tts.training.task import Sample, Task
from tf_tts.training.tasks.mixed_symbols import MixedSymbols

log = logging.getLogger(__name__)

_ALIGNED = 0.5  # attention that merely slides along the diagonal scores about 0.4
_STALL_STEPS, _STALL_GAIN = 1000, 0.02
_MEAN_MEL_CLIPS = 5000  # enough for a linear fit, and quick to read


class StallDetector:
    def __init__(self) -> None:
        self._last_gain: tuple[int, float] | None = None  # step and alignment score

    def stalled(self, step: int, score: float) -> bool:
        """True once for each long stretch in which a low alignment score has not risen."""
        gained = self._last_gain is None or score >= min(self._last_gain[1] + _STALL_GAIN, _ALIGNED)
        overdue = self._last_gain is not None and step - self._last_gain[0] >= _STALL_STEPS
        if gained or overdue:
            self._last_gain = (step, score)
        return overdue and not gained


class TacotronTask(Task):
    bucketed = True

    def __init__(self, card: ModelCard, data: PreparedData, clip_embeddings: ClipEmbeddings | None = None) -> None:
        """Without each clip's own embedding, a voice is conditioned on its table of speakers."""
        super().__init__(card, data, clip_embeddings)
        assert card.text
        self._text, self._front_end = card.text, TextFrontEnd(card.text)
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
        self._stall_detector = StallDetector()
        self._graphs: tuple[TacotronGraph, Acoustic] | None = None  # teacher forcing and free running, for samples

    def _fit_to_embeddings(self, embeddings: ClipEmbeddings) -> Callable[[Batch], tf.Tensor]:
        """Sets the speaker table and mean mels from the clips' vectors. Returns a lookup from a clip to its vector."""
        entries, vectors = self.data.entries(), tf.constant(embeddings.vectors)
        owners = np.array([entry.speaker for entry in entries])
        self.model.speakers.table.assign([unit_mean(embeddings.vectors[owners == n]) for n in self.card.speakers.names])
        every = -(-len(entries) // _MEAN_MEL_CLIPS)
        mean_mels = [self.data.read(entry)["mel"].numpy().mean(axis=0) for entry in entries[::every]]
        self.model.speaker_mean.fit(embeddings.vectors[::every], np.array(mean_mels))
        rows = table({f"{entry.speaker}/{entry.id}": row for row, entry in enumerate(entries)}, 0)
        return lambda clip: vectors[rows.lookup(clip["speaker"] + "/" + clip["id"])]

    def check_stage(self, stage: Stage) -> None:
        if stage.reduction > self.card.settings.reduction:
            raise UserError(f"--stages uses r={stage.reduction}, so it needs --tacotron.reduction={stage.reduction}.")

    def enter_stage(self, stage: Stage) -> None:
        self.model.trained_reduction.assign(stage.reduction or self.card.settings.reduction)
        self._graphs = None  # they hold r as a constant

    def padding(self, entries: Sequence[Entry]) -> dict[str, int]:
        reduction = self.model.reduction
        frames = -(-max(entry.frames for entry in entries) // reduction) * reduction
        padded = {"ids": max(self._symbols.longest[entry.text] for entry in entries), "mel": frames}
        return padded | ({"linear": frames} if needs_linear(self.card.settings) else {})

    def example(self, clip: Batch, key: tf.Tensor, *, training: bool) -> Batch:
        ids = self._symbols(clip["text"], site_seed(key, "letters") if training else None)
        example = {"ids": ids, "id_lengths": tf.size(ids), "mel": clip["mel"], "mel_lengths": tf.shape(clip["mel"])[0]}
        if needs_linear(self.card.settings):
            example["linear"] = spectrogram.log_linear(clip["audio"], self.card.audio)
        if self._clip_vectors:
            example["speaker_vector"] = self._clip_vectors(clip)
        elif self.card.speakers.names:
            example["speaker_row"] = self._speaker_rows.lookup(clip["speaker"])
        return example

    def counts(self, batch: Batch) -> dict[str, tf.Tensor]:
        return tacotron_counts(batch["mel_lengths"], self.model.reduction)

    def terms(self, batch: Batch, mode: Mode) -> dict[str, Term]:
        rows = batch.get("speaker_row")
        speaker = batch.get("speaker_vector") if rows is None else tf.gather(self.model.speakers.table, rows)
        forced = self.model(
            batch["ids"], batch["id_lengths"], batch["mel"], batch["mel_lengths"], mode=mode, speaker=speaker
        )
        return tacotron_terms(self.model, forced, Targets(batch["mel"], batch.get("linear"), batch["id_lengths"]))

    @functools.cached_property
    def _vocoder(self) -> Vocoder:
        return UNTRAINED[self.card.settings.vocoder](self.card.audio).vocoder()

    def samples(self, clip: Batch) -> Iterator[Sample]:
        if self._graphs is None:
            self._graphs = (graph := TacotronGraph(self.model)), graph.acoustic(jit=False)
        (graph, acoustic), options, text = self._graphs, SynthesisOptions(), clip["text"].numpy().decode()
        ids, speakers = self._front_end.ids(text), SpeakerTable(graph.speaker_vectors(self.card.speakers.names))
        speaker = speakers.vector_for_clip(clip["speaker"].numpy().decode())
        outputs = {"teacher_forced": graph.teacher_force(ids, clip["mel"].numpy(), speaker)}
        if self._front_end.sounds_in(ids):
            sentence = acoustic(ids, speaker, options)
            outputs["free_running"] = np.concatenate([block.frames for block in sentence]), sentence.timing().alignment
        for label, (frames, alignment) in outputs.items():
            mel = frames[:, : self.card.audio.mel_bins]
            yield Sample(label, text, vocode_frames(self._vocoder, frames, options), mel, alignment)

    def optimizer_groups(self) -> list[Group]:
        rate = self.card.settings.stop_learning_rate
        return [Group("decoder/stop/", rate)] if rate else []

    def embeddings(self) -> tuple[Sequence[str], np.ndarray]:
        return self._text.symbols, self.model.encoder.embedding.numpy()

    def advice(self, step: int, figures: Mapping[str, float]) -> str | None:
        score = figures["alignment_score"]
        if self._stall_detector.stalled(step, score):
            return (
                f"Alignment has stalled at a score of {score:.2f}, and speech needs over {_ALIGNED}. Check that each "
                "transcript matches its clip and that long silences are trimmed; then try --tacotron.guided_weight=1, "
                "a larger --tacotron.reduction, or --init_from=bundled."
            )
        return None
