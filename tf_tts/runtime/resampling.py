"""Speech at another sample rate, as it is made."""

import dataclasses
from collections.abc import Iterable, Iterator

import numpy as np
import soxr

from tf_tts.runtime.speech import Speech


def resampled(samples: np.ndarray, own: int, rate: int) -> np.ndarray:
    """A peak between two samples can pass full scale."""
    return np.clip(soxr.resample(samples, own, rate), -1, 1)


def at_sample_rate(sentence: Iterable[Speech], own: int, rate: int) -> Iterator[Speech]:
    """The resampler holds some samples back. Each sentence has its own, so that its end does not wait for the next."""
    stream = None
    for part in sentence:
        stream, is_last = stream or soxr.ResampleStream(own, rate, 1), bool(part.alignments)
        audio = np.clip(stream.resample_chunk(part.audio, last=is_last), -1, 1)
        yield dataclasses.replace(part, audio=audio, sample_rate=rate)
        if is_last:  # a sentence that was tried again comes in several
            stream = None
