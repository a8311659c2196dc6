"""The meter, on the standards' test signals, and the limiter."""

import numpy as np
import pytest
import soxr

from tests.support import voiced
from tf_tts.audio.leveling import Level, Measures, find_gains, leveled
from tf_tts.audio.loudness import BLOCK, CONTEXT, gated_loudness, true_peaks


def tone(decibels, seconds, rate, hertz=997, phase=0):
    angles = 2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate + phase
    return (10 ** (decibels / 20) * np.sin(angles)).astype(np.float32)


def in_blocks(audio):
    return np.pad(audio, (CONTEXT * BLOCK, CONTEXT * BLOCK + -len(audio) % BLOCK)).reshape(-1, BLOCK)


def measures(audio, rate):
    return Measures.of(blocks := in_blocks(audio), np.zeros(len(blocks), int), rate)


def loudness(audio, rate):
    return gated_loudness(measures(audio, rate).weighted_power, rate)


@pytest.mark.parametrize("rate", [8000, 16000, 22050, 48000])
def test_the_standards_tone_has_its_loudness(rate):
    assert loudness(tone(0, 2, rate), rate) == pytest.approx(-3.01, abs=0.03)


@pytest.mark.parametrize(("hertz", "weight"), [(50, -3.93), (100, -1.13), (2000, 3.07), (7000, 4.04)])
def test_each_frequency_has_its_weight(hertz, weight):
    assert loudness(tone(0, 2, 16000, hertz), 16000) == pytest.approx(weight - 3.01 - 0.691, abs=0.05)


def test_soft_stretches_and_silence_are_gated_out():
    """As EBU Tech 3341's fourth case, in one channel."""
    steps = [(-69, 10), (-33, 10), (-20, 60), (-33, 10), (-69, 10)]
    assert loudness(np.concatenate([tone(*step, 8000) for step in steps]), 8000) == pytest.approx(-23, abs=0.1)
    assert loudness(tone(-70, 1, 8000), 8000) == loudness(np.zeros(9, np.float32), 8000) == -np.inf


@pytest.mark.parametrize(("period", "degrees"), [(4, 0), (4, 45), (6, 60), (8, 67.5), (2.5, 10)])
def test_a_peak_between_samples_is_found(period, degrees):
    blocks = tone(-6, 0.1, 16000, 16000 / period, np.radians(degrees)).reshape(-1, BLOCK)
    assert 20 * np.log10(true_peaks(blocks, 0.6)[1:-1].max()) == pytest.approx(-6, abs=0.1)


@pytest.mark.parametrize("rate", [8000, 22050, 48000])
def test_the_limiter_holds_the_ceiling_and_the_gain_makes_up_for_it(rate):
    audio = voiced(4, rate=rate) * np.abs(tone(0, 4, rate, 1.5))
    audio[np.random.default_rng(rate).integers(len(audio), size=20)] = 1
    (gain,), miss = find_gains(measures(audio, rate), Level(-12, -3), rate)
    result = leveled(blocks := in_blocks(audio), np.full(len(blocks), gain), -3, rate)
    assert gain > -12 - loudness(audio, rate) + 0.1 and abs(miss) < 0.05
    assert loudness(result, rate) == pytest.approx(-12, abs=0.25)
    assert -3.3 < 20 * np.log10(np.abs(soxr.resample(result, rate, 8 * rate)).max()) < -2.7


def test_below_the_ceiling_only_the_level_changes():
    blocks = in_blocks(audio := voiced(1))
    np.testing.assert_allclose(leveled(blocks, np.full(len(blocks), -20.0), -1, 16000), audio / 10, atol=1e-7)
