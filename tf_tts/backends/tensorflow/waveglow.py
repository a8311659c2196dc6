"""WaveGlow's inverse, and the filters that follow it."""

import functools
import math
import re
from collections.abc import Sequence

import numpy as np
import tensorflow as tf

from tf_tts.audio import stft, whitening
from tf_tts.audio.correction import correct
from tf_tts.backends.tensorflow.tracing import Tensors
from tf_tts.backends.tensorflow.vocoders import Part, VocoderGraph
from tf_tts.models.waveglow.folded import FoldedNetwork
from tf_tts.models.waveglow.model import WaveGlow
from tf_tts.runtime.vocoding import VocoderSpec

_BIAS_FRAMES = 88  # NVIDIA's choice


class WaveGlowGraph(VocoderGraph):
    def __init__(self, model: WaveGlow, *, in_training: bool = False) -> None:
        """The weights are folded now, so later changes to them are not heard, unless the model is `in_training`.

        It then goes without the denoiser, which would hide what the model itself gets wrong.
        """
        self.model, audio, settings, weights = model, model.audio, model.settings, model.named_weights()
        self._networks = [] if in_training else model.fold()
        self._default_denoise = 0.0 if in_training else settings.denoise
        variables = [weight for network in self._networks for weight in network.freeze()]
        variables += [w for name, w in weights.items() if in_training or not re.match(r"flow_\d+/.*/", name)]
        # The denoiser, the colouring and each correction take an STFT and its inverse.
        filtering = (1 + settings.whiten + settings.corrections) * math.ceil(audio.window_size / audio.hop_size)
        reach = None if model.reach is None else model.reach + filtering
        super().__init__(VocoderSpec(reach, "noise", settings.sigma, denoises=True), audio, variables)

    def __call__(self, inputs: Tensors) -> tf.Tensor:
        return self._filter(inputs | self._invert(self._networks, inputs))["audio"]

    def stages(self, *, linear: bool) -> list[dict[str, Part]]:
        # Winograd's sums would magnify the rounding of 8 bits.
        networks = [FoldedNetwork(flow, by_winograd=False) for flow in self.model.flows]
        return [
            {"flows": Part(("mel", "noise"), functools.partial(self._invert, networks), quantizable=True)},
            {
                "denoised_waveform": Part(("mel", "signal", "denoise"), self._filter),
                "waveform": Part(("mel", "signal"), self._filter),
            },
        ]

    def _invert(self, networks: Sequence[FoldedNetwork], inputs: Tensors) -> Tensors:
        return {"signal": self.model.invert(inputs["noise"][None], inputs["mel"][None], networks)[0]}

    def _filter(self, inputs: Tensors) -> Tensors:
        signal, mel = inputs["signal"], inputs["mel"]
        if "denoise" in inputs:
            signal = tf.cond(inputs["denoise"] > 0, lambda: self._denoise(signal, inputs["denoise"]), lambda: signal)
        elif self._default_denoise:
            signal = self._denoise(signal, self._default_denoise)
        waveform = whitening.colour(signal, mel, self.audio) if self.model.settings.whiten else signal
        for _ in range(self.model.settings.corrections):
            waveform = correct(waveform, mel, self.audio)
        return {"audio": waveform}

    @functools.cached_property
    def _bias(self) -> np.ndarray:
        """The spectrum [bins] of the hum that the model makes from no noise and an all-zero mel."""
        with tf.init_scope():
            silent = {
                "mel": tf.zeros([_BIAS_FRAMES, self.audio.mel_bins]),
                "noise": tf.zeros([_BIAS_FRAMES * self.audio.hop_size]),
            }
            hum = self._invert(self._networks, silent)["signal"]
            return stft.magnitude(stft.stft(hum, self.audio, "REFLECT"))[0].numpy()

    def _denoise(self, signal: tf.Tensor, strength: tf.Tensor | float) -> tf.Tensor:
        spectrum = stft.stft(signal, self.audio)
        gain = tf.nn.relu(1 - strength * self._bias / (stft.magnitude(spectrum) + 1e-12))
        return stft.inverse_stft(stft.scale(spectrum, gain), self.audio)
