"""Reading the packs that lie at a path: a run, an export or its numbered versions, a stripped voice, or a zip file."""

import contextlib
import dataclasses
import functools
import json
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from tf_tts.audio.settings import AudioSettings
from tf_tts.errors import UserError
from tf_tts.packs import old_formats
from tf_tts.packs.card import FORMAT_VERSION, TEXT_FIELDS, Graphs, ModelCard, NamedVoice, Role, Speakers
from tf_tts.packs.dictionary import LEXICON, read_text_config
from tf_tts.packs.files import CARD, LITERT_CARD, PackFiles
from tf_tts.packs.names import UNTRAINED_VOCODERS
from tf_tts.packs.one_speaker import one_speaker
from tf_tts.packs.typed_json import typed
from tf_tts.store import storage
from tf_tts.store.markers import parse_marker
from tf_tts.store.publishing import EXTRA, newest_first
from tf_tts.store.weights import PACKED, list_checkpoints, open_checkpoint, open_packed

NOTICE = "NOTICE.txt"
ENCODER = "encoder"  # the subfolder in which a voice keeps the encoder that it learned from
MAX_TEXT_BYTES = 20_000_000  # of a card or a notice
_NAME = re.compile(r"[a-z][a-z0-9_]*")  # of a model, and of a graph


class OneSpeaker(NamedTuple):
    name: str
    row: int


@dataclasses.dataclass(frozen=True)
class Pack:
    card: ModelCard
    files: PackFiles | None  # None for an untrained vocoder that is not built in at these audio settings
    checkpoint: str | int = "latest"
    vocoder: "Pack | None" = None  # that a voice holds, or was given
    encoder: "Pack | None" = None  # that a voice clones with
    speaker: OneSpeaker | None = None  # whom this voice is, of those in its files

    @property
    def path(self) -> str:
        return self.files.path if self.files else self.card.model

    @property
    def takes_lexicon(self) -> bool:
        return bool(self.card.text and self.card.text.reads_arpabet)

    @property
    def has_weights(self) -> bool:
        """Whether TensorFlow can build it, unlike a pack of graphs alone. A run may have no checkpoint yet."""
        return (
            not self.card.graphs or self.card.model in UNTRAINED_VOCODERS or bool(self.files and self.files.has(PACKED))
        )

    @property
    def notice(self) -> str:
        """The terms of the recordings, which go wherever the weights do."""
        own = self.files.read(NOTICE, MAX_TEXT_BYTES) if self.files and self.files.has(NOTICE) else b""
        earlier = self.card.source_notice and f"It began from a model with this notice:\n\n{self.card.source_notice}"
        return "\n".join(filter(None, [own.decode(errors="replace"), earlier]))

    def as_voice(self, name: str) -> "Pack":
        """One of its card's `voices`, as a voice of one speaker."""
        card, voice = self.card, self.card.voices[name]
        assert card.text
        own = dataclasses.replace(
            card,
            text=dataclasses.replace(card.text, language=voice.language),
            speakers=Speakers(),
            description=voice.description,
            gender=voice.gender,
            voices={},
        )
        return dataclasses.replace(self, card=own, speaker=OneSpeaker(name, card.speakers.names.index(name)))

    def require_no_step(self) -> None:
        if self.checkpoint not in ("latest", "best"):
            raise UserError(f"{self.path} holds one set of weights, not checkpoints. Leave out --checkpoint.")

    def open_weights(self) -> Mapping[str, np.ndarray]:
        """Each is read when it is asked for. A run gives its running average, where it kept one."""
        assert self.files
        if not self.has_weights:
            raise UserError(
                f"{self.path} is a LiteRT export, which can only speak. Name the run that it was made from."
            )
        if not self.files.archive and (not self.files.has(PACKED) or list_checkpoints(self.path)):
            return open_checkpoint(self.path, self.checkpoint)
        self.require_no_step()
        weights = open_packed(self.files.path_of(PACKED), self.files.read(PACKED) if self.files.archive else None)
        return one_speaker(weights, self.speaker.row) if self.speaker else weights


def holds_packs(path: str) -> bool:
    return any(_top(PackFiles(folder)) for folder in newest_first(path))


def packs_at(path: str, usable: Callable[[Pack], bool] = lambda _: True) -> list[Pack]:
    """The model at the top, and then the others. Of numbered versions, the newest `usable` one, or else the newest."""
    if path.lower().endswith(".zip") and storage.exists(path) and not storage.isdir(path):
        return _packs_in(PackFiles.in_zip(path))
    newest: list[Pack] = []
    for top in filter(None, map(_top, map(PackFiles, newest_first(path)))):
        packs = _packs_in(top)
        if usable(packs[0]):
            return packs
        newest = newest or packs
    return newest


def _top(files: PackFiles) -> PackFiles | None:
    """A SavedModel keeps its pack in a subfolder."""
    return next((each for each in (files, files.subfolder(EXTRA)) if each.has(CARD) or each.has(LITERT_CARD)), None)


def _packs_in(top: PackFiles) -> list[Pack]:
    if top.has(CARD):
        packs = [_read(top), *map(_read, _other_models(top))]
        encoders = [each.files.subfolder(ENCODER) for each in packs if each.files and each.card.speakers.source]
        encoder = next((_read(files) for files in encoders if files.has(CARD)), None)
    else:
        with naming_damage(top, LITERT_CARD):
            content = _marker(top, LITERT_CARD, old_formats.LITERT_VERSION)
            cards = old_formats.from_litert_json(content, functools.partial(top.read, LEXICON))
            voice, own, *rest = (Pack(_card(card, top), top) for card in cards)
        packs, encoder = [voice, own], next(iter(rest), None)
    vocoder = next((each for each in packs if each.card.role is Role.VOCODER), None)
    return [
        dataclasses.replace(each, vocoder=vocoder, encoder=encoder) if each.card.role is Role.VOICE else each
        for each in packs
    ]


def _other_models(top: PackFiles) -> Iterator[PackFiles]:
    """Each lies in a subfolder of its own name. In reverse order, a WaveGlow comes before other vocoders."""
    for name in sorted(filter(_NAME.fullmatch, top.names()), reverse=True):
        if (files := top.subfolder(name)).has(CARD):
            with naming_damage(files, CARD):  # a user may keep other things there, such as other runs
                is_ours = json.loads(files.read(CARD, MAX_TEXT_BYTES)).get("model") == name
            if is_ours:
                yield files


def _read(files: PackFiles) -> Pack:
    with naming_damage(files, CARD):
        content = _marker(files, CARD, FORMAT_VERSION)
        if content["format_version"] == 1:
            content = old_formats.from_model_json_1(content, functools.partial(files.read, LEXICON))
        return Pack(_card(content, files), files)


def _marker(files: PackFiles, name: str, version: int) -> dict[str, Any]:
    return parse_marker(files.read(name, MAX_TEXT_BYTES), files.path_of(name), version=version)


def _card(content: Mapping[str, Any], files: PackFiles) -> ModelCard:
    role, graphs = Role(content["role"]), typed(Graphs, content["graphs"]) if "graphs" in content else None
    # These become paths, which must stay inside the pack.
    if not all(map(_NAME.fullmatch, [content["model"], *(graphs.parts if graphs else ())])):
        raise ValueError("a model or a graph has no plain name")
    return ModelCard(
        content["model"],
        role,
        dict(content["settings"]),
        AudioSettings.from_json(content["audio"]),
        read_text_config(files, content["reading"]) if role is Role.VOICE else None,
        typed(Speakers, content.get("speakers", {})),
        graphs=graphs,
        voices=typed(dict[str, NamedVoice], content.get("voices", {})),
        **{name: typed(str, content.get(name, "")) for name in TEXT_FIELDS},
    )


@contextlib.contextmanager
def naming_damage(files: PackFiles, card: str) -> Iterator[None]:
    path = files.path_of(card)
    try:
        yield
    except (KeyError, TypeError, ValueError, AttributeError, RecursionError) as error:
        raise UserError(f"{path} is damaged ({error!r:.200}). Copy it again, or export it again.") from error
    except UserError as error:
        if files.path in str(error):
            raise
        raise UserError(f"{path} is damaged, or from a later release: {error}") from error  # a setting's message
