"""Vocoders behind one interface: log-mels [T, mels] to [T * hop] samples, in TensorFlow ops."""

import math
import re
from typing import Any, NamedTuple, Protocol

import tensorflow as tf

from tf_tts.audio import harmonic, spectrogram, stft, whitening
from tf_tts.audio.correction import correct
from tf_tts.audio.griffin_lim import griffin_lim, random_phase, sharpen
from tf_tts.audio.settings import AudioSettings
from tf_tts.errors import UserError
from tf_tts.inference.options import SynthesisOptions
from tf_tts.models.mode import site_seed
from tf_tts.models.tacotron.settings import GRIFFIN_LIM
from tf_tts.models.waveglow.model import WaveGlow

MAX_MEL_FRAMES, MAX_MEL_VALUE = 20_000, 20.0
_BIAS_FRAMES = 88  # NVIDIA's choice


class Spectra(NamedTuple):
    mel: Any  # [T, mels]
    linear: Any = None  # log STFT magnitudes [T, bins], from a voice that predicts them


class VocoderControls(NamedTuple):
    key: tf.Tensor  # int64 [2]
    sigma: tf.Tensor
    denoise: tf.Tensor


def vocoder_key(seed: tf.Tensor | int) -> tf.Tensor:
    return site_seed(tf.stack([tf.cast(seed, tf.int64), 0]), "vocoder")


def _controls(seed: int, sigma: float = 0.0, denoise: float = 0.0) -> VocoderControls:
    return VocoderControls(vocoder_key(seed), tf.constant(sigma, tf.float32), tf.constant(denoise, tf.float32))


def _noise(key: tf.Tensor, first: tf.Tensor | int, frames: tf.Tensor, hop: int) -> tf.Tensor:
    """Standard normal [frames, hop]. A frame's draws depend only on the key and on its index, counted from `first`."""
    counts = math.ceil(hop / 4)  # each of Philox's counts gives four draws
    scrambled, counter = tf.raw_ops.StatelessRandomGetKeyCounter(seed=key)
    counter = tf.stack([tf.cast(first * counts, tf.uint64), counter[1]])
    return tf.raw_ops.StatelessRandomNormalV2(
        shape=[frames, 4 * counts], key=scrambled, counter=counter, alg=tf.random.Algorithm.PHILOX.value
    )[:, :hop]


class Vocoder(Protocol):
    audio: AudioSettings
    reach: int | None  # how many frames to either side a frame's audio depends on, or None for all

    @property
    def variables(self) -> list[tf.Variable]: ...

    def controls(self, options: SynthesisOptions) -> VocoderControls: ...

    def __call__(self, spectra: Spectra, controls: VocoderControls, first: tf.Tensor | int = 0) -> tf.Tensor:
        """`first` is the index of these frames' first in their sentence."""


class _Untrained:
    def __init__(self, audio: AudioSettings) -> None:
        self.audio = audio
        self.reach: int | None = None
        self.variables: list[tf.Variable] = []

    def controls(self, options: SynthesisOptions) -> VocoderControls:
        for name in ("sigma", "denoise"):
            if getattr(options, name) is not None:
                raise UserError(f"--{name} does nothing without WaveGlow. Leave it out, or name a WaveGlow --vocoder.")
        return _controls(options.seed)


class GriffinLim(_Untrained):
    def __call__(self, spectra: Spectra, controls: VocoderControls, first: tf.Tensor | int = 0) -> tf.Tensor:
        return self.from_phase(spectra, random_phase(tf.shape(spectra.mel)[0], self.audio, controls.key))

    def from_phase(self, spectra: Spectra, phase: tf.Tensor) -> tf.Tensor:
        mel, linear = spectra
        magnitudes = spectrogram.mel_to_magnitudes(mel, self.audio) if linear is None else tf.exp(linear)
        return griffin_lim(sharpen(magnitudes), self.audio, phase)


class Harmonic(_Untrained):
    def __call__(self, spectra: Spectra, controls: VocoderControls, first: tf.Tensor | int = 0) -> tf.Tensor:
        noise = _noise(controls.key, first, tf.shape(spectra.mel)[0], self.audio.hop_size)
        return harmonic.synthesize(spectra.mel, self.audio, tf.reshape(noise, [-1]))


def untrained_vocoder(name: str, audio: AudioSettings) -> Vocoder:
    return GriffinLim(audio) if name == GRIFFIN_LIM else Harmonic(audio)


class WaveGlowVocoder:
    def __init__(self, model: WaveGlow, *, learning: bool = False) -> None:
        """Unless it is `learning`, a model's weights are folded now, and later changes to them are not heard."""
        self.model, self.audio, weights = model, model.audio, model.named_weights()
        self._networks = [] if learning else model.fold()
        self._weights = [weight for network in self._networks for weight in network.freeze()]
        self._weights += [w for name, w in weights.items() if learning or not re.match(r"flow_\d+/.*/", name)]
        # The denoiser, the colouring and each correction take an STFT and its inverse.
        filters = 1 + model.settings.whiten + model.settings.corrections
        filtering = filters * math.ceil(self.audio.window_size / self.audio.hop_size)
        self.reach = None if model.reach is None else model.reach + filtering
        self._bias = tf.Variable(tf.zeros([self.audio.fft_bins]), trainable=False)
        self._bias_is_current = False

    @property
    def variables(self) -> list[tf.Variable]:
        return [*self._weights, self._bias]

    def controls(self, options: SynthesisOptions) -> VocoderControls:
        settings = self.model.settings
        denoise = settings.denoise if options.denoise is None else options.denoise
        if denoise and not self._bias_is_current:
            self._measure_bias()
        return _controls(options.seed, settings.sigma if options.sigma is None else options.sigma, denoise)

    def __call__(self, spectra: Spectra, controls: VocoderControls, first: tf.Tensor | int = 0) -> tf.Tensor:
        mel = spectra.mel
        noise = _noise(controls.key, first, tf.shape(mel)[0], self.audio.hop_size)
        signal = self.model.invert(controls.sigma * noise[None], mel[None], self._networks)[0]
        return self.finish(signal, mel, controls.denoise)

    def finish(self, signal: tf.Tensor, mel: tf.Tensor, denoise: tf.Tensor) -> tf.Tensor:
        """From what the flows give to the waveform."""
        signal = tf.cond(denoise > 0, lambda: self._denoise(signal, denoise), lambda: signal)
        waveform = whitening.colour(signal, mel, self.audio) if self.model.settings.whiten else signal
        for _ in range(self.model.settings.corrections):
            waveform = correct(waveform, mel, self.audio)
        return waveform

    def _measure_bias(self) -> None:
        """The spectrum of the hum that the model makes from no noise and an all-zero mel."""
        mel = tf.zeros([1, _BIAS_FRAMES, self.audio.mel_bins])
        hum = self.model.invert(tf.zeros([1, _BIAS_FRAMES * self.audio.hop_size]), mel, self._networks)[0]
        self._bias.assign(stft.magnitude(stft.stft(hum, self.audio, "REFLECT"))[0])
        self._bias_is_current = True

    def _denoise(self, signal: tf.Tensor, strength: tf.Tensor) -> tf.Tensor:
        spectrum = stft.stft(signal, self.audio)
        gain = tf.nn.relu(1 - strength * self._bias / (stft.magnitude(spectrum) + 1e-12))
        return stft.inverse_stft(stft.scale(spectrum, gain), self.audio)
