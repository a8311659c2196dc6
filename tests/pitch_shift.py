"""Measures how far the pitch and the formants differ between two clips of the same speech."""

import numpy as np
import scipy.ndimage

from tf_tts.audio import fundamental
from tf_tts.audio.settings import AudioSettings

_LOG_HZ = np.linspace(np.log(500), np.log(4500), 200)
_SEMITONES = np.linspace(-8, 8, 161)


def _voiced_frames(audio: np.ndarray, rate: int, places: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """At those shares of the clip: the pitch, whether there is one, and the log power spectrum [frames, 513]."""
    track = fundamental.track(audio, AudioSettings(rate, 1024, 1024, 128, max_hz=rate / 2))
    frames = np.round(places * (len(audio) // 128)).astype(int)
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(audio, 512), 1024)[128 * frames]
    power = np.abs(np.fft.rfft(windows * np.hanning(1024))) ** 2
    # Wide enough to hide any voice's harmonics.
    smooth = np.log(scipy.ndimage.gaussian_filter1d(power, 150 * 1024 / rate, axis=1) + 1e-10)
    return track.hz[frames], track.voiced[frames], smooth


def pitch_and_formant_shift(before: np.ndarray, after: np.ndarray, rate: int) -> tuple[float, float]:
    """The semitones by which the pitch moved, and the stretch of the envelopes that fits them best to each other."""
    places, bins = np.linspace(0, 1, 200), np.fft.rfftfreq(1024, 1 / rate)
    (hz, voiced, ours), (other_hz, also, theirs) = (_voiced_frames(x, rate, places) for x in (before, after))
    both = voiced & also

    def shapes(envelopes: np.ndarray, semitones: float) -> np.ndarray:
        rows = np.array([np.interp(np.exp(_LOG_HZ) * 2 ** (semitones / 12), bins, row) for row in envelopes[both]])
        return rows - rows.mean(axis=1, keepdims=True)

    errors = [np.abs(shapes(ours, -each / 2) - shapes(theirs, each / 2)).mean() for each in _SEMITONES]
    return float(12 * np.median(np.log2(other_hz / hz)[both])), float(_SEMITONES[np.argmin(errors)])
