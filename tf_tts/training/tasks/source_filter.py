"""Training the source-filter vocoder, against spectrogram discriminators."""

import numpy as np
import tensorflow as tf

from tf_tts.data.pipeline import Batch
from tf_tts.data.prepared import PreparedData
from tf_tts.models.adversarial.losses import adversarial_terms
from tf_tts.models.adversarial.spectrograms import SpectrogramDiscriminators, band_distance, magnitudes
from tf_tts.models.mode import Mode, site_seed
from tf_tts.models.pitch_finder import pitch_terms
from tf_tts.models.terms import Term
from tf_tts.packs.card import ModelCard
from tf_tts.training.clip_pitch import ClipPitch
from tf_tts.training.optimizer import Group
from tf_tts.training.tasks.vocoder import VocoderTask

_LOG_GAINS = (-1.0, 0.5)
_MOST_BLUR = 1.3  # frames


class SourceFilterTask(VocoderTask):
    """The generator's pulses are locked to the recording's, so that short windows can compare the two."""

    discriminators: SpectrogramDiscriminators

    def __init__(self, card: ModelCard, data: PreparedData) -> None:
        super().__init__(card, data)
        self.discriminators = SpectrogramDiscriminators(card.audio, card.settings.discriminator_channels)
        self._pitch = ClipPitch(card.audio, with_phase=True)
        self._margin = self.model.filter_reach + 2  # and half of the longest window that judges it

    def optimizer_groups(self) -> list[Group]:
        return [Group("^pitch/")]

    def example(self, clip: Batch, key: tf.Tensor, *, training: bool) -> Batch:
        audio, frames, margin = self.card.audio, self.card.settings.segment_frames, self._margin
        (mel, signal), wide, track = self.crop(clip, key, frames, margin), frames + 2 * margin, self._pitch(clip)
        wanted = self.crop_start(clip, key, frames) - margin + tf.range(wide + 1)
        inside = tf.clip_by_value(wanted, 0, tf.shape(track)[0] - 1)
        hz, voiced, cycles = tf.unstack(tf.ensure_shape(tf.gather(track, inside), [wide + 1, 3]), axis=1)
        beyond = tf.cast(wanted - inside, tf.float64)
        cycles += beyond * hz / audio.frames_per_second
        pitch = tf.stack([hz, voiced * tf.cast(beyond == 0, tf.float64)], axis=1)[:-1]
        if training:
            mel, signal = self._vary(mel, signal, key)
        return {
            "mel": mel,
            "signal": signal,
            "pitch": tf.cast(pitch, tf.float32),
            "phase": self._phase(hz, cycles),
            "noise": tf.random.stateless_normal([wide * audio.hop_size], site_seed(key, "noise")),
        }

    def _phase(self, hz: tf.Tensor, cycles: tf.Tensor) -> tf.Tensor:
        """From each frame's pitch and phase, [T + 1], to each sample's phase [T, hop]."""
        audio = self.card.audio
        ramp = np.arange(audio.hop_size, dtype=np.float32) / audio.hop_size
        bend = (hz[1:] - hz[:-1]) / audio.frames_per_second / 2
        start, advance, bend = (
            tf.cast(x, tf.float32)[:, None] for x in (cycles[:-1] % 1, cycles[1:] - cycles[:-1], bend)
        )
        return start + advance * ramp + bend * (ramp**2 - ramp)

    def _vary(self, mel: tf.Tensor, signal: tf.Tensor, key: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        gain, chance, blur = tf.unstack(tf.random.stateless_uniform([3], site_seed(key, "vary")))
        if self.card.audio.scale == "log":
            gain = _LOG_GAINS[0] + gain * (_LOG_GAINS[1] - _LOG_GAINS[0])
            mel, signal = tf.maximum(mel + gain, self.card.audio.silence), signal * tf.exp(gain)
        if share := self.card.settings.blur:
            steps = np.arange(mel.shape[0], dtype=np.float32)
            bells = tf.nn.softmax(-0.5 * tf.square((steps[:, None] - steps) / (_MOST_BLUR * (0.4 + 0.6 * blur))))
            mel = tf.where(chance < share, bells @ mel, mel)
        return mel, signal

    def terms(self, batch: Batch, mode: Mode) -> dict[str, Term]:
        settings, audio, margin = self.card.settings, self.card.audio, self._margin
        envelope = self.model.envelope(batch["mel"], batch["pitch"][:, :, 0])
        envelope.set_shape(batch["mel"].shape)
        signal = self.model(envelope, batch["pitch"], batch["phase"], batch["noise"], mode=mode)
        signal = tf.reshape(signal, [-1, batch["signal"].shape[1]])
        real, generated = (magnitudes(x, audio, margin) for x in (batch["signal"], signal))
        terms = {"bands": Term(band_distance(real, generated, audio), "examples", 1)}
        terms |= pitch_terms(self.model.find_pitch(batch["mel"], mode), batch["pitch"])
        # The discriminators keep changing, so their opinion cannot rank checkpoints.
        if (weight := settings.adversarial_weight) and mode.training:
            outputs = [self.discriminators(x, envelope[:, margin : 1 - margin], mode=mode) for x in (real, generated)]
            terms |= adversarial_terms(outputs[0], outputs[1], weight, weight * settings.feature_weight)
        return terms
