"""What a sample of a corpus's clips tells about its speaker and room."""

import functools
from collections.abc import Iterator

import numpy as np

from tf_tts.audio import fundamental, noise_floor
from tf_tts.data.prepared import PreparedData

_SURVEYED = 40


def _sample(data: PreparedData, feature: str, speaker: str | None = None) -> Iterator[np.ndarray]:
    entries = [entry for entry in data.split("train") if speaker in (None, entry.speaker)]
    entries = entries or [entry for entry in data.entries() if entry.speaker == speaker]  # who has only held-out clips
    return (data.read(entry)[feature].numpy() for entry in entries[:: -(-len(entries) // _SURVEYED)])


@functools.lru_cache(maxsize=1)  # choosing the nearest voice asks, and then the task does
def usual_log_hz(data: PreparedData, speaker: str | None = None) -> float:
    tracks = (fundamental.track(waveform, data.audio) for waveform in _sample(data, "audio", speaker))
    return float(np.mean([np.median(np.log(track.hz)) for track in tracks]))


def speaker_means(data: PreparedData, speaker: str) -> np.ndarray:
    """[mels + 1]: their mean mel, and then their usual log pitch."""
    return np.append(np.concatenate(list(_sample(data, "mel", speaker))).mean(axis=0), usual_log_hz(data, speaker))


def room_noise(data: PreparedData) -> np.ndarray:
    """[mels]. Of several speakers it is the quietest one's, which is safe to take from all."""
    return noise_floor.estimate(np.concatenate(list(_sample(data, "mel"))), data.audio)
