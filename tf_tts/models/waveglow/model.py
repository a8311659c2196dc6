"""WaveGlow."""

import functools
import math
from collections.abc import Sequence
from typing import NamedTuple

import keras
import tensorflow as tf

from tf_tts.audio import harmonic_comb
from tf_tts.audio.settings import AudioSettings
from tf_tts.models.layers import Dense, Module, Standardizer, like, regroup
from tf_tts.models.mode import Mode
from tf_tts.models.pitch_finder import PitchFinder, PitchLogits
from tf_tts.models.terms import Term
from tf_tts.models.waveglow.backward import TrainedNetworks
from tf_tts.models.waveglow.conditioner import CONDITIONERS
from tf_tts.models.waveglow.flow import Flow, Network
from tf_tts.models.waveglow.settings import WaveGlowSettings
from tf_tts.models.waveglow.upsampler import UPSAMPLERS
from tf_tts.packs.card import ModelCard

_PITCH_CHANNELS = 64
_WHITENED_GAIN = 0.7  # about the level of a whitened voice's harmonics


class Latent(NamedTuple):
    z: tf.Tensor  # [B, T * hop / group, group], early outputs first
    log_determinant: tf.Tensor  # [B]


class WaveGlow(Module):
    """A bijection between a signal [B, T * hop] and noise, given its mels [B, T, mels].

    The signal is the waveform or, with `whiten`, what `audio.whitening` leaves of it.
    With `harmonics_hz`, it is also given `harmonics` [B, T * hop], as `audio.sinusoids` makes them.
    """

    def __init__(self, settings: WaveGlowSettings, audio: AudioSettings, *, networks: bool = True) -> None:
        """Without the couplings' `networks`, which are nearly all of its weights, each call must be given some."""
        super().__init__("waveglow")
        settings.check_audio(audio)
        self.settings, self.audio = settings, audio
        self.statistics = Standardizer(audio.mel_bins)
        self.conditioner = CONDITIONERS[settings.conditioner](audio.mel_bins, settings.conditioner_dim)
        self.upsampler = UPSAMPLERS[settings.upsampler](settings, audio, self.conditioner.output_channels)
        self.flows = [
            Flow(index, settings, self.upsampler.output_channels, network=networks) for index in range(settings.flows)
        ]
        if settings.harmonics_hz:
            self.pitch = PitchFinder(audio, _PITCH_CHANNELS)
            first_gain = _WHITENED_GAIN if settings.whiten else 0.0
            self.harmonic_gain = self.weight("harmonic_gain", [], keras.initializers.Constant(first_gain))
            self.harmonic_input = Dense("harmonic_input", settings.group, self.upsampler.output_channels, zero=True)

    @classmethod
    def from_card(cls, card: ModelCard) -> "WaveGlow":
        return cls(card.settings, card.audio)

    @property
    def reach(self) -> int | None:
        """How many frames of noise and mel to either side a frame's signal depends on, or None for all."""
        if self.conditioner.reach is None:
            return None
        settings = self.settings
        samples = settings.flows * (2**settings.layers - 1) * (settings.conv_width // 2) * settings.group
        return self.conditioner.reach + self.upsampler.reach + math.ceil(samples / self.audio.hop_size)

    def tuned_networks(self, *, jit: bool) -> list[Network]:
        """Each flow's network in its fast form, which follows the weights as they change."""
        shared = TrainedNetworks(self.settings, jit=jit)
        return [functools.partial(shared, flow.named_weights()) for flow in self.flows]

    def find_pitch(self, mel: tf.Tensor, mode: Mode) -> PitchLogits:
        return self.pitch(self.statistics(mel), harmonic_comb.bounded_levels(mel, self.audio), mode=mode)

    def call(
        self,
        signal: tf.Tensor,
        mel: tf.Tensor,
        *,
        mode: Mode,
        harmonics: tf.Tensor | None = None,
        tuned: bool = True,
    ) -> Latent:
        conditioning = self._condition(mel, harmonics, mode)
        networks = self.tuned_networks(jit=mode.jit) if tuned else None
        batch, groups = tf.unstack(tf.shape(conditioning))[:2]
        signal = signal if harmonics is None else signal - self.harmonic_gain * harmonics
        x, early = tf.reshape(signal, [batch, groups, self.settings.group]), []
        log_determinant = tf.cast(groups, tf.float32) * self._mixing_log_determinant()
        for flow, network in self._paired(networks):
            if leaving := x.shape[-1] - flow.mixing.shape[0]:
                early.append(x[..., :leaving])
                x = x[..., leaving:]
            x, log_scale = flow.forward(x, conditioning, network)
            log_determinant += tf.reduce_sum(log_scale, axis=[1, 2])
        return Latent(tf.concat([*early, x], axis=-1), log_determinant)

    def invert(
        self,
        z: tf.Tensor,
        mel: tf.Tensor,
        networks: Sequence[Network] | None = None,
        harmonics: tf.Tensor | None = None,
    ) -> tf.Tensor:
        """`z`, as [B, T * hop] or as `Latent` has it, to the signal. `networks` stand in for the flows' own."""
        conditioning = self._condition(mel, harmonics, Mode())
        x = regroup(z, self.settings.group)
        for flow, network in reversed(self._paired(networks)):
            if left := self.settings.group - flow.mixing.shape[0]:
                x = tf.concat([x[..., :left], flow.invert(x[..., left:], conditioning, network)], axis=-1)
            else:
                x = flow.invert(x, conditioning, network)
        signal = regroup(x, 1)[..., 0]
        return signal if harmonics is None else signal + self.harmonic_gain * harmonics

    def _paired(self, networks: Sequence[Network] | None) -> list[tuple[Flow, Network]]:
        return list(zip(self.flows, networks or [flow.network for flow in self.flows], strict=True))

    def _condition(self, mel: tf.Tensor, harmonics: tf.Tensor | None, mode: Mode) -> tf.Tensor:
        rows = self.upsampler(self.conditioner(tf.cast(self.statistics(mel), mode.dtype), mode=mode))
        if harmonics is None:
            return rows
        return rows + self.harmonic_input(regroup(like(harmonics, rows), self.settings.group))

    def _mixing_log_determinant(self) -> tf.Tensor:
        """The sum of log|det W|, from one Cholesky factorisation of every WᵀW: `slogdet`'s gradient is an SVD."""
        padded = []
        for flow in self.flows:
            size, spare = flow.mixing.shape[0], self.settings.group - flow.mixing.shape[0]
            rest = tf.linalg.diag([0.0] * size + [1.0] * spare)
            padded.append(tf.pad(flow.mixing, [[0, spare], [0, spare]]) + rest)
        matrices = tf.cast(tf.stack(padded), tf.float64)
        roots = tf.linalg.cholesky(tf.matmul(matrices, matrices, transpose_a=True))
        return tf.cast(tf.reduce_sum(tf.math.log(tf.linalg.diag_part(roots))), tf.float32)


def waveglow_terms(latent: Latent, sigma: float) -> dict[str, Term]:
    """The negative log-likelihood of each sample, less a constant, in its two parts."""
    return {
        "prior": Term(tf.reduce_sum(tf.square(latent.z)) / (2 * sigma**2), "samples", 1.0),
        "log_determinant": Term(-tf.reduce_sum(latent.log_determinant), "samples", 1.0),
    }
