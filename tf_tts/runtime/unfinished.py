"""The sections of a long text that are spoken, kept until all are, so that an interrupted run can go on."""

import collections
import contextlib
import hashlib
import json
import logging
import os
import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from tf_tts.audio.files import PCM_SCALE, to_pcm
from tf_tts.audio.formats import FORMATS, open_encoder
from tf_tts.runtime.engine import Engine
from tf_tts.runtime.options import SynthesisOptions
from tf_tts.runtime.speech import Speech, Word
from tf_tts.store import storage
from tf_tts.store.arrays import npy_bytes, read_npy
from tf_tts.text.front_end import Segment

log = logging.getLogger(__name__)

_OURS = re.compile(r"(?:[0-9a-f]{32}-\d+\.(?:flac|json)|voice\.npy)(?:\.partial)?")
_BLOCK = 1 << 18


class UnfinishedWork:
    """A section's files are named for all that it is spoken from, so a changed one is made again and others are not."""

    def __init__(self, folder: str, engine: Engine, options: SynthesisOptions) -> None:
        self.folder, self._options, self._rate = folder, options, engine.audio.sample_rate
        self._named = collections.Counter[str]()
        # A voice is known by its sound, since a run may have trained on, and a GPU never repeats its last digits.
        sample, path = engine.sample(options), storage.join(folder, "voice.npy")
        if storage.exists(path) and not _sounds_like(path, sample):
            log.warning("What is in %s was made with another voice or other settings, so it is made again.", folder)
            self.remove()
        storage.write_output(path, npy_bytes(sample))

    def name_of(self, parts: Sequence[Segment | float]) -> str:
        """Of the next section."""
        plain = [part._replace(ids=part.ids.tolist()) if isinstance(part, Segment) else part for part in parts]
        digest = hashlib.sha256(repr((plain, self._options)).encode()).hexdigest()[:32]
        self._named[digest] += 1
        return storage.join(self.folder, f"{digest}-{self._named[digest]}")

    def replay(self, name: str) -> Iterator[Speech] | None:
        """What `keep` passed on, without mels; None unless all of it is there."""
        try:
            with open(f"{name}.json", "rb") as file:
                stored = json.load(file)
            if stored["sha256"] == storage.sha256(f"{name}.flac"):
                return self._replay(name, stored["sentences"])
        except (OSError, ValueError, KeyError, TypeError):
            pass
        return None

    def _replay(self, name: str, sentences: list[list[list]]) -> Iterator[Speech]:
        import soundfile

        nothing = np.zeros(0, np.float32)
        for words in sentences:
            yield Speech(nothing, self._rate, nothing, words=tuple(Word(*word) for word in words))
        for block in soundfile.blocks(f"{name}.flac", _BLOCK, dtype="float32"):
            yield Speech(block, self._rate, nothing)

    def keep(self, name: str, parts: Iterable[Speech]) -> Iterator[Speech]:
        """Passes the parts on in 16 bits, as they would be replayed. A section with a cut-off sentence is not kept."""
        sentences, truncated = [], False
        with (
            open(f"{name}.flac", "wb") as file,
            contextlib.closing(open_encoder(file, FORMATS["flac"], self._rate)) as flac,
        ):
            for part in parts:
                flac.write(part.audio)
                sentences += [part.words] if part.words else []
                truncated |= part.truncated
                yield Speech(to_pcm(part.audio) / np.float32(PCM_SCALE), self._rate, part.mel, words=part.words)
        if not truncated or self._options.runs_to_cap:
            marker = {"sha256": storage.sha256(f"{name}.flac"), "sentences": sentences}
            storage.write_bytes(f"{name}.json", json.dumps(marker).encode())

    def holds_speech(self) -> bool:
        return any(name.endswith(".json") for name in filter(_OURS.fullmatch, storage.names_in(self.folder)))

    def remove(self) -> None:
        """Only our own files, and the folder if that empties it."""
        for name in filter(_OURS.fullmatch, storage.names_in(self.folder)):
            storage.remove(storage.join(self.folder, name))
        with contextlib.suppress(OSError):
            os.rmdir(self.folder)


def _sounds_like(path: str, sample: np.ndarray) -> bool:
    try:
        stored = read_npy(path)
    except (ValueError, EOFError):
        return False
    return stored.shape == sample.shape and bool(np.linalg.norm(stored - sample) <= 0.02 * np.linalg.norm(sample))
