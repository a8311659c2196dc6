"""Training a Tacotron."""

from collections.abc import Mapping, Sequence

import numpy as np
import tensorflow as tf

from tf_tts.audio import spectrogram
from tf_tts.audio.settings import AudioSettings
from tf_tts.data.pipeline import Batch
from tf_tts.data.prepared import Entry, PreparedData
from tf_tts.errors import UserError
from tf_tts.models.mode import Mode
from tf_tts.models.tacotron.losses import Targets, needs_linear, tacotron_counts, tacotron_terms
from tf_tts.models.terms import Term
from tf_tts.packs.card import ModelCard
from tf_tts.training.clip_embeddings import ClipEmbeddings
from tf_tts.training.optimizer import Group
from tf_tts.training.stages import Stage
from tf_tts.training.tasks.voice import VoiceTask

_ALIGNED = 0.5  # attention that merely slides along the diagonal scores about 0.4
_STALL_STEPS, _STALL_GAIN = 1000, 0.02
_PAUSE_BELOW_PEAK = 2.9  # in natural logs: 25 dB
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


def _outside_long_pauses(mel: tf.Tensor, seconds: float, audio: AudioSettings) -> tf.Tensor:
    """Bool [T]. In a long pause, attention drifts on to the next word, and the decoder learns to leave that silent."""
    level = tf.reduce_logsumexp(2 * spectrogram.natural_log(mel, audio), axis=1) / 2
    width = 2 * round(seconds * audio.frames_per_second / 2) + 1
    return tf.nn.max_pool1d(level[None, :, None], width, 1, "SAME")[0, :, 0] > tf.reduce_max(level) - _PAUSE_BELOW_PEAK


class TacotronTask(VoiceTask):
    def __init__(self, card: ModelCard, data: PreparedData, clip_embeddings: ClipEmbeddings | None = None) -> None:
        super().__init__(card, data, clip_embeddings)
        self._stall_detector = StallDetector()
        if clip_embeddings is not None:
            entries = data.entries()
            every = -(-len(entries) // _MEAN_MEL_CLIPS)
            mean_mels = [data.read(entry)["mel"].numpy().mean(axis=0) for entry in entries[::every]]
            self.model.speaker_mean.fit(clip_embeddings.vectors[::every], np.array(mean_mels))

    def check_stage(self, stage: Stage) -> None:
        if stage.reduction > self.card.settings.reduction:
            raise UserError(f"--stages uses r={stage.reduction}, so it needs --tacotron.reduction={stage.reduction}.")

    def enter_stage(self, stage: Stage) -> None:
        self.model.trained_reduction.assign(stage.reduction or self.card.settings.reduction)
        self._graphs = None  # they hold r as a constant

    def padding(self, entries: Sequence[Entry]) -> dict[str, int]:
        padded = super().padding(entries)
        padded["mel"] += -padded["mel"] % self.model.reduction
        return padded | ({"linear": padded["mel"]} if needs_linear(self.card.settings) else {})

    def example(self, clip: Batch, key: tf.Tensor, *, training: bool) -> Batch:
        example = super().example(clip, key, training=training)
        if needs_linear(self.card.settings):
            example["linear"] = spectrogram.log_linear(clip["audio"], self.card.audio)
        if seconds := self.card.settings.max_pause:
            kept = _outside_long_pauses(clip["mel"], seconds, self.card.audio)
            example |= {name: tf.boolean_mask(example[name], kept) for name in ("mel", "linear") if name in example}
            example["mel_lengths"] = tf.shape(example["mel"])[0]
        return example

    def counts(self, batch: Batch) -> dict[str, tf.Tensor]:
        return tacotron_counts(batch["mel_lengths"], self.model.reduction)

    def terms(self, batch: Batch, mode: Mode) -> dict[str, Term]:
        speaker = self.speaker(batch)
        forced = self.model(
            batch["ids"], batch["id_lengths"], batch["mel"], batch["mel_lengths"], mode=mode, speaker=speaker
        )
        return tacotron_terms(self.model, forced, Targets(batch["mel"], batch.get("linear"), batch["id_lengths"]))

    def optimizer_groups(self) -> list[Group]:
        rate = self.card.settings.stop_learning_rate
        return [Group("decoder/stop/", rate)] if rate else []

    def advice(self, step: int, figures: Mapping[str, float]) -> str | None:
        score = figures["alignment_score"]
        if self._stall_detector.stalled(step, score):
            return (
                f"Alignment has stalled at a score of {score:.2f}, and speech needs over {_ALIGNED}. Check that each "
                "transcript matches its clip and that long silences are trimmed; then try --init_from=bundled, "
                "--tacotron.aligner_weight=0.1, --tacotron.guided_weight=1, or a larger --tacotron.reduction."
            )
        return None
