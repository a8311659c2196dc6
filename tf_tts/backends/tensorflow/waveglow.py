"""WaveGlow's inverse, and the filters that follow it."""

import functools
import math
from collections.abc import Sequence

import numpy as np
import tensorflow as tf

from tf_tts.audio import excitation, sinusoids, stft, whitening
from tf_tts.audio.correction import correct
from tf_tts.backends.tensorflow.portable import Portable, Subgraph
from tf_tts.backends.tensorflow.tracing import Tensors
from tf_tts.backends.tensorflow.vocoders import VocoderGraph
from tf_tts.models import winograd
from tf_tts.models.mode import Mode
from tf_tts.models.pitch_finder import decode
from tf_tts.models.stored import StoredModel
from tf_tts.models.waveglow.folded import Kernels, fold, run_folded
from tf_tts.models.waveglow.model import WaveGlow
from tf_tts.runtime.pitched import SOUNDED_HZ, PitchedSpec, PitchedVocoder
from tf_tts.runtime.protocols import Vocoder
from tf_tts.runtime.vocoding import VocoderSpec

_BIAS_FRAMES = 88  # NVIDIA's choice


class WaveGlowGraph(VocoderGraph):
    def __init__(self, model: WaveGlow, kernels: Sequence[Kernels] = ()) -> None:
        """Without each flow's folded `kernels`, it follows the model's weights as they train.

        It then goes without the denoiser, which would hide what the model itself gets wrong.
        """
        self.model, self._kernels, audio, settings = model, kernels, model.audio, model.settings
        self._default_denoise = settings.denoise if kernels else 0.0
        variables = [*tf.nest.flatten(kernels), *model.named_weights().values()]
        # The denoiser, the undoing of whitening and each correction take an STFT and its inverse.
        filtering = (1 + settings.whiten + settings.corrections) * math.ceil(audio.window_size / audio.hop_size)
        reach = None if model.reach is None else model.reach + filtering
        self._pitched = PitchedSpec(model.pitch.network.reach) if settings.harmonics_hz else None
        super().__init__(VocoderSpec(reach, "noise", settings.sigma, denoises=True), audio, variables)

    @classmethod
    def from_stored(cls, stored: StoredModel) -> "WaveGlowGraph":
        """Folds a flow at a time straight from the stored weights, so that no second copy of them is held."""
        model = stored.load_into(WaveGlow(stored.card.settings, stored.card.audio, networks=False))

        def kernels(flow: str) -> Kernels:
            folded = fold(lambda name: tf.constant(stored.weight(f"{flow}/{name}")), model.settings.layers)
            return tf.nest.map_structure(lambda value: tf.Variable(value, trainable=False), folded)

        return cls(model, [kernels(flow.name) for flow in model.flows])

    def __call__(self, inputs: Tensors, *, by_winograd: bool = False) -> tf.Tensor:
        """Winograd's rewrite is only for this process: an export may run where a GPU, or 8 bits, round too much."""
        if self._pitched and "cycles" not in inputs:  # a SavedModel's call, with no `PitchedVocoder` around it
            inputs = inputs if "pitch" in inputs else inputs | self._find_pitch(inputs)
            hz = tf.clip_by_value(inputs["pitch"][:, 0], *SOUNDED_HZ)
            inputs = inputs | {"hz": hz, "cycles": excitation.frame_cycles(hz, self.audio)}
        return self._filter(inputs | self._invert(inputs, by_winograd=by_winograd))["audio"]

    def in_process(self, inputs: Tensors) -> tf.Tensor:
        return self(inputs, by_winograd=winograd.is_exact(tf.float32))

    def portable(self) -> Portable:
        sounded = ["pitch", "hz", "cycles"] if self._pitched else []
        parts = {
            "flows": Subgraph(self._invert, self.input_specs(["mel", "noise", *sounded]), quantizable=True),
            "waveform": Subgraph(self._filter, self.input_specs(["mel", "signal", "denoise"])),
        }
        if not self._pitched:
            return self._chained(parts, denoise=self._default_denoise)
        spec = self.spec._asdict() | self._pitched._asdict()
        return Portable("pitched", {"pitch": self._pitch_part(), **parts}, spec, {"denoise": self._default_denoise})

    def vocoder(self) -> Vocoder:
        if not self._pitched:
            return super().vocoder()
        run = self._traced()
        parts = {"pitch": self._pitch_part().traced(), "waveform": lambda inputs: {"audio": run(inputs)}}
        return PitchedVocoder(parts, self.spec, self._pitched, self.audio)

    def _pitch_part(self) -> Subgraph:
        return Subgraph(self._find_pitch, self.input_specs(["mel"]))

    def _find_pitch(self, inputs: Tensors) -> Tensors:
        return {"pitch": decode(self.model.find_pitch(inputs["mel"][None], Mode()))[0]}

    def _invert(self, inputs: Tensors, *, by_winograd: bool = False) -> Tensors:
        networks = [functools.partial(run_folded, kernels, by_winograd=by_winograd) for kernels in self._kernels]
        harmonics, top_hz = None, self.model.settings.harmonics_hz
        if "cycles" in inputs:
            harmonics = sinusoids.sounded(inputs["hz"], inputs["pitch"][:, 1], inputs["cycles"], top_hz, self.audio)[
                None
            ]
        return {"signal": self.model.invert(inputs["noise"][None], inputs["mel"][None], networks, harmonics)[0]}

    def _filter(self, inputs: Tensors) -> Tensors:
        signal, mel = inputs["signal"], inputs["mel"]
        if "denoise" in inputs:
            signal = tf.cond(inputs["denoise"] > 0, lambda: self._denoise(signal, inputs["denoise"]), lambda: signal)
        elif self._default_denoise:
            signal = self._denoise(signal, self._default_denoise)
        waveform = whitening.unwhiten(signal, mel, self.audio) if self.model.settings.whiten else signal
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
            hum = self._invert(silent)["signal"]
            return stft.magnitude(stft.stft(hum, self.audio, "REFLECT"))[0].numpy()

    def _denoise(self, signal: tf.Tensor, strength: tf.Tensor | float) -> tf.Tensor:
        spectrum = stft.stft(signal, self.audio)
        gain = tf.nn.relu(1 - strength * self._bias / (stft.magnitude(spectrum) + 1e-12))
        return stft.inverse_stft(stft.scale(spectrum, gain), self.audio)
