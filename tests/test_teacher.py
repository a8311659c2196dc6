"""The parts of tools/build/kokoro that need no Kokoro."""

import numpy as np
import pytest

from tests.text.english import CONFIG
from tests.text.test_british import config_for
from tf_tts.text.pronunciation import Pronouncer
from tools.build.kokoro.phonemes import kokoro_phonemes
from tools.build.kokoro.residual_blocks import _Layer


@pytest.mark.parametrize(("width", "dilation"), [(3, 1), (7, 3), (11, 5)])
def test_a_tiled_layer_is_a_norm_a_snake_and_a_convolution(width, dilation):
    chance = np.random.default_rng(width)
    shapes = {"convs.weight": (4, 4, width), "convs.bias": 4, "adain.fc.weight": (8, 2), "adain.fc.bias": 8, "alpha": 4}
    weights = {name: chance.normal(size=shape).astype(np.float32) for name, shape in shapes.items()}
    x, style = chance.normal(size=(301, 4)).astype(np.float32), np.ones(2, np.float32)
    scale, offset = np.split(weights["adain.fc.weight"] @ style + weights["adain.fc.bias"], 2)
    z = (x - x.mean(axis=0)) / x.std(axis=0) * (1 + scale) + offset
    padded = np.pad(z + np.sin(weights["alpha"] * z) ** 2 / weights["alpha"], [[width // 2 * dilation] * 2, [0, 0]])
    taps = (padded[tap * dilation :][: len(x)] @ weights["convs.weight"][:, :, tap].T for tap in range(width))
    np.testing.assert_allclose(_Layer(weights, "{}", dilation)(x, style), sum(taps) + weights["convs.bias"], atol=2e-3)


@pytest.mark.parametrize(
    ("config", "phonemes"), [(CONFIG, "ðə wˈɔTəɹ ɪn ði ˈɛɹ."), (config_for("en-GB"), "ðə wˈɔːtə ɪn ði ˈɛː.")]
)
def test_kokoro_gets_our_pronunciations_with_weak_forms(config, phonemes):
    assert kokoro_phonemes(Pronouncer(config)("The water in the air.")[0], british=config.has_accent) == phonemes
