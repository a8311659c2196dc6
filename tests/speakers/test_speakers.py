"""The speaker encoder, and voices with several speakers."""

import importlib
import json
import shutil

import numpy as np
import pytest
import soundfile
import tensorflow as tf
from tensorboard.backend.event_processing.plugin_event_accumulator import EventAccumulator

from tests.stored import read_card, read_model, read_weights
from tests.support import (
    POSTNET_ONLY,
    SHARED,
    TACOTRON,
    assert_same,
    metrics,
    needs_shared,
    require_modules,
    run,
    stored,
    train,
    usual_controls,
    voiced,
)
from tests.training.grappler import grappler, without_grappler  # noqa: F401
from tf_tts import UserError, load_voice
from tf_tts.audio.settings import AudioSettings
from tf_tts.data.order import SpeakerOrder, balanced
from tf_tts.data.prepared import PreparedData
from tf_tts.models import layers
from tf_tts.models.catalog import new_card
from tf_tts.models.speaker.error_rate import equal_error_rate
from tf_tts.models.speaker.model import SpeakerEncoder
from tf_tts.models.speaker.settings import EncoderSettings
from tf_tts.text.front_end import TextFrontEnd
from tf_tts.training.augmentation import Augmenter

NAMES = ["ann", "bob", "cy", "di", "ed", "flo"]
COMMON = "--model=speaker_encoder --encoder.embedding_dim=6 --encoder.crops=2 --encoder.crop_frames=16 --batch_size=6"
RESNET = f"{COMMON} --encoder.channels=2 --encoder.depths=1,1 --encoder.stem_stride=2 --encoder.norm=layer".split()
LSTM = f"{COMMON} --encoder.network=lstm --encoder.lstm_dim=5 --encoder.lstm_layers=2".split()


@pytest.fixture(scope="module")
def people(tmp_path_factory):
    """A folder for each speaker, who differ in pitch. Clips' names repeat, and one speaker has hardly any audio."""
    folder = tmp_path_factory.mktemp("people")
    for index, name in enumerate([*NAMES, "brief"]):
        (folder / name).mkdir()
        for take in range(1 if name == "brief" else 3):
            seconds = 0.2 if name == "brief" else 0.3 + 0.5 * take
            soundfile.write(folder / name / f"{take}.wav", voiced(seconds, 100 + 35 * index + take), 16000)
    return folder


@pytest.fixture(scope="module")
def crowd(people, tmp_path_factory):
    """Prepared data of all the people."""
    folder = tmp_path_factory.mktemp("crowd") / "data"
    run("prepare", f"--corpus={people}", f"--data_dir={folder}")
    return folder


@pytest.fixture(scope="module")
def encoder(people, tmp_path_factory):
    folder = tmp_path_factory.mktemp("encoder")
    flags = "--encoder.instance_norm=false --encoder.loss=softmaxproto --learning_rate=0.01 --max_steps=40 --jit"
    return train(folder / "data", folder, f"--corpus={people}", *RESNET, *flags.split(), "--eval_every=40")


@pytest.fixture(scope="module")
def pair(people, tmp_path_factory):
    """Prepared data of two speakers with transcripts, beside their corpus."""
    folder = tmp_path_factory.mktemp("pair")
    for name in NAMES[:2]:
        for path in shutil.copytree(people / name, folder / "corpus" / name).glob("*.wav"):
            path.with_suffix(".txt").write_text(f"Take {path.stem}.")
    run("prepare", f"--corpus={folder / 'corpus'}", f"--data_dir={folder / 'data'}")
    return folder / "data"


def test_it_learns_and_is_validated_on_unseen_speakers(encoder):
    rows, classes = metrics(encoder), read_card(str(encoder)).speakers.names
    unseen = set((encoder / "events/clips.tsv").read_text().split())
    assert rows[-1]["loss"] < 0.5 * rows[0]["loss"] and 0 <= rows[-1]["validation_equal_error_rate"] < 0.5
    assert (
        len(classes) == 4
        and "brief" not in classes
        and unseen >= set(NAMES) - set(classes)
        and not unseen & set(classes)
    )


def test_tensorboard_gets_a_umap_picture(encoder, tmp_path, monkeypatch):
    require_modules("umap")
    with monkeypatch.context() as patch:  # UMAP takes over a minute to compile, and a moment to run as plain Python
        patch.setattr("numba.config.DISABLE_JIT", True)
        importlib.import_module("umap")
    folder = shutil.copytree(encoder, tmp_path / "run")
    run("train", f"--run_dir={folder}", "--max_steps=41", "--samples=1", "--jit=false")
    assert "umap" in EventAccumulator(str(folder / "events")).Reload().Tags()["tensors"]


@pytest.mark.slow
@pytest.mark.parametrize(("network", "loss"), [(RESNET, "softmaxproto"), (LSTM, "ge2e")])
def test_two_replicas_equal_one_though_a_speaker_straddles_them(crowd, tmp_path, network, loss, caplog):
    flags = [*network, f"--encoder.loss={loss}", "--encoder.gaussian_noise", "--encoder.time_mask=4", "--max_steps=2"]
    flags += ["--epsilon=1", "--learning_rate=1", "--clip_norm=0"]
    with grappler(on=True):  # it chooses kernels, and CI checks the heap under those that users get
        one, two = (train(crowd, tmp_path / n, *flags, f"--replicas={n}") for n in "12")
    assert_same(stored(one), stored(two), 2e-4)
    assert metrics(one)[0]["gradient_norm"] == pytest.approx(metrics(two)[0]["gradient_norm"], rel=1e-3)
    assert "with under 0.4 s of audio: brief" in caplog.text


def test_too_few_speakers_and_a_wrong_batch_are_refused(encoder, pair, tmp_path, capsys):
    train(pair, tmp_path / "a", *RESNET, status=2)
    train(encoder / "data", tmp_path / "b", *RESNET, "--batch_size=10", status=2)
    errors = capsys.readouterr().err
    assert "has 2 speaker(s) with enough audio" in errors and "from 2 to the 4 that there are" in errors


def test_batches_hold_n_speakers_by_m_crops_and_balancing_evens_speakers_out():
    speakers = np.split(np.arange(20), [1, 4, 9, 14])
    for plan in SpeakerOrder(speakers, 9, 3, seed=0).epoch(1):
        owners = np.searchsorted([1, 4, 9, 14], plan.clips, "right").reshape(3, 3)
        assert (owners == owners[:, :1]).all() and len(set(owners[:, 0])) == 3
    assert sorted(balanced(["a", "b", "b", "b", "c", "c"])) == [0, 0, 0, 1, 2, 3, 4, 4, 5]


@pytest.mark.parametrize("loss", ["ge2e", "angleproto"])
def test_the_losses_follow_their_formulas(loss):
    settings = EncoderSettings(embedding_dim=4, crops=3, channels=1, depths="1", loss=loss)
    vectors = tf.math.l2_normalize(tf.random.stateless_normal([2, 3, 4], [0, 0]), axis=-1).numpy()
    expected = []
    for speaker in range(2):
        for crop in range(3 if loss == "ge2e" else 1):
            groups = [np.delete(g, crop, 0) if k == speaker or loss != "ge2e" else g for k, g in enumerate(vectors)]
            logits = [10 * vectors[speaker, crop] @ g.mean(0) / np.linalg.norm(g.mean(0)) - 5 for g in groups]
            expected.append(np.logaddexp(*logits) - logits[speaker])
    model = SpeakerEncoder(new_card("speaker_encoder", settings, AudioSettings()))
    (ours,) = model.losses(tf.constant(vectors.reshape(6, 4)), None).values()
    assert ours.numpy() == pytest.approx(np.mean(expected), rel=1e-4)


def test_the_equal_error_rate_is_zero_when_apart_and_a_half_by_chance():
    chance, labels = np.random.default_rng(0), list("abcd" * 50)
    assert equal_error_rate(np.tile(np.eye(4), (50, 1)), labels) == 0
    assert equal_error_rate(chance.normal(size=(200, 8)), labels) == pytest.approx(0.5, abs=0.03)


def test_each_augmentation_does_what_it_says(tmp_path):
    soundfile.write(tmp_path / "echo.wav", [0, 0.6, 0, 0, 0.3], 16000, "FLOAT")
    crop, key = tf.constant(voiced(0.1)), tf.constant([1, 2], tf.int64)

    def augmenter(share=1.0, **settings):
        return Augmenter(EncoderSettings(augment_share=share, min_snr=12.0, max_snr=12.0, **settings), 16000)

    for kind in ({"noise_dir": str(tmp_path)}, {"gaussian_noise": True}):
        assert 20 * np.log10(
            np.std(crop) / np.sqrt(np.mean((augmenter(**kind).waveform(crop, key) - crop) ** 2))
        ) == pytest.approx(12, abs=0.1)
        np.testing.assert_array_equal(augmenter(0.0, **kind).waveform(crop, key), crop)
    echoed = np.convolve(crop, np.array([2, 0, 0, 1]) / 5**0.5)[: len(crop)]
    np.testing.assert_allclose(augmenter(impulse_dir=str(tmp_path)).waveform(crop, key), echoed, atol=1e-5)
    mel = tf.random.stateless_normal([20, 10], key)
    changed = (augmenter(time_mask=4, frequency_mask=3).mel(mel, key) != mel).numpy()
    assert 1 <= changed.all(axis=1).sum() <= 4 and 1 <= changed.all(axis=0).sum() <= 3


def test_embed_writes_speakers_json_compares_clips_and_equals_the_export(encoder, people, tmp_path, capsys):
    run("embed", f"--encoder={encoder}", f"--corpus={people}", f"--output={tmp_path / 's.json'}")
    entries = json.loads((tmp_path / "s.json").read_text())
    one, other = (np.array(entries[f"{name}/2.wav"]["embedding"]) for name in NAMES[:2])
    assert len(entries) == 19 and entries["bob/2.wav"]["name"] == "bob" and np.linalg.norm(one) == pytest.approx(1)
    run("embed", f"--encoder={encoder}", people / "ann/2.wav", people / "bob/2.wav")
    assert float(capsys.readouterr().out) == pytest.approx(one @ other, abs=1e-3)
    run("export", f"--encoder={encoder}", f"--export_dir={tmp_path}")
    model, audio = tf.saved_model.load(str(tmp_path / "1")), soundfile.read(people / "ann/2.wav", dtype="float32")[0]
    with grappler(on=True):
        served = model.signatures["serving_default"](
            audio=tf.pad([audio] * 2, [[0, 0], [0, 999]]), lengths=tf.constant([len(audio), 0])
        )
    np.testing.assert_allclose(served["embedding"][0], one, atol=1e-5)
    assert served["seconds"][0] > 1 and served["seconds"][1] == 0


def test_an_export_that_differs_from_its_run_is_not_published(encoder, tmp_path, monkeypatch, capsys):
    save = tf.saved_model.save

    def save_damaged(root, *arguments):
        for weight in root.resources:
            weight.assign(weight + 1)
        save(root, *arguments)

    monkeypatch.setattr(tf.saved_model, "save", save_damaged)
    run("export", f"--encoder={encoder}", f"--export_dir={tmp_path}", status=2)
    assert "gave other embedding than the run" in capsys.readouterr().err and not list(tmp_path.iterdir())


def test_an_export_is_checked_without_a_gpus_rounding(encoder, tmp_path, monkeypatch):
    config, project = tf.config.experimental, layers.project

    def rounded(x, *rest):
        noisy = config.tensor_float_32_execution_enabled()
        return project(x * (1 + tf.random.uniform(tf.shape(x), -1, 1)) if noisy else x, *rest)

    monkeypatch.setattr(layers, "project", rounded)
    run("export", f"--encoder={encoder}", f"--export_dir={tmp_path}")
    assert config.tensor_float_32_execution_enabled()


@needs_shared
@pytest.mark.slow
def test_the_bundled_encoder_tells_unseen_speakers_apart(tmp_path):
    run("embed", "--encoder=bundled", f"--corpus={SHARED / 'speakers/unseen'}", f"--output={tmp_path / 's.json'}")
    entries = json.loads((tmp_path / "s.json").read_text()).values()
    assert equal_error_rate(np.array([e["embedding"] for e in entries]), [e["name"] for e in entries]) <= 0.045


def test_the_bundled_encoder_tells_the_bundled_voices_apart(tmp_path, capsys):
    for name, voice, text in (("a", "john", 0), ("b", "john", 1), ("c", "ljspeech", 0)):
        said = ("The harbour was quiet before dawn.", "Nobody had told us about the bridge.")[text]
        load_voice(voice).synthesize(said).save(tmp_path / f"{name}.wav")
    for other in "bc":
        run("embed", tmp_path / "a.wav", tmp_path / f"{other}.wav")
    same, different = map(float, capsys.readouterr().out.split())
    assert same > different + 0.3


def mean_mel(folder, speaker):
    data = PreparedData(str(folder))
    return np.mean([data.read(e)["mel"].numpy().mean(axis=0) for e in data.entries() if e.speaker == speaker], axis=0)


def exported(voice, folder):
    run("export", f"--voice={voice}", f"--export_dir={folder}")
    return tf.saved_model.load(str(folder / "1"))


@pytest.mark.slow
def test_a_single_voice_learns_speaker_ids_which_work_in_the_export(pair, trained, tmp_path):
    flags = [
        f"--init_from={trained}",
        "--model=tacotron2",
        "--balance_speakers",
        "--max_steps=2",
        "--learning_rate=0.01",
    ]
    voice = load_voice(folder := train(pair, tmp_path / "run", *flags))
    ann, bob = (voice.synthesize("Hi.", speaker=name) for name in voice.speakers)
    assert voice.speakers == ("ann", "bob") and not np.array_equal(ann.mel, bob.mel)
    with pytest.raises(UserError, match="Choose from: ann, bob"):
        voice.synthesize("Hi.", speaker="al")
    with pytest.raises(UserError, match="cannot clone"):
        voice.synthesize("Hi.", reference="any.wav")
    model = exported(folder, tmp_path / "export")
    inputs = usual_controls(2) | {"text": ["Hi."] * 2, "speaker": ["bob", "al"]}
    with grappler(on=True):
        served = model.signatures["speak_adjusted"](**{name: tf.constant(value) for name, value in inputs.items()})
    np.testing.assert_allclose(served["audio"][0], bob.audio, atol=5e-3)
    assert (served["status"][1], served["lengths"][1]) == (16, 0)


def assert_forced_with_own_embeddings(folder, data_dir, output):
    run("gta", f"--voice={folder}", f"--data_dir={data_dir}", f"--output_dir={output}")
    voice, data, forced = read_model(folder), PreparedData(str(data_dir)), PreparedData(str(output))
    entry, graph = data.entries()[0], voice.graph()
    vectors = np.load(folder / "clip_embeddings.npy")[0], graph.speaker_vectors(NAMES[:2])[entry.speaker]
    ids = TextFrontEnd(voice.card.text).ids(entry.text)
    own, mean = (graph.teacher_force(ids, data.read(entry), vector)[0].mel for vector in vectors)
    np.testing.assert_allclose(forced.read(forced.entries()[0])["mel"], own, atol=1e-4)
    assert np.abs(own - mean).max() > 1e-3
    for sample in folder.glob("samples/*/0_teacher_forced.npy"):
        np.testing.assert_allclose(np.load(sample), own, atol=1e-4)


@pytest.mark.slow
def test_a_voice_clones_with_its_own_encoder_and_no_other(encoder, people, pair, tmp_path, caplog, capsys):
    flags = [*TACOTRON, "--learning_rate=0.01", "--max_steps=2"]
    folder = train(pair, tmp_path / "run", *flags, f"--speaker_embeddings={encoder}")
    assert "cloning needs 50 or more" in caplog.text
    voice, reference = load_voice(folder), people / "flo/2.wav"
    own = {name: mean_mel(pair, name) for name in voice.speakers}
    for name in voice.speakers:
        said = voice.synthesize("Hi.", speaker=name).mel.mean(axis=0)
        assert min(own, key=lambda other: np.abs(own[other] - said).mean()) == name
    cloned = voice.synthesize("Hi.", reference=reference)
    assert not np.array_equal(cloned.mel, voice.synthesize("Hi.", reference=[reference, people / "ann/2.wav"]).mel)
    soundfile.write(tmp_path / "silent.wav", np.zeros(32000), 16000)
    for bad in (tmp_path / "silent.wav", people / "flo/0.wav"):
        with pytest.raises(UserError, match="Give a clip with 1 s or more"):
            voice.synthesize("Hi.", reference=bad)

    model, audio = exported(folder, tmp_path / "export"), soundfile.read(reference, dtype="float32")[0]
    inputs = {"text": ["Hi."] * 2, "reference": np.stack([audio] * 2), "reference_lengths": [len(audio), 100]}
    with grappler(on=True):
        served = model.signatures["clone"](**{name: tf.constant(value) for name, value in inputs.items()})
    np.testing.assert_allclose(served["audio"][0], cloned.audio, atol=5e-3)
    assert served["status"][1] == 16

    run(
        "embed",
        f"--encoder={tmp_path / 'export'}",
        f"--corpus={pair.parent / 'corpus'}",
        f"--output={tmp_path / 's.json'}",
    )
    train(pair, folder, f"--speaker_embeddings={tmp_path / 's.json'}", status=2)
    assert "did not begin with" in capsys.readouterr().err
    from_json = train(pair, tmp_path / "json", *flags, f"--speaker_embeddings={tmp_path / 's.json'}", "--max_steps=1")
    train(pair, from_json, "--max_steps=2")
    assert_same(stored(from_json), stored(folder), 2e-3)
    for each in (folder, from_json):
        assert_forced_with_own_embeddings(each, pair, tmp_path / f"gta_{each.name}")

    shutil.rmtree(folder / "encoder")
    run("checkpoint", "strip", f"--run_dir={encoder}", f"--output_dir={folder / 'encoder'}", "--half")
    with pytest.raises(UserError, match="not the encoder that this voice learned from"):
        load_voice(folder).synthesize("Hi.", reference=reference)


@pytest.mark.slow
def test_fine_tuning_on_fewer_speakers_keeps_the_mean_mels_of_the_many(encoder, pair, tmp_path, caplog, monkeypatch):
    monkeypatch.setattr("tf_tts.runtime.speakers._SPEAKERS_TO_CLONE", 2)
    flags = [*TACOTRON, POSTNET_ONLY, "--max_steps=1", f"--speaker_embeddings={encoder}"]
    both = train(pair, tmp_path / "both", *flags)
    run("prepare", f"--corpus={pair.parent / 'corpus/ann'}", f"--data_dir={tmp_path / 'ann'}")
    tuned = train(tmp_path / "ann", tmp_path / "tuned", *flags, f"--init_from={both}", "--batch_size=2")
    load_voice(tuned).synthesize("Hi.", reference=pair.parent / "corpus/bob/2.wav")
    assert "cloning needs" not in caplog.text
    alone = train(tmp_path / "ann", tmp_path / "alone", *flags, "--batch_size=2")
    assert "cloning needs 2" in caplog.text
    grown = train(pair, tmp_path / "grown", *flags, f"--init_from={alone}")
    many, *others = (read_weights(str(folder), "latest")["colour/bias"] for folder in (both, tuned, alone, grown))
    assert [np.allclose(many, other) for other in others] == [True, False, True]


@pytest.mark.slow
def test_bundled_means_its_own_copy_to_a_run_that_holds_the_first_bundled_encoder(encoder, pair, tmp_path, monkeypatch):
    flags = [*TACOTRON, POSTNET_ONLY, "--max_steps=1"]
    old = train(pair, tmp_path / "old", *flags, f"--speaker_embeddings={encoder}")
    train(pair, old, "--speaker_embeddings=bundled", "--max_steps=2", status=2)
    monkeypatch.setattr("tf_tts.training.speaker_setup.FIRST_BUNDLED_ENCODER", read_card(old).speakers.source)
    train(pair, old, "--speaker_embeddings=bundled", "--max_steps=2")
    tuned = train(pair, tmp_path / "tuned", *flags, f"--init_from={old}", "--speaker_embeddings=bundled")
    assert read_card(tuned).speakers.source == read_card(old).speakers.source


def test_the_error_rate_across_sessions_leaves_out_pairs_from_one():
    """Each clip is like those of its own session, and more like the other speaker's than its own speaker's others."""
    vectors, speakers = np.array([[1, 0], [0, 1], [0, 1], [1, 0]]).repeat(2, axis=0), list("aaaabbbb")
    assert equal_error_rate(vectors, speakers, list("11223344")) > equal_error_rate(vectors, speakers) + 0.1
