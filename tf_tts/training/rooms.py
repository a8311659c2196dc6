"""Rooms in a mel: how noisy and echoing a recording is, and making one more so. Mels here are natural logs.

Echo and noise add to each band's power. Working there spares each example its transforms.
"""

import numpy as np
import scipy  # which loads scipy.signal, half a second's work, only when it is used

from tf_tts.audio import spectrogram
from tf_tts.audio.settings import MEL_FLOOR, AudioSettings

_ECHO_SHARE, _NOISE_SHARE, _FILTER_SHARE = 0.4, 0.55, 0.15
_ECHO_SECONDS, _DIRECT_DB, _SNR_DB = (0.15, 0.8), (0, 18), (6, 35)
_LOW_CUT_HZ, _HIGH_CUT_HZ = (100, 350), (3400, 7500)
_FALL_SECONDS, _NOISE_SECONDS = 0.06, 20


def measure_room(mel: np.ndarray, audio: AudioSettings) -> np.ndarray:
    """[2], of [T, mels] at the standard level: its noise, and how slowly sounds die away. Lower is drier."""
    levels = mel[:, audio.mel_bins // 8 : -audio.mel_bins // 4].mean(axis=1)
    lag = min(round(_FALL_SECONDS * audio.frames_per_second), len(mel) - 1)
    floor, fall = np.quantile(levels, 0.04), np.quantile(levels[lag:] - levels[: len(mel) - lag], 0.04)
    return np.array([(floor + 8.5) / 1.2, (fall + 2.0) / 0.5], np.float32)


class Rooms:
    def __init__(self, audio: AudioSettings) -> None:
        self._audio, self._hz = audio, spectrogram.centres_hz(audio)
        white = np.random.default_rng(0).standard_normal(_NOISE_SECONDS * audio.sample_rate, np.float32)
        power = np.exp(2 * spectrogram.log_mel(white, audio).numpy())
        self._flutter = power / power.mean(axis=0)  # as a steady noise's power varies from frame to frame

    def __call__(self, mel: np.ndarray, talk: np.ndarray, random: np.random.Generator) -> np.ndarray:
        """[T, mels] in a random room, where others may `talk` [frames, mels], through a random microphone."""
        power = np.exp(2 * mel)
        if random.random() < _ECHO_SHARE:
            kept = 1e-6 ** (1 / (random.uniform(*_ECHO_SECONDS) * self._audio.frames_per_second))
            tail = scipy.signal.lfilter([0, 1 - kept], [1, -kept], power, axis=0).astype(np.float32)
            gain = self._colour(3, random) * 10 ** (-random.uniform(*_DIRECT_DB) / 10)
            power = power + tail * gain * _stretch(self._flutter, len(mel), random)
        if random.random() < _NOISE_SHARE:
            noise = self._noise(len(mel), talk, random)
            power = power + noise * (power.mean() / noise.mean() * 10 ** (-random.uniform(*_SNR_DB) / 10))
        if random.random() < _FILTER_SHARE:
            power = power / (1 + (random.uniform(*_LOW_CUT_HZ) / self._hz) ** 4)
        if random.random() < _FILTER_SHARE:
            power = power / (1 + (self._hz / random.uniform(*_HIGH_CUT_HZ)) ** 50)
        return np.log(np.maximum(power, MEL_FLOOR**2), dtype=np.float32) / 2

    def _colour(self, deviation_db: float, random: np.random.Generator) -> np.ndarray:
        """A smooth gain in power for each band."""
        decibels = np.interp(np.linspace(0, 7, len(self._hz)), np.arange(8), random.normal(0, deviation_db, 8))
        return (10 ** (decibels / 10)).astype(np.float32)

    def _noise(self, frames: int, talk: np.ndarray, random: np.random.Generator) -> np.ndarray:
        if (kind := random.random()) < 0.25:
            return np.sum([np.exp(2 * _stretch(talk, frames, random)) for _ in range(5)], axis=0)
        colour = self._colour(5, random) * (self._hz + 50) ** -random.uniform(0, 2)
        if kind < 0.45:  # hum and whine
            colour[random.integers(len(colour), size=4) // random.integers(1, 5, 4)] *= random.uniform(3, 50, 4)
        swells = np.interp(np.arange(frames) / 40, np.arange(frames // 40 + 2), random.normal(size=frames // 40 + 2))
        return _stretch(self._flutter, frames, random) * colour * np.exp(swells * (kind > 0.8))[:, None]


def _stretch(frames: np.ndarray, count: int, random: np.random.Generator) -> np.ndarray:
    return frames.take(random.integers(len(frames)) + np.arange(count), axis=0, mode="wrap")
