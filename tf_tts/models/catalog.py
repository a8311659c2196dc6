"""Every model by name, with its role and its parts. This module loads without TensorFlow."""

import dataclasses
import pkgutil
from typing import Any

from tf_tts.audio.settings import AudioSettings
from tf_tts.dependencies import import_tensorflow
from tf_tts.models.duration.settings import DurationSettings
from tf_tts.models.hifigan.settings import HifiGanSettings
from tf_tts.models.source_filter.settings import SourceFilterSettings
from tf_tts.models.speaker.settings import EncoderSettings
from tf_tts.models.tacotron.settings import DtcSettings, Tacotron1Settings, Tacotron2Settings
from tf_tts.models.waveglow.settings import WaveGlowSettings
from tf_tts.packs.card import ModelCard, Role
from tf_tts.packs.names import GRIFFIN_LIM, HARMONIC
from tf_tts.settings import Settings
from tf_tts.text.config import TextConfig


@dataclasses.dataclass(frozen=True)
class ModelKind:
    """The strings are "module:name", and are imported on first use, since they need TensorFlow."""

    role: Role
    settings: type[Settings]
    builder: str  # from a card to the model
    graph: str  # from the model to what synthesis and the exports run
    task: str
    batch_decoder: str = ""  # a voice's loop within a SavedModel
    spans_rates: bool = False  # whether its weights are a good start at another sample rate

    def build(self, card: ModelCard) -> Any:
        """The model, with fresh weights."""
        return resolve(self.builder)(card)

    def make_graph(self, model: Any) -> Any:
        return resolve(self.graph)(model)

    def make_task(self, card: ModelCard, data: Any, clip_embeddings: Any = None) -> Any:
        """Only a voice can have `clip_embeddings`."""
        kind = resolve(self.task)
        return kind(card, data) if clip_embeddings is None else kind(card, data, clip_embeddings)


def resolve(name: str) -> Any:
    import_tensorflow("A run or a SavedModel, unlike a LiteRT export or a .zip pack,")
    return pkgutil.resolve_name(name)


_TACOTRON = (
    "tf_tts.models.tacotron.model:Tacotron",
    "tf_tts.backends.tensorflow.tacotron:TacotronGraph",
    "tf_tts.training.tasks.tacotron:TacotronTask",
    "tf_tts.export.free_running:decode_batch",
)
CATALOG = {
    "tacotron2": ModelKind(Role.VOICE, Tacotron2Settings, *_TACOTRON),
    "tacotron1": ModelKind(Role.VOICE, Tacotron1Settings, *_TACOTRON),
    "dtc": ModelKind(Role.VOICE, DtcSettings, *_TACOTRON),
    "duration": ModelKind(
        Role.VOICE,
        DurationSettings,
        "tf_tts.models.duration.model:DurationModel",
        "tf_tts.backends.tensorflow.duration:DurationGraph",
        "tf_tts.training.tasks.duration:DurationTask",
        "tf_tts.export.durations:decode_batch",
        spans_rates=True,
    ),
    "waveglow": ModelKind(
        Role.VOCODER,
        WaveGlowSettings,
        "tf_tts.models.waveglow.model:WaveGlow.from_card",
        "tf_tts.backends.tensorflow.waveglow:WaveGlowGraph",
        "tf_tts.training.tasks.waveglow:WaveGlowTask",
    ),
    "source_filter": ModelKind(
        Role.VOCODER,
        SourceFilterSettings,
        "tf_tts.models.source_filter.model:SourceFilter",
        "tf_tts.backends.tensorflow.source_filter:SourceFilterGraph",
        "tf_tts.training.tasks.source_filter:SourceFilterTask",
        spans_rates=True,
    ),
    "hifigan": ModelKind(
        Role.VOCODER,
        HifiGanSettings,
        "tf_tts.models.hifigan.model:HifiGan",
        "tf_tts.backends.tensorflow.hifigan:HifiGanGraph",
        "tf_tts.training.tasks.hifigan:HifiGanTask",
    ),
    "speaker_encoder": ModelKind(
        Role.ENCODER,
        EncoderSettings,
        "tf_tts.models.speaker.model:SpeakerEncoder",
        "tf_tts.backends.tensorflow.speaker_encoder:SpeakerEncoderGraph",
        "tf_tts.training.tasks.speaker:SpeakerTask",
    ),
}
# From audio settings to a vocoder's graph.
UNTRAINED = {
    GRIFFIN_LIM: "tf_tts.backends.tensorflow.vocoders:GriffinLim",
    HARMONIC: "tf_tts.backends.tensorflow.vocoders:Harmonic",
}


def models_with(*roles: Role) -> list[str]:
    return [name for name, kind in CATALOG.items() if kind.role in roles]


def new_card(
    model: str, settings: Settings, audio: AudioSettings, text: TextConfig | None = None, **more: Any
) -> ModelCard:
    vocoder = getattr(settings, "vocoder", "")  # only a voice has that setting
    return ModelCard(model, CATALOG[model].role, settings, audio, text, vocoder=vocoder, **more)
