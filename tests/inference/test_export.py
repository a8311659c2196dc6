import json
import subprocess
import sys

import numpy as np
import pytest

from tests.support import run
from tf_tts import load_voice

TEXTS = ["Hi.", "A somewhat longer line, with a pause in it.", "Zorblax has 2 hats"]
BAD_TEXTS = {"": 4, "你": 6, "a" * 1001: 8}
CLIENT = """
import json, sys
for name in ("tf_tts", "librosa", "soundfile"):
    sys.modules[name] = None
import numpy as np, tensorflow as tf
model = tf.saved_model.load(sys.argv[1])
serve = model.signatures["serving_default"]
np.savez(sys.argv[2], **serve(text=tf.constant(json.loads(sys.argv[3]))))
np.save(sys.argv[2].replace("out.npz", "alone.npy"), serve(text=tf.constant(json.loads(sys.argv[3])[1:2]))["audio"][0])
assert serve(text=tf.constant([""]))["audio"].shape == (1, 0)
"""


@pytest.mark.parametrize("vocoder", ["griffin_lim", "waveglow"])
def test_the_export_equals_the_voice_with_only_tensorflow(trained, tmp_path, vocoder):
    flags = [] if vocoder == "griffin_lim" else [f"--vocoder={trained}"]
    (tmp_path / "7").mkdir()
    run("export", f"--export_dir={tmp_path}", *flags)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["7", "8"]
    texts = json.dumps([*TEXTS, *BAD_TEXTS])
    subprocess.run([sys.executable, "-I", "-c", CLIENT, tmp_path / "8", tmp_path / "out.npz", texts], check=True)
    served = np.load(tmp_path / "out.npz")

    assert served["status"].tolist() == [0] * len(TEXTS) + list(BAD_TEXTS.values())
    assert served["sample_rate"].tolist() == [16000] * 6 and not served["lengths"][len(TEXTS) :].any()
    np.testing.assert_allclose(
        np.load(tmp_path / "alone.npy"), load_voice(tmp_path).synthesize(TEXTS[1]).audio, atol=1e-5
    )
    voice = load_voice(vocoder=trained if flags else None)
    for text, audio, length in zip(TEXTS, served["audio"], served["lengths"], strict=False):
        expected = voice.synthesize(text).audio
        assert length == len(expected) and not audio[length:].any()
        # Griffin-Lim's iterations magnify the rounding by which a batch differs from one row.
        np.testing.assert_allclose(audio[:length], expected, rtol=0, atol=1e-4 if flags else 5e-3)
    graph = (tmp_path / "8/saved_model.pb").read_bytes()
    assert b"_XlaMustCompile" not in graph and b"PyFunc" not in graph
