"""Training a Tacotron."""

import functools
import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import tensorflow as tf

from tf_tts.audio import spectrogram
from tf_tts.data.pipeline import Batch
from tf_tts.data.prepared import Entry, PreparedData
from tf_tts.errors import UserError
from tf_tts.inference.acoustic import Acoustic, first_row
from tf_tts.inference.card import ModelCard
from tf_tts.inference.embedder import unit_mean
from tf_tts.inference.options import SynthesisOptions
from tf_tts.inference.player import MelPlayer
from tf_tts.inference.vocoders import untrained_vocoder
from tf_tts.models.mode import Mode, site_seed
from tf_tts.models.tacotron.losses import Targets, needs_linear, tacotron_counts, tacotron_terms
from tf_tts.models.terms import Term
from tf_tts.text.tokenizer import table
from tf_tts.training.clip_embeddings import ClipEmbeddings
from tf_tts.training.optimizer import Group
from tf_tts.training.stages import Stage
from tf_tts.training.task import Sample, Task

log = logging.getLogger(__name__)

_ALIGNED = 0.5  # attention that merely slides along the diagonal scores about 0.4
_STALL_STEPS, _STALL_GAIN = 1000, 0.02
_COLOUR_CLIPS = 5000  # enough for a linear fit, and quick to read


class StallWatch:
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

    def __init__(self, card: ModelCard, data: PreparedData, embeddings: ClipEmbeddings | None) -> None:
        """Without each clip's own `embeddings`, a voice goes by its table of speakers."""
        super().__init__(card, data)
        assert card.reading
        self._reading = card.reading
        self._acoustic = Acoustic(self.model, card)
        self._tokenizer = self._acoustic.tokenizer
        with tf.device("CPU:0"):
            texts = {entry.text for entry in data.entries()}
            # Spelling may take Python, which the input pipeline must not wait for.
            self._spellings = {text: card.reading.spell(text) for text in sorted(texts)}
            self._respelled = table({text: new for text, new in self._spellings.items() if new != text}, "")
            self._speaker_rows = table({name: row for row, name in enumerate(card.speakers.names)}, 0)
            self._clip_vectors = None if embeddings is None else self._adopt(embeddings)
        self._symbol_counts = self._survey()
        self._watch = StallWatch()
        self._graphs: tuple[Callable, Callable] | None = None  # teacher forcing and free running, for samples

    def _adopt(self, embeddings: ClipEmbeddings) -> Callable[[Batch], tf.Tensor]:
        """Sets the weights that follow from the clips' vectors, and returns the way from a clip to its own."""
        entries, vectors = self.data.entries(), tf.constant(embeddings.vectors)
        owners = np.array([entry.speaker for entry in entries])
        self.model.speakers.table.assign([unit_mean(embeddings.vectors[owners == n]) for n in self.card.speakers.names])
        every = -(-len(entries) // _COLOUR_CLIPS)
        mean_mels = [self.data.read(entry)["mel"].numpy().mean(axis=0) for entry in entries[::every]]
        self.model.colour.fit(embeddings.vectors[::every], np.array(mean_mels))
        rows = table({f"{entry.speaker}/{entry.id}": row for row, entry in enumerate(entries)}, 0)
        return lambda clip: vectors[rows.lookup(clip["speaker"] + "/" + clip["id"])]

    def _survey(self) -> dict[str, int]:
        """The most symbols that each text can come to. Warns of characters that the voice cannot read."""
        dataset = tf.data.Dataset.from_tensor_slices(list(self._spellings.values())).map(
            lambda text: (self._tokenizer.longest(text), self._tokenizer(text).unreadable)
        )
        counts, unreadable = {}, set()
        for text, (count, characters) in zip(self._spellings, dataset.as_numpy_iterator(), strict=True):
            counts[text] = int(count)
            unreadable |= {character.decode() for character in characters}
        if unreadable:
            log.warning(
                "The transcripts hold characters that a voice for --language=%s does not read: %s",
                self._reading.language,
                " ".join(sorted(unreadable)),
            )
        return counts

    def check_stage(self, stage: Stage) -> None:
        if stage.reduction > self.card.settings.reduction:
            raise UserError(f"--stages uses r={stage.reduction}, so it needs --tacotron.reduction={stage.reduction}.")

    def enter_stage(self, stage: Stage) -> None:
        self.model.trained_reduction.assign(stage.reduction or self.card.settings.reduction)
        self._graphs = None  # they hold r as a constant

    def padding(self, entries: Sequence[Entry]) -> dict[str, int]:
        reduction = self.model.reduction
        frames = -(-max(entry.frames for entry in entries) // reduction) * reduction
        padded = {"ids": max(self._symbol_counts[entry.text] for entry in entries), "mel": frames}
        return padded | ({"linear": frames} if needs_linear(self.card.settings) else {})

    def example(self, clip: Batch, key: tf.Tensor, *, training: bool) -> Batch:
        seed = site_seed(key, "letters") if training else None
        respelled = self._respelled.lookup(clip["text"])
        ids = self._tokenizer(
            tf.where(respelled == "", clip["text"], respelled), self._reading.settings.letter_share, seed
        ).ids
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
        rehearsal = self.model(
            batch["ids"], batch["id_lengths"], batch["mel"], batch["mel_lengths"], mode=mode, speaker=speaker
        )
        return tacotron_terms(self.model, rehearsal, Targets(batch["mel"], batch.get("linear"), batch["id_lengths"]))

    @functools.cached_property
    def _player(self) -> MelPlayer:
        return MelPlayer(untrained_vocoder(self.card.settings.vocoder, self.card.audio))

    def samples(self, clip: Batch) -> Iterator[Sample]:
        options, text = SynthesisOptions(), clip["text"].numpy().decode()
        force, decode = self._graphs = self._graphs or (self._acoustic.trace_forcing(), self._acoustic.trace_decoding())
        spelled = tf.constant(self._spellings[text])
        speaker = self._acoustic.vector_for_clip(clip["speaker"].numpy().decode())
        outputs: dict[str, Any] = {
            "teacher_forced": force(spelled, clip["mel"], speaker),
            "free_running": decode(spelled[None], self._acoustic.controls(options)._replace(speaker=speaker)),
        }
        for label, output in outputs.items():
            spectra = first_row(output)
            if len(spectra.mel):
                yield Sample(label, text, self._player.play(spectra, options), spectra.mel, output.alignment.numpy()[0])

    def optimizer_groups(self) -> list[Group]:
        rate = self.card.settings.stop_learning_rate
        return [Group("decoder/stop/", rate)] if rate else []

    def embeddings(self) -> tuple[Sequence[str], np.ndarray]:
        return self._reading.symbols, self.model.encoder.embedding.numpy()

    def advice(self, step: int, figures: Mapping[str, float]) -> str | None:
        score = figures["alignment_score"]
        if self._watch.stalled(step, score):
            return (
                f"Alignment has stalled at a score of {score:.2f}, and speech needs over {_ALIGNED}. Check that each "
                "transcript matches its clip and that long silences are trimmed; then try --tacotron.guided_weight=1, "
                "a larger --tacotron.reduction, or --init_from=bundled."
            )
        return None
