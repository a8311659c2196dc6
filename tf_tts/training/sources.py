"""Where a new run's first weights come from."""

import dataclasses
import logging
from collections.abc import Mapping, Sequence

import numpy as np

from tf_tts.audio.settings import AudioSettings
from tf_tts.data.prepared import PreparedData
from tf_tts.errors import UserError
from tf_tts.models.catalog import CATALOG
from tf_tts.models.stored import StoredModel, load
from tf_tts.packs import installed
from tf_tts.packs.card import Role
from tf_tts.packs.finding import find_all, named
from tf_tts.packs.names import BUNDLED, NEAREST
from tf_tts.packs.pack import Pack, holds_packs, packs_at
from tf_tts.store import storage
from tf_tts.store.weights import PACKED, list_checkpoints
from tf_tts.text.languages import language_for
from tf_tts.training.request import TrainRequest
from tf_tts.training.survey import usual_log_hz

log = logging.getLogger(__name__)

_LOG_HZ_A_NEPER = 0.2  # a difference in pitch that counts as much as one of a neper in the mean mel's shape


def needs_data(request: TrainRequest, names: Sequence[str]) -> bool:
    """Whether the data decides the source. Otherwise, the source decides the audio settings of new data."""
    name = request.options.init_from
    kinds = [CATALOG[each] for each in names]
    any_rate = all(kind.role is Role.VOCODER and kind.spans_rates for kind in kinds)
    return (name == NEAREST and not holds_packs(name)) or (name == BUNDLED and any_rate)


def find_sources(
    request: TrainRequest, names: Sequence[str], folders: Mapping[str, str], data: PreparedData | None
) -> dict[str, StoredModel]:
    """For each model with no checkpoint yet: its own imported weights, or those of --init_from."""
    options = request.options
    unsaved = [name for name in names if name not in folders or not list_checkpoints(folders[name])]
    packed = [name for name in unsaved if name in folders and storage.exists(storage.join(folders[name], PACKED))]
    sources = {
        own.card.model: load(own) for own in (packs_at(request.run_dir) if packed else ()) if own.card.model in packed
    }
    if not options.init_from:
        return sources
    if packed:
        raise UserError(f"{request.run_dir} has weights of its own. Leave out --init_from, or use a new --run_dir.")
    wanted = options.init_from
    is_name = wanted in (NEAREST, *installed.names(Role.VOICE)) and not holds_packs(wanted)
    held = [] if not unsaved or (is_name and wanted == NEAREST) else find_all(wanted, Role.VOICE, "--init_from")
    for name in unsaved:
        # A voice's name, and `nearest`, stand for the built-in models of the kinds that they do not hold.
        role = CATALOG[name].role
        packs = _built_in(role) if is_name and (wanted == NEAREST or role is not Role.VOICE) else held
        # The Tacotrons share many weights.
        family = {each for each, kind in CATALOG.items() if kind.builder == CATALOG[name].builder}
        if related := [pack for pack in packs if pack.card.model in family]:
            audio = data.audio if data else next((source.card.audio for source in sources.values()), AudioSettings())
            sources[name] = load(dataclasses.replace(_nearest(related, audio, data), checkpoint=options.checkpoint))
    if not sources and unsaved == [*names]:
        raise UserError(f"--init_from={options.init_from} holds no {' or '.join(names)}. Name a run that does.")
    return sources


def _built_in(role: Role) -> list[Pack]:
    return [pack for name in installed.built_in_folders(role) for pack in named(name, role)]


def _nearest(packs: list[Pack], audio: AudioSettings, data: PreparedData | None) -> Pack:
    """Among the main model's voices with the data's accent, mostly by pitch, which goes with the formants."""
    if len(packs) == 1 or packs[0].card.role is not Role.VOICE or not data:
        return min(packs, key=lambda pack: abs(pack.card.audio.sample_rate - audio.sample_rate))
    log_hz, has_accent = usual_log_hz(data), bool(language_for(data.settings.language).accent_phonemes)

    def distance(pack: Pack) -> float:
        weights = pack.open_weights()
        timbre = np.std(weights["corpus/mean"] - data.mel_mean) if pack.card.audio.mel_bins == audio.mel_bins else 0
        return float(abs(weights["corpus/log_hz"] - log_hz) + _LOG_HZ_A_NEPER * timbre)

    voices = [pack for pack in packs if pack.speaker and pack.card.text and pack.card.text.has_accent == has_accent]
    nearest = min(voices, key=distance)
    assert nearest.speaker
    log.info("The nearest bundled voice is %s.", nearest.speaker.name)
    return nearest


def check_audio(source: StoredModel, data: PreparedData) -> None:
    """Some models learn nothing that depends on the sample rate."""
    audio, ours = source.card.audio, data.audio
    if CATALOG[source.card.model].spans_rates:
        rates = {name: getattr(ours, name) for name in ("sample_rate", "fft_size", "window_size", "hop_size")}
        audio = dataclasses.replace(audio, **rates) if audio.max_hz <= ours.sample_rate / 2 else audio
    data.require_audio(audio, "--init_from")
