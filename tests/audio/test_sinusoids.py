import numpy as np
import pytest
import tensorflow as tf

from tf_tts.audio import excitation, sinusoids
from tf_tts.audio.settings import PRESETS

TOP_HZ, FRAMES = 1500.0, 40


def sounded(hz, voicing, audio):
    hz, voicing = (tf.constant(np.broadcast_to(each, FRAMES), tf.float32) for each in (hz, voicing))
    samples = sinusoids.sounded(hz, voicing, excitation.frame_cycles(hz, audio), TOP_HZ, audio)
    return samples.numpy(), tf.stack([hz, voicing], axis=1)


@pytest.mark.parametrize("preset", ["16k", "22k"])
@pytest.mark.parametrize("hz", [95.0, 180.0, 320.0])
def test_training_measures_in_a_voice_what_synthesis_sounds_at_its_pitch(preset, hz):
    audio = PRESETS[preset]
    wanted, pitch = sounded(hz * np.linspace(1, 1.05, FRAMES), 1.0, audio)
    voice = 0.05 * wanted + np.random.default_rng(0).normal(0, 1e-3, len(wanted)).astype(np.float32)
    error = (sinusoids.measured(voice, pitch, TOP_HZ, audio).numpy() - wanted)[audio.fft_size : -audio.fft_size]
    assert np.std(error) < 0.15 * np.std(wanted)


def test_only_voiced_frames_sound_and_only_at_low_multiples_of_the_pitch():
    audio = PRESETS["16k"]
    powers = np.abs(np.fft.rfft(sounded(200.0, 1.0, audio)[0])) ** 2
    bins_hz = np.fft.rfftfreq(FRAMES * audio.hop_size, 1 / audio.sample_rate)
    assert np.round(bins_hz[powers > 1e-4 * powers.max()]).tolist() == list(range(200, 2000, 200))
    samples, _ = sounded(200.0, np.arange(FRAMES) < 20, audio)
    assert not samples[20 * audio.hop_size :].any()
