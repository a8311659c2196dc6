"""Text to speech on TensorFlow. `__all__` is the whole Python interface; the modules are private."""

import importlib
from typing import TYPE_CHECKING, Any

from tf_tts.errors import UserError

if TYPE_CHECKING:
    from tf_tts.inference.voice import Speech, Voice, Word, load_voice

__version__ = "0.1.0"
__all__ = ["Speech", "UserError", "Voice", "Word", "load_voice"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that a command's --help does not wait for TensorFlow.
    if name in __all__:
        return getattr(importlib.import_module("tf_tts.inference.voice"), name)
    raise AttributeError(f"module 'tf_tts' has no attribute {name!r}")
