"""From the name or path that a user gives to a pack, for speaking, training and exporting alike."""

import dataclasses
import os
from collections.abc import Callable
from typing import NamedTuple

from tf_tts.audio.settings import AudioSettings
from tf_tts.errors import UserError
from tf_tts.packs import hub, installed
from tf_tts.packs.card import ModelCard, Role
from tf_tts.packs.names import (
    BUNDLED,
    CLONING,
    DEFAULT_VOICES,
    GRIFFIN_LIM,
    HARMONIC,
    NAMED_VOCODERS,
    SOURCE_FILTER,
    UNTRAINED_VOCODERS,
)
from tf_tts.packs.optional import OPTIONAL_PACKS, PACK_OF_VOICE, install_command
from tf_tts.packs.pack import Pack, packs_at
from tf_tts.store import storage
from tf_tts.store.storage import PathLike

Usable = Callable[[Pack], bool]  # decides among an export folder's versions


def has_weights(pack: Pack) -> bool:
    return pack.has_weights


def named(name: str, role: Role) -> list[Pack]:
    """Built in or installed, and never a path. A vocoder has one for each of its audio presets."""
    packs = []
    for folder in installed.folders_named(name, role):
        if not (found := [each for each in packs_at(folder) if each.card.role is role]):
            raise UserError(f"The installed {role.value} {name} is damaged: {folder} holds none. Install it again.")
        pack = found[0].as_voice(name) if name in found[0].card.voices else found[0]
        packs.append(dataclasses.replace(pack, encoder=named(BUNDLED, Role.ENCODER)[0]) if name == CLONING else pack)
    return packs


def find_all(name_or_path: PathLike, role: Role, flag: str, usable: Usable = has_weights) -> list[Pack]:
    """Every model in that place, of any role. A user's folder comes before a voice or an encoder of its name."""
    path, is_name = os.fspath(name_or_path), isinstance(name_or_path, str)
    if is_name and role is Role.VOCODER and (packs := named(path, role)):
        return packs
    if packs := packs_at(hub.download(path) if path.startswith(hub.SCHEME) else path, usable):
        return packs
    if is_name and (packs := named(path, role)):
        return packs
    given = f"{flag}={path}"
    if role is Role.VOICE and path in PACK_OF_VOICE:
        raise UserError(f"{given} is not installed. Install it with: {install_command(PACK_OF_VOICE[path])}")
    if role is Role.VOICE and path in OPTIONAL_PACKS:
        raise UserError(f"{given} is a language. Name one of its voices: {', '.join(OPTIONAL_PACKS[path].voices)}.")
    cause = "it has no model.json" if storage.exists(path) else "there is no such path"
    raise UserError(
        f"{given} is not a run or an export, nor a pack: {cause}. Name a --run_dir, an --export_dir, a .zip, "
        f"or one of: {', '.join(installed.names(role))}."
    )


def find(
    name_or_path: PathLike, role: Role, checkpoint: str | int = "latest", usable: Usable = has_weights, flag: str = ""
) -> Pack:
    """A name, a run, an export, a .zip, or hf://OWNER/REPO."""
    flag = flag or f"--{role.value}"
    for pack in find_all(name_or_path, role, flag, usable):
        for each in filter(None, (pack, pack.encoder)):
            if each.card.role is role:
                return dataclasses.replace(each, checkpoint=checkpoint)
    raise UserError(
        f"{flag}={os.fspath(name_or_path)} holds no {role.value}. "
        f"Name the run of one, or one of: {', '.join(installed.names(role))}."
    )


def named_vocoder(name: str, audio: AudioSettings) -> Pack | None:
    """The one of that name that fits these settings. Those that need no training fit any."""
    fitting = next((pack for pack in named(name, Role.VOCODER) if pack.card.audio == audio), None)
    return fitting or (Pack(ModelCard(name, Role.VOCODER, {}, audio), None) if name in UNTRAINED_VOCODERS else None)


def default_vocoder(voice: ModelCard) -> Pack:
    """The one that a voice's card names. The harmonic one stands in where no source filter fits."""
    stand_in = HARMONIC if voice.vocoder == SOURCE_FILTER else voice.vocoder
    if found := named_vocoder(voice.vocoder, voice.audio) or named_vocoder(stand_in, voice.audio):
        return found
    raise UserError(
        f"This voice speaks through the vocoder {voice.vocoder!r:.80}, which it does not hold, and which is not "
        "installed. Copy the voice again if it is damaged, or give a --vocoder."
    )


class VoiceChoice(NamedTuple):
    """What --voice, --vocoder, --checkpoint, --lexicon and --reference ask for."""

    voice: PathLike | None = None
    vocoder: PathLike | None = None
    checkpoint: str | int = "latest"
    lexicon: PathLike | None = None
    reference: object = None  # with any, the default voice is the one that clones

    @property
    def leaves_voice_open(self) -> bool:
        """Whether a document's language may choose it."""
        return self.voice is None and self.vocoder is None and not self.reference

    def find(self, usable: Usable = has_weights) -> Pack:
        """The voice, with its `vocoder` and the lexicon's pronunciations."""
        return self.complete(self.find_alone(usable), usable)

    def find_alone(self, usable: Usable = has_weights, audio: AudioSettings | None = None) -> Pack:
        """`audio` is that of any data which the voice will be given."""
        if self.voice is not None:
            return find(self.voice, Role.VOICE, self.checkpoint, usable)
        names = (CLONING,) if self.reference else DEFAULT_VOICES
        voices = (named(name, Role.VOICE)[0] for name in names)
        voice = next((each for each in voices if self._fits(each, usable, audio)), None)
        return dataclasses.replace(voice or named(names[0], Role.VOICE)[0], checkpoint=self.checkpoint)

    def _fits(self, voice: Pack, usable: Usable, audio: AudioSettings | None) -> bool:
        if audio or self.vocoder is None:
            return audio in (None, voice.card.audio)
        vocoder = self._vocoder_for(voice, usable)
        return vocoder.card.audio == voice.card.audio and (vocoder.files is not None or usable(vocoder))

    def complete(self, voice: Pack, usable: Usable = has_weights) -> Pack:
        """The same, for a voice that is found already."""
        vocoder, card = self._vocoder_for(voice, usable), voice.card
        if differences := list(vocoder.card.audio.differences(card.audio)):
            raise UserError(
                f"The vocoder in {vocoder.path} has other audio settings than the voice: {', '.join(differences)}. "
                f"Train both with one --audio preset, or use --vocoder={HARMONIC} or {GRIFFIN_LIM}."
            )
        assert card.text
        return dataclasses.replace(
            voice,
            card=dataclasses.replace(card, text=card.text.with_lexicon(self.lexicon)),
            # A step belongs to one model: the voice's.
            vocoder=dataclasses.replace(vocoder, checkpoint="best" if self.checkpoint == "best" else "latest"),
        )

    def find_for_mels(
        self, usable: Usable = has_weights, audio: AudioSettings | None = None
    ) -> tuple[Pack | None, Pack]:
        """The voice and its vocoder. A trained vocoder that is named alone comes with no voice, and need fit none."""
        if self.voice is None and self.vocoder is not None and self.vocoder not in NAMED_VOCODERS:
            return None, find(self.vocoder, Role.VOCODER, self.checkpoint, usable)
        # A bare mel does not show its sample rate, so the default voice must not depend on what is installed.
        voice = self.complete(self.find_alone(has_weights if self.voice is None else usable, audio), usable)
        assert voice.vocoder
        return voice, voice.vocoder

    def _vocoder_for(self, voice: Pack, usable: Usable) -> Pack:
        own, wanted = voice.vocoder, self.vocoder
        if wanted is None:
            return own or default_vocoder(voice.card)
        if own and wanted == own.card.model and wanted in UNTRAINED_VOCODERS:
            return own
        if fitting := isinstance(wanted, str) and named_vocoder(wanted, voice.card.audio):
            return fitting
        if wanted == SOURCE_FILTER:
            raise UserError(
                f"--vocoder={SOURCE_FILTER} is built in for --audio=16k and 22k only. Train one for this voice's "
                f"settings with --preset=source_filter_small, or use --vocoder={HARMONIC}."
            )
        return find(wanted, Role.VOCODER, usable=usable)
