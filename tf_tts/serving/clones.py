"""Voices that are cloned from clips. Of a clip that a client sends, only its speaker's vector is kept, in memory."""

import collections
import contextvars
import secrets
import threading
from collections.abc import Callable
from pathlib import Path

from tf_tts.audio.recordings import Upload
from tf_tts.runtime.engine import Engine
from tf_tts.runtime.once import once
from tf_tts.serving.errors import RequestError
from tf_tts.serving.settings import CLONES_KEPT

PREFIX = "clone-"


class Clones:
    def __init__(self, load_engine: Callable[[], Engine]) -> None:
        # Loaded at its first use, but as if now, so that it shares the other voices' vocoder and cores.
        context = contextvars.copy_context()
        self._engine = once(lambda: context.run(load_engine))
        self._kept, self._lock = collections.OrderedDict[str, Engine](), threading.Lock()

    def engine_for(self, clip: Path | Upload) -> Engine:
        engine = self._engine()
        return engine.as_speaker(engine.speakers.of_clips([clip]))

    def add(self, clip: Upload) -> str:
        """Returns a name that no other client can guess."""
        name, engine = PREFIX + secrets.token_urlsafe(16), self.engine_for(clip)
        with self._lock:
            self._kept[name] = engine
            if len(self._kept) > CLONES_KEPT:
                self._kept.popitem(last=False)
        return name

    def named(self, name: str) -> Engine:
        with self._lock:
            if name not in self._kept:
                message = "The server no longer has that clone. Send its clip again."
                raise RequestError(message, "voice", code="clone_not_found")
            self._kept.move_to_end(name)
            return self._kept[name]
