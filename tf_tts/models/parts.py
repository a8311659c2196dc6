"""Finding the stored voice, vocoder or encoder that a flag names."""

import dataclasses
import os

from tf_tts.audio.settings import AudioSettings
from tf_tts.errors import UserError
from tf_tts.models.catalog import CATALOG, Role, models_with
from tf_tts.models.stored import StoredModel, holds_models, load_models
from tf_tts.models.vocoder_names import GRIFFIN_LIM, HARMONIC, NAMED_VOCODERS, SOURCE_FILTER
from tf_tts.store import bundled, storage
from tf_tts.store.card import ModelCard
from tf_tts.store.storage import PathLike


def _first(path: str, checkpoint: str | int, *roles: Role) -> StoredModel | None:
    # A vocoder can be hundreds of megabytes, and its graph has its own copy.
    return next(load_models(path, models_with(*roles), checkpoint, lazily=Role.VOCODER in roles), None)


def bundled_voice(path: PathLike | None) -> str | None:
    """The folder of the bundled voice that `path` names. A user's own run in a folder of that name comes first."""
    if path is None:
        return bundled.VOICE
    named = isinstance(path, str) and path in bundled.VOICES and not holds_models(path)
    return bundled.VOICES[str(path)].folder if named else None


def find_voice(path: PathLike | None, checkpoint: str | int) -> StoredModel:
    folder = bundled_voice(path) or os.fspath(path or "")
    if not storage.exists(folder) and not holds_models(folder):
        raise UserError(
            f"--voice={folder} is not a run or an export, nor a bundled voice ({', '.join(bundled.VOICES)}). "
            "Name a --run_dir or an --export_dir."
        )
    if found := _first(folder, checkpoint, Role.ACOUSTIC):
        return found
    raise UserError(f"--voice={folder} holds only a vocoder or an encoder. Give a voice's run as --voice.")


def no_vocoder_in(path: str) -> UserError:
    return UserError(f"--vocoder={path} holds no vocoder. Name a vocoder's run, bundled, {', '.join(NAMED_VOCODERS)}.")


def source_filter_for(audio: AudioSettings) -> str:
    """The bundled one's folder."""
    if audio not in bundled.SOURCE_FILTERS:
        raise UserError(
            f"--vocoder={SOURCE_FILTER} is bundled for --audio=16k and 22k only. Train one for this voice's settings "
            f"with --preset=source_filter_small, or use --vocoder={HARMONIC}."
        )
    return bundled.SOURCE_FILTERS[audio]


def named_vocoder(card: ModelCard) -> StoredModel | None:
    """The bundled vocoder that a voice's settings name, if it is a trained one and fits."""
    fits = card.settings.vocoder == SOURCE_FILTER and card.audio in bundled.SOURCE_FILTERS
    return find_vocoder(source_filter_for(card.audio), "latest") if fits else None


def find_vocoder(path: str, checkpoint: str | int) -> StoredModel:
    if found := _first(bundled.WAVEGLOW if path == bundled.NAME else path, checkpoint, Role.VOCODER):
        return found
    raise no_vocoder_in(path)


def vocoder_checkpoint(checkpoint: str | int) -> str:
    """A step belongs to one model: the voice's."""
    return "best" if checkpoint == "best" else "latest"


def require_same_audio(vocoder: PathLike, theirs: AudioSettings, voices: AudioSettings) -> None:
    if differences := list(theirs.differences(voices)):
        raise UserError(
            f"The vocoder in {vocoder} has other audio settings than the voice: {', '.join(differences)}. "
            f"Train both with one --audio preset, or use --vocoder={HARMONIC} or {GRIFFIN_LIM}."
        )


def find_parts(
    path: PathLike | None, vocoder: PathLike | None, checkpoint: str | int, lexicon: PathLike | None = None
) -> tuple[StoredModel, StoredModel | None]:
    """A voice's acoustic model, and its trained vocoder or None for the untrained one that its settings name."""
    voice = find_voice(path, checkpoint)
    card, found = voice.card, None
    if vocoder == SOURCE_FILTER:
        source_filter_for(card.audio)
    if vocoder in NAMED_VOCODERS:
        # In the card, the choice lasts through an export.
        card = dataclasses.replace(card, settings=dataclasses.replace(card.settings, vocoder=vocoder))
    elif vocoder is None:
        found = _first(bundled_voice(path) or os.fspath(path or ""), vocoder_checkpoint(checkpoint), Role.VOCODER)
    else:
        found = find_vocoder(os.fspath(vocoder), vocoder_checkpoint(checkpoint))
    if found := found or named_vocoder(card):
        require_same_audio(found.folder, found.card.audio, card.audio)
    assert card.text
    return dataclasses.replace(voice, card=dataclasses.replace(card, text=card.text.with_lexicon(lexicon))), found


def names_a_vocoder_alone(path: PathLike | None, vocoder: PathLike | None) -> bool:
    return path is None and vocoder not in (None, *NAMED_VOCODERS)


def find_voice_or_vocoder(
    path: PathLike | None, vocoder: PathLike | None, checkpoint: str | int
) -> tuple[StoredModel | None, StoredModel | None]:
    """As `find_parts`, but a vocoder that is named alone comes with no voice."""
    if vocoder and names_a_vocoder_alone(path, vocoder):
        return None, find_vocoder(os.fspath(vocoder), checkpoint)
    return find_parts(path, vocoder, checkpoint)


def find_encoder(path: str, checkpoint: str | int) -> StoredModel:
    """A speaker encoder's own run, the copy that a voice keeps, or the bundled one."""
    path = bundled.ENCODER if path == bundled.NAME and not holds_models(path) else path
    found = _first(path, checkpoint, Role.SPEAKER_ENCODER, Role.ACOUSTIC)
    if found and CATALOG[found.card.model].role is Role.ACOUSTIC:
        found = found.own_encoder()
    if found:
        return found
    raise UserError(f"{path} holds no speaker encoder. Name a run of --model=speaker_encoder, or {bundled.NAME}.")
