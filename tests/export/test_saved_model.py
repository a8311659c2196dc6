import io
import json
import subprocess
import sys

import numpy as np
import pytest
import soundfile
import tensorflow as tf
from google.protobuf import empty_pb2, unknown_fields
from tensorflow.core.framework import tensor_pb2

from tests.support import usual_controls
from tf_tts import load_voice
from tf_tts.audio.files import to_pcm
from tf_tts.export.warmup import FILE

TEXTS = ["Hi.", "A somewhat longer line, with a pause in it.", "Robin has 2 hats"]
BAD_TEXTS = {"": 4, "你": 6, "a" * 1001: 8}
CLIENT = """
import json, sys
for name in ("tf_tts", "librosa", "soundfile"):
    sys.modules[name] = None
import numpy as np, tensorflow as tf
model = tf.saved_model.load(sys.argv[1])
serve = model.signatures["serving_default"]
np.savez(sys.argv[2], **serve(text=tf.constant(json.loads(sys.argv[3]))))
assert serve(text=tf.constant([""]))["audio"].shape == (1, 0)
"""


@pytest.fixture(scope="module")
def voice(export):
    return load_voice(export.parent, jit=False)


@pytest.fixture(scope="module")
def ask(saved_model):
    def ask(name, **inputs):
        specs = saved_model.signatures[name].structured_input_signature[1]
        outputs = saved_model.signatures[name](
            **{key: tf.constant(value, specs[key].dtype) for key, value in inputs.items()}
        )
        return {key: value.numpy() for key, value in outputs.items()}

    return ask


def assert_row(served, row, expected):
    length = served["lengths"][row]
    assert length == len(expected) and not served["audio"][row, length:].any()
    np.testing.assert_allclose(served["audio"][row, :length], expected, rtol=0, atol=1e-4)


@pytest.mark.slow
def test_the_export_equals_the_voice_with_only_tensorflow(export, voice, tmp_path):
    texts = json.dumps([*TEXTS, *BAD_TEXTS])
    subprocess.run([sys.executable, "-I", "-c", CLIENT, export, tmp_path / "out.npz", texts], check=True)
    served = np.load(tmp_path / "out.npz")
    assert served["status"].tolist() == [0] * len(TEXTS) + list(BAD_TEXTS.values())
    assert served["sample_rate"].tolist() == [16000] * 6 and not served["lengths"][len(TEXTS) :].any()
    for row, text in enumerate(TEXTS):
        assert_row(served, row, voice.synthesize(text).audio)
    graph = (export / "saved_model.pb").read_bytes()
    assert b"_XlaMustCompile" not in graph and b"PyFunc" not in graph


def test_the_export_equals_the_voice(ask, voice):
    served = ask("serving_default", text=TEXTS)
    for row, text in enumerate(TEXTS):
        assert_row(served, row, voice.synthesize(text).audio)


def test_the_export_starts_anew_at_a_dropped_word_as_the_voice_does(ask, voice):
    texts = ["Eyes, elm, out, ice, soap, lemons, ink.", "Hi.", "Rice, figs, or gold."]
    served, started_anew = ask("serving_default", text=texts), []
    for row, speech in enumerate(map(voice.synthesize, texts)):
        assert_row(served, row, speech.audio)
        started_anew.append(not speech.alignments[0][-1, :3].any())  # the last run did not see the first word
    assert any(started_anew) and not served["status"].any()


def test_an_export_keeps_a_users_pronunciations(ask, voice):
    cat, dog = (ask("serving_default", text=[word])["audio"] for word in ("Cat", "Dog"))
    np.testing.assert_array_equal(cat, dog)
    assert voice.sentences("cat") == ["{D AO1 G}"]


def test_digits_and_typography_are_spoken_or_reported(ask):
    served = ask("serving_default", text=["“It’s 42”—yes…", "It's four two, yes.", "$5", "½", "5 × ٣"])
    assert served["status"].tolist() == [0, 0, 2, 6, 2]
    np.testing.assert_allclose(served["audio"][0], served["audio"][1], atol=1e-4)


def test_each_row_has_its_own_seed_and_sigma(ask, voice):
    rows = [(3, "", 0.2), (4, "", -1), (0, "nobody", -1), (-1, "", -1), (0, "", np.nan)]
    controls = dict(zip(("seed", "speaker", "sigma"), zip(*rows, strict=True), strict=True))
    served = ask("speak_adjusted", text=["Hi."] * 5, **usual_controls(5) | controls)
    assert served["status"].tolist() == [0, 0, 16, 32, 32] and not served["lengths"][2:].any()
    assert_row(served, 0, voice.synthesize("Hi.", seed=3, sigma=0.2).audio)
    assert_row(served, 1, voice.synthesize("Hi.", seed=4).audio)


def test_symbols_mels_and_wav_files(ask, voice):
    hi, symbols = voice.synthesize("Hi."), [["@HH", "@AY1", ".", ""], ["@HH", "@Q", "@AY1", "."], [".", "", "", ""]]
    served = ask("speak_padded_symbols", symbols=symbols, symbol_lengths=[4] * 3, **usual_controls(3))
    assert served["status"].tolist() == [0, 2, 4] and served["frames"].tolist() == [len(hi.mel)] * 2 + [0]
    np.testing.assert_allclose(served["mel"][:2], [hi.mel] * 2, atol=1e-4)
    assert_row(served, 1, hi.audio)

    padded = np.pad(hi.mel, [[0, 5], [0, 0]], constant_values=np.nan)
    served = ask("vocode", mel=[padded] * 4, frames=[len(hi.mel), len(padded), 0, 999])
    assert served["status"].tolist() == [0, 32, 4, 32] and not served["lengths"][1:].any()
    assert_row(served, 0, hi.audio)

    served = ask("speak_wav", text=["Hi.", ""])
    (pcm, rate), (nothing, _) = (soundfile.read(io.BytesIO(file), dtype="int16") for file in served["wav_bytes"])
    assert rate == 16000 and not len(nothing) and served["status"].tolist() == [0, 4]
    assert soundfile.SoundFile(io.BytesIO(served["wav_bytes"][0])).comment.startswith("Synthetic speech")
    samples = ask("serving_default", text=["Hi.", ""])["audio"][0]
    np.testing.assert_allclose(pcm, to_pcm(samples), atol=1)  # TensorFlow scales by 32,768


def test_symbols_with_lengths_survive_the_padding_of_tensorflow_serving(ask, voice):
    rows = [["@HH", "@AY1", "."], ["@N", "@OW1", " ", "@W", "@EY1", "."]]
    padded = [row + row[:1] * (6 - len(row)) for row in rows] * 2
    served = ask("speak_padded_symbols", symbols=padded, symbol_lengths=[3, 6, 7, 0], **usual_controls(4))
    assert served["status"].tolist() == [0, 0, 32, 4] and not served["lengths"][2:].any()
    assert_row(served, 0, voice.synthesize("Hi.").audio)
    assert_row(served, 1, voice.synthesize("No way.").audio)


def fields(message, number):
    """The values of one field, as protobuf's own parser finds them."""
    parsed = empty_pb2.Empty.FromString(message)
    return [field.data for field in unknown_fields.UnknownFieldSet(parsed) if field.field_number == number]


def test_every_signature_has_a_warm_up_request_that_it_answers(export, saved_model, ask):
    names = []
    for record in tf.data.TFRecordDataset(str(export / "assets.extra" / FILE)).as_numpy_iterator():
        (request,) = fields(*fields(record, 6), 1)
        names += [name.decode() for name in fields(*fields(request, 1), 3)]
        tensors = {fields(entry, 1)[0].decode(): fields(entry, 2)[0] for entry in fields(request, 2)}
        inputs = {name: tf.make_ndarray(tensor_pb2.TensorProto.FromString(value)) for name, value in tensors.items()}
        assert ask(names[-1], **inputs)["status"].tolist() == [0]
    assert names == "serving_default speak_adjusted speak_wav speak_padded_symbols vocode".split()
    assert sorted(names) == sorted(saved_model.signatures)


def test_pronounced_text_gives_the_whole_reading_and_bare_text_does_not(ask, voice):
    text = "Zorblax will read 1½ pages."
    served, expected = ask("serving_default", text=[*voice.pronounce(text), text]), voice.synthesize(text).audio
    assert_row(served, 0, expected)
    assert served["status"].tolist() == [0, 2]
