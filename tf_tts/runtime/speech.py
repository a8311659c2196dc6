"""What a voice gives back."""

import dataclasses
import os
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from tf_tts.audio import files
from tf_tts.runtime.options import require_type
from tf_tts.store import storage


class Word(NamedTuple):
    text: str  # as it was written
    start: float  # in seconds, from the start of the whole text
    end: float


@dataclasses.dataclass(frozen=True)
class Speech:
    audio: np.ndarray  # float32 [samples], within -1 and 1
    sample_rate: int
    mel: np.ndarray  # float32 [frames, mels]
    alignments: tuple[np.ndarray, ...] = ()  # one [steps, symbols] for each sentence
    truncated: bool = False  # whether a sentence ran to the decoder's cap
    words: tuple[Word, ...] = ()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a 16-bit PCM WAV file."""
        require_type("path", path, (str, os.PathLike), "a string or a Path")
        storage.write_output(os.fspath(path), files.wav_bytes(self.audio, self.sample_rate))


def join(parts: Iterable[Speech]) -> Speech:
    parts = list(parts)
    return Speech(
        np.concatenate([part.audio for part in parts]),
        parts[0].sample_rate,
        np.concatenate([part.mel for part in parts]),
        tuple(alignment for part in parts for alignment in part.alignments),
        any(part.truncated for part in parts),
        tuple(word for part in parts for word in part.words),
    )
