"""Finding a room's noise in mels, and taking it out."""

import dataclasses

import numpy as np
import pytest

from tf_tts.audio import noise_floor, spectrogram
from tf_tts.audio.distortion import DECIBELS_A_NEPER
from tf_tts.audio.settings import CLIPPED_RANGES, AudioSettings

TIMES = np.arange(64000) / 16000
BUZZ = 0.1 * np.sign(np.sin(2 * np.pi * 150 * TIMES))
SPEAKING = TIMES % 1 < 0.8


def mel(waveform, audio):
    return spectrogram.log_mel(waveform.astype(np.float32), audio).numpy()


@pytest.mark.parametrize("scale", ["log", *CLIPPED_RANGES])
def test_hiss_and_hum_are_found_in_the_pauses_and_lowered_only_there(scale):
    audio = dataclasses.replace(AudioSettings(), scale=scale)
    room = np.random.default_rng(0).normal(0, 5e-4, len(TIMES)) + 1e-3 * np.sin(2 * np.pi * 300 * TIMES)
    recorded = mel(BUZZ * SPEAKING + room, audio)
    floor = noise_floor.estimate(recorded, audio)
    true = np.median(spectrogram.natural_log(mel(room, audio), audio), axis=0)
    assert DECIBELS_A_NEPER * np.abs(floor - true).mean() < 1.5

    logs = spectrogram.natural_log(recorded, audio)
    lowered = DECIBELS_A_NEPER * (logs - noise_floor.subtract(logs, floor, 6).numpy())
    phase = np.arange(len(recorded)) / audio.frames_per_second % 1
    assert np.median(lowered[(phase > 0.86) & (phase < 0.94)]) == pytest.approx(6, abs=0.1)
    assert np.median(lowered[(phase > 0.1) & (phase < 0.7)]) < 0.05
    assert lowered.min() > -1e-3 and lowered.max() < 6.001


def test_speech_with_no_pauses_is_not_taken_for_noise():
    audio = AudioSettings()
    recorded = mel(BUZZ * (1 + 0.3 * np.sin(9 * TIMES)), audio)
    cleaned = noise_floor.subtract(recorded, noise_floor.estimate(recorded, audio), 14)
    np.testing.assert_allclose(cleaned, recorded, atol=1e-5)


def test_rumble_is_lowered_only_where_there_is_no_voice():
    audio = AudioSettings()
    low = spectrogram.centres_hz(audio) < 100
    logs = np.tile(np.where(low, -3, -8).astype(np.float32), (2, 1))
    pause, vowel = noise_floor.without_rumble(logs, np.array([0, 1], np.float32), audio).numpy()
    np.testing.assert_allclose(pause, -8, atol=1e-4)
    assert low.any() and np.array_equal(vowel, logs[1])
