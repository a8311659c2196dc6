import numpy as np
import pytest

from tests.support import voiced
from tf_tts.audio.channels import mix_down

RATE = 16000
SPEECH = np.pad(voiced(1), RATE // 2)


def hiss(seed, level=1e-3):
    return np.random.default_rng(seed).normal(0, level, len(SPEECH))


def mixed(*channels):
    return mix_down(np.stack(channels, axis=1).astype(np.float32), RATE)


def likeness(waveform, wanted=SPEECH):
    """Not of their sign, and not blind to an offset."""
    return abs(waveform @ wanted) / np.linalg.norm(waveform) / np.linalg.norm(wanted)


@pytest.mark.parametrize("gains", [[1], [1, 1], [1, 0.4], [0.5, 1, 1]])
def test_a_sound_recording_is_the_mean_of_its_channels(gains):
    samples = np.stack([gain * SPEECH + hiss(seed) for seed, gain in enumerate(gains)], axis=1).astype(np.float32)
    waveform, corrections = mix_down(samples, RATE)
    np.testing.assert_array_equal(waveform, samples.mean(axis=1))
    assert not corrections


def test_speech_survives_any_polarity_offset_and_unused_channel():
    chance = np.random.default_rng(0)
    for _ in range(60):
        gains = chance.permutation([chance.choice([1, -1]), *chance.choice([1, -1, 0.6, -0.6, 0], chance.integers(6))])
        offsets = chance.choice([0, 0, 0.02, -0.3], len(gains))
        noises = [hiss(seed, 1e-3 if gain else chance.choice([0, 1e-3, 0.2])) for seed, gain in enumerate(gains)]
        waveform, _ = mixed(*(gains[:, None] * SPEECH + offsets[:, None] + noises))
        assert waveform.dtype == np.float32 and likeness(waveform) > 0.995, (gains, offsets)
        assert 0.59 < waveform.std() / SPEECH.std() < 1.01


@pytest.mark.parametrize(
    "other",
    [np.roll(SPEECH, 18), np.roll(-SPEECH, 18), SPEECH * np.where(np.arange(len(SPEECH)) < 1.2 * RATE, 1, -1)],
    ids=["delayed", "delayed and inverted", "inverted from partway"],
)
def test_channels_that_would_partly_cancel_are_not_added(other):
    assert likeness(mixed(SPEECH + hiss(0), other + hiss(1)).waveform) > 0.999


def test_two_people_with_a_channel_each_are_both_kept():
    first, second = np.pad(voiced(0.8), (0, 19200)), np.pad(voiced(0.8, 220), (19200, 0)) / 3
    assert likeness(mixed(first + hiss(0), second + hiss(1)).waveform, first + second) > 0.999


@pytest.mark.parametrize("length", [0, 1, 320, RATE])
def test_silence_of_any_length_stays_silence(length):
    np.testing.assert_array_equal(mix_down(np.zeros((length, 2), np.float32), RATE).waveform, np.zeros(length))
