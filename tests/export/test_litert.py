"""LiteRT exports say what TensorFlow says, and speak where it is not installed."""

import json
import shutil

import numpy as np
import pytest
import soundfile

from tests.support import assert_alike, bundled_voice, finish, python_without, run, snapshot, voiced
from tests.untrained import FLOWS, untrained, untrained_voice
from tf_tts import UserError, load_voice
from tf_tts.backends.litert.model import load as load_graph
from tf_tts.models.stored import write_models
from tf_tts.packs.card import Speakers
from tf_tts.packs.files import PackFiles
from tf_tts.packs.installed import BUILT_IN
from tools.build.make_pack import make_pack

TEXTS = ["Hello there.", "A longer line, which costs $5 to say."]
CONTROLS = {"seed": 5, "prenet_dropout": 0.25, "attention_window": 5, "speaking_rate": 1.2}


@pytest.mark.parametrize(
    ("vocoder", "tolerance", "more"),
    # Rounding in the pitch adds up in the pulses' phase, and Griffin-Lim's iterations magnify rounding.
    [
        (None, 0.02, {"pitch": 2}),
        ("harmonic", 0.02, {"pitch": -2}),
        ("griffin_lim", 0.05, {}),
        ("bundled", 2e-3, {"sigma": 0.5, "denoise": 0.01}),
    ],
)
def test_the_bundled_files_say_what_the_bundled_weights_do(vocoder, tolerance, more):
    for text, options in zip(TEXTS, ({}, CONTROLS | more), strict=True):
        lite, full = (bundled_voice(each, vocoder).synthesize(text, **options) for each in ("litert", "tensorflow"))
        assert_alike(lite, full, tolerance)
        assert lite.words == full.words


@pytest.mark.slow
@pytest.mark.parametrize(
    ("folder", "usual"),
    [
        ("voice/john", {"path": "john"}),
        ("vocoder/bundled", {"vocoder": "bundled"}),
        ("vocoder/harmonic-16k", {"vocoder": "harmonic"}),
    ],
)
def test_the_script_makes_the_built_in_packs(folder, usual, tmp_path):
    """Bytes differ between converters, so the graphs are compared by what they say."""
    made = shutil.copytree(BUILT_IN / folder, tmp_path / "made", ignore=shutil.ignore_patterns("*.tflite"))
    make_pack(made, made)
    ours, shipped = snapshot(made), snapshot(BUILT_IN / folder)
    assert ours.keys() == shipped.keys() and all(ours[f] == shipped[f] for f in ours if f.suffix in (".json", ".txt"))
    voices = (load_voice(**{"path": "bundled"} | given) for given in (dict.fromkeys(usual, made), usual))
    assert_alike(*(voice.synthesize(TEXTS[1]) for voice in voices), 0.02)


@pytest.fixture(scope="module")
def export(tmp_path_factory):
    run("export", "--voice=bundled", "--format=litert", f"--export_dir={(folder := tmp_path_factory.mktemp('lite'))}")
    return folder


def test_the_bundled_voice_exports_with_its_vocoder_and_its_notices_and_no_weights(export):
    assert_alike(load_voice(export).synthesize(TEXTS[1]), bundled_voice("tensorflow").synthesize(TEXTS[1]), 0.02)
    for made, shipped in ((export / "1", "voice/bundled"), (export / "1/source_filter", "vocoder/source_filter-16k")):
        assert (made / "NOTICE.txt").read_text() == (BUILT_IN / shipped / "NOTICE.txt").read_text()
        cards = [json.loads((folder / "model.json").read_text()) for folder in (made, BUILT_IN / shipped)]
        assert cards[0] == cards[1] and not (made / "weights.npz").exists()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("postnet.tflite", None, "postnet.tflite is missing"),
        ("source_filter/waveform.tflite", b"", "waveform.tflite is damaged"),
        ("source_filter/model.json", b"{", "source_filter/model.json is damaged"),
        ("lexicon.tsv.gz", b"", "lexicon.tsv.gz is damaged"),
        ("model.json", b"{", "damaged"),
        ("model.json", b'{"format_version": 2}', "model.json is damaged"),
        ("model.json", b'{"format_version": 99}', "Upgrade tf_tts"),
    ],
)
def test_a_damaged_export_is_named(export, tmp_path, name, content, message):
    path = shutil.copytree(export / "1", tmp_path / "export") / name
    path.unlink() if content is None else path.write_bytes(content)
    with pytest.raises(UserError, match=message):
        load_voice(tmp_path / "export")


def test_an_export_takes_a_lexicon_and_other_vocoders_and_is_refused_where_weights_are_needed(export, tmp_path, capsys):
    (tmp_path / "mine.txt").write_text("cat D AO1 G")
    assert load_voice(export, lexicon=tmp_path / "mine.txt").sentences("cat") == ["{D AO1 G}"]
    assert_alike(
        *(v.synthesize("Hi.") for v in (load_voice(export, vocoder="bundled"), bundled_voice("litert", "bundled"))),
        1e-3,
    )
    assert_alike(load_voice(vocoder=export).synthesize("Hi."), bundled_voice("litert").synthesize("Hi."), 1e-3)
    with pytest.raises(UserError, match="holds no vocoder"):
        load_voice(vocoder=BUILT_IN / "voice/bundled")
    with pytest.raises(UserError, match="not checkpoints"):
        load_voice(export, checkpoint=7)
    run("export", f"--voice={export}", f"--export_dir={tmp_path / 'again'}", status=2)
    assert "is a LiteRT export" in capsys.readouterr().err


def test_of_both_kinds_in_one_folder_the_newest_speaks(export, tmp_path):
    write_models([untrained_voice()], str(tmp_path / "2/assets.extra"))
    shutil.copytree(export / "1", tmp_path / "1")
    assert load_voice(tmp_path).sample_rate == 4000
    assert finish(
        python_without(["tensorflow"], f"import tf_tts; print(tf_tts.load_voice({str(tmp_path)!r}).sample_rate)")
    ).endswith("16000\n")
    (tmp_path / "1").rename(tmp_path / "10")
    assert load_voice(tmp_path).sample_rate == 16000


def test_a_program_can_take_steps_by_the_card_alone(export):
    encoder, decoder = (load_graph(PackFiles(str(export / "1")), name) for name in ("encoder", "decoder"))
    carried, graphs = (
        encoder({"ids": np.arange(12, 20, dtype=np.int32)}),
        json.loads((export / "1/model.json").read_text())["graphs"],
    )
    controls = {
        "keep": np.ones(graphs["spec"]["prenet_units"], np.float32),
        "window": np.array(graphs["defaults"]["window"], np.int32),
    }
    assert set(decoder.inputs) == {*controls, *carried}
    assert decoder(carried | controls)["frames"].shape == (graphs["spec"]["reduction"], 80)


@pytest.mark.slow
def test_int8_is_small_and_says_nearly_the_same(tmp_path):
    run("export", "--voice=bundled", "--format=litert_int8", f"--export_dir={tmp_path}")
    assert (tmp_path / "1/decoder.tflite").stat().st_size < 1.6e6
    for text in TEXTS:
        lite, full = (voice.synthesize(text).mel for voice in (load_voice(tmp_path), bundled_voice("tensorflow")))
        assert len(lite) == pytest.approx(len(full), rel=0.1)
        assert 0 < np.abs(lite.mean(axis=0) - full.mean(axis=0)).mean() < 0.2


def both(folder, voice, vocoder=None):
    """The same models through LiteRT and through TensorFlow."""
    write_models([voice, *([vocoder] if vocoder else [])], str(folder / "weights"))
    run("export", f"--voice={folder / 'weights'}", "--format=litert", f"--export_dir={folder / 'export'}")
    return load_voice(folder / "export"), load_voice(folder / "weights", jit=False)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("model", "changes", "flows"),
    [
        ("tacotron1", {"attention": "mixture", "postnet_output": "linear", "bank_size": 2, "highways": 1}, None),
        ("tacotron2", {"attention": "forward", "window": 3}, {"whiten": True, "denoise": 0.0, "corrections": 2}),
        ("dtc", {"attention": "dynamic"}, {"conditioner": "lstm", "conditioner_dim": 2, "upsampler": "repeat"}),
        ("tacotron2", {}, {"conditioner": "conv", "upsampler": "stacked", "upsample_strides": "4,5"}),
    ],
)
def test_every_component_converts_and_equals_tensorflow(model, changes, flows, tmp_path):
    voice = untrained_voice(model, Speakers(("ann", "bob"), 2, "external" * (model == "dtc")), **changes)
    voices = both(tmp_path, voice, flows and untrained("waveglow", **FLOWS, **flows))
    tolerance = 2e-3 if flows else 0.1  # Griffin-Lim magnifies rounding
    for text, options in zip(
        TEXTS, ({}, {"attention_window": 0, "seed": 1} | ({"denoise": 0.5} if flows else {})), strict=True
    ):
        lite, full = (each.synthesize(text, speaker="bob", max_frames=150, **options) for each in voices)
        assert_alike(lite, full, tolerance)
    assert_alike(*(each.vocode(full.mel) for each in voices), tolerance)
    if flows:  # the backends mix
        mixed = load_voice(tmp_path / "weights", vocoder=tmp_path / "export", jit=False)
        assert_alike(mixed.vocode(full.mel), voices[0].vocode(full.mel), 1e-6)
    else:  # no bundled vocoder has these audio settings, so TensorFlow makes one
        assert_alike(
            *(load_voice(tmp_path / name, vocoder="harmonic").vocode(full.mel) for name in ("export", "weights")), 1e-6
        )


@pytest.mark.parametrize(
    "network",
    [
        {"channels": 2, "depths": "1,1"},
        pytest.param({"network": "lstm", "lstm_dim": 5, "lstm_layers": 1}, marks=pytest.mark.slow),
    ],
)
def test_a_voice_that_clones_does_so_in_its_export(network, tmp_path):
    encoder = untrained("speaker_encoder", embedding_dim=2, crop_frames=16, **network)
    write_models([encoder], str(tmp_path / "weights/encoder"))
    voice = untrained_voice(speakers=Speakers(("ann",), 2, encoder.digest), vocoder="harmonic")
    lite, full = both(tmp_path, voice)
    for name, audio in {"a": voiced(1.5, 120), "b": voiced(2.1, 300), "silent": np.zeros(32000), "empty": []}.items():
        soundfile.write(tmp_path / f"{name}.wav", audio, 16000)
    mels = []
    for clip in ("a.wav", "b.wav"):
        ours, theirs = (each.synthesize("Hi.", reference=tmp_path / clip, max_frames=30) for each in (lite, full))
        assert_alike(ours, theirs, 0.02)
        mels.append(ours.mel)
    assert not np.array_equal(*mels)
    for clip in ("silent.wav", "empty.wav"):
        with pytest.raises(UserError, match="Give a clip with 1 s or more"):
            lite.synthesize("Hi.", reference=tmp_path / clip)
