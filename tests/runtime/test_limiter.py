import numpy as np
import pytest
import tensorflow as tf

from tf_tts.export import limiter as exported
from tf_tts.runtime import limiter
from tf_tts.runtime.frames import Frames

HOP = 20


def at_volume(samples, decibels, cuts=()):
    parts = np.split(samples, cuts)
    blocks = [Frames(samples=part, last=index == len(parts) - 1) for index, part in enumerate(parts)]
    return Frames.joined(limiter.at_volume(blocks, decibels)).samples


@pytest.mark.parametrize("seed", range(20))
def test_nothing_passes_the_ceiling_whether_whole_streamed_or_exported(seed):
    chance = np.random.default_rng(seed)
    frames, decibels = chance.integers(1, 40), chance.choice([-6.0, 0.0, 20.0])
    samples = (chance.standard_t(2, (frames, HOP)) * chance.uniform(0.01, 0.3)).astype(np.float32)
    samples[0, :2] = [np.nan, 3]
    whole = at_volume(samples, decibels)
    assert np.abs(whole).max() <= limiter.CEILING + 1e-6
    np.testing.assert_allclose(at_volume(samples, decibels, np.sort(chance.integers(0, frames, 5))), whole, atol=1e-6)
    served = exported.at_volume(tf.constant(samples.ravel()), HOP, tf.constant(decibels, tf.float32))
    np.testing.assert_allclose(served, whole.ravel(), atol=1e-5)


def test_a_peak_is_turned_down_smoothly_and_the_rest_is_untouched():
    samples = np.full((30, HOP), 0.5, np.float32)
    samples[15, 7] = 2
    gain = at_volume(samples, 0) / samples
    assert (gain[: 15 - limiter.REACH] == 1).all() and (gain[16 + limiter.REACH :] == 1).all()
    assert gain[15, 7] == pytest.approx(limiter.CEILING / 2) and np.abs(np.diff(gain.ravel())).max() < 0.2 / HOP
