"""Starting a run from another model's weights."""

import logging
import re

import numpy as np

from tf_tts.errors import UserError
from tf_tts.models.layers import Module, WarmStart
from tf_tts.models.stored import StoredModel
from tf_tts.packs.card import ModelCard
from tf_tts.store.weights import DISCRIMINATOR
from tf_tts.text.ipa import NEAREST_ENGLISH
from tf_tts.text.nearest_sounds import nearest_sounds
from tf_tts.text.rules import STAND_INS
from tf_tts.training.optimizer import Optimizer

log = logging.getLogger(__name__)

_BY_ROW = (WarmStart.ROWS_BY_SYMBOL, WarmStart.ROWS_BY_SPEAKER)


def warm_start(optimizer: Optimizer, model: Module, card: ModelCard, source: StoredModel, reinit: str) -> None:
    """Loads each weight whose name and shape fit, by the rule that the model declares for it. Logs the rest."""
    if reinit and not any(re.search(reinit, name) for name in optimizer.weights):
        raise UserError(f"--reinit={reinit} matches no weight. `checkpoint show --weights` lists their names.")
    skipped = [f"{name}: not in this model" for name in source.weights if name not in optimizer.weights]
    rules, loaded = model.warm_starts(), 0
    for name, variable in optimizer.weights.items():
        value, rule = source.weights.get(name), rules.get(name, WarmStart.WHOLE)
        reason = "matches --reinit" if reinit and re.search(reinit, name) else _reason_to_skip(rule, card, source.card)
        if reason:
            skipped.append(f"{name}: {reason}")
            continue
        if rule in _BY_ROW and value is not None and value.shape[1] == variable.shape[1]:
            rows, ours = dict(zip(_row_names(source.card, rule), value, strict=True)), _row_names(card, rule)
            if rule is WarmStart.ROWS_BY_SYMBOL:
                rows = {new: rows[old] for new, old in STAND_INS.items() if old in rows} | rows
            if rule is WarmStart.ROWS_BY_SYMBOL and card.text and card.text.settings.units == "espeak":
                rows |= _rows_of_nearest_sounds(rows, source.card)
            value = np.stack([rows.get(label, fresh) for label, fresh in zip(ours, variable.numpy(), strict=True)])
            if new := [label for label in ours if label not in rows]:
                skipped.append(f"{name}: the rows of {' '.join(new)}, which are new")
        if value is None and name.startswith(f"{DISCRIMINATOR}/"):
            continue  # only a run keeps these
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


def _rows_of_nearest_sounds(rows: dict[str, np.ndarray], source: ModelCard) -> dict[str, np.ndarray]:
    """For the letters of the IPA that the source did not learn as such."""
    knew_ipa = source.text and source.text.settings.units == "espeak"
    nearest = nearest_sounds(list(rows)) if knew_ipa else NEAREST_ENGLISH
    return {letter: rows[known] for letter, known in nearest.items() if known in rows}


def _reason_to_skip(rule: WarmStart, card: ModelCard, source: ModelCard) -> str:
    if rule is WarmStart.ROWS_BY_SPEAKER and (card.speakers.source or source.speakers.source):
        return "not learned"
    had_fewer = card.speakers.earlier < len(card.speakers.names)
    is_fitted = rule is WarmStart.NOTHING or (rule is WarmStart.IF_MORE_SPEAKERS and had_fewer)
    return "fitted to this run's speakers" if is_fitted else ""


def _row_names(card: ModelCard, rule: WarmStart) -> tuple[str, ...]:
    return card.text.symbols if card.text and rule is WarmStart.ROWS_BY_SYMBOL else card.speakers.names
