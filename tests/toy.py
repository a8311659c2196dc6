"""A toy vocoder, added by one catalog entry. The Trainer's tests use it, since it traces in a moment.

`python -m tests.toy train ...` runs a command that knows it.
"""

import dataclasses
import runpy
import sys

import tensorflow as tf

from tf_tts.backends.tensorflow.vocoders import VocoderGraph
from tf_tts.models.adversarial.losses import DiscriminatorOutput, adversarial_terms
from tf_tts.models.catalog import CATALOG, ModelKind
from tf_tts.models.layers import Dense, Module, Standardizer
from tf_tts.models.terms import Term
from tf_tts.packs.card import Role
from tf_tts.runtime.vocoding import VocoderSpec
from tf_tts.settings import Settings, setting
from tf_tts.store.weights import DISCRIMINATOR
from tf_tts.training.tasks.vocoder import VocoderTask


@dataclasses.dataclass(frozen=True)
class ToySettings(Settings):
    PREFIX = "toy."

    width: int = setting(4, "Units in the hidden layer.", low=1)
    adversarial: float = setting(0.0, "Weight of the adversarial loss.")


class Toy(Module):
    """Each frame's samples, from that frame alone."""

    def __init__(self, card):
        super().__init__("toy")
        self.audio, self.statistics = card.audio, Standardizer(card.audio.mel_bins)
        self.hidden = Dense("hidden", card.audio.mel_bins, card.settings.width)
        self.samples = Dense("samples", card.settings.width, card.audio.hop_size)

    def call(self, mel):
        return self.samples(self.hidden(self.statistics(mel)))


class ToyGraph(VocoderGraph):
    def __init__(self, model):
        super().__init__(VocoderSpec(reach=0, draws="noise"), model.audio, model.named_weights().values())
        self.model = model

    def __call__(self, inputs):
        return 0.1 * tf.tanh(tf.reshape(self.model(inputs["mel"]), [-1])) + 0.01 * inputs["noise"]


class ToyTask(VocoderTask):
    def __init__(self, card, data):
        super().__init__(card, data)
        if card.settings.adversarial:
            self.discriminators = Dense(DISCRIMINATOR, 4 * card.audio.hop_size, 3)

    def example(self, clip, key, *, training):
        return dict(zip(("mel", "signal"), self.crop(clip, key, 4), strict=True))

    def terms(self, batch, mode):
        real, made = batch["signal"], tf.reshape(self.model(batch["mel"]), [-1, batch["signal"].shape[1]])
        terms = {"error": Term(tf.reduce_sum(tf.square(made - real)), "samples", 1.0)}
        if weight := self.card.settings.adversarial:
            outputs = [
                [DiscriminatorOutput(scores := self.discriminators(signal), [scores])] for signal in (real, made)
            ]
            terms |= adversarial_terms(*outputs, weight, weight)
        return terms


CATALOG["toy"] = ModelKind(
    Role.VOCODER, ToySettings, *(f"{__name__}:{name}" for name in ("Toy", "ToyGraph", "ToyTask"))
)

if __name__ == "__main__":
    sys.modules["tests.toy"] = sys.modules["__main__"]
    runpy.run_module(f"tf_tts.{sys.argv.pop(1)}", run_name="__main__")
