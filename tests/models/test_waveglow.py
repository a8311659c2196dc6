import dataclasses

import numpy as np
import pytest
import tensorflow as tf

from tf_tts import UserError
from tf_tts.audio.settings import AudioSettings
from tf_tts.models import winograd
from tf_tts.models.layers import convolve
from tf_tts.models.mode import Mode
from tf_tts.models.waveglow.model import WaveGlow
from tf_tts.models.waveglow.settings import WaveGlowSettings

AUDIO = AudioSettings(fft_size=32, window_size=32, hop_size=12, mel_bins=3)
TINY = WaveGlowSettings(group=6, flows=3, early_every=1, early_channels=2, layers=2, channels=4, upsample_channels=2)
VARIANTS = [
    TINY,
    dataclasses.replace(TINY, early_channels=1, max_log_scale=0.5, upsample_lookahead=2, alternate_halves=True),
]
VARIANTS += [
    dataclasses.replace(TINY, conditioner=conditioner, **upsampler)
    for conditioner in ("none", "conv", "lstm")
    for upsampler in ({"upsampler": "repeat"}, {"upsampler": "stacked", "upsample_strides": "3,4"})
]


def shaken(settings):
    """A fresh model's couplings are the identity and its mixing is orthogonal, which would prove little."""
    model, random = WaveGlow(settings, AUDIO), np.random.default_rng(0)
    for name, weight in model.named_weights().items():
        if weight.trainable:
            weight.assign(random.normal(0, 0.2, weight.shape) + (np.eye(weight.shape[0]) if "mixing" in name else 0))
    return model


def normal(*shape):
    return tf.random.stateless_normal(shape, [len(shape), 1])


@pytest.mark.parametrize("settings", VARIANTS)
@pytest.mark.parametrize("frames", [1, 7])
def test_it_inverts(settings, frames):
    model, signal, mel = shaken(settings), normal(2, frames * 12), normal(2, frames, 3)
    z = model(signal, mel, mode=Mode()).z
    np.testing.assert_allclose(model.invert(z, mel), signal, atol=1e-4)
    assert np.abs(model.invert(z, -mel) - signal).max() > 1e-3


def test_it_inverts_given_the_same_harmonics():
    model, signal, mel = shaken(dataclasses.replace(TINY, harmonics_hz=1500.0)), normal(2, 84), normal(2, 7, 3)
    harmonics = tf.sin(3 * signal)
    z = model(signal, mel, mode=Mode(), harmonics=harmonics).z
    np.testing.assert_allclose(model.invert(z, mel, harmonics=harmonics), signal, atol=1e-4)
    assert np.abs(model.invert(z, mel, harmonics=-harmonics) - signal).max() > 1e-2


@pytest.mark.parametrize("settings", VARIANTS[:2])
def test_the_log_determinant_is_the_jacobians(settings):
    model, signal = shaken(settings), normal(1, 24)
    with tf.GradientTape(persistent=True) as tape:
        tape.watch(signal)
        latent = model(signal, normal(1, 2, 3), mode=Mode())
        values = tf.unstack(tf.reshape(latent.z, [-1]))
    jacobian = np.concatenate([tape.gradient(value, signal) for value in values])
    assert latent.log_determinant[0].numpy() == pytest.approx(np.linalg.slogdet(jacobian)[1], abs=1e-3)


def test_the_upsampler_is_a_transposed_convolution():
    upsampler, mel = shaken(TINY).upsampler, normal(1, 5, 3)
    kernel = tf.reshape(tf.transpose(upsampler.kernel[::-1], [0, 2, 3, 1]), [48, 2, 3])
    expected = tf.nn.conv1d_transpose(mel, kernel, [1, 4 * 12 + 48, 2], 12, "VALID")[:, :60] + upsampler.bias
    np.testing.assert_allclose(tf.reshape(upsampler(mel), [1, 60, 2]), expected, atol=1e-5)


def test_convolution_by_matmul_is_tensorflows():
    x, kernel = normal(2, 9, 3), normal(3, 3, 4)
    np.testing.assert_allclose(convolve(x, kernel, 4), tf.nn.conv1d(x, kernel, 1, "SAME", dilations=4), atol=1e-5)


def test_a_group_that_does_not_divide_the_hop_is_refused():
    with pytest.raises(UserError, match="choose from 2, 3, 4, 6, 12"):
        WaveGlow(dataclasses.replace(TINY, group=8), AUDIO)


def test_strides_that_do_not_make_the_hop_are_refused():
    with pytest.raises(UserError, match="multiply to 16; they must give the data's hop of 12"):
        WaveGlow(dataclasses.replace(TINY, upsampler="stacked", upsample_strides="4,4"), AUDIO)


@pytest.mark.parametrize(
    "settings",
    [
        *VARIANTS[:2],
        dataclasses.replace(VARIANTS[1], recompute=True),
        dataclasses.replace(TINY, layers=1, conv_width=5),
    ],
)
@pytest.mark.parametrize("by_winograd", [False, True])
def test_the_folded_networks_equal_the_plain_ones(settings, by_winograd, monkeypatch):
    monkeypatch.setattr(winograd, "_LEAST_KERNEL", 1 if by_winograd else 1000)
    model, signal, mel = shaken(settings), normal(2, 7 * 12), normal(2, 7, 3)
    weights = [weight for weight in model.named_weights().values() if weight.trainable]

    def results(tuned):
        with tf.GradientTape() as tape:
            latent = model(signal, mel, mode=Mode(), tuned=tuned)
            loss = tf.reduce_mean(latent.z**2) - tf.reduce_mean(latent.log_determinant)
        return [
            *latent,
            *tape.gradient(loss, weights),
            model.invert(signal, mel, model.tuned_networks(jit=False) if tuned else None),
        ]

    for ours, plain in zip(results(True), results(False), strict=True):
        np.testing.assert_allclose(ours, plain, atol=1e-4 * max(np.abs(plain).max(), 1e-2))


@pytest.mark.parametrize(("length", "dilation"), [(1, 1), (8, 1), (9, 2), (16, 4), (5, 16), (70, 8)])
@pytest.mark.parametrize(("width", "tolerance"), [(3, 2e-5), (5, 1e-4)])
def test_winograds_convolution_is_the_plain_one(length, dilation, width, tolerance, monkeypatch):
    monkeypatch.setattr(winograd, "_LEAST_KERNEL", 1)
    x, kernel = normal(2, length, 3), normal(width, 3, 4)
    ours = winograd.convolve(x, kernel, dilation)
    np.testing.assert_allclose(ours, convolve(x, kernel, dilation), atol=tolerance)
