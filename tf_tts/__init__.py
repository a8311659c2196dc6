"""Text to speech. `__all__` is the whole Python interface; the modules are private."""

import importlib
from typing import TYPE_CHECKING, Any

from tf_tts.errors import UserError

if TYPE_CHECKING:
    from tf_tts.runtime.speech import Speech, Word
    from tf_tts.text.documents.form import Chapter, Document
    from tf_tts.text.documents.selection import load_document
    from tf_tts.voice import Voice, load_voice

__version__ = "0.2.0"
__all__ = ["Chapter", "Document", "Speech", "UserError", "Voice", "Word", "load_document", "load_voice"]
_MODULES = {"Speech": "runtime.speech", "Word": "runtime.speech", "Voice": "voice", "load_voice": "voice"}
_MODULES |= {
    "Chapter": "text.documents.form",
    "Document": "text.documents.form",
    "load_document": "text.documents.selection",
}


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that importing one package does not import the others.
    if name in _MODULES:
        return getattr(importlib.import_module(f"tf_tts.{_MODULES[name]}"), name)
    raise AttributeError(f"module 'tf_tts' has no attribute {name!r}")
