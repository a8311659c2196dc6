"""A model's card, model.json: all that there is to know of it but its weights."""

import dataclasses
import enum
from collections.abc import Mapping
from typing import Any

from tf_tts.audio.settings import AudioSettings
from tf_tts.packs.dictionary import write_dictionary
from tf_tts.packs.files import CARD
from tf_tts.store import storage
from tf_tts.store.markers import write_marker
from tf_tts.text.config import TextConfig

FORMAT_VERSION = 2
TEXT_FIELDS = ("vocoder", "description", "gender", "source_notice")


class Role(enum.Enum):
    VOICE = "voice"
    VOCODER = "vocoder"
    ENCODER = "encoder"  # of speakers


@dataclasses.dataclass(frozen=True)
class Speakers:
    names: tuple[str, ...] = ()  # none for a voice that has only the one
    size: int = 0  # of a speaker's vector
    source: str = ""  # a digest of where external vectors came from; empty for learned ones
    earlier: int = 0  # the speakers of a voice that this one began from, if that had the same source

    @property
    def trained_on(self) -> int:
        return max(len(self.names), self.earlier)


@dataclasses.dataclass(frozen=True)
class NamedVoice:
    """A speaker of a built-in model, who is a voice by name."""

    language: str
    gender: str
    description: str


@dataclasses.dataclass(frozen=True)
class Graphs:
    """A model's LiteRT files, and how to run them."""

    runner: str  # which of the runtime's loops drives them
    parts: tuple[str, ...]  # each is NAME.tflite
    spec: Mapping[str, Any]  # the runner's numbers
    defaults: Mapping[str, float] = dataclasses.field(default_factory=dict)  # for inputs that a request leaves out
    speaker_vectors: Mapping[str, list[float]] = dataclasses.field(default_factory=dict)


@dataclasses.dataclass(frozen=True)
class ModelCard:
    model: str  # its name in the catalog
    role: Role
    settings: Any  # as plain JSON until `models.stored.load` gives them their class; LiteRT needs none
    audio: AudioSettings
    text: TextConfig | None = None  # only a voice has one
    speakers: Speakers = Speakers()  # a voice's, or an encoder's class map
    vocoder: str = ""  # the one that a voice speaks through, unless its pack holds one
    description: str = ""
    gender: str = ""  # by which SSML and OpenAI's names choose a voice
    source_notice: str = ""  # of the model that a run began from
    graphs: Graphs | None = None
    voices: Mapping[str, NamedVoice] = dataclasses.field(default_factory=dict)  # by their speakers' names

    def write(self, folder: str) -> None:
        """The card comes last, and marks the folder as a model's."""
        content: dict[str, Any] = {"model": self.model, "role": self.role.value}
        content |= {name: value for name in TEXT_FIELDS if (value := getattr(self, name))}
        content |= {"settings": self.settings.to_json(), "audio": self.audio.to_json()}
        if self.speakers.names:
            content["speakers"] = dataclasses.asdict(self.speakers)
        if self.voices:
            content["voices"] = {name: dataclasses.asdict(voice) for name, voice in self.voices.items()}
        if self.text:
            content["reading"] = self.text.to_json()
            write_dictionary(folder, self.text)
        if self.graphs:
            content["graphs"] = dataclasses.asdict(self.graphs)
        write_marker(storage.join(folder, CARD), content, version=FORMAT_VERSION)

    @staticmethod
    def exists(folder: str) -> bool:
        return storage.exists(storage.join(folder, CARD))
