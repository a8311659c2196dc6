"""HiFi-GAN's generator against PyTorch's arithmetic, and its training."""

import numpy as np
import pytest
import tensorflow as tf

from tests.support import assert_alike, metrics, require_modules, stored, train
from tests.untrained import untrained, untrained_voice
from tf_tts import UserError, load_voice
from tf_tts.audio.settings import PRESETS
from tf_tts.export.litert import export_litert
from tf_tts.models.adversarial.waveforms import WaveformDiscriminators
from tf_tts.models.hifigan.layers import SpectralConv
from tf_tts.models.hifigan.settings import HifiGanSettings
from tf_tts.models.mode import Mode
from tf_tts.models.stored import write_models
from tf_tts.runtime.speech import join

V3 = {"channels": 256, "rates": "8,8,4", "widths": "3,5,7", "dilations": "1,2/2,6/3,12", "paired": False}
TINY = {"channels": 8, "rates": "5,4", "widths": "3,5", "dilations": "1,2/3"}


def size(module):
    return sum(np.prod(w.shape) for name, w in module.named_weights().items() if w.trainable and "gain" not in name)


@pytest.mark.slow
@pytest.mark.parametrize(("settings", "millions"), [({}, 13.92), (V3, 1.46)], ids=["v1", "v3"])
def test_the_generator_equals_that_of_transformers_and_has_the_papers_size(settings, millions):
    """Transformers has only V1's kind of block. V3's is made of the first half of each of that one's pairs."""
    require_modules("torch", "transformers")
    import torch
    from transformers import SpeechT5HifiGan, SpeechT5HifiGanConfig

    ours = untrained("hifigan", audio=PRESETS["22k"], **settings).build()
    rates = [stage.upsample.rate for stage in ours.stages]
    config = SpeechT5HifiGanConfig(
        upsample_initial_channel=ours.settings.channels,
        upsample_rates=rates,
        upsample_kernel_sizes=[2 * rate for rate in rates],
        resblock_kernel_sizes=[3, 5, 7] if settings else [3, 7, 11],
        resblock_dilation_sizes=[[1, 2], [2, 6], [3, 12]] if settings else [[1, 3, 5]] * 3,
    )
    theirs = SpeechT5HifiGan(config).eval()
    theirs.mean.fill_(-4)

    def copy(layer, target, axes=(2, 1, 0)):
        target.weight.data = torch.tensor(layer.full_kernel().numpy().transpose(axes).copy())
        target.bias.data = torch.tensor(layer.bias.numpy())

    copy(ours.first, theirs.conv_pre)
    copy(ours.last, theirs.conv_post)
    for stage, upsample in zip(ours.stages, theirs.upsampler, strict=True):
        copy(stage.upsample, upsample, (1, 2, 0))
    for block, target in zip([b for stage in ours.stages for b in stage.blocks], theirs.resblocks, strict=True):
        for layer, other in zip([*block.dilated, *block.plain], [*target.convs1, *target.convs2], strict=False):
            copy(layer, other)
        if settings:  # this undoes the activation before the second half
            target.convs2 = torch.nn.ModuleList([torch.nn.LeakyReLU(10.0)] * len(target.convs1))
    mel = np.random.default_rng(0).normal(-4, 1, (2, 9, 80)).astype(np.float32)
    expected = theirs(torch.tensor(mel)).detach().numpy()
    assert 0.02 < expected.std() < 0.9
    np.testing.assert_allclose(ours(mel, mode=Mode()), expected, atol=2e-5)
    assert size(ours) / 1e6 == pytest.approx(millions, abs=0.01)


def test_the_discriminators_have_the_papers_size_and_spectral_norm_settles_at_one():
    assert size(WaveformDiscriminators(1024)) / 1e6 == pytest.approx(70.7, abs=0.05)
    layer = SpectralConv("layer", 4, 6, 3)
    for _ in range(200):
        kernel = layer.normalised(mode := Mode())
        layer.direction.assign(mode.updates[id(layer.direction)])
    assert np.linalg.norm(tf.reshape(kernel, [-1, 6]), 2) == pytest.approx(1, 1e-2)


@pytest.mark.slow
def test_it_streams_and_converts(tmp_path):
    models = untrained_voice(), untrained("hifigan", **TINY)
    write_models(models, str(tmp_path / "weights"))
    voice = load_voice(tmp_path / "weights", jit=False)
    speech, parts = voice.synthesize("Two cats."), list(voice.stream("Two cats."))
    assert len(parts) > 2
    assert_alike(join(parts), speech, 1e-5)
    assert_alike(
        load_voice(export_litert(str(tmp_path / "lite"), *models, int8=False)).synthesize("Two cats."), speech, 1e-4
    )


@pytest.mark.slow
def test_a_short_run_learns(data, tmp_path):
    sizes = "channels=16 rates=10,20 widths=3 dilations=1 discriminator_channels=32 segment_frames=4".split()
    flags = ["--preset=hifigan_v3", "--audio=16k", *(f"--hifigan.{each}" for each in sizes)]
    train(data, tmp_path, *flags, "--max_steps=30", "--learning_rate=3e-3", "--batch_size=2", "--log_every=5")
    first, *_, last = metrics(tmp_path)
    assert last["mel"] < 0.8 * first["mel"] and last["discriminator_loss"] < first["discriminator_loss"]
    assert np.linalg.norm(stored(tmp_path)["discriminator/scale_0/layer_1/direction"]) == pytest.approx(1, 1e-4)


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"rates": "8;8"}, "joined by commas"),
        ({"widths": "4,7,11"}, "odd"),
        ({"dilations": "1,3"}, "for each of --hifigan.widths"),
        ({"channels": 8}, "too few"),
    ],
)
def test_wrong_sizes_are_refused(wrong, message):
    with pytest.raises(UserError, match=message):
        HifiGanSettings(**wrong)
    with pytest.raises(UserError, match="must multiply to --audio.hop_size=20"):
        untrained("hifigan")
