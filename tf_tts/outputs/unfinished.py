"""The sections of a long text that are spoken, kept until all are, so that an interrupted run can go on.

They are FLAC, since lossy pieces would not join without gaps. A section's name hashes its symbols, words and options,
and a short sample of the voice's audio, since a path says nothing of a run that has trained on.
"""

import collections
import contextlib
import dataclasses
import hashlib
import json
import logging
import os
import re
from collections.abc import Collection, Iterable, Iterator, Sequence

import numpy as np
import soundfile

from tf_tts.audio.encoders import closing_encoder, open_encoder
from tf_tts.audio.files import PCM_SCALE, to_pcm
from tf_tts.audio.formats import FORMATS
from tf_tts.runtime.engine import Engine
from tf_tts.runtime.options import SynthesisOptions
from tf_tts.runtime.speech import Speech, Word
from tf_tts.store import storage
from tf_tts.store.arrays import npy_bytes, read_npy
from tf_tts.store.output_files import naming_failure
from tf_tts.text.front_end import Segment

log = logging.getLogger(__name__)

_OURS = re.compile(r"[0-9a-f]{32}-\d+\.(?:flac|json)|voice(?:-[0-9a-f]{32})*\.npy|" + storage.DRAFT.pattern)
_NOTHING = np.zeros(0, np.float32)


class UnfinishedWork:
    """A section's files are named for all that it is spoken from: its text, the voice and the options.

    So a changed one is made again, others are not, and runs with other settings leave each other's sections alone.
    """

    def __init__(self, folder: str, engine: Engine, options: SynthesisOptions) -> None:
        self.folder, self._rate = folder, engine.sample_rate(options)
        self._named = collections.Counter[str]()
        self._settings = self._sample_file(engine.sample(options), options)

    def _sample_file(self, sample: np.ndarray, options: SynthesisOptions) -> str:
        """The name of the stored sample for this voice and these options, which is stored now if there is none.

        Voices are compared by their audio, since a run may have trained on, and a GPU never repeats its last digits.
        """
        prefix = f"voice-{_digest(repr(options).encode())}-"
        for name in sorted(self._own_names()):
            if name.startswith(prefix) and name.endswith(".npy") and _sounds_like(self._path(name), sample):
                return name
        if self.holds_speech():
            log.info(
                "What is in %s was made with another voice, other settings or another release. "
                "It is not used, and stays until this run is whole.",
                self.folder,
            )
        content = npy_bytes(sample)
        name = f"{prefix}{_digest(content)}.npy"
        with naming_failure(self.folder):
            storage.makedirs(self.folder)
            storage.write_bytes(self._path(name), content)
        return name

    def name_of(self, parts: Sequence[Segment | float]) -> str:
        """Of the next section."""
        plain = [part._replace(ids=part.ids.tolist()) if isinstance(part, Segment) else part for part in parts]
        digest = _digest(repr((plain, self._settings)).encode())
        self._named[digest] += 1
        return self._path(f"{digest}-{self._named[digest]}")

    def replay(self, name: str) -> Iterator[Speech] | None:
        """What `keep` passed on, without mels; None unless all of it is there."""
        try:
            with open(f"{name}.json", "rb") as file:
                stored = json.load(file)
            if stored["sha256"] == storage.sha256(f"{name}.flac"):
                return self._replay(name, [self._part(*each) for each in stored["parts"]])
        except (OSError, ValueError, KeyError, TypeError):
            pass
        return None

    def _part(
        self, samples: int, voice: str | None, words: list[list], truncated: bool, dropped: list[str]
    ) -> tuple[int, Speech]:
        timed = tuple(Word(*word) for word in words)
        return samples, Speech(_NOTHING, self._rate, _NOTHING, (), truncated, timed, tuple(dropped), voice)

    def _replay(self, name: str, parts: list[tuple[int, Speech]]) -> Iterator[Speech]:
        with soundfile.SoundFile(f"{name}.flac") as flac:
            for samples, part in parts:
                text = " ".join(word.text for word in part.words)
                if part.truncated:
                    log.warning("In an earlier run, %r was cut off. Raise --max_frames, or train longer.", text)
                if part.dropped:
                    log.warning("In an earlier run, %r was spoken without: %s", text, " ".join(part.dropped))
                yield dataclasses.replace(part, audio=flac.read(samples, "float32"))

    def keep(self, name: str, chapter: int, parts: Iterable[Speech]) -> Iterator[Speech]:
        """Passes the parts on in 16 bits, as they would be replayed."""
        notes = []
        with naming_failure(f"{name}.flac"):
            with (
                open(f"{name}.flac", "wb") as file,
                closing_encoder(open_encoder(file, FORMATS["flac"], self._rate)) as flac,
            ):
                for part in parts:
                    flac.write(part.audio)
                    notes.append((len(part.audio), part.voice, part.words, bool(part.truncated), part.dropped))
                    audio = to_pcm(part.audio) / np.float32(PCM_SCALE)
                    yield Speech(audio, self._rate, part.mel, words=part.words, voice=part.voice)
            marker = {"sha256": storage.sha256(f"{name}.flac"), "chapter": chapter, "parts": notes}
        with naming_failure(f"{name}.json"):
            storage.write_bytes(f"{name}.json", json.dumps(marker).encode())

    def holds_speech(self) -> bool:
        return any(name.endswith(".json") for name in self._own_names())

    def remove(self, spared_chapters: Collection[int] = ()) -> None:
        """Only our own files, of any settings, and the folder if that empties it."""
        names = self._own_names()
        spared = {name[:-5] for name in names if name.endswith(".json") and self._chapter_of(name) in spared_chapters}
        for name in names:
            if os.path.splitext(name)[0] not in spared and not (spared and name.endswith(".npy")):
                storage.remove(self._path(name))
        with contextlib.suppress(OSError):
            os.rmdir(self.folder)

    def _chapter_of(self, name: str) -> int | None:
        with contextlib.suppress(OSError, ValueError, KeyError, TypeError), open(self._path(name), "rb") as file:
            return int(json.load(file)["chapter"])
        return None

    def _own_names(self) -> list[str]:
        return list(filter(_OURS.fullmatch, storage.names_in(self.folder)))

    def _path(self, name: str) -> str:
        return storage.join(self.folder, name)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def _sounds_like(path: str, sample: np.ndarray) -> bool:
    try:
        stored = read_npy(path)
    except (ValueError, EOFError):
        return False
    return stored.shape == sample.shape and bool(np.linalg.norm(stored - sample) <= 0.02 * np.linalg.norm(sample))
