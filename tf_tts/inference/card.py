"""What a stored model is: everything but its weights, in a folder's model.json."""

import dataclasses
from typing import Any

from tf_tts import storage
from tf_tts.audio.settings import AudioSettings
from tf_tts.errors import UserError
from tf_tts.models.catalog import ENCODERS, MODEL_SETTINGS
from tf_tts.models.speaker.model import SpeakerEncoder
from tf_tts.models.tacotron.model import Tacotron
from tf_tts.models.tacotron.speakers import Speakers
from tf_tts.models.waveglow.model import WaveGlow
from tf_tts.text.lexicon import CMUDICT_NOTICE, LEXICON
from tf_tts.text.reading import Reading

FORMAT_VERSION = 1
CARD = "model.json"


@dataclasses.dataclass(frozen=True)
class ModelCard:
    model: str  # a key of MODEL_SETTINGS
    settings: Any
    audio: AudioSettings
    reading: Reading | None  # None for all but a voice
    speakers: Speakers = Speakers()  # a voice's, or an encoder's class map

    def build(self) -> Any:
        """The model, with fresh weights."""
        if self.model in ENCODERS:
            return SpeakerEncoder(self.settings, self.audio, len(self.speakers.names))
        if self.reading is None:
            return WaveGlow(self.settings, self.audio)
        return Tacotron(self.settings, len(self.reading.symbols), self.audio, self.speakers)

    def write(self, folder: str) -> None:
        """The card comes last, and marks the folder as a model's."""
        content = {"model": self.model, "settings": self.settings.to_json(), "audio": self.audio.to_json()}
        if self.speakers.names:
            content["speakers"] = dataclasses.asdict(self.speakers)
        if self.reading:
            content["reading"] = self.reading.to_json()
        self.write_lexicon(folder)
        storage.write_marker(storage.join(folder, CARD), content, version=FORMAT_VERSION)

    def write_lexicon(self, folder: str) -> None:
        if self.reading and self.reading.lexicon:
            storage.write_bytes(storage.join(folder, LEXICON), self.reading.lexicon)
            storage.write_bytes(storage.join(folder, CMUDICT_NOTICE.name), CMUDICT_NOTICE.read_bytes())

    @staticmethod
    def exists(folder: str) -> bool:
        return storage.gfile.exists(storage.join(folder, CARD))

    @classmethod
    def read(cls, folder: str) -> "ModelCard":
        path = storage.join(folder, CARD)
        content = storage.read_marker(path, version=FORMAT_VERSION)
        if content.get("model") not in MODEL_SETTINGS:
            raise UserError(f"{path} is for a model, {content.get('model')}, that this release lacks. Upgrade tf_tts.")
        reading = None
        if stored := content.get("reading"):
            reading = Reading.from_json(stored, lambda: storage.read_bytes(storage.join(folder, LEXICON)))
        settings = MODEL_SETTINGS[content["model"]].from_json(content["settings"])
        listed = content.get("speakers", {"names": ()})
        speakers = Speakers(**listed | {"names": tuple(listed["names"])})
        return cls(content["model"], settings, AudioSettings.from_json(content["audio"]), reading, speakers)
