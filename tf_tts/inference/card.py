"""What a stored model is: everything but its weights, in a folder's model.json."""

import dataclasses
from collections.abc import Mapping
from typing import Any

from tf_tts import storage
from tf_tts.audio.settings import AudioSettings
from tf_tts.errors import UserError
from tf_tts.models.catalog import ENCODERS, MODEL_SETTINGS
from tf_tts.models.speaker.model import SpeakerEncoder
from tf_tts.models.tacotron.model import Tacotron
from tf_tts.models.tacotron.speakers import Speakers
from tf_tts.models.waveglow.model import WaveGlow
from tf_tts.text.espeak import to_ipa
from tf_tts.text.lexicon import CMUDICT_NOTICE, apply_pronunciations, parse_lexicon
from tf_tts.text.normalize import normalize
from tf_tts.text.nvidia import NvidiaTokenizer, expand_titles
from tf_tts.text.settings import TextSettings
from tf_tts.text.symbols import PHONEME_MARK
from tf_tts.text.tokenizer import Tokenizer, WordTokenizer

FORMAT_VERSION = 1
CARD, LEXICON = "model.json", "lexicon.tsv.gz"


@dataclasses.dataclass(frozen=True)
class Reading:
    """How a voice turns text into ids."""

    settings: TextSettings
    language: str
    symbols: tuple[str, ...]
    lexicon: bytes = dataclasses.field(repr=False)  # gzipped; empty for a voice that reads letters
    pronunciations: Mapping[str, str] = dataclasses.field(default_factory=dict)  # a user's, over the lexicon

    @property
    def reads_arpabet(self) -> bool:
        return any(symbol.startswith(PHONEME_MARK) for symbol in self.symbols)

    def spell(self, normalized: str) -> str:
        """Normalised text as the tokeniser takes it."""
        return to_ipa(normalized, self.language) if self.settings.units == "espeak" else normalized

    def normalize(self, text: str) -> str:
        text = apply_pronunciations(text, self.pronunciations)
        return normalize(expand_titles(text) if self.settings.style == "nvidia" else text, self.language)

    def tokenizer(self) -> Tokenizer:
        if self.settings.style == "nvidia":
            return NvidiaTokenizer(self.symbols)
        return WordTokenizer(self.symbols, self.language, parse_lexicon(self.lexicon) | dict(self.pronunciations))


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
        if reading := self.reading:
            content["reading"] = {
                "settings": reading.settings.to_json(),
                "language": reading.language,
                "symbols": reading.symbols,
                "pronunciations": reading.pronunciations,
            }
            if reading.lexicon:
                storage.write_bytes(storage.join(folder, LEXICON), reading.lexicon)
                storage.write_bytes(storage.join(folder, CMUDICT_NOTICE.name), CMUDICT_NOTICE.read_bytes())
        storage.write_marker(storage.join(folder, CARD), content, version=FORMAT_VERSION)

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
            text = TextSettings.from_json(stored["settings"])
            lexicon = storage.read_bytes(storage.join(folder, LEXICON)) if text.units == "phonemes" else b""
            reading = Reading(
                text, stored["language"], tuple(stored["symbols"]), lexicon, stored.get("pronunciations", {})
            )
        settings = MODEL_SETTINGS[content["model"]].from_json(content["settings"])
        listed = content.get("speakers", {"names": ()})
        speakers = Speakers(**listed | {"names": tuple(listed["names"])})
        return cls(content["model"], settings, AudioSettings.from_json(content["audio"]), reading, speakers)
