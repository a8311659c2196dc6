"""Packs on the Hugging Face Hub."""

import glob
import os
import re

from tf_tts.dependencies import import_extra
from tf_tts.errors import UserError
from tf_tts.packs.dictionary import LEXICON
from tf_tts.packs.files import CARD
from tf_tts.packs.pack import NOTICE, holds_packs
from tf_tts.store.weights import PACKED

SCHEME = "hf://"
_FILES = [f"*{ending}" for ending in (CARD, PACKED, LEXICON, NOTICE, ".tflite", ".zip")]


def download(name: str) -> str:
    """The path of hf://OWNER/REPO in the hub's cache. The repository holds a pack's files, or one .zip."""
    if not (match := re.fullmatch(r"([\w.-]+/[\w.-]+)(?:@(.+?))?/?", name.removeprefix(SCHEME))):
        raise UserError(f"{name} is not a name on the hub. Write {SCHEME}OWNER/REPO, or {SCHEME}OWNER/REPO@REVISION.")
    hub = import_extra("huggingface_hub", "hub", name)
    try:
        folder = hub.snapshot_download(match[1], revision=match[2], allow_patterns=_FILES)
    except Exception as error:  # its errors are of many kinds, which change with its HTTP library
        cause = str(error).strip().partition("\n")[0]
        raise UserError(f"Cannot download {name} ({cause}). Check the name, the network and HF_TOKEN.") from error
    if holds_packs(folder):
        return folder
    if len(zips := glob.glob(os.path.join(glob.escape(folder), "*.zip"))) != 1:
        raise UserError(f"{name} is not a pack: it needs a model.json, or exactly one .zip. Name another repository.")
    return zips[0]
