"""A vocoder in TensorFlow ops, as synthesis and both exports take it, and the two that need no training."""

import abc
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
import tensorflow as tf

from tf_tts.audio import harmonic, spectrogram
from tf_tts.audio.griffin_lim import griffin_lim, sharpen
from tf_tts.audio.settings import AudioSettings
from tf_tts.backends.tensorflow.tracing import Tensors, trace
from tf_tts.models.stored import StoredModel
from tf_tts.models.vocoder_names import GRIFFIN_LIM, HARMONIC
from tf_tts.runtime.blocks import PITCH_CHANNELS
from tf_tts.runtime.once import once
from tf_tts.runtime.pitched import PitchedSpec
from tf_tts.runtime.protocols import Vocoder
from tf_tts.runtime.vocoding import Arrays, BackendVocoder, VocoderSpec
from tf_tts.store.card import ModelCard


class Part(NamedTuple):
    """What becomes one LiteRT model."""

    inputs: tuple[str, ...]
    function: Callable[[Tensors], Tensors]
    quantizable: bool = False  # whether its kernels are learned ones, which 8 bits can hold


class VocoderGraph(abc.ABC):
    pitched: PitchedSpec | None = None  # for one whose stages are a `PitchedVocoder`'s parts

    def __init__(self, spec: VocoderSpec, audio: AudioSettings, variables: Iterable[tf.Variable] = ()) -> None:
        self.spec, self.audio, self.variables = spec, audio, list(variables)

    @abc.abstractmethod
    def __call__(self, inputs: Tensors) -> tf.Tensor:
        """From the inputs that `BackendVocoder` lists to [T * hop] samples."""

    def stages(self, *, linear: bool) -> list[dict[str, Part]]:
        """The same as models by name, for a voice that gives `linear` magnitudes or not.

        Stages run in turn, and the last gives `audio`. Of a stage's models, the first whose inputs are at hand runs.
        """
        return [{"waveform": self._whole("mel", quantizable=bool(self.variables))}]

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
        traced = once(lambda *names: trace(self.in_process, self.input_specs(names)))

        def run(inputs: Arrays) -> np.ndarray:
            return traced(*inputs)({name: tf.constant(value) for name, value in inputs.items()}).numpy()

        return BackendVocoder(run, self.spec, self.audio)

    def _whole(self, *spectra: str, quantizable: bool = False) -> Part:
        names = (*spectra, self.spec.draws) if self.spec.draws else spectra
        return Part(names, lambda inputs: {"audio": self(inputs)}, quantizable)


class GriffinLim(VocoderGraph):
    def __init__(self, audio: AudioSettings) -> None:
        super().__init__(VocoderSpec(None, "phase"), audio)

    def __call__(self, inputs: Tensors) -> tf.Tensor:
        linear = inputs.get("linear")
        magnitudes = spectrogram.mel_to_magnitudes(inputs["mel"], self.audio) if linear is None else tf.exp(linear)
        return griffin_lim(sharpen(magnitudes), self.audio, inputs["phase"])

    def stages(self, *, linear: bool) -> list[dict[str, Part]]:
        if not linear:
            return super().stages(linear=False)
        return [{"waveform": self._whole("mel", "linear"), "mel_waveform": self._whole("mel")}]


class Harmonic(VocoderGraph):
    def __init__(self, audio: AudioSettings) -> None:
        super().__init__(VocoderSpec(None, "noise", shifts=True), audio)

    def __call__(self, inputs: Tensors) -> tf.Tensor:
        return harmonic.synthesize(inputs["mel"], self.audio, inputs["noise"], inputs.get("pitch_ratio", 1.0))

    def stages(self, *, linear: bool) -> list[dict[str, Part]]:
        return [{"shifted_waveform": self._whole("mel", "pitch_ratio"), "waveform": self._whole("mel")}]


UNTRAINED: dict[str, Callable[[AudioSettings], VocoderGraph]] = {GRIFFIN_LIM: GriffinLim, HARMONIC: Harmonic}


def untrained_name(card: ModelCard) -> str:
    """The one that a voice's settings name. The harmonic one stands in where no bundled source filter fits."""
    return card.settings.vocoder if card.settings.vocoder in UNTRAINED else HARMONIC


def untrained_graph(card: ModelCard) -> VocoderGraph:
    return UNTRAINED[untrained_name(card)](card.audio)


def vocoder_graph(voice: StoredModel | None, vocoder: StoredModel | None) -> VocoderGraph:
    """The trained `vocoder`, or else the untrained one that the voice's settings name."""
    if vocoder:
        return vocoder.graph()
    assert voice
    return untrained_graph(voice.card)
