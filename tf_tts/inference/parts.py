"""Finding the voice and the vocoder that a request names."""

import dataclasses
import os

from tf_tts.errors import UserError
from tf_tts.inference.stored import BUNDLED, BUNDLED_VOCODER, StoredModel, load_models
from tf_tts.inference.vocoders import Vocoder, WaveGlowVocoder, untrained_vocoder
from tf_tts.models.catalog import ENCODERS, VOCODERS, VOICES
from tf_tts.models.tacotron.settings import GRIFFIN_LIM, HARMONIC, UNTRAINED_VOCODERS
from tf_tts.text.lexicon import read_pronunciations

PathLike = str | os.PathLike[str]


def _first(path: str, kinds: tuple[str, ...], checkpoint: str | int) -> StoredModel | None:
    return next(load_models(path, kinds, checkpoint), None)


def find_vocoder(path: str, checkpoint: str | int) -> StoredModel:
    if found := _first(BUNDLED_VOCODER if path == "bundled" else path, VOCODERS, checkpoint):
        return found
    raise UserError(f"--vocoder={path} holds no vocoder. Name a WaveGlow run, bundled, {HARMONIC} or {GRIFFIN_LIM}.")


def find_parts(
    path: PathLike | None, vocoder: PathLike | None, checkpoint: str | int, lexicon: PathLike | None = None
) -> tuple[StoredModel, StoredModel | None]:
    """A voice's Tacotron, and its WaveGlow or None for the untrained vocoder that the Tacotron's settings name."""
    folder = BUNDLED if path is None else os.fspath(path)
    acoustic = _first(folder, VOICES, checkpoint)
    if acoustic is None:
        raise UserError(f"--voice={folder} holds only a vocoder or an encoder. Give a Tacotron run as --voice.")
    # A step belongs to one model: the voice's.
    vocoder_checkpoint = checkpoint if checkpoint == "best" else "latest"
    if vocoder in UNTRAINED_VOCODERS:
        # In the card, the choice lasts through an export.
        card = dataclasses.replace(acoustic.card, settings=dataclasses.replace(acoustic.card.settings, vocoder=vocoder))
        acoustic, found = dataclasses.replace(acoustic, card=card), None
    elif vocoder is None:
        found = _first(folder, VOCODERS, vocoder_checkpoint)
    else:
        found = find_vocoder(os.fspath(vocoder), vocoder_checkpoint)
    if found and (differences := list(found.card.audio.differences(acoustic.card.audio))):
        raise UserError(
            f"The vocoder in {found.folder} has other audio settings than the voice: {', '.join(differences)}. "
            f"Train both with one --audio preset, or use --vocoder={acoustic.card.settings.vocoder}."
        )
    return acoustic if lexicon is None else _with_pronunciations(acoustic, os.fspath(lexicon)), found


def _with_pronunciations(voice: StoredModel, path: str) -> StoredModel:
    reading = voice.card.reading
    if not reading or not reading.reads_arpabet:
        raise UserError(
            f"The voice in {voice.folder} did not learn ARPAbet, so it cannot use --lexicon. Respell words."
        )
    reading = dataclasses.replace(reading, pronunciations={**reading.pronunciations, **read_pronunciations(path)})
    return dataclasses.replace(voice, card=dataclasses.replace(voice.card, reading=reading))


def build_vocoder(acoustic: StoredModel | None, vocoder: StoredModel | None) -> Vocoder:
    if vocoder:
        return WaveGlowVocoder(vocoder.build())
    assert acoustic
    return untrained_vocoder(acoustic.card.settings.vocoder, acoustic.card.audio)


def find_voice_or_vocoder(
    path: PathLike | None, vocoder: PathLike | None, checkpoint: str | int
) -> tuple[StoredModel | None, StoredModel | None]:
    """As `find_parts`, but a vocoder that is named alone comes with no voice."""
    if path is None and vocoder not in (None, *UNTRAINED_VOCODERS):
        return None, find_vocoder(os.fspath(vocoder), checkpoint)
    return find_parts(path, vocoder, checkpoint)


def find_encoder(path: str, checkpoint: str | int) -> StoredModel:
    found = _first(path, (*ENCODERS, *VOICES), checkpoint)
    if encoder := found if found is None or found.card.model in ENCODERS else found.own_encoder():
        return encoder
    raise UserError(f"{path} holds no speaker encoder. Name a run of --model=speaker_encoder.")
