import hashlib
import shutil

import numpy as np
import pytest
import soundfile
import tensorflow as tf

from tests.support import TEXTS, run, snapshot, voiced, write_corpus
from tf_tts import UserError
from tf_tts.audio.spectrogram import log_mel
from tf_tts.data import shards
from tf_tts.data.corpus import read_corpus
from tf_tts.data.prepared import SPLITS, PreparedData
from tf_tts.data.records import read_clip


def prepare(corpus, folder, *flags, status=0):
    run("prepare", f"--corpus={corpus}", f"--data_dir={folder}", *flags, status=status)
    return None if status else PreparedData(str(folder))


def entries(data):
    return [entry for split in SPLITS for entry in data.split(split)]


def test_records_are_where_the_index_says_and_the_manifest_describes_them(corpus, tmp_path, monkeypatch):
    monkeypatch.setattr(shards, "SHARD_BYTES", 60_000)
    data = prepare(corpus, tmp_path)
    assert sorted(entry.text for entry in entries(data)) == sorted(TEXTS)
    assert len({entry.shard for entry in data.split("train")}) > 2
    mels = {}
    for entry in entries(data):
        clip = read_clip(data.path(entry.shard), entry.offset, 80)
        assert (clip["id"].numpy().decode(), len(clip["mel"])) == (entry.id, entry.frames)
        np.testing.assert_allclose(clip["mel"], log_mel(clip["audio"], data.audio), atol=1e-4)
        mels[entry] = clip["mel"]
    np.testing.assert_allclose(data.mel_mean, np.concatenate([mels[e] for e in data.split("train")]).mean(0), atol=1e-4)
    for name, facts in data.manifest["files"].items():
        assert hashlib.sha256((tmp_path / name).read_bytes()).hexdigest() == facts["sha256"]
    plain = tf.data.TFRecordDataset([str(path) for path in tmp_path.glob("*.tfrecord")])
    assert len(list(plain)) == len(TEXTS)


def test_a_prompt_keeps_its_split_as_the_corpus_grows(tmp_path):
    texts, shares = ([f"Line {number}." for number in range(30)], ["--validation_share=0.25", "--test_share=0.25"])
    small = prepare(write_corpus(tmp_path / "a", texts[:20]), tmp_path / "small", *shares)
    both = prepare(write_corpus(tmp_path / "b", texts[::-1]), tmp_path / "both", f"--corpus={tmp_path / 'a'}", *shares)
    assert all(small.split(name) for name in SPLITS)
    assert len(entries(both)) == 50  # the two corpora use the same ids
    placed = {(entry.text, entry.split) for entry in entries(both)}
    assert len(placed) == 30 and placed >= {(entry.text, entry.split) for entry in entries(small)}


def test_sidecars_stereo_other_rates_and_silence(tmp_path):
    (tmp_path / "in/anna").mkdir(parents=True)
    padded = np.pad(voiced(0.5, rate=48000), 48000)
    soundfile.write(tmp_path / "in/anna/a.WAV", np.stack([padded, padded], axis=1), 48000, "PCM_24")
    (tmp_path / "in/anna/a.txt").write_bytes("\ufeffI owe\r\n$5.\r\n".encode())
    (entry,) = entries(prepare(tmp_path / "in", tmp_path / "out"))
    assert (entry.text, entry.speaker, entry.split) == ("I owe five dollars.", "anna", "train")
    assert 40 <= entry.frames <= 52


def test_bad_clips_are_listed_and_the_rest_is_prepared(tmp_path):
    corpus = write_corpus(tmp_path / "in")
    (corpus / "wavs/c0.wav").unlink()
    (corpus / "wavs/c1.wav").write_text("not audio")
    soundfile.write(corpus / "wavs/c2.wav", np.zeros(8000), 16000)
    soundfile.write(corpus / "wavs/c3.wav", np.zeros(0), 16000)
    soundfile.write(corpus / "wavs/c4.wav", voiced(21), 16000)
    with (corpus / "metadata.csv").open("a") as file:
        file.write("c5|Again.\n")
    assert len(entries(prepare(corpus, tmp_path / "out"))) == len(TEXTS) - 5
    report = (tmp_path / "out/report.txt").read_text()
    for index, reason in enumerate(["is missing", "cannot be read", "is empty", "is empty", "lasts 21", "repeats"]):
        assert f"c{index}.wav {reason}" in report


def test_metadata_as_people_save_it(corpus, tmp_path):
    copy = shutil.copytree(corpus, tmp_path / "in")
    lines = [f" c{index}.wav | raw | {text} \r\n\r\n" for index, text in enumerate(TEXTS)]
    (copy / "metadata.csv").write_bytes(("\ufeff" + "".join(lines)).encode())
    assert [(u.id, u.text) for u in read_corpus(copy)] == [(u.id, u.text) for u in read_corpus(corpus)]


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"c0|One.\nc1|caf\xe9", "line 2, is not UTF-8"), (b"c0,One.", "line 1: write it"), (b"c0|Hi.|1.52", "not text")],
)
def test_bad_metadata_names_its_line(tmp_path, content, message):
    (tmp_path / "metadata.csv").write_bytes(content)
    with pytest.raises(UserError, match=message):
        read_corpus(tmp_path)


def test_an_interrupted_prepare_never_looks_finished(corpus, data, tmp_path, monkeypatch):
    def interrupt(self):
        raise KeyboardInterrupt

    folder = shutil.copytree(data, tmp_path / "data")
    with monkeypatch.context() as patch:
        patch.setattr(shards.ShardWriter, "verify", interrupt)
        prepare(corpus, folder, "--overwrite", status=130)
    with pytest.raises(UserError, match="no finished data"):
        PreparedData(str(folder))
    prepare(corpus, folder, "--validation_share=0.2")
    assert snapshot(folder) == snapshot(data)


def test_changes_are_noticed_and_nothing_is_overwritten(tmp_path, capsys):
    corpus, folder = write_corpus(tmp_path / "in"), tmp_path / "out"
    prepare(corpus, folder)
    before = snapshot(folder)
    prepare(corpus, folder)
    prepare(corpus, folder, "--audio=22k", status=2)
    assert "audio.sample_rate (16000, not 22050)" in capsys.readouterr().err
    soundfile.write(corpus / "wavs/c0.wav", voiced(0.3), 16000)
    prepare(corpus, folder, status=2)
    assert "have changed" in capsys.readouterr().err
    prepare(corpus, corpus, "--overwrite", status=2)
    assert "holds other files" in capsys.readouterr().err
    assert snapshot(folder) == before


def test_a_cut_shard_is_refused(data, tmp_path):
    shard = shutil.copytree(data, tmp_path / "data") / "train-00000.tfrecord"
    shard.write_bytes(shard.read_bytes()[:-1])
    with pytest.raises(UserError, match="train-00000.tfrecord is missing or damaged"):
        PreparedData(str(shard.parent))
