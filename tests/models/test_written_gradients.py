"""Gradients and sums that are written out for speed equal the plain ones."""

import numpy as np
import pytest
import tensorflow as tf

from tf_tts.audio import harmonic_comb, spectrogram
from tf_tts.audio.settings import PRESETS
from tf_tts.models import convnext, layers, winograd
from tf_tts.models.adversarial import patches
from tf_tts.models.tacotron import attention


def assert_equal_with_gradients(fast, plain, *shapes):
    random = np.random.default_rng(0)
    inputs, results = [tf.constant(random.normal(size=shape), tf.float32) for shape in shapes], []
    for function in (fast, plain):
        with tf.GradientTape() as tape:
            tape.watch(inputs)
            loss = tf.reduce_sum(tf.sin(output := function(*inputs)))
        results.append([output, *tape.gradient(loss, inputs)])
    for ours, expected in zip(*results, strict=True):
        np.testing.assert_allclose(ours, expected, atol=1e-3)


@pytest.mark.parametrize(("length", "width", "dilation"), [(1, 3, 1), (7, 5, 2), (20, 5, 8)])
def test_the_depthwise_convolution(length, width, dilation):
    assert_equal_with_gradients(
        lambda x, taps: convnext._trained_depthwise(x, taps, dilation),
        lambda x, taps: layers.convolve(x, tf.linalg.diag(taps), dilation),
        *((2, length, 3), (width, 3)),
    )


@pytest.mark.parametrize(("length", "width"), [(1, 3), (9, 4), (12, 31)])
def test_the_convolution_by_gather(length, width):
    assert_equal_with_gradients(attention._convolve_by_gather, layers.convolve, (3, length, 2), (width, 2, 4))


@pytest.mark.parametrize(("length", "width", "dilation"), [(1, 3, 1), (13, 3, 4), (9, 5, 1)])
def test_winograds_convolution(length, width, dilation, monkeypatch):
    monkeypatch.setattr(winograd, "_LEAST_KERNEL", 1)
    assert_equal_with_gradients(
        lambda *operands: winograd.convolve(*operands, dilation),
        lambda *operands: layers.convolve(*operands, dilation),
        *((3, length, 2), (width, 2, 4)),
    )


@pytest.mark.parametrize("shape", [(2, 1, 1, 3), (2, 5, 4, 3)])
def test_a_patchs_neighbours_in_the_order_of_stored_kernels(shape):
    def plain(x):
        wide = tf.pad(x, [[0, 0], [1, 1], [1, 1], [0, 0]])
        return tf.concat([x, wide[:, :-2, 1:-1], wide[:, 2:, 1:-1], wide[:, 1:-1, :-2], wide[:, 1:-1, 2:]], axis=3)

    assert_equal_with_gradients(patches._neighbourhoods, plain, shape)


@pytest.mark.parametrize(("hz", "count"), [(55.0, 40), (123.0, 22), (450.0, 6)])
def test_a_comb_is_that_of_its_harmonics(hz, count):
    audio = PRESETS["16k"]
    times = np.arange(audio.window_size) / audio.sample_rate
    wave = np.cos(2 * np.pi * hz * np.outer(np.arange(1, count + 1), times)).sum(axis=0)
    spectrum = np.abs(np.fft.rfft(wave * np.hanning(len(wave)), audio.fft_size))
    expected = np.log(spectrogram.mel_filters(audio) @ (spectrum + 0.05 * spectrum.max()))
    np.testing.assert_allclose(harmonic_comb.comb_mels(np.log([hz]), audio)[0], expected, atol=1e-4)
