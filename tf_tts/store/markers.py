"""The JSON file, written last, that describes a folder and says that it is complete."""

import json
from typing import Any

from tf_tts.errors import UserError
from tf_tts.store import storage


def write_marker(path: str, content: dict[str, Any], *, version: int) -> None:
    text = json.dumps({"format_version": version, **content}, indent=2, ensure_ascii=False)
    storage.write_bytes(path, f"{text}\n".encode())


def read_marker(path: str, *, version: int) -> dict[str, Any]:
    content = parse_marker(storage.read_bytes(path), path, version=version)
    del content["format_version"]
    return content


def parse_marker(text: bytes, path: str, *, version: int) -> dict[str, Any]:
    """What `write_marker` wrote at `path`, in format `version` or an earlier one."""
    try:
        content = json.loads(text)
        stored = int(content["format_version"])
    except (ValueError, KeyError, TypeError) as error:
        raise UserError(f"{path} is damaged or not from tf_tts ({error}). Restore it from a copy.") from error
    if stored > version:
        raise UserError(f"{path} has format {stored}, and this release reads up to {version}. Upgrade tf_tts.")
    return content
