import shutil

import numpy as np
import pytest

from tests.stored import read_model
from tests.support import TACOTRON, TOY, metrics, run, snapshot, train
from tf_tts.data.prepared import SPLITS, PreparedData
from tf_tts.models.mode import Mode
from tf_tts.text.front_end import TextFrontEnd
from tf_tts.training import gta


@pytest.fixture(scope="module")
def forced(data, trained, tmp_path_factory):
    folder = tmp_path_factory.mktemp("gta")
    run("gta", f"--voice={trained}", f"--data_dir={data}", f"--output_dir={folder}")
    return folder


def test_both_forms_hold_the_voices_mels_beside_the_true_audio(data, trained, forced):
    source, result = PreparedData(str(data)), PreparedData(str(forced))
    rows = [line.split("|") for line in (forced / "synthesized.txt").read_text().splitlines()]
    pairs = [pair for split in SPLITS for pair in zip(source.split(split), result.split(split), strict=True)]
    for (before, after), (audio, mel, _, samples, frames, text) in zip(pairs, rows, strict=True):
        true, predicted = source.read(before), result.read(after)
        assert (int(samples), int(frames), text) == (len(true["audio"]), len(true["mel"]), before.text)
        assert predicted["mel"].shape == true["mel"].shape
        np.testing.assert_array_equal(np.load(forced / "mels_gta" / mel), predicted["mel"])
        np.testing.assert_array_equal(np.load(forced / "audio" / audio), true["audio"])
        np.testing.assert_array_equal(predicted["audio"], true["audio"])
    voice, padded = read_model(trained), np.pad(true["mel"], [(0, -before.frames % 3), (0, 0)])
    ids, lengths = TextFrontEnd(voice.card.text).ids(before.text), np.array([before.frames], np.int32)
    expected = voice.build()(
        ids[None], np.array(ids.shape, np.int32), padded[None], lengths, mode=Mode()
    ).prediction.mel[0]
    np.testing.assert_allclose(predicted["mel"], expected[: before.frames], atol=1e-4)


def test_an_interrupted_gta_goes_on_but_not_with_another_voice(data, trained, forced, tmp_path, monkeypatch, capsys):
    flags, real, written = [f"--data_dir={data}", f"--output_dir={tmp_path}"], gta.npy_bytes, []

    def interrupt_once(array):
        written.append(array.ndim)
        if len(written) == 9:
            raise KeyboardInterrupt
        return real(array)

    monkeypatch.setattr(gta, "npy_bytes", interrupt_once)
    run("gta", f"--voice={trained}", *flags, status=130)
    assert not PreparedData.exists(str(tmp_path))
    run("gta", *flags, status=2)
    assert "another voice's mels" in capsys.readouterr().err
    run("gta", f"--voice={trained}", *flags)
    assert snapshot(tmp_path) == snapshot(forced)
    assert written.count(2) == len(list(forced.glob("mels_gta/*")))


def test_batches_over_two_replicas_equal_single_clips(data, trained, forced, tmp_path):
    run(
        "gta", f"--voice={trained}", f"--data_dir={data}", f"--output_dir={tmp_path}", "--replicas=2", "--batch_size=11"
    )
    voice, source = read_model(trained), PreparedData(str(data))
    graph, front_end = voice.graph(), TextFrontEnd(voice.card.text)
    for entry in source.entries():
        alone, _ = graph.teacher_force(front_end.ids(entry.text), source.read(entry), np.zeros(0, np.float32))
        for folder in (tmp_path, forced):
            np.testing.assert_allclose(np.load(folder / f"mels_gta/mel-{entry.id}.npy"), alone.mel, atol=1e-4)


def test_a_vocoder_trains_on_it_and_a_voice_does_not(forced, tmp_path, capsys):
    assert len(metrics(train(forced, tmp_path / "vocoder", *TOY, "--max_steps=1"))) == 1
    train(forced, tmp_path / "voice", *TACOTRON, "--max_steps=1", status=2)
    assert "predicted mels" in capsys.readouterr().err


def test_a_duration_model_predicts_the_transcribed_clips_and_the_rest_keep_their_mels(corpus, tmp_path):
    for name in ("one", "two"):
        shutil.copytree(corpus / "wavs", tmp_path / "people" / name)
    run(
        "prepare",
        f"--corpus={corpus}",
        f"--corpus={tmp_path / 'people'}",
        f"--data_dir={tmp_path / 'data'}",
        "--audio=22k",
    )
    run("gta", "--voice=john", f"--data_dir={tmp_path / 'data'}", f"--output_dir={tmp_path / 'gta'}")
    source, result = (PreparedData(str(tmp_path / name)) for name in ("data", "gta"))
    pairs = zip(source.entries(), result.entries(), strict=True)
    kept = {(bool(old.text), np.array_equal(source.read(old)["mel"], result.read(new)["mel"])) for old, new in pairs}
    assert kept == {(True, False), (False, True)}
    voice = read_model("john")
    shortest = min((entry for entry in source.entries() if entry.text), key=lambda entry: entry.frames)
    ids = TextFrontEnd(voice.card.text).ids(shortest.text)
    alone, _ = voice.graph().teacher_force(ids, source.read(shortest), np.zeros(0, np.float32))
    np.testing.assert_allclose(
        result.read(result.entries()[source.entries().index(shortest)])["mel"], alone.mel, atol=1e-3
    )
