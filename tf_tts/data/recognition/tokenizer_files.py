"""A Whisper's tokenizer, from either of the forms in which Transformers saves it."""

import json
from pathlib import Path
from typing import Any

import tokenizers

TOKENIZER = "tokenizer.json"
_VOCABULARY, _MERGES = "vocab.json", "merges.txt"


def read_json(path: Path) -> dict[str, Any]:
    """Of a file that a model may lack."""
    return json.loads(path.read_bytes()) if path.is_file() else {}


def read_tokenizer(folder: Path) -> tokenizers.Tokenizer:
    """Raises `ValueError` if there is none. faster-whisper would then quietly fetch another model's."""
    is_whole = (folder / TOKENIZER).is_file()
    if not is_whole and not all((folder / name).is_file() for name in (_VOCABULARY, _MERGES)):
        raise ValueError(f"it has neither {TOKENIZER}, nor {_VOCABULARY} with {_MERGES}")
    try:
        tokenizer = tokenizers.Tokenizer.from_file(str(folder / TOKENIZER)) if is_whole else _assembled(folder)
    except Exception as error:  # the library raises no narrower kind
        raise ValueError(f"its tokenizer is damaged ({error})") from error
    if tokenizer.token_to_id("<|notimestamps|>") is None:
        raise ValueError("its tokenizer lacks Whisper's special tokens, which added_tokens.json lists")
    return tokenizer


def _assembled(folder: Path) -> tokenizers.Tokenizer:
    added, config = read_json(folder / "added_tokens.json"), read_json(folder / "tokenizer_config.json")
    added |= {token["content"]: int(index) for index, token in config.get("added_tokens_decoder", {}).items()}
    vocabulary, merges = tokenizers.models.BPE.read_file(str(folder / _VOCABULARY), str(folder / _MERGES))
    tokenizer = tokenizers.Tokenizer(tokenizers.models.BPE(vocabulary | added, merges))
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = tokenizers.decoders.ByteLevel()
    return tokenizer
