"""A request's speaker vector: by name, or from reference clips."""

import functools
import logging
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np

from tf_tts.audio.recordings import Upload
from tf_tts.errors import UserError
from tf_tts.runtime.embedder import MIN_REFERENCE_SECONDS, Embedder, unit_mean
from tf_tts.runtime.frames import Function
from tf_tts.runtime.once import once
from tf_tts.runtime.options import SynthesisOptions
from tf_tts.runtime.reference import analyse

log = logging.getLogger(__name__)

_SPEAKERS_TO_CLONE = 50
_REFERENCES_KEPT = 32


class SpeakerTable:
    def __init__(
        self,
        vectors: Mapping[str, np.ndarray],
        load_embedder: Callable[[], Embedder | None] = lambda: None,
        trained_on: int = 0,
        only: str | None = None,
        analyser: Function | None = None,
    ) -> None:
        """A voice of one speaker has no `vectors`, or is `only` one of them.

        One that clones was `trained_on` so many speakers. With an `analyser`, it takes more than their embedding.
        """
        self.names, self._vectors = ((), {only: vectors[only]}) if only else (tuple(vectors), vectors)

        def load() -> Embedder:
            if (embedder := load_embedder()) is None:
                raise UserError(
                    "This voice cannot clone. Name no voice, and the built-in one that can will speak. "
                    "If it is a version 1 LiteRT export of a voice that clones, export it again."
                )
            warn_of_few_speakers(trained_on)
            return embedder

        self.embedder, self.analyser = once(load), analyser
        # A book asks again for each of its sections. A file that has changed has another stamp.
        self._of_files = functools.lru_cache(_REFERENCES_KEPT)(lambda paths, stamps: self.of_clips(paths))

    def choose(self, options: SynthesisOptions) -> np.ndarray:
        if not (paths := tuple(options.references)):
            return self.vector(options.speaker)
        return self._of_files(paths, tuple(map(_stamp, paths)))

    def of_clips(self, clips: Sequence[Path | Upload]) -> np.ndarray:
        if self.analyser:
            return analyse(clips, self.embedder(), self.analyser).vector
        return unit_mean([self.embedder().of_file(clip, MIN_REFERENCE_SECONDS) for clip in clips])

    def vector(self, name: str | None) -> np.ndarray:
        """By default, the first speaker's. The size is 0 for a model of one speaker."""
        if name is None:
            return next(iter(self._vectors.values()), np.zeros(0, np.float32))
        if name not in self.names:
            choice = (
                f"Choose from: {', '.join(self.names)}." if self.names else "It has only one, so leave out --speaker."
            )
            raise UserError(f"This voice has no speaker named {name!r}. {choice}")
        return self._vectors[name]

    def vector_for_clip(self, speaker: str) -> np.ndarray:
        """A voice of one speaker takes anyone's clips."""
        return self.vector(speaker if len(self.names) > 1 else None)


def _stamp(path: Path) -> tuple[int, ...]:
    if not os.path.isfile(path):
        return ()
    facts = path.stat()
    return facts.st_dev, facts.st_ino, facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns


def warn_of_few_speakers(count: int) -> None:
    if count < _SPEAKERS_TO_CLONE:
        log.warning(
            "This voice has %d speaker(s), and cloning needs %d or more. A --reference will sound like one of its own.",
            count,
            _SPEAKERS_TO_CLONE,
        )
