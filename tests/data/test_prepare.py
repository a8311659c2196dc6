import hashlib
import json
import shutil

import numpy as np
import pytest
import soundfile
import tensorflow as tf

from tests.support import TEXTS, run, snapshot, voiced, write_corpus
from tf_tts import UserError
from tf_tts.audio.files import to_pcm
from tf_tts.audio.spectrogram import log_mel
from tf_tts.data import shards
from tf_tts.data.corpus import read_corpus
from tf_tts.data.prepared import SPLITS, PreparedData
from tf_tts.data.records import read_clip
from tf_tts.data.splits import take_share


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


def test_every_form_of_one_sound_is_converted_and_counted(tmp_path):
    (corpus := tmp_path / "in").mkdir()
    sound = to_pcm(voiced(0.5)) / 32768
    lossless = {"a.WAV": "PCM_16", "b.wav": "PCM_24", "c.wav": "PCM_32", "d.wav": "FLOAT", "e.flac": "PCM_16"}
    for name, subtype in (lossless | {"f.wav": "PCM_U8", "g.ogg": None, "h.mp3": None}).items():
        soundfile.write(corpus / name, np.stack([sound] * 2, 1) if name[0] in "bg" else sound, 16000, subtype)
    for name, rate in (("i.wav", 8000), ("j.wav", 96000)):
        soundfile.write(corpus / name, voiced(0.5, rate=rate), rate)
    (corpus / "metadata.csv").write_text("".join(f"{name}|Hello.\n" for name in "abcdefghij"))
    data = prepare(corpus, tmp_path / "out")
    mels = {entry.id: data.read(entry)["mel"].numpy() for entry in entries(data)}
    assert all(np.array_equal(mels["a"], mels[name]) for name in "bcde")
    assert all(np.abs(mels["a"][:, :40].mean(0) - mels[name][:, :40].mean(0)).mean() < 0.3 for name in "fghij")
    report = (tmp_path / "out/report.txt").read_text()
    assert report.count("1 of ") == 10 and "1 of WAV PCM_24, 16000 Hz, stereo" in report


@pytest.mark.parametrize("level", [0.0005, 0.005, 0.02])
def test_hiss_is_trimmed_and_reported(tmp_path, level):
    (tmp_path / "in").mkdir()
    speech = np.pad(voiced(1), 32000)
    soundfile.write(tmp_path / "in/a.wav", speech + np.random.default_rng(0).normal(0, level, len(speech)), 16000)
    (tmp_path / "in/a.txt").write_text("Hello there.")
    data = prepare(tmp_path / "in", tmp_path / "out")
    assert 80 <= entries(data)[0].frames <= 92 and 3.8 < data.manifest["trimmed_seconds"] <= 4
    assert f"{data.manifest['trimmed_seconds']:.1f} s of silence" in (tmp_path / "out/report.txt").read_text()


def test_only_long_pauses_are_shortened(tmp_path):
    (tmp_path / "in").mkdir()
    speech = np.concatenate([voiced(0.5), np.zeros(2400), voiced(0.5), np.zeros(24000), voiced(0.5)])
    soundfile.write(tmp_path / "in/a.wav", speech, 16000)
    (tmp_path / "in/a.txt").write_text("Hello there, my friend.")
    whole, short = (entries(prepare(tmp_path / "in", tmp_path / p, f"--max_pause={p}"))[0] for p in ("0", "0.3"))
    assert (whole.frames - short.frames) / 80 == pytest.approx(1.2, abs=0.08)
    prepare(tmp_path / "in", tmp_path / "out", "--max_pause=0.3", "--trim_db=0", status=2)


def test_transcripts_that_do_not_fit_are_left_out_or_flagged_and_stay_text_in_the_page(tmp_path, caplog):
    corpus = write_corpus(tmp_path / "in", [*TEXTS, "word " * 20, "Hi.", "A <b>bold</b> word.", "Привет."])
    for index, seconds in ((12, 0.5), (13, 8), (2, 3)):
        soundfile.write(corpus / f"wavs/c{index}.wav", voiced(seconds), 16000)
    data = prepare(corpus, tmp_path / "out")
    page = (tmp_path / "out/report.html").read_text()
    assert len(entries(data)) == len(TEXTS) + 1 and data.manifest["unknown_characters"] == {"<": 2, ">": 2}
    for line in (
        "c12.wav is far too short",
        "c13.wav is far too long",
        "c2.wav has 5 characters a second",
        "--language",
    ):
        assert line in page and line in caplog.text
    assert "<li>&lt; (2)</li>" in page and "<b>" not in page
    assert page.count("data:audio/wav") == 6 and page.count("data:image/png") == 4


def test_a_share_is_stable_and_nested(corpus):
    half, quarter = ({u.id for u in take_share(read_corpus(corpus), share).utterances} for share in (0.5, 0.25))
    assert (len(half), len(quarter)) == (6, 3) and quarter < half


def test_a_long_take_is_cut_at_its_pauses_into_a_corpus(tmp_path, capsys):
    lengths, gap = [2, 3, 2.5, 7, 7], np.zeros(16000)
    parts = [part for seconds in lengths for part in (gap, voiced(seconds))]
    parts[8] = gap[:3200]  # a breath is no pause, but is where speech that runs on too long is cut
    take = np.concatenate(parts)
    soundfile.write(tmp_path / "my take.flac", take + np.random.default_rng(0).normal(0, 0.002, len(take)), 16000)
    flags = [f"--source={tmp_path / 'my take.flac'}", f"--output_dir={tmp_path / 'in'}"]
    run("cut", *flags)
    found = [soundfile.info(path).duration for path in sorted(tmp_path.glob("in/wavs/*"))]
    assert found == pytest.approx([seconds + 0.2 for seconds in lengths], abs=0.21)
    metadata = tmp_path / "in/metadata.csv"
    metadata.write_text(metadata.read_text().replace("|", "|Some words that were typed in.", 4))
    assert len(entries(prepare(tmp_path / "in", tmp_path / "out"))) == 4
    run("cut", *flags, status=2)
    assert "already has clips" in capsys.readouterr().err and metadata.read_text().count("typed") == 4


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


def test_other_speakers_are_another_corpus_but_a_renamed_folder_is_not(tmp_path, capsys):
    corpus = write_corpus(tmp_path / "in", TEXTS[:2])
    first = prepare(corpus, tmp_path / "out")
    prepare(corpus := corpus.rename(tmp_path / "moved"), tmp_path / "out")
    (corpus / "metadata.csv").write_text(f"id|text|speaker\nc0|{TEXTS[0]}|ann\nc1|{TEXTS[1]}|bob")
    prepare(corpus, tmp_path / "out", status=2)
    assert "whose speakers have changed" in capsys.readouterr().err
    assert not prepare(corpus, tmp_path / "out", "--overwrite").has_identity(first.identity)


@pytest.mark.parametrize("listed", [False, True])
def test_a_rejected_clip_is_not_the_only_one_to_validate_on(tmp_path, listed):
    corpus = write_corpus(tmp_path / "in", TEXTS[:4])
    (chosen,) = prepare(corpus, tmp_path / "before").split("validation")
    (corpus / f"wavs/{chosen.id}.wav").write_text("not audio")
    (corpus / "val.txt").write_text(chosen.id * listed)
    data = prepare(corpus, tmp_path / "after")
    assert len(data.split("validation")) == 1 and data.split("train")


def test_a_cut_shard_is_refused(data, tmp_path):
    shard = shutil.copytree(data, tmp_path / "data") / "train-00000.tfrecord"
    shard.write_bytes(shard.read_bytes()[:-1])
    with pytest.raises(UserError, match="train-00000.tfrecord is missing or damaged"):
        PreparedData(str(shard.parent))


def test_faulty_channels_give_the_sound_clips_mel_and_a_clipped_clip_is_named(tmp_path, caplog):
    (corpus := tmp_path / "in").mkdir()
    speech = np.pad(voiced(0.8) * np.hanning(12800), 12000)
    left, right = speech + np.random.default_rng(0).normal(0, 1e-3, (2, len(speech)))
    channels = {"sound": (left, right), "inverted": (left, -right), "offset": (left, right + 0.3)}
    for name, pair in (channels | {"loud": np.clip([9 * left, 9 * right], -1, 1)}).items():
        soundfile.write(corpus / f"{name}.wav", np.transpose(pair), 16000)
        (corpus / f"{name}.txt").write_text("Hello there.")
    data = prepare(corpus, tmp_path / "out")
    mels = {entry.id: data.read(entry)["mel"].numpy() for entry in entries(data)}
    assert all(np.abs(mels[name] - mels["sound"]).mean() < 0.05 for name in channels)
    for report in (caplog.text, *(path.read_text() for path in tmp_path.glob("out/report.*"))):
        assert report.count("heavily clipped") == report.count("loud.wav is heavily clipped") == 1
        assert "an inverted channel" in report and "a DC offset" in report


def test_data_keeps_its_doubtful_speakers_and_is_not_out_of_date_for_a_video(tmp_path, capsys, caplog):
    corpus = write_corpus(tmp_path / "in", TEXTS[:2])
    (corpus / "metadata.csv").write_text(rows := "c0|Hello there, you.|zorblax\nc1|Good day, all.|quux\n")
    prepare(corpus, tmp_path / "out", "--speaker_column=3")
    manifest = json.loads((path := tmp_path / "out/manifest.json").read_text())
    manifest["settings"]["speaker_column"] = ""  # as when no question was asked
    path.write_text(json.dumps(manifest))
    (corpus / "metadata.csv").write_text(rows + "day.mov|All of it, uncut.|quux\n")
    (corpus / "day.mov").write_bytes(b"")
    assert {entry.speaker for entry in entries(prepare(corpus, tmp_path / "out"))} == {"zorblax", "quux"}
    assert "day.mov" in caplog.text
    prepare(corpus, tmp_path / "out", "--overwrite", status=2)
    assert "'zorblax' looks like a note" in capsys.readouterr().err and path.exists()
