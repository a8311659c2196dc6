"""What --init_from=nearest stands for."""

import logging

import numpy as np

from tf_tts.audio.settings import AudioSettings
from tf_tts.data.prepared import PreparedData
from tf_tts.packs import installed
from tf_tts.packs.card import Role
from tf_tts.packs.finding import named
from tf_tts.packs.names import MULTILINGUAL_MODEL
from tf_tts.packs.optional import PACK_OF_VOICE, install_command, pack_for
from tf_tts.packs.pack import Pack, packs_at
from tf_tts.text.languages import language_for
from tf_tts.text.symbols import ENGLISH, without_region
from tf_tts.text.tags import closeness
from tf_tts.training.survey import usual_log_hz

log = logging.getLogger(__name__)

_LOG_HZ_A_NEPER = 0.2  # a difference in pitch that counts as much as one of a neper in the mean mel's shape


def built_in(role: Role) -> list[Pack]:
    return [pack for name in installed.built_in_folders(role) for pack in named(name, role)]


def _multilingual_voices() -> list[Pack]:
    """Any language's pack holds them all."""
    for name in filter(PACK_OF_VOICE.get, installed.names(Role.VOICE)):
        if (model := packs_at(named(name, Role.VOICE)[0].path)[0]).card.voices:
            return [model.as_voice(each) for each in model.card.voices]
    return []


def voices_for(language: str, units: str, english: list[Pack], *, only_multilingual: bool) -> list[Pack]:
    """The duration model's voices in that language, or else in all others. `units` is --text.units."""
    if only_multilingual or (without_region(language) != ENGLISH and units in ("auto", "espeak")):
        if voices := _multilingual_voices():
            own = [each for each in voices if each.card.text and closeness(language, each.card.text.language)]
            return own or voices
        command = install_command(pack_for(language) or MULTILINGUAL_MODEL)
        log.warning("This starts from an English voice. For a much clearer one, start again after: %s", command)
    has_accent = bool(language_for(language).accent_phonemes)
    return [pack for pack in english if pack.speaker and pack.card.text and pack.card.text.has_accent == has_accent]


def nearest(packs: list[Pack], audio: AudioSettings, data: PreparedData | None) -> Pack:
    """A voice mostly by pitch, which goes with the formants. Any other model by its sample rate."""
    if len(packs) == 1 or packs[0].card.role is not Role.VOICE or not data:
        best = min(packs, key=lambda pack: abs(pack.card.audio.sample_rate - audio.sample_rate))
    else:
        log_hz = usual_log_hz(data)

        def distance(pack: Pack) -> float:
            weights, is_alike = pack.open_weights(), pack.card.audio.mel_bins == audio.mel_bins
            timbre = np.std(weights["corpus/mean"] - data.mel_mean) if is_alike else 0
            return float(abs(weights["corpus/log_hz"] - log_hz) + _LOG_HZ_A_NEPER * timbre)

        best = min(packs, key=distance)
    if best.speaker:
        log.info("The nearest voice is %s.", best.speaker.name)
    return best
