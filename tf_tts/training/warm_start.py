"""Starting a run from another model's weights."""

import logging
import re

import numpy as np

from tf_tts.errors import UserError
from tf_tts.inference.card import ModelCard
from tf_tts.inference.stored import StoredModel
from tf_tts.training.optimizer import Optimizer

log = logging.getLogger(__name__)

_EMBEDDING = "encoder/embedding"


def warm_start(optimizer: Optimizer, card: ModelCard, source: StoredModel, reinit: str) -> None:
    """Loads each weight whose name and shape fit, and the embedding symbol by symbol. Logs the rest."""
    if reinit and not any(re.search(reinit, name) for name in optimizer.weights):
        raise UserError(f"--reinit={reinit} matches no weight. `checkpoint show --weights` lists their names.")
    skipped = [f"{name}: not in this model" for name in source.weights if name not in optimizer.weights]
    loaded = 0
    for name, variable in optimizer.weights.items():
        value = source.weights.get(name)
        if reinit and re.search(reinit, name):
            skipped.append(f"{name}: matches --reinit")
            continue
        if name == _EMBEDDING and value is not None and value.shape[1] == variable.shape[1]:
            assert card.reading and source.card.reading
            rows = dict(zip(source.card.reading.symbols, value, strict=True))
            symbols = card.reading.symbols
            value = np.stack([rows.get(symbol, fresh) for symbol, fresh in zip(symbols, variable.numpy(), strict=True)])
            if new := [symbol for symbol in symbols if symbol not in rows]:
                skipped.append(f"{name}: the rows of {' '.join(new)}, which are new")
        if value is None or value.shape != variable.shape:
            skipped.append(
                f"{name}: " + ("not there" if value is None else f"{value.shape} there, {variable.shape} here")
            )
            continue
        loaded += 1
        for target in (variable, optimizer.state["average"].get(name)):
            if target is not None:
                target.assign(value)
    details = "".join(f"\n  skipped {line}" for line in skipped)
    log.info("Loaded %d of %d weights from %s.%s", loaded, len(optimizer.weights), source.folder, details)
