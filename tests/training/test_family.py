"""Every architecture trains, resumes, speaks and exports, through the real commands."""

import numpy as np
import pytest
import tensorflow as tf

from tests.support import POSTNET_ONLY, TACOTRON, WAVEGLOW, metrics, run, stored, train, usual_controls
from tests.training.grappler import grappler, without_grappler  # noqa: F401
from tf_tts import load_voice
from tf_tts.audio.settings import AudioSettings
from tf_tts.training.tasks.tacotron import _outside_long_pauses

COMMON = [flag for flag in TACOTRON if not any(part in flag for part in ("_layers", "conv_width"))]
RECIPES = {
    "tacotron1": [
        *COMMON,
        "--audio=rtvc --tacotron.embedding_dim=6 --tacotron.query_dim=6 --tacotron.bank_size=2 --tacotron.highways=1 "
        "--tacotron.postnet_output=linear --tacotron.attention=dynamic --tacotron.window=3",
    ],
    "dtc": [*TACOTRON, "--tacotron.latent_dim=2 --tacotron.attention=mixture --tacotron.aligner_weight=0.1"],
    "tacotron2,waveglow": [
        *TACOTRON,
        *WAVEGLOW,
        "--audio=weixsong --tacotron.attention=forward --tacotron.coarse_reduction=5 --waveglow.conditioner=lstm "
        "--waveglow.conditioner_dim=3 --waveglow.upsampler=stacked --waveglow.harmonics_hz=1500",
    ],
}


@pytest.mark.slow
@pytest.mark.parametrize("model", RECIPES)
def test_it_trains_resumes_speaks_and_exports(corpus, tmp_path, model):
    folder, flags = tmp_path / "run", " ".join(RECIPES[model]).split()
    with grappler(on=model in ("tacotron1", "dtc")):  # other tests train the rest with it
        train(tmp_path / "data", folder, *flags, f"--corpus={corpus}", f"--model={model}", "--max_steps=1")
    assert stored(folder, "first_moment")["encoder/embedding"].any()
    first = stored(folder)
    run("train", f"--run_dir={folder}", "--max_steps=2", "--jit=false", POSTNET_ONLY.replace("--", "--tacotron."))
    assert [row["step"] for row in metrics(folder)] == [1, 2]
    changed = [name for name, value in stored(folder).items() if not np.array_equal(first[name], value)]
    assert changed and all(name.startswith("postnet") for name in changed)
    run("export", f"--voice={folder}", f"--export_dir={tmp_path / 'export'}")
    export = tf.saved_model.load(str(tmp_path / "export/1"))
    expected = load_voice(folder).synthesize("Two cats.")
    inputs = usual_controls(1) | {"symbols": [list("two cats.")], "symbol_lengths": [9]}
    with grappler(on=True):
        served = export.signatures["speak_padded_symbols"](**{key: tf.constant(each) for key, each in inputs.items()})
    np.testing.assert_allclose(served["mel"][0], expected.mel, atol=1e-4)
    # A pitch's phase, and more so Griffin-Lim's iterations, magnify the rounding that the mels differ by.
    error = np.linalg.norm(served["audio"][0] - expected.audio) / np.linalg.norm(expected.audio)
    assert error < (1e-3 if "waveglow" in model else 0.03)


def test_a_tacotron_trains_without_the_middle_of_a_long_pause():
    levels = np.repeat([-2.0, -9, -3, -9, -2], [5, 8, 5, 30, 5]).astype(np.float32)
    kept = _outside_long_pauses(np.tile(levels[:, None], 80), 0.1, AudioSettings()).numpy()
    assert np.flatnonzero(~kept).tolist() == list(range(22, 44))
