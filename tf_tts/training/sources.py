"""Where a new run's first weights come from."""

import dataclasses
import logging
from collections.abc import Mapping, Sequence

from tf_tts.audio.settings import AudioSettings
from tf_tts.data.prepared import PreparedData
from tf_tts.errors import UserError
from tf_tts.models.catalog import CATALOG
from tf_tts.models.stored import StoredModel, load
from tf_tts.packs import installed
from tf_tts.packs.card import Role
from tf_tts.packs.finding import find_all
from tf_tts.packs.names import BUNDLED, MULTILINGUAL_MODEL, NEAREST
from tf_tts.packs.pack import holds_packs, packs_at
from tf_tts.store import storage
from tf_tts.store.weights import PACKED, list_checkpoints
from tf_tts.text.settings import TextSettings
from tf_tts.training.nearest import built_in, nearest, voices_for
from tf_tts.training.request import TrainRequest

log = logging.getLogger(__name__)


def needs_data(request: TrainRequest, names: Sequence[str]) -> bool:
    """Whether the data decides the source. Otherwise, the source decides the audio settings of new data."""
    name = request.options.init_from
    kinds = [CATALOG[each] for each in names]
    any_rate = all(kind.role is Role.VOCODER and kind.spans_rates for kind in kinds)
    return (name in (NEAREST, MULTILINGUAL_MODEL) and not holds_packs(name)) or (name == BUNDLED and any_rate)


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
        packs = built_in(role) if is_name and (wanted == NEAREST or role is not Role.VOICE) else held
        if is_name and wanted in (NEAREST, MULTILINGUAL_MODEL) and role is Role.VOICE and data:
            units = request.for_model(name).fresh(TextSettings).units
            voices = voices_for(data.settings.language, units, packs, only_multilingual=wanted != NEAREST)
            packs = [*voices, *(pack for pack in packs if pack.card.model != voices[0].card.model)]
        # The Tacotrons share many weights.
        family = {each for each, kind in CATALOG.items() if kind.builder == CATALOG[name].builder}
        if related := [pack for pack in packs if pack.card.model in family]:
            audio = data.audio if data else next((source.card.audio for source in sources.values()), AudioSettings())
            sources[name] = load(dataclasses.replace(nearest(related, audio, data), checkpoint=options.checkpoint))
    if not sources and unsaved == [*names]:
        raise UserError(f"--init_from={options.init_from} holds no {' or '.join(names)}. Name a run that does.")
    return sources


def check_audio(source: StoredModel, data: PreparedData) -> None:
    """Some models learn nothing that depends on the sample rate."""
    audio, ours = source.card.audio, data.audio
    if CATALOG[source.card.model].spans_rates:
        rates = {name: getattr(ours, name) for name in ("sample_rate", "fft_size", "window_size", "hop_size")}
        audio = dataclasses.replace(audio, **rates) if audio.max_hz <= ours.sample_rate / 2 else audio
    data.require_audio(audio, "--init_from")
