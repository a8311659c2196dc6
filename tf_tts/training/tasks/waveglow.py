"""Training a WaveGlow."""

import tensorflow as tf

from tf_tts.audio import sinusoids, whitening
from tf_tts.data.pipeline import Batch
from tf_tts.data.prepared import PreparedData
from tf_tts.models.mode import Mode, site_seed
from tf_tts.models.pitch_finder import pitch_terms
from tf_tts.models.terms import Term
from tf_tts.models.waveglow.model import waveglow_terms
from tf_tts.packs.card import ModelCard
from tf_tts.training.clip_pitch import ClipPitch
from tf_tts.training.optimizer import Group
from tf_tts.training.tasks.vocoder import VocoderTask


class WaveGlowTask(VocoderTask):
    compiles_parts = True

    def __init__(self, card: ModelCard, data: PreparedData) -> None:
        super().__init__(card, data)
        self._pitch = ClipPitch(card.audio)

    def optimizer_groups(self) -> list[Group]:
        return [Group("^pitch/")]

    def example(self, clip: Batch, key: tf.Tensor, *, training: bool) -> Batch:
        settings, audio = self.card.settings, self.card.audio
        segment, hop = settings.segment_frames, audio.hop_size
        # With this margin, filtering the crop gives what filtering the whole clip would.
        margin = -(-audio.fft_size // hop)

        def inner(samples: tf.Tensor) -> tf.Tensor:
            return tf.ensure_shape(samples[margin * hop : -margin * hop], [segment * hop])

        mel, waveform = self.crop(clip, key, segment, margin)
        signal = inner(whitening.whiten(waveform, mel, audio) if settings.whiten else waveform)
        if settings.noise:
            signal += tf.random.stateless_normal([segment * hop], site_seed(key, "noise"), stddev=settings.noise)
        example = {"signal": signal, "mel": mel[margin:-margin]}
        if settings.harmonics_hz:
            pitch = self._cropped_pitch(clip, key, margin)
            harmonics = sinusoids.measured(waveform, pitch, settings.harmonics_hz, audio)
            example |= {"pitch": pitch[margin:-margin], "harmonics": inner(harmonics)}
        return example

    def _cropped_pitch(self, clip: Batch, key: tf.Tensor, margin: int) -> tf.Tensor:
        """[frames, 2] for the frames that `crop` gives. Those beyond the clip are unvoiced."""
        track, frames = self._pitch(clip), self.card.settings.segment_frames
        wanted = self.crop_start(clip, key, frames) + tf.range(-margin, frames + margin)
        inside = tf.clip_by_value(wanted, 0, tf.shape(track)[0] - 1)
        hz, voiced = tf.unstack(tf.gather(track, inside), axis=1)
        return tf.stack([hz, tf.where(wanted == inside, voiced, 0.0)], axis=1)

    def terms(self, batch: Batch, mode: Mode) -> dict[str, Term]:
        latent = self.model(batch["signal"], batch["mel"], mode=mode, harmonics=batch.get("harmonics"))
        terms = waveglow_terms(latent, self.card.settings.training_sigma)
        if self.card.settings.harmonics_hz:
            terms |= pitch_terms(self.model.find_pitch(batch["mel"], mode), batch["pitch"])
        return terms
