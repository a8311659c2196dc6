"""A request's speaker vector: by name, or from reference clips."""

import logging
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tf_tts.audio.recordings import read_audio
from tf_tts.errors import UserError
from tf_tts.runtime.frames import Function
from tf_tts.runtime.once import once
from tf_tts.runtime.options import SynthesisOptions

log = logging.getLogger(__name__)

MAX_SECONDS, MIN_REFERENCE_SECONDS = 120.0, 1.0
_MIN_CLIP_SECONDS = 0.1
_SPEAKERS_TO_CLONE = 50


class Embedder(NamedTuple):
    sample_rate: int
    graph: Function  # from a `waveform` to its `embedding` and `seconds`

    def of_waveform(self, waveform: np.ndarray) -> tuple[np.ndarray, float]:
        """From [samples] to a unit vector [D], and the seconds of speech that it was made from: 0 for silence."""
        outputs = self.graph({"waveform": waveform if len(waveform) else np.zeros(1, np.float32)})
        return outputs["embedding"], float(outputs["seconds"])

    def of_file(self, path: Path, min_seconds: float = _MIN_CLIP_SECONDS) -> np.ndarray:
        try:
            if not path.is_file():
                raise UserError("is missing; check the path")
            waveform, _ = read_audio(path, self.sample_rate, MAX_SECONDS)
        except UserError as reason:
            raise UserError(f"{path} {reason}.".replace("--max_seconds=", "the limit of ")) from reason
        embedding, seconds = self.of_waveform(waveform)
        if seconds < min_seconds:
            raise UserError(f"{path} has {seconds:.1f} s of speech. Give a clip with {min_seconds:g} s or more.")
        return embedding


class SpeakerTable:
    def __init__(
        self,
        vectors: Mapping[str, np.ndarray],
        load_embedder: Callable[[], Embedder | None] = lambda: None,
        trained_on: int = 0,
        only: str | None = None,
    ) -> None:
        """A voice of one speaker has no `vectors`, or is `only` one of them.

        One that clones was `trained_on` so many speakers.
        """
        self.names, self._vectors = ((), {only: vectors[only]}) if only else (tuple(vectors), vectors)

        def load() -> Embedder:
            if (embedder := load_embedder()) is None:
                raise UserError(
                    "This voice cannot clone. Train one with --speaker_embeddings=ENCODER_RUN, or fine-tune it. "
                    "If it is a version 1 LiteRT export of such a voice, export it again."
                )
            warn_of_few_speakers(trained_on)
            return embedder

        self._embedder = once(load)

    def choose(self, options: SynthesisOptions) -> np.ndarray:
        if not options.references:
            return self.vector(options.speaker)
        return unit_mean([self._embedder().of_file(path, MIN_REFERENCE_SECONDS) for path in options.references])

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
        return self.vector(speaker if self.names else None)


def warn_of_few_speakers(count: int) -> None:
    if count < _SPEAKERS_TO_CLONE:
        log.warning(
            "This voice has %d speaker(s), and cloning needs %d or more. A --reference will sound like one of its own.",
            count,
            _SPEAKERS_TO_CLONE,
        )


def unit_mean(vectors: Sequence[np.ndarray] | np.ndarray) -> np.ndarray:
    mean = np.mean(vectors, axis=0)
    return mean / max(np.linalg.norm(mean), 1e-12)
