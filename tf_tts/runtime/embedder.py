"""A speaker encoder, as the runtime sees it, and reading the clips that it is given."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tf_tts.audio.recordings import TooLong, Upload, read_audio
from tf_tts.errors import UserError
from tf_tts.runtime.frames import Function

MAX_SECONDS, MIN_REFERENCE_SECONDS = 120.0, 1.0
SPARE_SECONDS = 0.2  # a codec pads a clip, so one that a recorder cut at a limit may miss that limit
_MIN_CLIP_SECONDS = 0.1


def read_waveform(clip: Path | Upload, sample_rate: int) -> np.ndarray:
    """Mono float32 [samples]. Its errors name it."""
    try:
        if isinstance(clip, Path) and not clip.is_file():
            raise UserError("is missing; check the path")
        return read_audio(clip, sample_rate, MAX_SECONDS + SPARE_SECONDS)[0]
    except TooLong as reason:
        raise UserError(f"{clip} {reason.lasts} the limit of {MAX_SECONDS:g} s. Give a part of it.") from reason
    except UserError as reason:
        raise UserError(f"{clip} {reason}.") from reason


class Embedder(NamedTuple):
    sample_rate: int
    graph: Function  # from a `waveform` to its `embedding` and `seconds`

    def of_waveform(self, waveform: np.ndarray) -> tuple[np.ndarray, float]:
        """From [samples] to a unit vector [D], and the seconds of speech that it was made from: 0 for silence."""
        outputs = self.graph({"waveform": waveform if len(waveform) else np.zeros(1, np.float32)})
        return outputs["embedding"], float(outputs["seconds"])

    def of_file(self, clip: Path | Upload, min_seconds: float = _MIN_CLIP_SECONDS) -> np.ndarray:
        embedding, seconds = self.of_waveform(read_waveform(clip, self.sample_rate))
        if seconds < min_seconds:
            raise UserError(f"{clip} has {seconds:.1f} s of speech. Give a clip with {min_seconds:g} s or more.")
        return embedding


def unit_mean(vectors: Sequence[np.ndarray] | np.ndarray) -> np.ndarray:
    mean = np.mean(vectors, axis=0)
    return mean / max(np.linalg.norm(mean), 1e-12)
