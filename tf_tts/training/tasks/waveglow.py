"""Training a WaveGlow."""

import tensorflow as tf

from tf_tts.audio import whitening
from tf_tts.data.pipeline import Batch
from tf_tts.models.mode import Mode, site_seed
from tf_tts.models.terms import Term
from tf_tts.models.waveglow.model import waveglow_terms
from tf_tts.training.tasks.vocoder import VocoderTask


class WaveGlowTask(VocoderTask):
    compiles_parts = True

    def example(self, clip: Batch, key: tf.Tensor, *, training: bool) -> Batch:
        settings, audio = self.card.settings, self.card.audio
        segment, hop = settings.segment_frames, audio.hop_size
        # With this margin, whitening the crop gives what whitening the whole clip would.
        margin = -(-audio.fft_size // hop)
        mel, signal = self.crop(clip, key, segment, margin)
        if settings.whiten:
            signal = whitening.whiten(signal, mel, audio)
        signal = tf.ensure_shape(signal[margin * hop : -margin * hop], [segment * hop])
        if settings.noise:
            signal += tf.random.stateless_normal([segment * hop], site_seed(key, "noise"), stddev=settings.noise)
        return {"signal": signal, "mel": mel[margin:-margin]}

    def terms(self, batch: Batch, mode: Mode) -> dict[str, Term]:
        return waveglow_terms(self.model(batch["signal"], batch["mel"], mode=mode), self.card.settings.training_sigma)
