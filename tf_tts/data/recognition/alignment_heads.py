"""The decoder's attention heads that give word times. CTranslate2 crashes on one that the model lacks.

A distilled or pruned model often keeps the list of the larger one that it was made from.
"""

import json
import os
import re
import struct
from pathlib import Path
from typing import Any

WEIGHTS, CONFIG = "model.bin", "config.json"


def _decoder_size(folder: Path) -> tuple[int, int]:
    """Its layers, and the heads of each. Only CTranslate2's weights file has these, and its API does not tell them."""
    layers = heads = 0
    with (folder / WEIGHTS).open("rb") as file:

        def number(form: str) -> int:
            return struct.unpack(f"<{form}", file.read(struct.calcsize(form)))[0]

        def name() -> bytes:
            return file.read(number("H")).rstrip(b"\0")

        _version, kind, _revision = number("I"), name(), number("I")
        for _ in range(number("I") if kind == b"WhisperSpec" else 0):
            variable = name()
            file.seek(4 * number("B") + 1, os.SEEK_CUR)  # its shape and type
            end = number("I") + file.tell()
            if variable == b"decoder/num_heads":
                heads = int.from_bytes(file.read(end - file.tell()), "little")
            elif layer := re.match(rb"decoder/layer_(\d+)/", variable):
                layers = max(layers, int(layer[1]) + 1)
            file.seek(end)
    if not layers or not heads:
        raise ValueError(f"its {WEIGHTS} is not CTranslate2's form of one")
    return layers, heads


def corrected_config(folder: Path) -> dict[str, Any] | None:
    """The config of a model in CTranslate2's form, with heads that it has. None if its own are right.

    Raises `ValueError` for what is not such a model.
    """
    try:
        (layers, heads), config = _decoder_size(folder), json.loads((folder / CONFIG).read_bytes())
        listed = config.get("alignment_heads")
    except (struct.error, AttributeError) as error:
        raise ValueError(f"its {WEIGHTS} or its {CONFIG} is damaged") from error
    except FileNotFoundError as error:
        raise ValueError(f"it has no {Path(error.filename).name}") from error
    every = [[layer, head] for layer in range(layers) for head in range(heads)]
    if listed and isinstance(listed, list) and all(pair in every for pair in listed):
        return None
    return config | {"alignment_heads": every[layers // 2 * heads :]}  # the upper layers, as OpenAI's code defaults to
