"""Training the duration model."""

from collections.abc import Sequence

import numpy as np
import tensorflow as tf

from tf_tts.data.pipeline import Batch
from tf_tts.data.prepared import Entry, PreparedData
from tf_tts.errors import UserError
from tf_tts.models.adversarial.envelopes import EnvelopeDiscriminators
from tf_tts.models.adversarial.losses import adversarial_terms
from tf_tts.models.duration.losses import Recordings, duration_terms, teacher_force
from tf_tts.models.duration.speakers import SpeakerProfiles
from tf_tts.models.mode import Mode
from tf_tts.models.terms import Term
from tf_tts.packs.card import ModelCard
from tf_tts.training.clip_embeddings import ClipEmbeddings
from tf_tts.training.clip_pitch import ClipPitch
from tf_tts.training.stages import Stage
from tf_tts.training.survey import room_noise, speaker_means, usual_log_hz
from tf_tts.training.tasks.voice import VoiceTask

_JUDGED = 120  # frames of each clip that the discriminators see


class DurationTask(VoiceTask):
    discriminators: EnvelopeDiscriminators

    def __init__(self, card: ModelCard, data: PreparedData, clip_embeddings: ClipEmbeddings | None = None) -> None:
        super().__init__(card, data, clip_embeddings)
        self.discriminators = EnvelopeDiscriminators(card.audio)
        self._pitch = ClipPitch(card.audio)
        self.model.statistics.log_hz.assign(log_hz := usual_log_hz(data))
        self.model.statistics.noise.assign(room_noise(data))
        if isinstance(self.model.speakers, SpeakerProfiles):
            means = np.array([speaker_means(data, name) for name in card.speakers.names])
            self.model.speakers.means.assign((means - np.append(data.mel_mean, log_hz)).astype(np.float32))

    def check_stage(self, stage: Stage) -> None:
        if stage.reduction:
            raise UserError("A duration model has no r. Leave that field of --stages empty, as in 2000::1e-4:24.")

    def padding(self, entries: Sequence[Entry]) -> dict[str, int]:
        padded = super().padding(entries)
        return padded | {"pitch": padded["mel"]}

    def example(self, clip: Batch, key: tf.Tensor, *, training: bool) -> Batch:
        judged = (self.crop_start(clip, key, _JUDGED) + tf.range(_JUDGED)) % tf.shape(clip["mel"])[0]
        return super().example(clip, key, training=training) | {"pitch": self._pitch(clip), "judged": judged}

    def counts(self, batch: Batch) -> dict[str, tf.Tensor]:
        lengths = {
            "frames": batch["mel_lengths"],
            "symbols": batch["id_lengths"],
            "examples": tf.ones_like(batch["id_lengths"]),
        }
        return {unit: tf.cast(tf.reduce_sum(each), tf.float32) for unit, each in lengths.items()}

    def terms(self, batch: Batch, mode: Mode) -> dict[str, Term]:
        recordings = Recordings(*(batch[name] for name in Recordings._fields))
        forced = teacher_force(self.model, recordings, self.speaker(batch), mode)
        terms = duration_terms(self.model, forced, recordings)
        if (weight := self.card.settings.adversarial_weight) and mode.training:
            real, generated, pitch = (
                tf.ensure_shape(tf.gather(x, batch["judged"], batch_dims=1), [None, _JUDGED, x.shape[2]])
                for x in (batch["mel"], forced.decoded.mel, batch["pitch"])
            )
            outputs = [self.discriminators(mel, pitch[:, :, 0], mode=mode) for mel in (real, generated)]
            terms |= adversarial_terms(outputs[0], outputs[1], weight, weight)
        return terms
