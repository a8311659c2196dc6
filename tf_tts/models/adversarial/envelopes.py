"""Judging a voice's mel envelopes. An absolute error alone gives the mean of all likely ones, which is a blur."""

import numpy as np
import tensorflow as tf

from tf_tts.audio import harmonic_comb, smoothing
from tf_tts.audio.settings import AudioSettings
from tf_tts.models.adversarial.losses import DiscriminatorOutput, adversarial_terms
from tf_tts.models.adversarial.patches import PatchDiscriminator
from tf_tts.models.layers import Module, project
from tf_tts.models.mode import Mode
from tf_tts.models.terms import Term
from tf_tts.store.weights import DISCRIMINATOR

JUDGED_FRAMES = 120  # in a crop
_PATCHES = ((2, 8), (6, 10))  # frames by bands
_CHANNELS = 32
_SMOOTH_FRAMES, _SMOOTH_BANDS = 3.0, 6.0


class EnvelopeDiscriminators(Module):
    """They see what the vocoder does, with no harmonics, as detail about a smoothed copy."""

    def __init__(self, audio: AudioSettings) -> None:
        super().__init__(DISCRIMINATOR)
        self._audio, mels = audio, audio.mel_bins
        self.members = [
            PatchDiscriminator(f"patches_{index}", mels, (frames, min(bands, mels)), _CHANNELS)
            for index, (frames, bands) in enumerate(_PATCHES)
        ]

    def call(self, mel: tf.Tensor, hz: tf.Tensor, *, mode: Mode) -> list[DiscriminatorOutput]:
        """Of crops [B, T, mels] of one known length, at pitches [B, T]."""
        audio, (_, frames, mels) = self._audio, mel.shape
        levels = harmonic_comb.bounded_levels(tf.reshape(mel, [-1, mels]), audio)
        envelope = tf.reshape(harmonic_comb.remove(levels, tf.reshape(hz, [-1]), audio), [-1, frames, mels])
        over_time, over_bands = (
            smoothing.along(np.arange(size), deviation).astype(np.float32)
            for size, deviation in ((frames, _SMOOTH_FRAMES), (mels, _SMOOTH_BANDS))
        )
        smooth = project(tf.einsum("btm,tu->bum", envelope, over_time), over_bands)
        detail, level = (tf.cast(x, mode.dtype) for x in (2 * (envelope - smooth), smooth / 2 + 1))
        return [member(detail, level) for member in self.members]

    def terms(self, real: tf.Tensor, generated: tf.Tensor, hz: tf.Tensor, weight: float, mode: Mode) -> dict[str, Term]:
        return adversarial_terms(self(real, hz, mode=mode), self(generated, hz, mode=mode), weight, weight)
