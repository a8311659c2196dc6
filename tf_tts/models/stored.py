"""A pack's weights, ready for TensorFlow, and writing weights as a pack."""

import dataclasses
import hashlib
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from tf_tts.errors import UserError
from tf_tts.models.catalog import CATALOG, UNTRAINED, resolve
from tf_tts.packs.card import ModelCard, Role
from tf_tts.packs.pack import ENCODER, NOTICE, Pack
from tf_tts.settings import Settings
from tf_tts.store import storage
from tf_tts.store.weights import write_weights


@dataclasses.dataclass(frozen=True)
class StoredModel:
    card: ModelCard
    weights: Mapping[str, np.ndarray]
    pack: Pack | None = None  # that it came from

    @property
    def folder(self) -> str:
        return self.pack.path if self.pack else ""

    @property
    def digest(self) -> str:
        return hashlib.sha256(
            b"".join(np.asarray(self.weights[name]).tobytes() for name in sorted(self.weights))
        ).hexdigest()

    def own_encoder(self) -> "StoredModel | None":
        """The encoder whose embeddings this voice learned from, if it was given one."""
        if not (self.pack and self.pack.encoder):
            return None
        if (encoder := load(self.pack.encoder)).digest != self.card.speakers.source:
            raise UserError(f"{encoder.folder} is not the encoder that this voice learned from. Restore the original.")
        return encoder

    def build(self) -> Any:
        return self.load_into(CATALOG[self.card.model].build(self.card))

    def graph(self) -> Any:
        """What synthesis and the exports run."""
        if self.card.model in UNTRAINED:
            return resolve(UNTRAINED[self.card.model])(self.card.audio)
        # A graph with a `from_stored` makes itself, and need not build the whole model.
        kind = resolve(CATALOG[self.card.model].graph)
        return kind.from_stored(self) if hasattr(kind, "from_stored") else kind(self.build())

    def weight(self, name: str, shape: Sequence[int] | None = None) -> np.ndarray:
        value = self.weights.get(name)
        if value is None or (shape is not None and value.shape != shape):
            raise UserError(f"The weights in {self.folder} do not fit its model.json at {name}. Restore both.")
        return value

    def load_into(self, model: Any) -> Any:
        for name, variable in model.named_weights().items():
            variable.assign(self.weight(name, variable.shape))
        return model

    def naming_vocoder(self, name: str) -> "StoredModel":
        return dataclasses.replace(self, card=dataclasses.replace(self.card, vocoder=name))

    def write(self, folder: str, *, weights: bool = True, half: bool = False) -> None:
        """With no training state. The card comes last."""
        storage.makedirs(folder)
        if weights and self.weights:
            adapts = getattr(self.card.settings, "takes_reference", False)  # and `clone` needs its discriminators
            write_weights(folder, self.weights, half=half, discriminators=adapts)
        if notice := self.pack and self.pack.notice:
            storage.write_bytes(storage.join(folder, NOTICE), notice.encode())
        dataclasses.replace(self.card, source_notice="").write(folder)


def typed_card(pack: Pack) -> ModelCard:
    """With settings of the model's own class, and without the graphs, which new weights would outdate."""
    card = pack.card
    if card.model not in (*CATALOG, *UNTRAINED):
        raise UserError(f"{pack.path} holds a model, {card.model}, that this release lacks. Upgrade tf_tts.")
    kind = CATALOG.get(card.model)
    if card.role is not (kind.role if kind else Role.VOCODER):
        raise UserError(f"{pack.path} is damaged: a {card.model} is no {card.role.value}. Copy it again.")
    return dataclasses.replace(
        card, settings=(kind.settings if kind else Settings).from_json(card.settings), graphs=None
    )


def load(pack: Pack) -> StoredModel:
    card = typed_card(pack)
    weights = {} if card.model in UNTRAINED else pack.open_weights()
    # A vocoder can be hundreds of megabytes, and its graph has its own copy, so each weight is read when wanted.
    return StoredModel(card, weights if card.role is Role.VOCODER else dict(weights), pack)


def write_models(models: Sequence[StoredModel], folder: str, *, half: bool = False) -> None:
    """As a run has them: the first at the top, whose card comes last, and the others in subfolders."""
    for model in reversed(models):
        target = folder if model is models[0] else storage.join(folder, model.card.model)
        if encoder := model.own_encoder():
            encoder.write(storage.join(target, ENCODER))
        model.write(target, half=half)
