"""Finding and loading the models in a run, an export or a packed voice."""

import dataclasses
import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from tf_tts import storage
from tf_tts.errors import UserError
from tf_tts.inference.card import ModelCard
from tf_tts.inference.weights import read_weights, write_weights
from tf_tts.models.catalog import MODEL_SETTINGS

BUNDLED = str(Path(__file__).parents[1] / "bundled")
BUNDLED_VOCODER = str(Path(BUNDLED) / "vocoder")  # not the voice's own, since the harmonic vocoder is clearer
EXTRA = "assets.extra"
ENCODER = "encoder"  # the folder in which a voice keeps the encoder that it learned from


@dataclasses.dataclass(frozen=True)
class StoredModel:
    card: ModelCard
    weights: dict[str, np.ndarray]
    folder: str

    @property
    def digest(self) -> str:
        return hashlib.sha256(
            b"".join(np.asarray(self.weights[name]).tobytes() for name in sorted(self.weights))
        ).hexdigest()

    def own_encoder(self) -> "StoredModel | None":
        """The encoder whose embeddings this voice learned from, if it was given one."""
        folder = storage.join(self.folder, ENCODER)
        if not self.card.speakers.source or not ModelCard.exists(folder):
            return None
        encoder = StoredModel(ModelCard.read(folder), read_weights(folder), folder)
        if encoder.digest != self.card.speakers.source:
            raise UserError(f"{folder} is not the encoder that this voice learned from. Restore the original.")
        return encoder

    def build(self) -> Any:
        return self.load_into(self.card.build())

    def load_into(self, model: Any) -> Any:
        for name, variable in model.named_weights().items():
            if name not in self.weights or self.weights[name].shape != variable.shape:
                raise UserError(f"The weights in {self.folder} do not fit its model.json at {name}. Restore both.")
            variable.assign(self.weights[name])
        return model


def export_versions(folder: str) -> list[int]:
    names = storage.gfile.listdir(folder) if storage.gfile.isdir(folder) else []
    return sorted(int(name) for name in (name.rstrip("/") for name in names) if name.isdecimal())


def model_folders(path: str) -> dict[str, str]:
    """The folder of each model under `path`, by name: the first is at the top, and others in subfolders."""
    storage.require_support(path)
    exports = [path, *(storage.join(path, str(version)) for version in reversed(export_versions(path)))]
    for top in (path, *(storage.join(export, EXTRA) for export in exports)):
        if ModelCard.exists(top):
            others = {name: storage.join(top, name) for name in MODEL_SETTINGS}
            return {ModelCard.read(top).model: top} | {name: f for name, f in others.items() if ModelCard.exists(f)}
    raise UserError(f"{path} is not a run or an export: it has no model.json. Name a --run_dir or an --export_dir.")


def load_models(path: str, kinds: Sequence[str], checkpoint: str | int = "latest") -> Iterator[StoredModel]:
    for name, folder in model_folders(path).items():
        if name in kinds:
            yield StoredModel(ModelCard.read(folder), read_weights(folder, checkpoint), folder)


def copy_notice(model: StoredModel, target: str) -> None:
    """The terms of the recordings go wherever the weights do."""
    if storage.gfile.exists(notice := storage.join(model.folder, "NOTICE.txt")):
        storage.write_bytes(target, storage.read_bytes(notice))


def pack(models: Sequence[StoredModel], folder: str, *, half: bool = False) -> None:
    """Writes models with no training state, in a layout that `load_models` reads. The top card comes last."""
    for model in reversed(models):
        target = folder if model is models[0] else storage.join(folder, model.card.model)
        storage.gfile.makedirs(target)
        write_weights(target, model.weights, half=half)
        copy_notice(model, storage.join(target, "NOTICE.txt"))
        if encoder := model.own_encoder():
            pack([encoder], storage.join(target, ENCODER))
        model.card.write(target)
