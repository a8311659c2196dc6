"""The runtime's random draws are TensorFlow's, which a SavedModel uses."""

import random

import numpy as np
import tensorflow as tf

from tf_tts.audio.settings import AudioSettings
from tf_tts.backends.tensorflow.vocoders import GriffinLim, Harmonic
from tf_tts.export.draws import random_inputs
from tf_tts.models.mode import keep_factors
from tf_tts.runtime import draws
from tf_tts.runtime.options import MAX_SEED


def test_every_kind_of_draw_equals_the_graphs_for_any_seed_and_size():
    chance = random.Random(0)
    for seed in (0, MAX_SEED, *chance.sample(range(MAX_SEED), 10)):
        frames, width, rate = chance.randint(2, 9), chance.randint(1, 70), chance.choice([0, 0.1, 0.5, 0.95])
        keys = tf.constant([[seed, step] for step in range(frames)], tf.int64)
        expected = keep_factors(keys, "prenet", rate, 1, width)[:, 0]
        np.testing.assert_allclose(draws.prenet_factors(seed, rate, frames, width), expected, rtol=1e-6)

        audio = AudioSettings(fft_size=2 * width + 16, window_size=16, hop_size=chance.randint(1, 8))
        noise, hop = random_inputs(Harmonic(audio), frames, seed, 1.0)["noise"], audio.hop_size
        np.testing.assert_allclose(draws.noise(seed, 0, frames, hop), noise, atol=1e-5)
        np.testing.assert_allclose(draws.noise(seed, 1, frames - 1, hop), noise[hop:], atol=1e-5)
        phase = random_inputs(GriffinLim(audio), frames, seed, 1.0)["phase"]
        np.testing.assert_allclose(draws.phases(seed, frames + 1, audio.fft_bins), phase, atol=1e-6)
