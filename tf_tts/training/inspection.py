"""Describing a run, and copying its weights out."""

import dataclasses
import logging
from collections.abc import Iterator

from tf_tts.errors import UserError
from tf_tts.models.stored import StoredModel, load, write_models
from tf_tts.packs.card import Role
from tf_tts.packs.finding import find_all
from tf_tts.store import storage
from tf_tts.store.weights import BACKUPS, BEST, RECENT, choose_checkpoint, list_checkpoints
from tf_tts.training.checkpoints import read_progress

log = logging.getLogger(__name__)


def _models(path: str, checkpoint: str) -> list[StoredModel]:
    return [load(dataclasses.replace(pack, checkpoint=checkpoint)) for pack in find_all(path, Role.VOICE, "--run_dir")]


def describe(path: str, checkpoint: str, *, weights: bool) -> Iterator[str]:
    for model in _models(path, checkpoint):
        card = model.card
        yield f"{card.model} in {model.folder}: {sum(value.size for value in model.weights.values()):,} values"
        saved = {kind: list_checkpoints(model.folder, kind) for kind in (RECENT, BEST, BACKUPS)}
        if any(saved.values()):
            progress = read_progress(choose_checkpoint(model.folder, checkpoint))
            yield (
                f"  step {progress.step}, epoch {progress.epoch}, {progress.seconds / 60:.1f} minutes, "
                f"{progress.skipped_steps} steps skipped"
            )
            yield from (f"  {kind}: {', '.join(map(str, steps))}" for kind, steps in saved.items() if steps)
        if card.speakers.names:
            yield f"  speakers: {', '.join(card.speakers.names)}"
        if card.text:
            yield f"  language {card.text.language}, {len(card.text.symbols)} symbols"
        for settings in (card.audio, card.settings, *([card.text.settings] if card.text else [])):
            yield from (f"  --{settings.PREFIX}{name}={value}" for name, value in settings.to_json().items())
        if weights:
            yield from (f"  {name} {list(value.shape)}" for name, value in sorted(model.weights.items()))


def strip(path: str, checkpoint: str, output: str, *, half: bool) -> None:
    if storage.exists(output) and (not storage.isdir(output) or storage.names_in(output)):
        raise UserError(f"--output_dir={output} is taken. Name a new or empty folder.")
    write_models(_models(path, checkpoint), output, half=half)
    log.info("Wrote %s.", output)
