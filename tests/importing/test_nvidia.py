import gzip
import os
import random

import numpy as np
import pytest
import soundfile
import tensorflow as tf

from tests.stored import read_model
from tests.support import QUICK, SHARED, assert_same, needs_shared, run, snapshot, stored
from tests.torch_files import Module, save
from tests.training.grappler import grappler, without_grappler  # noqa: F401
from tf_tts import UserError, load_voice
from tf_tts.export.free_running import LoopControls, generate
from tf_tts.export.nvidia_tokenizer import NvidiaTokenizer
from tf_tts.importing.torch_file import read_checkpoint
from tf_tts.models.mode import Mode
from tf_tts.models.waveglow.model import waveglow_terms
from tf_tts.text.front_end import TextFrontEnd
from tf_tts.text.normalize import spoken_text

TINY = SHARED / "nvidia_tiny"
CHANNELS, LAYERS, WIDTHS = 3, 2, (8, 8, 6, 6, 4)


def draw(shapes):
    """Values that half precision holds exactly."""
    chance = np.random.default_rng(0)
    return {name: chance.normal(0, 0.2, shape).astype(np.float16).astype(np.float32) for name, shape in shapes.items()}


def tacotron(symbols=148):
    """Every size is different, so that no two can be mistaken for each other."""
    shapes = {"embedding.weight": (symbols, 7)}
    for block, inputs, units in (("encoder.0", 7, 6), ("postnet.0", 80, 9), ("postnet.1", 9, 80)):
        block = block.replace(".", ".convolutions.")
        shapes |= {f"{block}.0.conv.weight": (units, inputs, 3), f"{block}.0.conv.bias": units}
        shapes |= {f"{block}.1.{name}": units for name in ("weight", "bias", "running_mean", "running_var")}
    lstms = [("encoder.lstm", suffix, 6, 3) for suffix in ("_l0", "_l0_reverse")]
    lstms += [("decoder.attention_rnn", "", 5 + 6, 8), ("decoder.decoder_rnn", "", 8 + 6, 10)]
    for name, suffix, inputs, units in lstms:
        shapes |= {f"{name}.weight_ih{suffix}": (4 * units, inputs), f"{name}.weight_hh{suffix}": (4 * units, units)}
        shapes |= {f"{name}.bias_{part}{suffix}": 4 * units for part in ("ih", "hh")}
    dense = {
        "prenet.layers.0": (5, 80),
        "prenet.layers.1": (5, 5),
        "linear_projection": (80, 16),
        "gate_layer": (1, 16),
    }
    attention = {"query_layer": (4, 8), "memory_layer": (4, 6), "v": (1, 4), "location_layer.location_dense": (4, 2)}
    dense |= {f"attention_layer.{name}": shape for name, shape in attention.items()}
    shapes |= {f"decoder.{name}.linear_layer.weight": shape for name, shape in dense.items()}
    shapes |= {"decoder.linear_projection.linear_layer.bias": 80, "decoder.gate_layer.linear_layer.bias": 1}
    shapes["decoder.attention_layer.location_layer.location_conv.conv.weight"] = (2, 2, 11)
    tensors = {name: np.abs(value) + 1 if "running_var" in name else value for name, value in draw(shapes).items()}
    tensors = {name: value.astype(np.float16).astype(np.float32) for name, value in tensors.items()}
    return tensors | {"postnet.convolutions.0.1.num_batches_tracked": np.array(5)}


def waveglow():
    """In the oldest layout, with weight norm."""
    shapes = {"upsample.weight": (80, 80, 512), "upsample.bias": 80}
    for flow, width in enumerate(WIDTHS):
        shapes |= {f"convinv.{flow}.conv.weight": (width, width, 1)}
        shapes |= {f"WN.{flow}.end.weight": (width, CHANNELS, 1), f"WN.{flow}.end.bias": width}
        convs = {"start": (CHANNELS, width // 2, 1)}
        for layer in range(LAYERS):
            convs |= {f"in_layers.{layer}": (2 * CHANNELS, CHANNELS, 3), f"cond_layers.{layer}": (2 * CHANNELS, 640, 1)}
            convs |= {f"{kind}_layers.{layer}": (CHANNELS, CHANNELS, 1) for kind in ("skip", "res")[: 1 + (layer < 1)]}
        for name, shape in convs.items():
            parts = {"weight_v": shape, "weight_g": (shape[0], 1, 1), "bias": shape[0]}
            shapes |= {f"WN.{flow}.{name}.{part}": size for part, size in parts.items()}
    return {
        name: v + np.eye(len(v), dtype=v.dtype)[..., None] if "convinv" in name else v
        for name, v in draw(shapes).items()
    }


def fuse(tensors, target, sources):
    tensors = dict(tensors)
    for flow in range(len(WIDTHS)):
        for part in ("weight_v", "weight_g", "bias"):
            pieces = [tensors.pop(f"WN.{flow}.{source}.{part}") for source in sources]
            tensors[f"WN.{flow}.{target}.{part}"] = np.concatenate(pieces)
    return tensors


def second_layout():
    tensors = fuse(waveglow(), "res_skip_layers.0", ["res_layers.0", "skip_layers.0"])
    return fuse(tensors, "res_skip_layers.1", ["skip_layers.1"])


def third_layout():
    return fuse(second_layout(), "cond_layer", ["cond_layers.0", "cond_layers.1"])


def without_weight_norm(tensors):
    tensors = dict(tensors)
    for name in [name for name in tensors if name.endswith("_v")]:
        direction, gain = tensors.pop(name), tensors.pop(f"{name[:-1]}g")
        tensors[name[:-2]] = gain * direction / np.linalg.norm(direction, axis=(1, 2), keepdims=True)
    return tensors


def plain_waveglow(tensors, signal, mel, alternate):
    """The forward pass in NumPy, channels first, straight from the oldest layout."""
    tensors = without_weight_norm(tensors)

    def conv(name, x, dilation=1):
        kernel = tensors[f"{name}.weight"]
        padded = np.pad(x, [(0, 0), (kernel.shape[2] // 2 * dilation,) * 2])
        taps = [kernel[:, :, k] @ padded[:, k * dilation :][:, : x.shape[1]] for k in range(kernel.shape[2])]
        return sum(taps) + tensors.get(f"{name}.bias", np.zeros(1))[:, None]

    spread = np.zeros((80, len(signal) + 512)) + tensors["upsample.bias"][:, None]
    for time, frame in enumerate(mel):
        spread[:, 256 * time :][:, :512] += np.tensordot(frame, tensors["upsample.weight"], 1)
    conditioning = spread[:, : len(signal)].reshape(80, -1, 8).transpose(0, 2, 1).reshape(640, -1)
    x, early = signal.reshape(-1, 8).T, []
    for flow, width in enumerate(WIDTHS):
        early.append(x[: len(x) - width])
        order = -1 if alternate and flow % 2 else 1
        kept, changed = np.split(conv(f"convinv.{flow}.conv", x[-width:]), 2)[::order]
        hidden, skips = conv(f"WN.{flow}.start", kept), 0
        for i in range(LAYERS):
            both = conv(f"WN.{flow}.in_layers.{i}", hidden, 2**i) + conv(f"WN.{flow}.cond_layers.{i}", conditioning)
            gated = np.tanh(both[:CHANNELS]) / (1 + np.exp(-both[CHANNELS:]))
            skips += conv(f"WN.{flow}.skip_layers.{i}", gated)
            hidden += conv(f"WN.{flow}.res_layers.{i}", gated) if i < LAYERS - 1 else 0
        shift, log_scale = np.split(conv(f"WN.{flow}.end", skips), 2)
        x = np.concatenate([kept, changed * np.exp(log_scale) + shift][::order])
    return np.concatenate([*early, x]).T


def imported(source, folder, kind):
    run("checkpoint", "import", f"--source={source}", f"--run_dir={folder}")
    return read_model(folder, kind)


@pytest.mark.parametrize(
    ("content", "legacy"),
    [
        (lambda: {"model": Module("glow_old.WaveGlow", waveglow())}, True),
        (lambda: {"model": Module("glow.WaveGlow", waveglow()), "iteration": 7, "optimizer": {"s": np.array(1)}}, True),
        (lambda: {"state_dict": {f"module.1.{k}": v for k, v in second_layout().items()}, "config": {}}, False),
        (lambda: {"model": Module("glow.WaveGlow", third_layout())}, False),
        (lambda: without_weight_norm(third_layout()), True),
    ],
)
def test_each_waveglow_layout_computes_what_its_tensors_say(content, legacy, tmp_path):
    content = content()
    model = imported(save(content, tmp_path / "w.pt", legacy=legacy), tmp_path / "run", "waveglow").build()
    signal, mel = draw({"signal": 768, "mel": (3, 80)}).values()
    alternate = "model" in content and "old" in content["model"].origin
    z = model(tf.constant(signal[None]), tf.constant(mel[None]), mode=Mode()).z
    np.testing.assert_allclose(z[0], plain_waveglow(waveglow(), signal, mel, alternate), atol=1e-4)
    np.testing.assert_allclose(model.invert(z, mel[None])[0], signal, atol=1e-3)


def test_each_form_of_a_tacotron_gives_the_same_run(tmp_path):
    plain = imported(save({"state_dict": tacotron()}, tmp_path / "a.pt", legacy=True), tmp_path / "a", "tacotron2")
    half = {f"module.{name}": value.astype(np.float16) for name, value in tacotron().items()}
    hub = imported(save({"state_dict": half}, tmp_path / "b.pt", legacy=False), tmp_path / "b", "tacotron2")
    assert_same(plain.weights, hub.weights)
    sizes = plain.card.settings
    assert (sizes.embedding_dim, sizes.encoder_dim, sizes.query_dim, sizes.decoder_dim) == (7, 6, 8, 10)
    reading = plain.card.text
    tokens = NvidiaTokenizer(reading.symbols)(
        tf.constant(spoken_text(reading.words('Mrs. "É", 42 (x) {AH0 B}{no} 你', "mdy")))
    )
    expected = [*"misess e, forty-two (x) ", "@AH0", "@B", *"no "]
    assert [reading.symbols[index] for index in tokens.ids] == expected and len(reading.symbols) == 148
    assert [character.decode() for character in tokens.unreadable.numpy()] == ["{", "}", "你"]


@pytest.mark.slow
def test_an_imported_pair_speaks_exports_and_trains_on(corpus, tmp_path, capsys):
    folder = tmp_path / "run"
    before = imported(save(tacotron(), tmp_path / "t.pt", legacy=True), folder, "tacotron2").weights
    imported(save(third_layout(), tmp_path / "w.pt", legacy=True), folder, "waveglow")
    files = snapshot(folder)
    run("checkpoint", "import", f"--source={tmp_path / 'w.pt'}", f"--run_dir={folder}", status=2)
    assert "already holds a waveglow" in capsys.readouterr().err and snapshot(folder) == files

    speech = load_voice(folder).synthesize("Hi {AH0}.")
    run("export", f"--voice={folder}", f"--export_dir={tmp_path / 'export'}")
    model = tf.saved_model.load(str(tmp_path / "export/1"))
    with grappler(on=True):
        served = model.signatures["serving_default"](tf.constant(["Hi {AH0}.", "", "..."]))
    assert speech.sample_rate == 22050 and served["status"].numpy()[1:].tolist() == [4, 4]
    np.testing.assert_allclose(served["audio"][0], speech.audio, atol=1e-3)

    flags = [*QUICK, "--waveglow.segment_frames=2", "--learning_rate=1e-4", "--freeze=^(?!encoder/embedding|flow_0/)"]
    run("train", f"--run_dir={folder}", f"--corpus={corpus}", *flags, "--max_steps=1")
    assert 0 < np.abs(stored(folder)["encoder/embedding"] - before["encoder/embedding"]).max() < 2e-4
    assert_same(read_model(folder, "waveglow").weights, stored(folder / "waveglow"))


class Harmful:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (str(self.path),)


@pytest.mark.parametrize("legacy", [True, False])
@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lambda path: {"state_dict": tacotron(), "extra": Harmful(path)}, ".mkdir, which is not part of"),
        (lambda _: draw({"fc.weight": (2, 2)}), "neither an embedding.weight"),
        (lambda _: tacotron() | draw({"speaker_embedding.weight": (2, 2)}), "such as speaker_embedding.weight"),
        (lambda _: {k: v for k, v in tacotron().items() if "gate_layer" not in k}, "lacks decoder.gate_layer"),
        (lambda _: tacotron(symbols=66), "is [66, 7], not [148, 7]"),
        (lambda _: [1, 2], "is not a file that torch.save wrote"),
    ],
)
def test_a_foreign_file_is_refused_and_not_run(content, message, legacy, tmp_path, capsys):
    source = save(content(tmp_path / "ran"), tmp_path / "x.pt", legacy=legacy)
    run("checkpoint", "import", f"--source={source}", f"--run_dir={tmp_path / 'run'}", status=2)
    assert message in capsys.readouterr().err and list(tmp_path.iterdir()) == [source]


@pytest.mark.parametrize("legacy", [True, False])
def test_a_file_cut_anywhere_is_refused(legacy, tmp_path):
    content = save(tacotron(), tmp_path / "t.pt", legacy=legacy).read_bytes()
    for length in (0, 1, len(content) - 1, *random.Random(0).sample(range(len(content)), 50)):
        with pytest.raises(UserError, match="t.pt"):
            read_checkpoint(content[:length], "t.pt")


@needs_shared
def test_tacotron_equals_nvidias(tmp_path):
    voice, expected = (
        imported(TINY / "tacotron2_statedict.pt", tmp_path / "a", "tacotron2"),
        np.load(TINY / "tacotron2_expected.npz"),
    )
    model, text = voice.build(), spoken_text(voice.card.text.words(str(expected["text"]), "mdy"))
    ids, mel = NvidiaTokenizer(voice.card.text.symbols)(tf.constant(text)).ids, np.load(TINY / "clip_mel.npy")
    assert ids.numpy().tolist() == TextFrontEnd(voice.card.text).ids(text).tolist() == expected["ids"].tolist()
    forced = model(ids[None], tf.shape(ids), tf.constant(mel[None]), tf.shape(mel)[:1], mode=Mode()).prediction
    free = generate(model, ids[None], tf.shape(ids), tf.constant([30]), LoopControls(1.0, 0.0, 0)).prediction
    for kind, result in (("forced", forced), ("free", free)):
        parts = {"decoder": result.decoder_mel, "postnet": result.mel, **result._asdict()}
        for part in ("decoder", "postnet", "stop_logits", "alignment"):
            np.testing.assert_allclose(parts[part][0], expected[f"{kind}_{part}"], rtol=0, atol=1e-3)
    for name, value in imported(TINY / "tacotron2_hub_fp16.pt", tmp_path / "b", "tacotron2").weights.items():
        np.testing.assert_allclose(value, voice.weights[name], rtol=0, atol=1e-3 * np.abs(value).max())


@needs_shared
def test_waveglow_equals_nvidias(tmp_path):
    (tmp_path / "w.pt").write_bytes(gzip.decompress((TINY / "waveglow_module.pt.gz").read_bytes()))
    model, expected = (
        imported(tmp_path / "w.pt", tmp_path / "run", "waveglow").build(),
        np.load(TINY / "waveglow_expected.npz"),
    )
    signal = soundfile.read(TINY / "clip.wav", dtype="float32")[0][: expected["z"].size]
    latent = model(tf.constant(signal[None]), tf.constant(np.load(TINY / "clip_mel.npy")[None, :40]), mode=Mode())
    loss = sum(term.total for term in waveglow_terms(latent, 1.0).values()) / len(signal)
    np.testing.assert_allclose(latent.z[0], expected["z"], rtol=0, atol=1e-4)
    assert loss.numpy() == pytest.approx(expected["loss"], abs=1e-4)
    flags = [f"--vocoder={tmp_path / 'run'}", "--sigma=0", "--denoise=0", f"--output={tmp_path / 'out.wav'}"]
    run("synthesize", f"--mel={TINY / 'clip_mel.npy'}", *flags)
    np.testing.assert_allclose(soundfile.read(tmp_path / "out.wav")[0], expected["audio_sigma0"], rtol=0, atol=1e-4)
