"""What a stored model is: everything but its weights, in a folder's model.json."""

import dataclasses
from collections.abc import Mapping
from typing import Any

from tf_tts.audio.settings import AudioSettings
from tf_tts.errors import UserError
from tf_tts.settings import Settings
from tf_tts.store import storage
from tf_tts.store.dictionary import read_text_config, write_dictionary
from tf_tts.store.markers import read_marker, write_marker
from tf_tts.text.config import TextConfig

FORMAT_VERSION = 1
CARD = "model.json"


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
class ModelCard:
    model: str  # its name in the catalog
    settings: Any
    audio: AudioSettings
    text: TextConfig | None  # only an acoustic model has one
    speakers: Speakers = Speakers()  # a voice's, or an encoder's class map

    def write(self, folder: str) -> None:
        """The card comes last, and marks the folder as a model's."""
        content = {"model": self.model, "settings": self.settings.to_json(), "audio": self.audio.to_json()}
        if self.speakers.names:
            content["speakers"] = dataclasses.asdict(self.speakers)
        if self.text:
            content["reading"] = self.text.to_json()
            write_dictionary(folder, self.text)
        write_marker(storage.join(folder, CARD), content, version=FORMAT_VERSION)

    @staticmethod
    def exists(folder: str) -> bool:
        return storage.exists(storage.join(folder, CARD))

    @classmethod
    def read(cls, folder: str, settings_by_model: Mapping[str, type[Settings]]) -> "ModelCard":
        path = storage.join(folder, CARD)
        content = read_marker(path, version=FORMAT_VERSION)
        if content.get("model") not in settings_by_model:
            raise UserError(f"{path} is for a model, {content.get('model')}, that this release lacks. Upgrade tf_tts.")
        text = read_text_config(folder, content["reading"]) if content.get("reading") else None
        settings = settings_by_model[content["model"]].from_json(content["settings"])
        listed = content.get("speakers", {"names": ()})
        speakers = Speakers(**listed | {"names": tuple(listed["names"])})
        return cls(content["model"], settings, AudioSettings.from_json(content["audio"]), text, speakers)
