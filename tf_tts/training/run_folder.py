"""Which of the things in a --run_dir are the run's. The folder may hold a user's recordings too."""

import itertools
import logging
import os

from tf_tts.data.prepared import PreparedData
from tf_tts.errors import UserError
from tf_tts.models.catalog import CATALOG
from tf_tts.packs.card import ModelCard
from tf_tts.packs.dictionary import LEXICON
from tf_tts.packs.files import CARD
from tf_tts.packs.pack import ENCODER, NOTICE, packs_at
from tf_tts.store import storage
from tf_tts.store.ownership import OwnFiles
from tf_tts.store.weights import BACKUPS, BEST, PACKED, RECENT
from tf_tts.text.lexicon import CMUDICT_NOTICE
from tf_tts.training import clip_embeddings
from tf_tts.training.dashboard import EVENTS, SAMPLES
from tf_tts.training.journal import LOG, METRICS
from tf_tts.training.run import RECORD

log = logging.getLogger(__name__)

DATA = "data"
# What a run writes over. The card comes last, so that an interrupted --restart still finds a run to move.
_REPLACED = (RECENT, BEST, BACKUPS, RECORD, METRICS, LEXICON, CMUDICT_NOTICE.name, clip_embeddings.FILE, CARD)
# What it only adds to, and so can share.
_ADDED_TO = (LOG, EVENTS, SAMPLES)


def claim_run_folder(folder: str, *, restart: bool, data_dir: str) -> None:
    """Refuses a folder in which a run would replace something and, to `restart`, moves the old run beside it."""
    own = OwnFiles(folder, "--run_dir")
    if not ModelCard.exists(folder):
        if restart:
            log.info("--restart found no run in %s to move aside.", folder)
        if taken := sorted({RECENT, BEST, BACKUPS} & set(storage.names_in(folder))):
            raise UserError(f"--run_dir={folder} holds {taken[0]} but no model.json. Restore it, or name a new folder.")
    elif restart:
        _move_aside(own, data_dir)
    else:
        return
    own.claim(*_REPLACED, *(name for name in _ADDED_TO if not storage.exists(own.path(name))))


def _move_aside(own: OwnFiles, data_dir: str) -> None:
    folder = own.folder
    packs_at(folder)  # another program's model.json makes no run
    if CARD not in own:  # an imported run, or one from a release that kept no list
        own.adopt([*_REPLACED, *_ADDED_TO])
    parts = [name for name in (*CATALOG, ENCODER) if ModelCard.exists(own.path(name))]
    parts += [PACKED, NOTICE] if storage.exists(own.path(PACKED)) else []
    # Data that the run holds goes with it, unless the new run is to train on it.
    if PreparedData.exists(own.path(DATA)) and not (data_dir and storage.portable_path(data_dir, folder) == DATA):
        parts.append(DATA)
    parts += [name for name in (*_ADDED_TO, *_REPLACED) if name in own]
    stem = folder.rstrip("/") if storage.is_remote(folder) else os.path.abspath(folder)  # "." has no name to add to
    olds = (f"{stem}.old{number}" for number in itertools.count(1))
    old = next(path for path in olds if not storage.exists(path))
    storage.move_into(old, folder, [name for name in parts if storage.exists(own.path(name))])
    log.info("Moved the earlier run to %s.", old)
