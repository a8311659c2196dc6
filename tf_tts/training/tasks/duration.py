"""Training the duration model."""

from collections.abc import Sequence

import numpy as np
import tensorflow as tf

from tf_tts.data.pipeline import Batch
from tf_tts.data.prepared import Entry, PreparedData
from tf_tts.errors import UserError
from tf_tts.models.adversarial.envelopes import JUDGED_FRAMES, EnvelopeDiscriminators
from tf_tts.models.duration.cloning import ReferenceSpeakers
from tf_tts.models.duration.losses import Recordings, analyser_terms, duration_terms, teacher_force
from tf_tts.models.duration.speakers import SpeakerProfiles
from tf_tts.models.mode import Mode
from tf_tts.models.terms import Term
from tf_tts.packs.card import ModelCard
from tf_tts.training.clip_embeddings import ClipEmbeddings
from tf_tts.training.clip_pitch import ClipPitch
from tf_tts.training.references import References
from tf_tts.training.stages import Stage
from tf_tts.training.survey import room_noise, speaker_means, usual_log_hz
from tf_tts.training.tasks.voice import VoiceTask


class DurationTask(VoiceTask):
    clips_to_repay_compiling = 600
    discriminators: EnvelopeDiscriminators

    def __init__(self, card: ModelCard, data: PreparedData, clip_embeddings: ClipEmbeddings | None = None) -> None:
        by_reference = card.settings.takes_reference  # and so not by a clip's own embedding
        super().__init__(card, data, None if by_reference else clip_embeddings)
        self._references = References(data, clip_embeddings) if by_reference and clip_embeddings else None
        self.discriminators = EnvelopeDiscriminators(card.audio)
        self._pitch = ClipPitch(card.audio)
        self.model.statistics.log_hz.assign(log_hz := usual_log_hz(data))
        if self._references:
            self.model.speakers.dry_room.assign(self._references.dry_room)
        else:
            self.model.statistics.noise.assign(room_noise(data))
        if isinstance(self.model.speakers, SpeakerProfiles):
            means = np.array([speaker_means(data, name) for name in card.speakers.names])
            self.model.speakers.means.assign((means - np.append(data.mel_mean, log_hz)).astype(np.float32))

    def check_stage(self, stage: Stage) -> None:
        if stage.reduction:
            raise UserError("A duration model has no r. Leave that field of --stages empty, as in 2000::1e-4:24.")

    def padding(self, entries: Sequence[Entry]) -> dict[str, int]:
        padded = super().padding(entries)
        return padded | dict.fromkeys(["pitch", "noisy_mel"] if self._references else ["pitch"], padded["mel"])

    def example(self, clip: Batch, key: tf.Tensor, *, training: bool) -> Batch:
        judged = (self.crop_start(clip, key, JUDGED_FRAMES) + tf.range(JUDGED_FRAMES)) % tf.shape(clip["mel"])[0]
        example = super().example(clip, key, training=training) | {"pitch": self._pitch(clip), "judged": judged}
        return example | self._references(clip, key, training=training) if self._references else example

    def counts(self, batch: Batch) -> dict[str, tf.Tensor]:
        lengths = {
            "frames": batch["mel_lengths"],
            "symbols": batch["id_lengths"],
            "examples": tf.ones_like(batch["id_lengths"]),
        }
        return {unit: tf.cast(tf.reduce_sum(each), tf.float32) for unit, each in lengths.items()}

    def terms(self, batch: Batch, mode: Mode) -> dict[str, Term]:
        recordings = Recordings(*(batch[name] for name in Recordings._fields))
        vectors = self._vectors_of_references(batch, mode) if self._references else self.speaker(batch)
        forced = teacher_force(self.model, recordings, vectors, mode)
        terms = duration_terms(self.model, forced, recordings)
        if self._references:
            terms |= analyser_terms(self.model.speakers.analyser, batch["noisy_mel"], forced, recordings, mode)
        if (weight := self.card.settings.adversarial_weight) and mode.training:
            real, generated, pitch = (
                tf.ensure_shape(tf.gather(x, batch["judged"], batch_dims=1), [None, JUDGED_FRAMES, x.shape[2]])
                for x in (batch["mel"], forced.decoded.mel, batch["pitch"])
            )
            terms |= self.discriminators.terms(real, generated, pitch[:, :, 0], weight, mode)
        return terms

    def _vectors_of_references(self, batch: Batch, mode: Mode) -> tf.Tensor:
        speakers: ReferenceSpeakers = self.model.speakers
        present = tf.sequence_mask(tf.cast(batch["reference_lengths"], tf.int32), batch["reference"].shape[1])
        profile, _ = speakers.analyser.profile(batch["reference"], present, mode)
        return tf.concat([batch["embedding"], speakers.flatten(profile, batch["room"])], axis=1)
