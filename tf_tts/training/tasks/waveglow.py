"""Training a WaveGlow: by likelihood and, in a later stage, by how its samples sound."""

import tensorflow as tf

from tf_tts.audio import sinusoids, spectrogram, stft, whitening
from tf_tts.data.pipeline import Batch
from tf_tts.data.prepared import PreparedData
from tf_tts.models.adversarial.losses import adversarial_terms
from tf_tts.models.adversarial.spectrograms import SpectrogramDiscriminators, band_distance, magnitudes
from tf_tts.models.mode import Mode, site_seed
from tf_tts.models.pitch_finder import pitch_terms
from tf_tts.models.terms import Term
from tf_tts.models.waveglow.model import waveglow_terms
from tf_tts.packs.card import ModelCard
from tf_tts.training.clip_pitch import ClipPitch
from tf_tts.training.optimizer import Group
from tf_tts.training.tasks.vocoder import VocoderTask

_DISCRIMINATOR_CHANNELS = 64
_FEATURE_WEIGHT = 2.0  # relative to the adversarial term, as in HiFi-GAN


class WaveGlowTask(VocoderTask):
    compiles_parts = True

    def __init__(self, card: ModelCard, data: PreparedData) -> None:
        super().__init__(card, data)
        # With this margin, whitening a crop gives what whitening the whole clip would.
        self._filter_reach = -(-card.audio.fft_size // card.audio.hop_size)
        # Samples are not judged where that filter, or the longest window that judges them, reaches past the crop.
        self._unjudged = self._filter_reach + 2 if card.settings.spectral_weight else 0
        if card.settings.adversarial_weight:
            self.discriminators = SpectrogramDiscriminators(card.audio, _DISCRIMINATOR_CHANNELS)
        self._pitch = ClipPitch(card.audio)

    def optimizer_groups(self) -> list[Group]:
        return [Group("^pitch/")]

    def example(self, clip: Batch, key: tf.Tensor, *, training: bool) -> Batch:
        settings, audio, margin = self.card.settings, self.card.audio, self._filter_reach
        mel, waveform = self.crop(clip, key, settings.segment_frames, self._unjudged + margin)
        signal = whitening.whiten(waveform, mel, audio) if settings.whiten else waveform
        inner = slice(margin * audio.hop_size, -margin * audio.hop_size)
        shape = waveform[inner].shape
        example = {"signal": tf.ensure_shape(signal[inner], shape), "mel": mel[margin:-margin]}
        if settings.noise:
            example["signal"] += tf.random.stateless_normal(shape, site_seed(key, "noise"), stddev=settings.noise)
        if settings.harmonics_hz:
            pitch = self._cropped_pitch(clip, key, self._unjudged + margin)
            harmonics = sinusoids.measured(waveform, pitch, settings.harmonics_hz, audio)
            example |= {"pitch": pitch[margin:-margin], "harmonics": tf.ensure_shape(harmonics[inner], shape)}
        if settings.spectral_weight:
            latent = tf.random.stateless_normal(shape, site_seed(key, "latent"), stddev=settings.sigma)
            example |= {"waveform": waveform[inner], "latent": latent}
        return example

    def _cropped_pitch(self, clip: Batch, key: tf.Tensor, margin: int) -> tf.Tensor:
        """[frames, 2] for the frames that `crop` gives. Those beyond the clip are unvoiced."""
        track, frames = self._pitch(clip), self.card.settings.segment_frames
        wanted = self.crop_start(clip, key, frames) + tf.range(-margin, frames + margin)
        inside = tf.clip_by_value(wanted, 0, tf.shape(track)[0] - 1)
        hz, voiced = tf.unstack(tf.gather(track, inside), axis=1)
        return tf.stack([hz, tf.where(wanted == inside, voiced, 0.0)], axis=1)

    def terms(self, batch: Batch, mode: Mode) -> dict[str, Term]:
        settings, networks = self.card.settings, self.model.tuned_networks(jit=mode.jit)
        mel, harmonics = batch["mel"], batch.get("harmonics")
        latent = self.model(batch["signal"], mel, mode=mode, networks=networks, harmonics=harmonics)
        terms = waveglow_terms(latent, settings.training_sigma)
        if settings.harmonics_hz:
            terms |= pitch_terms(self.model.find_pitch(mel, mode), batch["pitch"])
        if settings.spectral_weight:
            terms |= self._sample_terms(self.model.invert(batch["latent"], mel, networks, harmonics, mode), batch, mode)
        return terms

    def _sample_terms(self, signal: tf.Tensor, batch: Batch, mode: Mode) -> dict[str, Term]:
        """Of the `signal` [B, samples] that synthesis would make."""
        settings, audio, margin, mel = self.card.settings, self.card.audio, self._unjudged, batch["mel"]
        if settings.whiten:
            with stft.by_matmul():  # the gradient of TensorFlow's FFT is slower than this
                signal = whitening.unwhiten(tf.reshape(signal, [-1]), tf.reshape(mel, [-1, audio.mel_bins]), audio)
        waveform = tf.reshape(signal, [-1, batch["waveform"].shape[1]])
        real, generated = (magnitudes(x, audio, margin) for x in (batch["waveform"], waveform))
        terms = {"bands": Term(band_distance(real, generated, audio), "examples", settings.spectral_weight)}
        # The discriminators keep changing, so their opinion cannot rank checkpoints.
        if self.discriminators is not None and mode.training:
            levels = spectrogram.band_levels(mel, audio)[:, margin : 1 - margin] - spectrogram.noise_level(audio)
            outputs = [self.discriminators(x, levels, mode=mode) for x in (real, generated)]
            weight = settings.adversarial_weight
            terms |= adversarial_terms(outputs[0], outputs[1], weight, weight * _FEATURE_WEIGHT)
        return terms
