"""The source-filter vocoder's three parts, for one sentence at a time."""

import math

import tensorflow as tf

from tf_tts.audio import correction, excitation
from tf_tts.backends.tensorflow.portable import Portable, Subgraph
from tf_tts.backends.tensorflow.tracing import Tensors
from tf_tts.backends.tensorflow.vocoders import VocoderGraph
from tf_tts.models.mode import Mode
from tf_tts.models.pitch_finder import decode
from tf_tts.models.source_filter.model import SourceFilter
from tf_tts.runtime.pitched import MOMENTUM, SOUNDED_HZ, PitchedSpec, PitchedVocoder
from tf_tts.runtime.vocoding import VocoderSpec


class SourceFilterGraph(VocoderGraph):
    def __init__(self, model: SourceFilter) -> None:
        audio = model.audio
        self._model = model
        self.pitched = PitchedSpec(
            max(model.pitch.network.reach, correction.TEXTURE_REACH),
            model.settings.corrections,
            math.ceil(audio.fft_size / audio.hop_size),
        )
        super().__init__(VocoderSpec(model.reach, "noise", shifts=True), audio, model.named_weights().values())

    def __call__(self, inputs: Tensors) -> tf.Tensor:
        """What `PitchedVocoder` does, for a SavedModel."""
        ratio = inputs.get("pitch_ratio", 1.0)
        found = inputs if "pitch" in inputs else self._find_pitch(inputs)
        pitch = found["pitch"]
        hz = tf.clip_by_value(pitch[:, 0] * ratio, *SOUNDED_HZ)
        cycles = excitation.frame_cycles(hz, self.audio)
        audio = self._sound({**inputs, "pitch": pitch, "hz": hz, "cycles": cycles})["audio"]
        if "pitch" in inputs or not self.pitched.corrections:
            return audio

        def correct(before: tf.Tensor, audio: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
            return audio, self._correct(inputs | found | {"audio": audio + MOMENTUM * (audio - before)})["audio"]

        passes = tf.where(tf.equal(ratio, 1.0) & tf.reduce_any(found["texture"] > 0), self.pitched.corrections, 0)
        return tf.while_loop(lambda *_: True, correct, (audio, audio), maximum_iterations=passes)[1]

    def portable(self) -> Portable:
        parts = {
            "pitch": Subgraph(self._find_pitch, self.input_specs(["mel"])),
            "waveform": Subgraph(self._sound, self.input_specs(["mel", "pitch", "hz", "cycles", "noise"])),
            "correction": Subgraph(self._correct, self.input_specs(["mel", "texture", "audio"])),
        }
        return Portable("pitched", parts, self.spec._asdict() | self.pitched._asdict())

    def vocoder(self) -> PitchedVocoder:
        return PitchedVocoder(self.portable().functions(), self.spec, self.pitched, self.audio)

    def _find_pitch(self, inputs: Tensors) -> Tensors:
        pitch = decode(self._model.find_pitch(inputs["mel"][None], Mode()))[0]
        return {"pitch": pitch, "texture": correction.texture(inputs["mel"], self.audio)}

    def _correct(self, inputs: Tensors) -> Tensors:
        return {"audio": correction.correct(inputs["audio"], inputs["mel"], self.audio, inputs["texture"])}

    def _sound(self, inputs: Tensors) -> Tensors:
        model, pitch, hz = self._model, inputs["pitch"], inputs["hz"]
        phase = excitation.sample_phases(hz, inputs["cycles"], self.audio)
        envelope, sounded = model.envelope(inputs["mel"][None], pitch[:, 0]), tf.stack([hz, pitch[:, 1]], axis=1)
        return {"audio": model(envelope, sounded[None], phase, inputs["noise"], mode=Mode())}
