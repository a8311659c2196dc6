"""Where a new run's first weights come from."""

import dataclasses
import logging
from collections.abc import Mapping, Sequence

from tf_tts.audio.settings import AudioSettings
from tf_tts.data.prepared import PreparedData
from tf_tts.errors import UserError
from tf_tts.models.catalog import CATALOG, Role, models_with
from tf_tts.models.parts import bundled_voice
from tf_tts.models.stored import StoredModel, holds_models, load_models
from tf_tts.models.vocoder_names import SOURCE_FILTER
from tf_tts.store import bundled, storage
from tf_tts.store.weights import PACKED, list_checkpoints
from tf_tts.training.request import TrainRequest
from tf_tts.training.survey import usual_log_hz

log = logging.getLogger(__name__)


def needs_data(request: TrainRequest, names: Sequence[str]) -> bool:
    """Whether the data decides the source. Otherwise, the source decides the audio settings of new data."""
    name = request.options.init_from
    return (name == bundled.NEAREST and not holds_models(name)) or (
        name == bundled.NAME and [*names] == [SOURCE_FILTER]
    )


def find_sources(
    request: TrainRequest, names: Sequence[str], folders: Mapping[str, str], data: PreparedData | None
) -> dict[str, StoredModel]:
    """For each model with no checkpoint yet: its own imported weights, or those of --init_from."""
    options = request.options
    unsaved = [name for name in names if name not in folders or not list_checkpoints(folders[name])]
    packed = [name for name in unsaved if name in folders and storage.exists(storage.join(folders[name], PACKED))]
    sources = {model.card.model: model for model in load_models(request.run_dir, packed)} if packed else {}
    if not options.init_from:
        return sources
    if packed:
        raise UserError(f"{request.run_dir} has weights of its own. Leave out --init_from, or use a new --run_dir.")
    for name in unsaved:
        # The Tacotrons share many weights.
        family = [each for each in models_with(CATALOG[name].role) if CATALOG[each].builder == CATALOG[name].builder]
        audio = data.audio if data else next((source.card.audio for source in sources.values()), AudioSettings())
        path = _folder(options.init_from, name, family, audio, data)
        if source := next(load_models(path, family, options.checkpoint), None):
            sources[name] = source
    if not sources and unsaved == [*names]:
        raise UserError(f"--init_from={options.init_from} holds no {' or '.join(names)}. Name a run that does.")
    return sources


def _folder(path: str, model: str, family: list[str], audio: AudioSettings, data: PreparedData | None) -> str:
    nearest, voice = path == bundled.NEAREST and data, bundled_voice(path)
    if not (nearest or voice or path == bundled.NAME):
        return path
    if CATALOG[model].role is Role.SPEAKER_ENCODER and (nearest or path == bundled.NAME):
        return bundled.ENCODER
    if CATALOG[model].role is Role.VOCODER:
        return bundled.source_filter_like(audio) if model == SOURCE_FILTER else bundled.WAVEGLOW
    return _nearest_voice(data, family) if nearest and data else voice or bundled.VOICE


def _nearest_voice(data: PreparedData, family: list[str]) -> str:
    """By pitch, which goes with the length of the throat and so with the formants."""
    voices = {name: model for name, voice in bundled.VOICES.items() for model in load_models(voice.folder, family)}
    if len(voices) < 2:
        return next((model.folder for model in voices.values()), bundled.VOICE)
    log_hz = usual_log_hz(data)
    name = min(voices, key=lambda name: abs(voices[name].weights["corpus/log_hz"] - log_hz))
    log.info("The nearest bundled voice is %s.", name)
    return voices[name].folder


def check_audio(source: StoredModel, data: PreparedData) -> None:
    """Some models learn nothing that depends on the sample rate."""
    audio, ours = source.card.audio, data.audio
    if CATALOG[source.card.model].spans_rates:
        rates = {name: getattr(ours, name) for name in ("sample_rate", "fft_size", "window_size", "hop_size")}
        audio = dataclasses.replace(audio, **rates) if audio.max_hz <= ours.sample_rate / 2 else audio
    data.require_audio(audio, "--init_from")
