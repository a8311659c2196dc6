"""Training a WaveGlow."""

import functools
from collections.abc import Iterator

import tensorflow as tf

from tf_tts.audio import spectrogram, whitening
from tf_tts.data.pipeline import Batch
from tf_tts.errors import UserError
from tf_tts.inference.options import SynthesisOptions
from tf_tts.inference.player import MelPlayer
from tf_tts.inference.vocoders import Spectra, WaveGlowVocoder
from tf_tts.models.mode import Mode, site_seed
from tf_tts.models.terms import Term
from tf_tts.models.waveglow.model import waveglow_terms
from tf_tts.training.stages import Stage
from tf_tts.training.task import Sample, Task


class WaveGlowTask(Task):
    def check_stage(self, stage: Stage) -> None:
        if stage.reduction:
            raise UserError("WaveGlow has no r. Leave that field of --stages empty, as in 2000::1e-4:24.")

    def example(self, clip: Batch, key: tf.Tensor, *, training: bool) -> Batch:
        """A random crop: `mel` [segment, mels] and `signal` [segment * hop]."""
        settings, audio = self.card.settings, self.card.audio
        segment, hop, frames = settings.segment_frames, audio.hop_size, tf.shape(clip["mel"])[0]
        start = tf.random.stateless_uniform(
            [], site_seed(key, "crop"), 0, tf.maximum(frames - segment, 0) + 1, tf.int32
        )
        # With this margin, whitening the crop gives what whitening the whole clip would.
        margin = -(-audio.fft_size // hop)
        wide = segment + 2 * margin
        mel = tf.pad(clip["mel"], [[margin, wide], [0, 0]], constant_values=spectrogram.silence(audio))
        mel = mel[start : start + wide]
        signal = tf.pad(clip["audio"], [[margin * hop, (wide + 1) * hop]])[start * hop : (start + wide) * hop]
        if settings.whiten:
            signal = whitening.whiten(signal, mel, audio)
        signal = tf.ensure_shape(signal[margin * hop : -margin * hop], [segment * hop])
        if settings.noise:
            signal += tf.random.stateless_normal([segment * hop], site_seed(key, "noise"), stddev=settings.noise)
        return {"signal": signal, "mel": tf.ensure_shape(mel[margin:-margin], [segment, audio.mel_bins])}

    def counts(self, batch: Batch) -> dict[str, tf.Tensor]:
        return {"samples": tf.cast(tf.size(batch["signal"]), tf.float32)}

    def terms(self, batch: Batch, mode: Mode) -> dict[str, Term]:
        return waveglow_terms(self.model(batch["signal"], batch["mel"], mode=mode), self.card.settings.training_sigma)

    @functools.cached_property
    def _player(self) -> MelPlayer:
        return MelPlayer(WaveGlowVocoder(self.model, learning=True))

    def samples(self, clip: Batch) -> Iterator[Sample]:
        # The denoiser would hide what the model itself gets wrong.
        waveform = self._player.play(Spectra(clip["mel"].numpy()), SynthesisOptions(denoise=0.0))
        mel = spectrogram.log_mel(waveform, self.card.audio).numpy()[:-1]
        yield Sample("vocoded", clip["text"].numpy().decode(), waveform, mel)
