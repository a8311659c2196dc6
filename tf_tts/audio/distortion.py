"""How far one mel's envelopes are from another's."""

import math

import librosa
import numpy as np
import scipy.fft

_COEFFICIENTS = 24
_PHONETIC_COEFFICIENTS, _PHONETIC_RANGE = 9, 5.5  # finer detail tells of the speaker, and lower levels of the room
DECIBELS_A_NEPER = 20 / math.log(10)


def mel_cepstral_distortion(mel: np.ndarray, target: np.ndarray, *, warp: bool) -> float:
    """The RMS difference in dB between the envelopes of two log-mels [T, mels], level aside; a mean over frames.

    With `warp`, frames are paired by dynamic time warping, and otherwise in order.
    """
    ours, theirs = (scipy.fft.dct(x, norm="ortho")[:, 1 : 1 + _COEFFICIENTS] for x in (mel, target))
    if warp:
        path = librosa.sequence.dtw(ours.T, theirs.T)[1]
        ours, theirs = ours[path[:, 0]], theirs[path[:, 1]]
    return float(DECIBELS_A_NEPER * np.linalg.norm(ours - theirs, axis=1).mean() / math.sqrt(mel.shape[1]))


def phonetic_distance(mel: np.ndarray, target: np.ndarray) -> float:
    """How unlike the sounds of two log-mels [T, mels] are, from 0 to 2, whoever says them and at whatever pace."""
    ours, theirs = _phonetic_features(mel), _phonetic_features(target)
    # A diagonal step counts twice, so that every path has the same weight.
    totals = librosa.sequence.dtw(C=1 - ours @ theirs.T, weights_mul=np.array([2.0, 1, 1]), backtrack=False)
    return float(totals[-1, -1]) / (len(ours) + len(theirs))


def _phonetic_features(mel: np.ndarray) -> np.ndarray:
    """Each frame's standardised cepstrum, of length 1."""
    floored = np.maximum(mel, np.percentile(mel, 95) - _PHONETIC_RANGE)
    cepstra = scipy.fft.dct(floored, norm="ortho")[:, :_PHONETIC_COEFFICIENTS]
    return librosa.util.normalize((cepstra - cepstra.mean(axis=0)) / (cepstra.std(axis=0) + 1e-6), norm=2, axis=1)
