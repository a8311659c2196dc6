"""Vocoders behind one interface: log-mels [T, mels] to [T * hop] samples, in TensorFlow ops."""

from typing import Any, NamedTuple, Protocol

import tensorflow as tf

from tf_tts.audio import spectrogram, stft, whitening
from tf_tts.audio.griffin_lim import griffin_lim, sharpen
from tf_tts.audio.settings import AudioSettings
from tf_tts.errors import UserError
from tf_tts.inference.options import SynthesisOptions
from tf_tts.models.mode import site_seed
from tf_tts.models.waveglow.model import WaveGlow

_BIAS_FRAMES = 88  # NVIDIA's choice


class Spectra(NamedTuple):
    mel: Any  # [T, mels]
    linear: Any = None  # log STFT magnitudes [T, bins], from a voice that predicts them


class VocoderControls(NamedTuple):
    key: tf.Tensor  # int64 [2]
    sigma: tf.Tensor
    denoise: tf.Tensor


def _controls(seed: int, sigma: float = 0.0, denoise: float = 0.0) -> VocoderControls:
    key = site_seed(tf.constant([seed, 0], tf.int64), "vocoder")
    return VocoderControls(key, tf.constant(sigma, tf.float32), tf.constant(denoise, tf.float32))


class Vocoder(Protocol):
    audio: AudioSettings

    @property
    def variables(self) -> list[tf.Variable]: ...

    def controls(self, options: SynthesisOptions) -> VocoderControls: ...

    def __call__(self, spectra: Spectra, controls: VocoderControls) -> tf.Tensor: ...


class GriffinLim:
    def __init__(self, audio: AudioSettings) -> None:
        self.audio = audio
        self.variables: list[tf.Variable] = []

    def controls(self, options: SynthesisOptions) -> VocoderControls:
        for name in ("sigma", "denoise"):
            if getattr(options, name) is not None:
                raise UserError(f"--{name} does nothing for Griffin-Lim. Leave it out, or name a WaveGlow --vocoder.")
        return _controls(options.seed)

    def __call__(self, spectra: Spectra, controls: VocoderControls) -> tf.Tensor:
        mel, linear = spectra
        magnitudes = spectrogram.mel_to_magnitudes(mel, self.audio) if linear is None else tf.exp(linear)
        return griffin_lim(sharpen(magnitudes), self.audio, controls.key)


class WaveGlowVocoder:
    def __init__(self, model: WaveGlow) -> None:
        self.model, self.audio = model, model.audio
        self._bias = tf.Variable(tf.zeros([self.audio.fft_bins]), trainable=False)
        self._bias_is_current = False

    @property
    def variables(self) -> list[tf.Variable]:
        return [*self.model.named_weights().values(), self._bias]

    def controls(self, options: SynthesisOptions) -> VocoderControls:
        settings = self.model.settings
        denoise = settings.denoise if options.denoise is None else options.denoise
        if denoise and not self._bias_is_current:
            self._measure_bias()
        return _controls(options.seed, settings.sigma if options.sigma is None else options.sigma, denoise)

    def __call__(self, spectra: Spectra, controls: VocoderControls) -> tf.Tensor:
        mel = spectra.mel
        noise = tf.random.stateless_normal([1, tf.shape(mel)[0] * self.audio.hop_size], controls.key, alg="philox")
        signal = self.model.invert(controls.sigma * noise, mel[None])[0]
        signal = tf.cond(controls.denoise > 0, lambda: self._denoise(signal, controls.denoise), lambda: signal)
        return whitening.colour(signal, mel, self.audio) if self.model.settings.whiten else signal

    def _measure_bias(self) -> None:
        """The spectrum of the hum that the model makes from no noise and an all-zero mel."""
        mel = tf.zeros([1, _BIAS_FRAMES, self.audio.mel_bins])
        hum = self.model.invert(tf.zeros([1, _BIAS_FRAMES * self.audio.hop_size]), mel)[0]
        self._bias.assign(stft.magnitude(stft.stft(hum, self.audio, "REFLECT"))[0])
        self._bias_is_current = True

    def _denoise(self, signal: tf.Tensor, strength: tf.Tensor) -> tf.Tensor:
        spectrum = stft.stft(signal, self.audio)
        gain = tf.nn.relu(1 - strength * self._bias / (stft.magnitude(spectrum) + 1e-12))
        return stft.inverse_stft(stft.scale(spectrum, gain), self.audio)
