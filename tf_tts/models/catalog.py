"""Every model by name, with its role and its parts. This module loads without TensorFlow."""

import dataclasses
import enum
import pkgutil
from typing import Any

from tf_tts.dependencies import import_tensorflow
from tf_tts.models.duration.settings import DurationSettings
from tf_tts.models.hifigan.settings import HifiGanSettings
from tf_tts.models.source_filter.settings import SourceFilterSettings
from tf_tts.models.speaker.settings import EncoderSettings
from tf_tts.models.tacotron.settings import DtcSettings, Tacotron1Settings, Tacotron2Settings
from tf_tts.models.waveglow.settings import WaveGlowSettings
from tf_tts.settings import Settings
from tf_tts.store.card import ModelCard


class Role(enum.Enum):
    ACOUSTIC = enum.auto()
    VOCODER = enum.auto()
    SPEAKER_ENCODER = enum.auto()


@dataclasses.dataclass(frozen=True)
class ModelKind:
    """The three strings are "module:name", and are imported on first use, since they need TensorFlow."""

    role: Role
    settings: type[Settings]
    builder: str  # from a card to the model
    graph: str  # from the model to what synthesis and the exports run
    task: str
    spans_rates: bool = False  # whether its weights are a good start at another sample rate

    def build(self, card: ModelCard) -> Any:
        """The model, with fresh weights."""
        return _resolve(self.builder)(card)

    def make_graph(self, model: Any) -> Any:
        return _resolve(self.graph)(model)

    def load_graph(self, stored: Any) -> Any:
        """A graph with a `from_stored` makes itself, and need not build the whole model."""
        kind = _resolve(self.graph)
        return kind.from_stored(stored) if hasattr(kind, "from_stored") else kind(stored.build())

    def make_task(self, card: ModelCard, data: Any, clip_embeddings: Any = None) -> Any:
        return _resolve(self.task)(card, data, clip_embeddings)


def _resolve(name: str) -> Any:
    import_tensorflow("A run or a SavedModel, unlike a LiteRT export,")
    return pkgutil.resolve_name(name)


_TACOTRON = (
    "tf_tts.models.tacotron.model:Tacotron.from_card",
    "tf_tts.backends.tensorflow.tacotron:TacotronGraph",
    "tf_tts.training.tasks.tacotron:TacotronTask",
)
CATALOG = {
    "tacotron2": ModelKind(Role.ACOUSTIC, Tacotron2Settings, *_TACOTRON),
    "tacotron1": ModelKind(Role.ACOUSTIC, Tacotron1Settings, *_TACOTRON),
    "dtc": ModelKind(Role.ACOUSTIC, DtcSettings, *_TACOTRON),
    "duration": ModelKind(
        Role.ACOUSTIC,
        DurationSettings,
        "tf_tts.models.duration.model:DurationModel",
        "tf_tts.backends.tensorflow.duration:DurationGraph",
        "tf_tts.training.tasks.duration:DurationTask",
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
        "tf_tts.models.source_filter.model:SourceFilter.from_card",
        "tf_tts.backends.tensorflow.source_filter:SourceFilterGraph",
        "tf_tts.training.tasks.source_filter:SourceFilterTask",
        spans_rates=True,
    ),
    "hifigan": ModelKind(
        Role.VOCODER,
        HifiGanSettings,
        "tf_tts.models.hifigan.model:HifiGan.from_card",
        "tf_tts.backends.tensorflow.hifigan:HifiGanGraph",
        "tf_tts.training.tasks.hifigan:HifiGanTask",
    ),
    "speaker_encoder": ModelKind(
        Role.SPEAKER_ENCODER,
        EncoderSettings,
        "tf_tts.models.speaker.model:SpeakerEncoder.from_card",
        "tf_tts.backends.tensorflow.speaker_encoder:SpeakerEncoderGraph",
        "tf_tts.training.tasks.speaker:SpeakerTask",
    ),
}


def models_with(*roles: Role) -> list[str]:
    return [name for name, kind in CATALOG.items() if kind.role in roles]


def read_card(folder: str) -> ModelCard:
    return ModelCard.read(folder, {name: kind.settings for name, kind in CATALOG.items()})
