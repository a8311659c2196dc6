"""Synthetic rooms, microphones and noises."""

import numpy as np

RATE = 16000


def coloured_noise(size: int, slope: float, random: np.random.Generator) -> np.ndarray:
    """Its power falls as the frequency to the power of `slope`."""
    tilt = np.maximum(np.fft.rfftfreq(size, 1 / RATE), 50) ** (-slope / 2)
    return np.fft.irfft(np.fft.rfft(random.normal(size=size)) * tilt, size)


def room(seconds: float, direct_db: float, random: np.random.Generator) -> np.ndarray:
    """The direct sound, and a tail that is `direct_db` weaker in all, and falls by 60 dB in so many `seconds`."""
    times = np.arange(RATE // 2) / RATE
    tail = coloured_noise(len(times), random.uniform(0, 1), random) * 1e-3 ** (times / seconds)
    return np.concatenate([[1.0], tail * 10 ** (-direct_db / 20) / np.linalg.norm(tail)])


def microphone(deviation_db: float, random: np.random.Generator) -> np.ndarray:
    """The impulse response of a smooth, random equaliser, with the least delay."""
    octaves = np.log2(np.fft.rfftfreq(1024, 1 / RATE) + 60)
    decibels = np.interp(octaves, np.linspace(octaves[0], octaves[-1], 8), random.normal(0, deviation_db, 8))
    cepstrum = np.fft.irfft(decibels * np.log(10) / 20)
    cepstrum[1:512] *= 2
    cepstrum[513:] = 0
    return np.fft.irfft(np.exp(np.fft.rfft(cepstrum)))[:256]
