"""Finding a Whisper model's folder, in CTranslate2's form. Fetching and converting happen once."""

import hashlib
import json
import logging
import os
import re
import shutil
from pathlib import Path

import huggingface_hub

from tf_tts.data.recognition.alignment_heads import CONFIG, WEIGHTS, corrected_config
from tf_tts.data.recognition.tokenizer_files import TOKENIZER, read_tokenizer
from tf_tts.errors import UserError
from tf_tts.store import storage

log = logging.getLogger(__name__)

_OPENAI_SIZES = "tiny tiny.en base base.en small small.en medium medium.en large-v2 large-v3 large-v3-turbo".split()
_DISTILLED_SIZES = "small.en medium.en large-v2 large-v3 large-v3.5".split()
# faster-whisper's names, each for the original of the model that it fetches.
SHORT_NAMES = {
    **{size: f"openai/whisper-{size}" for size in _OPENAI_SIZES},
    **{f"distil-{size}": f"distil-whisper/distil-{size}" for size in _DISTILLED_SIZES},
    "large-v1": "openai/whisper-large",
    "large": "openai/whisper-large-v3",
    "turbo": "openai/whisper-large-v3-turbo",
}
_MODEL_FILES = ["*.json", "model*.safetensors", WEIGHTS, "vocabulary.txt", "merges.txt"]
_ADVICE = "Name a Whisper model on Hugging Face, such as openai/whisper-base, or a folder that holds one."


def find_model(name: str) -> Path:
    """`name` is a folder, a model on Hugging Face, or a short name. Either form of its files will do."""
    try:
        if os.path.isdir(name):
            source = Path(name)
            if (source / WEIGHTS).is_file() and (source / TOKENIZER).is_file() and not corrected_config(source):
                return source
            stamps = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in _model_files(source)]
            folder = _cache() / hashlib.sha256(repr((source.resolve(), stamps)).encode()).hexdigest()[:32]
            if not folder.is_dir():
                _store(source, folder, name)
        else:
            repository = SHORT_NAMES.get(name, name)
            if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", repository):
                raise UserError(f"--recognizer={name} is not a folder, or one of {', '.join(SHORT_NAMES)}. {_ADVICE}")
            if not (folder := _cache() / repository.replace("/", "--")).is_dir():
                _store(_fetch(repository), folder, name)
        if config := corrected_config(folder):
            storage.write_bytes(str(folder / CONFIG), json.dumps(config).encode())
    except ValueError as error:
        raise UserError(f"--recognizer={name} is not a Whisper model: {error}. {_ADVICE}") from error
    return folder


def _model_files(folder: Path) -> list[Path]:
    return sorted(path for pattern in _MODEL_FILES for path in folder.glob(pattern) if path.is_file())


def _cache() -> Path:
    return huggingface_hub.cached_assets_path("tf_tts", "whisper")


def _fetch(repository: str) -> Path:
    log.info("Fetching the recogniser %s from Hugging Face. It is kept in %s for next time.", repository, _cache())
    try:
        folder = huggingface_hub.snapshot_download(repository, allow_patterns=_MODEL_FILES, ignore_patterns="*fp32*")
    except Exception as error:  # of whichever HTTP library the client uses
        cause = (str(error).splitlines() or [type(error).__name__])[0].partition(". ")[0]
        raise UserError(f"Cannot fetch --recognizer={repository} ({cause}). Check the network. {_ADVICE}") from error
    return Path(folder)


def _store(source: Path, folder: Path, name: str) -> None:
    from tf_tts.data.recognition.conversion import convert

    with storage.draft_in(str(folder.parent)) as draft_path:
        (draft := Path(draft_path)).mkdir()
        if (source / WEIGHTS).is_file():
            tokenizer = read_tokenizer(source)
            for path in _model_files(source):
                shutil.copyfile(path, draft / path.name)
            tokenizer.save(str(draft / TOKENIZER))
        else:
            log.info("Converting %s to 8 bits, once.", name)
            convert(source, draft)
        if not folder.is_dir():  # another command may have been quicker
            draft.rename(folder)
