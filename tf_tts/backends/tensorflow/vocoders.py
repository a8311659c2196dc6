"""A vocoder in TensorFlow ops, as synthesis and both exports take it, and the two that need no training."""

import abc
from collections.abc import Callable, Iterable, Mapping

import numpy as np
import tensorflow as tf

from tf_tts.audio import harmonic, spectrogram
from tf_tts.audio.griffin_lim import griffin_lim, sharpen
from tf_tts.audio.settings import AudioSettings
from tf_tts.backends.tensorflow.portable import Portable, Subgraph
from tf_tts.backends.tensorflow.tracing import Tensors, trace
from tf_tts.runtime.frames import PITCH_CHANNELS, Arrays
from tf_tts.runtime.once import once
from tf_tts.runtime.protocols import Vocoder
from tf_tts.runtime.vocoding import BackendVocoder, VocoderSpec


class VocoderGraph(abc.ABC):
    def __init__(self, spec: VocoderSpec, audio: AudioSettings, variables: Iterable[tf.Variable] = ()) -> None:
        self.spec, self.audio, self.variables = spec, audio, list(variables)

    @abc.abstractmethod
    def __call__(self, inputs: Tensors) -> tf.Tensor:
        """From the inputs that `BackendVocoder` lists to [T * hop] samples."""

    def portable(self) -> Portable:
        """The same as parts that run in turn, of which the last gives `audio`."""
        return self._chained({"waveform": self._whole("mel", quantizable=bool(self.variables))})

    def input_specs(self, names: Iterable[str]) -> dict[str, tf.TensorSpec]:
        """An input of another name has one axis."""
        bins = [None, self.audio.fft_bins]
        shapes: dict[str, list] = {"mel": [None, self.audio.mel_bins], "linear": bins, "phase": bins, "denoise": []}
        shapes |= {"pitch": [None, PITCH_CHANNELS], "pitch_ratio": []}
        return {name: tf.TensorSpec(shapes.get(name, [None])) for name in names}

    def in_process(self, inputs: Tensors) -> tf.Tensor:
        """The same call, with any short cut that suits this machine and so may not be exported."""
        return self(inputs)

    def vocoder(self) -> Vocoder:
        return BackendVocoder(self._traced(), self.spec, self.audio)

    def _traced(self) -> Callable[[Arrays], np.ndarray]:
        """`in_process`, traced once for each set of inputs."""
        traced = once(lambda *names: trace(self.in_process, self.input_specs(names)))

        def run(inputs: Arrays) -> np.ndarray:
            return traced(*inputs)({name: tf.constant(value) for name, value in inputs.items()}).numpy()

        return run

    def _chained(self, parts: Mapping[str, Subgraph], **defaults: float) -> Portable:
        return Portable("chained", parts, self.spec._asdict(), defaults)

    def _whole(self, *inputs: str, quantizable: bool = False) -> Subgraph:
        names = (*inputs, self.spec.draws) if self.spec.draws else inputs
        return Subgraph(lambda tensors: {"audio": self(tensors)}, self.input_specs(names), quantizable)


class GriffinLim(VocoderGraph):
    def __init__(self, audio: AudioSettings) -> None:
        super().__init__(VocoderSpec(None, "phase"), audio)

    def __call__(self, inputs: Tensors) -> tf.Tensor:
        linear = inputs.get("linear")
        magnitudes = spectrogram.mel_to_magnitudes(inputs["mel"], self.audio) if linear is None else tf.exp(linear)
        return griffin_lim(sharpen(magnitudes), self.audio, inputs["phase"])

    def portable(self) -> Portable:
        def magnitudes(inputs: Tensors) -> Tensors:
            return {"linear": tf.math.log(spectrogram.mel_to_magnitudes(inputs["mel"], self.audio))}

        return self._chained(
            {"magnitudes": Subgraph(magnitudes, self.input_specs(["mel"])), "waveform": self._whole("linear")}
        )


class Harmonic(VocoderGraph):
    def __init__(self, audio: AudioSettings) -> None:
        super().__init__(VocoderSpec(None, "noise", shifts=True), audio)

    def __call__(self, inputs: Tensors) -> tf.Tensor:
        return harmonic.synthesize(inputs["mel"], self.audio, inputs["noise"], inputs.get("pitch_ratio", 1.0))

    def portable(self) -> Portable:
        return self._chained({"waveform": self._whole("mel", "pitch_ratio")}, pitch_ratio=1.0)
