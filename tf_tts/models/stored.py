"""Finding and loading the models in a run, an export or a packed voice."""

import dataclasses
import hashlib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from tf_tts.errors import UserError
from tf_tts.models.catalog import CATALOG, read_card
from tf_tts.store import storage
from tf_tts.store.card import ModelCard
from tf_tts.store.publishing import EXTRA, is_litert_export, newest_first
from tf_tts.store.weights import open_weights, read_weights, write_weights

NOTICE = "NOTICE.txt"
ENCODER = "encoder"  # the folder in which a voice keeps the encoder that it learned from


@dataclasses.dataclass(frozen=True)
class StoredModel:
    card: ModelCard
    weights: Mapping[str, np.ndarray]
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
        encoder = StoredModel(read_card(folder), read_weights(folder), folder)
        if encoder.digest != self.card.speakers.source:
            raise UserError(f"{folder} is not the encoder that this voice learned from. Restore the original.")
        return encoder

    def build(self) -> Any:
        return self.load_into(CATALOG[self.card.model].build(self.card))

    def graph(self) -> Any:
        """What synthesis and the exports run."""
        return CATALOG[self.card.model].load_graph(self)

    def weight(self, name: str, shape: Sequence[int] | None = None) -> np.ndarray:
        value = self.weights.get(name)
        if value is None or (shape is not None and value.shape != shape):
            raise UserError(f"The weights in {self.folder} do not fit its model.json at {name}. Restore both.")
        return value

    def load_into(self, model: Any) -> Any:
        for name, variable in model.named_weights().items():
            variable.assign(self.weight(name, variable.shape))
        return model


def top_folder(folder: str) -> str | None:
    """Where the first model.json of a run, or of one SavedModel, lies."""
    return next(filter(ModelCard.exists, (folder, storage.join(folder, EXTRA))), None)


def holds_models(path: str) -> bool:
    return any(top_folder(folder) or is_litert_export(folder) for folder in newest_first(path))


def model_folders(path: str) -> dict[str, str]:
    """The folder of each model under `path`, by name: the first is at the top, and others in subfolders."""
    for top in filter(None, map(top_folder, newest_first(path))):
        others = {name: storage.join(top, name) for name in CATALOG}
        return {read_card(top).model: top} | {name: f for name, f in others.items() if ModelCard.exists(f)}
    if holds_models(path):
        raise UserError(f"{path} is a LiteRT export, which can only speak. Name the run that it was made from.")
    raise UserError(f"{path} is not a run or an export: it has no model.json. Name a --run_dir or an --export_dir.")


def load_models(
    path: str, kinds: Sequence[str], checkpoint: str | int = "latest", *, lazily: bool = False
) -> Iterator[StoredModel]:
    """A model that is loaded `lazily` reads each weight when it is wanted, and holds none."""
    for name, folder in model_folders(path).items():
        if name in kinds:
            yield StoredModel(read_card(folder), (open_weights if lazily else read_weights)(folder, checkpoint), folder)


def copy_notice(model: StoredModel, target: str) -> None:
    """The terms of the recordings go wherever the weights do."""
    if storage.exists(notice := storage.join(model.folder, NOTICE)):
        storage.write_bytes(target, storage.read_bytes(notice))


def pack(models: Sequence[StoredModel], folder: str, *, half: bool = False) -> None:
    """Writes models with no training state, in a layout that `load_models` reads. The top card comes last."""
    for model in reversed(models):
        target = folder if model is models[0] else storage.join(folder, model.card.model)
        storage.makedirs(target)
        write_weights(target, model.weights, half=half)
        copy_notice(model, storage.join(target, NOTICE))
        if encoder := model.own_encoder():
            pack([encoder], storage.join(target, ENCODER))
        model.card.write(target)
