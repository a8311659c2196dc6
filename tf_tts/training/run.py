"""One model's run folder, and the settings that it trains with."""

import dataclasses
import logging

from tf_tts.data.prepared import PreparedData
from tf_tts.errors import UserError
from tf_tts.models.catalog import CATALOG, new_card
from tf_tts.models.stored import StoredModel, typed_card
from tf_tts.packs.card import ModelCard, Role
from tf_tts.packs.pack import packs_at
from tf_tts.store import storage
from tf_tts.store.markers import read_marker, write_marker
from tf_tts.store.weights import PACKED
from tf_tts.text.config import TextConfig
from tf_tts.text.espeak import to_ipa, unread_characters
from tf_tts.text.languages import language_for
from tf_tts.text.lexicon import CMUDICT, DICTIONARY_IDS
from tf_tts.text.settings import TextSettings
from tf_tts.text.symbols import ENGLISH, alphabet_of, is_sound, make_symbols, without_region
from tf_tts.training.clip_embeddings import ClipEmbeddings
from tf_tts.training.request import ModelRequest, inherited
from tf_tts.training.settings import TrainingSettings
from tf_tts.training.sources import check_audio

log = logging.getLogger(__name__)

FORMAT_VERSION = 1
RECORD = "training.json"


def has_record(folder: str) -> bool:
    """Whether a folder is a run that has begun, unlike imported or stripped weights."""
    if not ModelCard.exists(folder):
        return False
    return storage.exists(storage.join(folder, RECORD)) or not storage.exists(storage.join(folder, PACKED))


def read_record(folder: str) -> dict:
    return read_marker(storage.join(folder, RECORD), version=FORMAT_VERSION)


@dataclasses.dataclass(frozen=True)
class Run:
    folder: str
    events_folder: str
    card: ModelCard
    training: TrainingSettings
    data: PreparedData
    source: StoredModel | None = None  # to start from, if the run has no checkpoint
    changes: tuple[str, ...] = ()  # to the stored settings
    embeddings: ClipEmbeddings | None = None  # for a voice that has external ones
    queued: bool = False  # whether it lies within another model's run

    @classmethod
    def new(
        cls, folder: str, events_folder: str, request: ModelRequest, data: PreparedData, source: StoredModel | None
    ) -> "Run":
        if source:
            check_audio(source, data)
        if CATALOG[request.model].role is Role.VOICE:
            data.require_for_voice()
        kind = CATALOG[request.model].settings
        settings = request.fresh(kind, inherited(kind, source.card.settings) if source else None)
        text = _text_config(request, data, source) if CATALOG[request.model].role is Role.VOICE else None
        notice = source.pack.notice if source and source.pack and source.folder != folder else ""
        card = new_card(request.model, settings, data.audio, text, source_notice=notice)
        return cls(folder, events_folder, card, request.fresh(TrainingSettings), data, source)

    @classmethod
    def resumed(
        cls, folder: str, events_folder: str, request: ModelRequest, data: PreparedData, source: StoredModel | None
    ) -> "Run":
        card, record = typed_card(packs_at(folder)[0]), read_record(folder)
        if not data.has_identity(record["data_identity"]):
            raise UserError(
                f"{folder} was trained on other data than {data.folder}. "
                f"To go on with this data, use a new --run_dir and --init_from={folder}."
            )
        stored = TrainingSettings.from_json(record["settings"])
        settings, training = request.resumed(card.settings, folder), request.resumed(stored, folder)
        if card.text:
            automatic = request.given.get(TextSettings, {}).get("units") == "auto"
            request.resumed(
                dataclasses.replace(card.text.settings, units="auto") if automatic else card.text.settings, folder
            )
        changes = (*settings.differences(card.settings), *training.differences(stored))
        card = dataclasses.replace(card, settings=settings, vocoder=getattr(settings, "vocoder", ""))
        return cls(folder, events_folder, card, training, data, source, changes)

    def write(self) -> None:
        if self.changes:
            log.info("Changed since the last start: %s.", ", ".join(self.changes))
        if self.embeddings and not storage.exists(storage.join(self.folder, RECORD)):
            self.embeddings.write(self.folder)
        record = {"settings": self.training.to_json(), "data_identity": self.data.identity}
        if not self.queued:  # a queue's models share the first one's data
            record["data_dir"] = storage.portable_path(self.data.folder, self.folder)
        write_marker(storage.join(self.folder, RECORD), record, version=FORMAT_VERSION)
        self.card.write(self.folder)


def _text_config(request: ModelRequest, data: PreparedData, source: StoredModel | None) -> TextConfig:
    tag, earlier = data.settings.language, source.card.text if source else None
    sounds = set(filter(is_sound, earlier.symbols)) if earlier and earlier.settings.units == "espeak" else set()
    is_related = earlier and earlier.language_rules.includes(tag)
    if earlier and is_related and (earlier.has_accent or sounds) and tag == without_region(tag):
        tag = earlier.language  # the data does not say which accent, and the voice that it starts from does
    # The IPA serves any language but English, which has its dictionary.
    earlier = earlier if is_related or (sounds and without_region(tag) != ENGLISH) else None
    settings = request.fresh(TextSettings, earlier.settings if earlier else None)
    language = language_for(tag, settings.style)
    settings, texts = language.resolve(settings), {entry.text for entry in data.split("train")}
    if settings.units == "espeak":
        unread = sorted({character for text in texts for character in unread_characters(text, tag)})
        if unread and language.han_refusal:
            settings.refuse("units", language.han_refusal.format(" ".join(unread[:5])))
        symbols = make_symbols(sounds | alphabet_of(to_ipa(text, tag) for text in texts) - set(unread))
    else:
        symbols = language.symbols(settings, texts)
    if settings.units != "phonemes":
        return TextConfig(settings, tag, symbols, b"")
    if earlier and earlier.lexicon:
        return TextConfig(settings, tag, symbols, earlier.lexicon, dictionary_id=earlier.dictionary_id)
    return TextConfig(settings, tag, symbols, CMUDICT.read_bytes(), dictionary_id=DICTIONARY_IDS.get(CMUDICT))
