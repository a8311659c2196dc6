"""The model that clones, training it, and `clone`."""

import dataclasses
import itertools
import json
import re
import zipfile

import numpy as np
import pytest
import tensorflow as tf

from tests.references import RATE, pause_db, saved, talk
from tests.support import DURATION, TEXTS, assert_same, default_voice, run, stored, train, voiced
from tests.training.grappler import grappler, without_grappler  # noqa: F401
from tests.untrained import AUDIO, DURATIONS, untrained
from tf_tts import load_voice
from tf_tts.audio import spectrogram
from tf_tts.audio.recordings import resample
from tf_tts.audio.settings import PRESETS
from tf_tts.data.prepared import PreparedData
from tf_tts.loading import load_engine
from tf_tts.models.duration.analyser import at_standard_level, reference_audio
from tf_tts.models.duration.losses import Recordings, analyser_terms, teacher_force
from tf_tts.models.mode import Mode
from tf_tts.packs.card import Speakers
from tf_tts.packs.finding import VoiceChoice
from tf_tts.runtime.reference import analyse
from tf_tts.training.adaptation import one_speaker
from tf_tts.training.clip_embeddings import ClipEmbeddings
from tf_tts.training.phone_transcript import in_arpabet, likeliest_sounds
from tf_tts.training.references import References
from tf_tts.training.rooms import Rooms, measure_room
from tools.bench.cloning import in_a_noisy_room

TEXT = "We were away a year ago, and nobody knew where."
CLONING = [*DURATION, "--duration.conditioning=reference", "--duration.analyser_dim=8", "--duration.speaker_dim=4"]


@pytest.fixture(scope="module")
def tiny():
    speakers = Speakers(("average",), 5, "digest")
    return untrained("duration", speakers, **DURATIONS, conditioning="reference", analyser_dim=8, speaker_dim=4)


def test_padding_and_level_change_no_profile_and_padding_no_term(tiny):
    model, chance = tiny.build(), np.random.default_rng(0)
    ids, mel = np.array([[12, 13, 2, 14, 15, 7, 1]], np.int32), chance.normal(-4, 1, (1, 21, 6)).astype(np.float32)
    pitch = np.stack([chance.uniform(100, 200, (1, 21)), chance.integers(0, 2, (1, 21))], axis=2).astype(np.float32)

    def measured(spare, louder):
        more, mode, analyser = (
            [[0, 0], [0, spare], [0, 0]],
            Mode(tf.constant([[1, 2]], tf.int64)),
            model.speakers.analyser,
        )
        padded = tf.pad(mel, more, constant_values=2)
        profile = analyser.profile(padded + louder, tf.sequence_mask([21], 21 + spare) if spare else None, mode)[0]
        batch = Recordings(tf.pad(ids, more[:2]), tf.constant([7]), padded, tf.constant([21]), tf.pad(pitch, more))
        forced = teacher_force(model, batch, model.speakers.vectors(), mode)
        totals = [term.total for term in analyser_terms(analyser, padded, forced, batch, mode).values()]
        return np.concatenate(
            [model.speakers.flatten(profile)[0], totals, np.ravel(mode.updates[id(analyser.moments)])]
        )

    np.testing.assert_allclose(measured(8, 1.5), measured(0, 0), rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("seed", range(3))
def test_a_plain_voice_says_just_what_the_cloning_one_does_for_that_speaker(tiny, seed):
    graph = tiny.graph()
    vector = graph.model.speakers.vectors()[0].numpy()
    vector += np.random.default_rng(seed).normal(0, 0.5, len(vector)).astype(np.float32) * (1 + vector / 4)

    def said(graph, speaker):
        inputs = {"ids": tf.constant([12, 13, 2, 14, 15, 7] * 3), "emphasis": tf.zeros(18), "unfinished": tf.zeros([])}
        inputs["speaker"] = tf.constant(speaker)
        return graph.decode(inputs | graph.encode(inputs))["frames"].numpy()

    alone = said(one_speaker(tiny, graph.model, vector).graph(), [])
    np.testing.assert_allclose(alone, said(graph, vector), rtol=1e-4, atol=1e-4)
    assert np.abs(alone - said(graph, vector * 0.5)[:1]).mean() > 0.1


def test_a_reference_at_the_encoders_rate_has_the_voices_mel():
    audio, samples = PRESETS["22k"], talk("john")
    ours = spectrogram.log_mel(samples, reference_audio(audio)).numpy()
    theirs = spectrogram.log_mel(resample(samples, RATE, audio.sample_rate), audio).numpy()
    assert len(ours) == pytest.approx(len(theirs), rel=0.003) and reference_audio(AUDIO) == AUDIO
    np.testing.assert_allclose(*(at_standard_level(each).mean(axis=0)[:-1] for each in (ours, theirs)), atol=0.1)


def test_a_room_is_measured_as_worse_whether_it_is_made_in_the_waveform_or_in_the_mel():
    audio, chance = PRESETS["16k"], np.random.default_rng(0)
    noisy = in_a_noisy_room(talk("john"), chance).astype(np.float32)
    clean, noisy = (at_standard_level(spectrogram.log_mel(each, audio).numpy()) for each in (talk("john"), noisy))
    rooms = Rooms(audio)
    made = [measure_room(at_standard_level(rooms(clean, clean, chance)), audio) for _ in range(20)]
    for room in (measure_room(noisy, audio), np.max(made, axis=0)):
        assert (room > measure_room(clean, audio) + 1).all()


@pytest.mark.parametrize("seed", range(4))
def test_a_transcript_is_the_best_path_and_holds_each_of_its_sounds(seed):
    chance, names = np.random.default_rng(seed), ["", "AH", "K", "OW", "S"]
    shares = chance.dirichlet([0.3] * 3, 7)

    def total(path):
        return np.log(shares + 1e-6)[np.arange(7), path].sum() - 2.5 * np.count_nonzero(np.diff(path))

    assert total(likeliest_sounds(shares)) == pytest.approx(max(map(total, itertools.product(range(3), repeat=7))))
    path = chance.integers(5, size=40).repeat(chance.integers(1, 9, 40))
    text = in_arpabet(path, names, 0.025)
    assert re.findall("[A-Z]+", text) == [names[sound] for sound, _ in itertools.groupby(path) if sound]
    assert re.fullmatch(r"(\{(K|S|AH[01]|OW1)( (K|S|AH[01]|OW1))*\}(,? |\.$))+", text)


@pytest.fixture(scope="module")
def people(tmp_path_factory):
    folder = tmp_path_factory.mktemp("people")
    for (index, name), take in itertools.product(enumerate(["ann", "bob"]), range(4)):
        (folder / "corpus" / name).mkdir(parents=True, exist_ok=True)
        saved(folder / f"corpus/{name}/{take}.wav", voiced(0.5 + 0.1 * take, 110 + 90 * index + take))
        (folder / f"corpus/{name}/{take}.txt").write_text(TEXTS[take])
    run("prepare", f"--corpus={folder / 'corpus'}", f"--data_dir={folder / 'data'}", "--validation_share=0.25")
    return folder / "data"


def test_a_clips_reference_is_its_speakers_other_clips(people):
    data = PreparedData(str(people))
    entries = data.entries()
    draw = tf.function(References(data, ClipEmbeddings(np.eye(len(entries), dtype=np.float32))).__call__)
    for entry in entries:
        drawn = draw(data.read(entry), tf.constant([0, 1], tf.int64), training=False)
        others = [each for each in entries if each.speaker == entry.speaker and each != entry]
        assert [entries[row] for row in np.flatnonzero(drawn["embedding"])] == others
        assert drawn["reference_lengths"] == sum(each.frames for each in others)


@pytest.mark.slow
def test_a_cloning_voice_trains_alike_when_resumed_and_on_two_replicas(people, tmp_path, capsys):
    flags = [*CLONING, "--buckets=1", "--epsilon=1e-3", "--max_steps=2"]
    whole = train(people, tmp_path / "whole", *flags, "--samples=1", "--eval_every=2")
    train(people, tmp_path / "parts", *flags, "--replicas=2", "--max_steps=1")
    assert_same(stored(train(people, tmp_path / "parts", *flags)), stored(whole), 2e-3)
    assert load_voice(whole).speakers == ("average",) and stored(whole)["speakers/analyser/moments"].any()
    run("gta", f"--voice={whole}", f"--data_dir={people}", f"--output_dir={tmp_path / 'gta'}")
    assert len(PreparedData(str(tmp_path / "gta")).entries()) == 8
    train(people, tmp_path / "other", *flags, "--speaker_embeddings=data", status=2)
    assert "needs an encoder" in capsys.readouterr().err


@pytest.mark.slow
def test_the_built_in_graphs_and_a_saved_model_clone_as_the_weights_do(tmp_path):
    clip, pack = saved(tmp_path / "john.wav", talk("john"), subtype="FLOAT"), VoiceChoice(reference=True).find()
    engines = [
        load_engine(each)
        for each in (pack, dataclasses.replace(pack, card=dataclasses.replace(pack.card, graphs=None)))
    ]
    with grappler(on=True):
        run("export", "--voice=cloning", f"--export_dir={tmp_path}")
        heard = analyse([clip], engines[1].speakers.embedder(), engines[1].speakers.analyser).waveform
        inputs = {"text": ["hello there."] * 2, "reference": [heard] * 2, "reference_lengths": [len(heard), 100]}
        clone = tf.saved_model.load(str(tmp_path / "1")).signatures["clone"]
        served = clone(**{name: tf.constant(value) for name, value in inputs.items()})
    ours = load_voice(tmp_path).synthesize("hello there.", reference=clip).audio
    assert served["status"].numpy().tolist() == [0, 16] and served["lengths"][0] == len(ours)
    assert np.linalg.norm(served["audio"][0] - ours) < 0.1 * np.linalg.norm(ours)
    lite, full = (engine.speakers.of_clips([clip]) for engine in engines)
    assert 0 < np.linalg.norm(lite - full) < 0.02 * np.linalg.norm(full)  # the built-in graphs have int8 layers
    lite, full = (voice.synthesize(TEXT, reference=clip) for voice in (default_voice(), load_voice(tmp_path)))
    assert [word.end for word in lite.words] == pytest.approx([word.end for word in full.words], abs=0.025)
    assert np.abs(lite.mel.mean(axis=0) - full.mel.mean(axis=0)).mean() < 0.05


@pytest.mark.slow
@pytest.mark.parametrize("noisy", [False, True])
def test_clone_writes_a_pack_that_is_closer_and_has_no_room(noisy, tmp_path, capsys):
    samples = in_a_noisy_room(talk("ljspeech"), np.random.default_rng(0)) if noisy else talk("ljspeech")
    clip, pack = saved(tmp_path / "me.wav", samples), tmp_path / "me.zip"
    with grappler(on=True):
        run("clone", f"--reference={clip}", f"--output={pack}")
    assert 0.6 < float(re.search(r"Likeness to the speaker: (\d\.\d+)", capsys.readouterr().out)[1]) < 1
    speech, at_once = load_voice(pack).synthesize(TEXT), default_voice().synthesize(TEXT, reference=clip)
    assert [word.text for word in speech.words] == TEXT.split() and pause_db(speech) < -35
    true, adapted, unadapted = (
        np.quantile(at_standard_level(each.mel), [0.4, 0.6, 0.8], axis=0)
        for each in (load_voice("ljspeech").synthesize(TEXT), speech, at_once)
    )
    assert noisy or np.abs(adapted - true).mean() < np.abs(unadapted - true).mean()
    with zipfile.ZipFile(pack) as archive:
        assert b"LibriSpeech" in archive.read("NOTICE.txt") and not any("/" in name for name in archive.namelist())
        assert str(tmp_path) not in json.dumps(json.loads(archive.read("model.json")))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["me.wav", "me.zip"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--output=me.zip"], "Give --reference"),
        (["--reference=short.wav", "--output=me.wav"], "must end in .zip"),
        (["--reference=me.zip", "--output=./me.zip"], "is also an input"),
        (["--reference=short.wav", "--output=me.zip"], "short.wav is too short"),
        (["--reference=short.wav", "--output=me.zip", "--voice=john"], "not a voice of --preset=duration_cloning"),
    ],
)
def test_clone_refuses_a_mistake_and_leaves_an_earlier_pack(flags, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    saved("short.wav", talk("john")[:RATE])
    (tmp_path / "me.zip").write_text("earlier")
    run("clone", *flags, status=2)
    assert message in capsys.readouterr().err and (tmp_path / "me.zip").read_text() == "earlier"
