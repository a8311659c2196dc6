"""From presets, flagfiles and flags to a `TrainRequest`. `train` and `tune` share this."""

import dataclasses
from collections.abc import Sequence
from typing import Any

from tf_tts.audio.settings import AudioSettings
from tf_tts.cli.command import Command, chosen, require
from tf_tts.cli.data_flags import add_data_flags, audio_values
from tf_tts.cli.flagfiles import preset_names, read_preset, split_sources
from tf_tts.data.settings import DataSettings
from tf_tts.errors import UserError
from tf_tts.models.catalog import CATALOG, models_with
from tf_tts.packs.card import Role
from tf_tts.text.settings import TextSettings
from tf_tts.training.request import ModelRequest, TrainRequest, Values, overlay
from tf_tts.training.settings import LaunchOptions, TrainingSettings

_MAIN = ("max_steps", "max_minutes", "batch_size", "learning_rate", "seed", "save_every", "eval_every", "log_every")


def add_train_flags(command: Command) -> None:
    command.flag("preset", str, "", f"A recipe, or several for a queue: {', '.join(preset_names())}.")
    command.flag("model", str, "", f"{', '.join(CATALOG)}. A voice and a vocoder, joined by commas, train in turn.")
    command.flag("run_dir", str, "", "Where the run is kept. The same command again resumes it.")
    add_data_flags(command)
    command.settings(TrainingSettings, main=_MAIN)
    command.settings(LaunchOptions, main=("replicas", "gpus", "init_from", "restart"))
    command.settings(TextSettings)
    for kind in dict.fromkeys(entry.settings for entry in CATALOG.values()):
        command.settings(kind)
        command.settings(TrainingSettings, prefix=kind.PREFIX)


@dataclasses.dataclass(frozen=True)
class _Layer:
    """The flags of one source. Those of a recipe for one model are for that model alone."""

    values: dict[str, Any]
    is_file: bool

    @property
    def models(self) -> list[str]:
        return [name.strip() for name in self.values.get("model", "").split(",") if name.strip()]

    def concerns(self, model: str) -> bool:
        return not self.is_file or len(self.models) != 1 or self.models == [model]


def _merge(layers: Sequence[_Layer], model: str) -> Values:
    kind = CATALOG[model].settings
    merged: dict = {group: {} for group in (kind, TrainingSettings, TextSettings, DataSettings, AudioSettings)}
    for layer in layers:
        values = {group: chosen(group, layer.values) for group in merged}
        values[AudioSettings] = audio_values(layer.values)
        shared = values[TrainingSettings] if layer.concerns(model) else {}
        values[TrainingSettings] = overlay(shared, chosen(TrainingSettings, layer.values, kind.PREFIX))
        merged = {group: overlay(merged[group], values[group]) for group in merged}
    return merged


def read_train_flags(command: Command, arguments: Sequence[str]) -> tuple[TrainRequest, dict[str, Any]]:
    """The request, and the flags that were given."""
    given = command.given(arguments)
    require(given, "run_dir")
    layers = [_Layer(command.parse(source)[0], source.is_file) for source in split_sources(arguments)]
    names = [name.strip() for name in given.get("preset", "").split(",") if name.strip()]
    presets = [_Layer(command.parse(read_preset(name))[0], True) for name in names]
    typed = [layer.models for layer in layers if layer.models and not layer.is_file]
    recipes = [model for layer in (*presets, *layers) for model in layer.models]
    models = tuple(dict.fromkeys(typed[-1] if typed else recipes))
    _check_models(models, [*presets, *layers])

    def for_model(model: str) -> ModelRequest:
        return ModelRequest(model, _merge(presets, model), _merge(layers, model))

    preset_values = {name: value for preset in presets for name, value in preset.values.items()}
    options = LaunchOptions(**chosen(LaunchOptions, preset_values | given))
    corpora = tuple(given.get("corpus", ()))
    return TrainRequest(given["run_dir"], models, for_model, options, corpora, given.get("data_dir", "")), given


def _check_models(models: Sequence[str], layers: Sequence[_Layer]) -> None:
    for model in models:
        if model not in CATALOG:
            raise UserError(f"There is no --model={model}. Choose from: {', '.join(CATALOG)}.")
    if not models:
        return
    if len(voices := set(models) & set(models_with(Role.VOICE))) > 1:
        raise UserError(f"A run holds one voice, and --model={','.join(models)} has more. Give each its own --run_dir.")
    if len(models) > 1 and set(models) & set(models_with(Role.ENCODER)):
        raise UserError("A speaker encoder trains in a run of its own. Then give that run as --speaker_embeddings.")
    prefixes = ("speaker_embeddings", TextSettings.PREFIX, *(kind.settings.PREFIX for kind in CATALOG.values()))
    kinds = [CATALOG[model].settings for model in models]
    used = {
        kind.PREFIX + f.name for kind in kinds for group in (kind, TrainingSettings) for f in dataclasses.fields(group)
    }
    if voices:
        used |= {"speaker_embeddings", *(TextSettings.PREFIX + f.name for f in dataclasses.fields(TextSettings))}
    for layer in layers:
        if idle := [name for name in layer.values if name.startswith(prefixes) and name not in used]:
            raise UserError(f"--{idle[0]} does nothing for --model={','.join(models)}. Remove it, or its recipe.")


def recipe_flags(request: TrainRequest) -> dict[str, Any]:
    """Flags that ask for the same one model again, with no preset or flagfile, and with no folders."""
    (name,) = request.models
    model, flags = request.for_model(name), {"model": name}
    for group in model.given:
        values = overlay(model.preset.get(group, {}), model.given[group])
        flags |= {group.PREFIX + field: value for field, value in values.items()}
    warm_start = ("init_from", "checkpoint", "reinit") if request.options.init_from else ()
    speakers = ("speaker_embeddings",) if request.options.speaker_embeddings else ()
    return flags | {name: getattr(request.options, name) for name in (*warm_start, *speakers)}
