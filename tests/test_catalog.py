"""One catalog entry, in toy.py, is all that a new vocoder needs."""

import numpy as np
import pytest
import tensorflow as tf

from tests.support import assert_alike, metrics, run, train
from tests.untrained import untrained_voice
from tf_tts import UserError, load_voice
from tf_tts.models.stored import write_models
from tf_tts.runtime.speech import join


def test_a_toy_vocoder_trains_speaks_streams_and_exports(data, tmp_path):
    flags = "--model=toy --toy.width=6 --max_steps=30 --learning_rate=0.02 --samples=1 --eval_every=30".split()
    toy = train(data, tmp_path / "toy", *flags)
    assert metrics(toy)[-1]["loss"] < 0.5 * metrics(toy)[0]["loss"] and list(toy.glob("samples/*/0_vocoded.wav"))
    run("evaluate", f"--vocoder={toy}", f"--data_dir={data}", f"--output_dir={tmp_path / 'scores'}", "--clips=1")

    write_models([untrained_voice(full_audio=True)], str(tmp_path / "voice"))
    voice = load_voice(tmp_path / "voice", vocoder=toy, jit=False)
    speech, parts = voice.synthesize("Two cats."), list(voice.stream("Two cats."))
    assert len(parts) > 2 and 0.02 < np.abs(speech.audio).max() < 0.2
    np.testing.assert_allclose(join(parts).audio, speech.audio, atol=1e-5)
    with pytest.raises(UserError, match="--sigma does nothing"):
        voice.synthesize("Hi.", sigma=1)

    for form in ("saved_model", "litert"):
        run(
            "export",
            f"--voice={tmp_path / 'voice'}",
            f"--vocoder={toy}",
            f"--export_dir={tmp_path / form}",
            f"--format={form}",
        )
        assert_alike(load_voice(tmp_path / form, jit=False).synthesize("Two cats."), speech, 1e-4)
    model = tf.saved_model.load(str(tmp_path / "saved_model/1"))
    served = model.signatures["serving_default"](tf.constant(["Two cats."]))["audio"][0]
    np.testing.assert_allclose(served, speech.audio, atol=1e-4)
