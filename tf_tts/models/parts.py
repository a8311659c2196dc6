"""Finding the stored voice, vocoder or encoder that a flag names."""

import dataclasses
import os

from tf_tts.audio.settings import AudioSettings
from tf_tts.errors import UserError
from tf_tts.models.catalog import CATALOG, Role, models_with
from tf_tts.models.stored import StoredModel, holds_models, load_models
from tf_tts.models.tacotron.settings import GRIFFIN_LIM, HARMONIC, UNTRAINED_VOCODERS
from tf_tts.store import bundled
from tf_tts.store.storage import PathLike


def _first(path: str, checkpoint: str | int, *roles: Role) -> StoredModel | None:
    return next(load_models(path, models_with(*roles), checkpoint), None)


def is_bundled_voice(path: PathLike | None) -> bool:
    """A user's own run in a folder of that name comes first."""
    return path is None or (path == bundled.NAME and not holds_models(bundled.NAME))


def find_voice(path: PathLike | None, checkpoint: str | int) -> StoredModel:
    folder = bundled.VOICE if path is None or is_bundled_voice(path) else os.fspath(path)
    if found := _first(folder, checkpoint, Role.ACOUSTIC):
        return found
    raise UserError(f"--voice={folder} holds only a vocoder or an encoder. Give a Tacotron run as --voice.")


def no_vocoder_in(path: str) -> UserError:
    return UserError(f"--vocoder={path} holds no vocoder. Name a vocoder's run, bundled, {HARMONIC} or {GRIFFIN_LIM}.")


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
    if vocoder in UNTRAINED_VOCODERS:
        # In the card, the choice lasts through an export.
        card = dataclasses.replace(card, settings=dataclasses.replace(card.settings, vocoder=vocoder))
    elif vocoder is None:
        folder = voice.folder if is_bundled_voice(path) else os.fspath(path or "")
        found = _first(folder, vocoder_checkpoint(checkpoint), Role.VOCODER)
    else:
        found = find_vocoder(os.fspath(vocoder), vocoder_checkpoint(checkpoint))
    if found:
        require_same_audio(found.folder, found.card.audio, card.audio)
    assert card.text
    return dataclasses.replace(voice, card=dataclasses.replace(card, text=card.text.with_lexicon(lexicon))), found


def names_a_vocoder_alone(path: PathLike | None, vocoder: PathLike | None) -> bool:
    return path is None and vocoder not in (None, *UNTRAINED_VOCODERS)


def find_voice_or_vocoder(
    path: PathLike | None, vocoder: PathLike | None, checkpoint: str | int
) -> tuple[StoredModel | None, StoredModel | None]:
    """As `find_parts`, but a vocoder that is named alone comes with no voice."""
    if vocoder and names_a_vocoder_alone(path, vocoder):
        return None, find_vocoder(os.fspath(vocoder), checkpoint)
    return find_parts(path, vocoder, checkpoint)


def find_encoder(path: str, checkpoint: str | int) -> StoredModel:
    """A speaker encoder's own run, or the copy that a voice keeps."""
    found = _first(path, checkpoint, Role.SPEAKER_ENCODER, Role.ACOUSTIC)
    if found and CATALOG[found.card.model].role is Role.ACOUSTIC:
        found = found.own_encoder()
    if found:
        return found
    raise UserError(f"{path} holds no speaker encoder. Name a run of --model=speaker_encoder.")
