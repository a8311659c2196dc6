"""Training HiFi-GAN."""

import dataclasses
import math

import tensorflow as tf

from tf_tts.audio import spectrogram
from tf_tts.data.pipeline import Batch
from tf_tts.data.prepared import PreparedData
from tf_tts.models.adversarial.losses import adversarial_terms, sum_of_means
from tf_tts.models.adversarial.spectrograms import row_powers
from tf_tts.models.adversarial.waveforms import WaveformDiscriminators
from tf_tts.models.mode import Mode
from tf_tts.models.terms import Term
from tf_tts.packs.card import ModelCard
from tf_tts.training.tasks.vocoder import VocoderTask


class HifiGanTask(VocoderTask):
    discriminators: WaveformDiscriminators

    def __init__(self, card: ModelCard, data: PreparedData) -> None:
        super().__init__(card, data)
        self.discriminators = WaveformDiscriminators(card.settings.discriminator_channels)

    def example(self, clip: Batch, key: tf.Tensor, *, training: bool) -> Batch:
        return dict(zip(("mel", "signal"), self.crop(clip, key, self.card.settings.segment_frames), strict=True))

    def terms(self, batch: Batch, mode: Mode) -> dict[str, Term]:
        settings, real = self.card.settings, batch["signal"]
        generated = tf.reshape(self.model(batch["mel"], mode=mode), [-1, real.shape[1]])
        error = sum_of_means(tf.abs(self._full_band_mel(real) - self._full_band_mel(generated)))
        terms = {"mel": Term(error, "examples", settings.mel_weight)}
        if mode.training:  # the discriminators keep changing, so their opinion cannot rank checkpoints
            outputs = [self.discriminators(signal, mode=mode) for signal in (real, generated)]
            terms |= adversarial_terms(outputs[0], outputs[1], 1.0, settings.feature_weight)
        return terms

    def _full_band_mel(self, signals: tf.Tensor) -> tf.Tensor:
        audio = dataclasses.replace(self.card.audio, max_hz=self.card.audio.sample_rate / 2, scale="log")
        margin = math.ceil(audio.fft_size / 2 / audio.hop_size)
        powers = row_powers(tf.pad(signals, [[0, 0], [margin * audio.hop_size] * 2]), audio, margin)
        return spectrogram.magnitudes_to_mel(tf.sqrt(powers + 1e-9), audio)
