"""Finding where speech is, by its level."""

import itertools

import librosa
import numpy as np

from tf_tts.audio.cutting import decibels

_HISS_SECONDS, _HISS_SPREAD_DB, _HISS_BELOW_PEAK_DB = 0.5, 5.0, 10.0
_ABOVE_HISS_DB = 3.0
_MARGIN_SECONDS = 0.025  # kept beyond the trimmed ends, where soft consonants lie


def trim(waveform: np.ndarray, sample_rate: int, below_peak_db: float, window: int, hop: int) -> np.ndarray:
    """Cuts from each end what is far below the peak, or no louder than a steady hiss that the end begins with."""
    levels = decibels(librosa.feature.rms(y=waveform, frame_length=window, hop_length=hop)[0])
    levels -= levels.max()
    skip, count = window // hop, round(_HISS_SECONDS * sample_rate / hop)

    def quiet_frames(inwards: np.ndarray) -> int:
        audible = int(np.argmax(inwards > -below_peak_db))
        edge = inwards[audible + skip : audible + skip + count]
        if len(edge) == count and np.ptp(edge) < _HISS_SPREAD_DB and edge.max() < -_HISS_BELOW_PEAK_DB:
            return int(np.argmax(inwards > edge.max() + _ABOVE_HISS_DB))
        return audible

    start, end = quiet_frames(levels) * hop, (len(levels) - quiet_frames(levels[::-1])) * hop
    margin = round(_MARGIN_SECONDS * sample_rate)
    return waveform[max(start - margin, 0) : end + margin]


def shorten_pauses(waveform: np.ndarray, longest: int, below_peak_db: float, window: int, hop: int) -> np.ndarray:
    """Cuts out the middle of each pause of over `longest` samples."""
    sounds = librosa.effects.split(waveform, top_db=below_peak_db, frame_length=window, hop_length=hop)
    kept = np.ones(len(waveform), bool)
    for (_, start), (end, _) in itertools.pairwise(sounds):
        if end - start > longest:
            kept[start + longest // 2 : end - longest // 2] = False
    return waveform[kept]
