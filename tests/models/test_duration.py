"""The duration model and its aligner."""

import dataclasses
import itertools

import numpy as np
import pytest
import tensorflow as tf

from tests.untrained import AUDIO, DURATIONS, untrained
from tf_tts import UserError, load_voice
from tf_tts.audio.distortion import DECIBELS_A_NEPER
from tf_tts.models import aligner
from tf_tts.models.duration.losses import Recordings, duration_terms, teacher_force
from tf_tts.models.duration.postfilter import postfilter
from tf_tts.models.mode import Mode
from tf_tts.models.stored import StoredModel, write_models
from tf_tts.packs.card import Speakers
from tf_tts.packs.one_speaker import one_speaker
from tf_tts.runtime.speech import join


@pytest.mark.parametrize("seed", range(6))
def test_the_search_finds_what_trying_every_path_does(seed):
    chance, frames, optional = np.random.default_rng(seed), 7, np.array([1, 0, 0, 1, 0, 1], bool)
    scores = chance.normal(0, 3000, (frames + 2, len(optional) + 1)).astype(np.float32)

    def total(path):
        whole = set(path) >= set(np.flatnonzero(~optional))
        return scores[np.arange(frames), path].sum() if whole else -np.inf

    best = max(map(list, itertools.combinations_with_replacement(range(len(optional)), frames)), key=total)
    present = tf.sequence_mask([frames], frames + 2)
    found = aligner._best_path(scores[None], np.append(optional, True)[None], tf.constant([len(optional)]), present)
    assert found.numpy()[0, :frames].tolist() == best


def test_from_nothing_the_aligner_finds_sounds_and_pauses():
    """Symbol 0 is the first pause and 1 a space, at which there is sometimes a pause."""
    chance, model = np.random.default_rng(0), aligner.Aligner(8, AUDIO)
    spectra = np.vstack([np.full((2, 6), -11.0), chance.uniform(-5, -1, (6, 6))])

    @tf.function
    def step(ids, mel, lengths):
        mode, states = Mode(tf.zeros([16, 2], tf.int64)), aligner.states_of(ids > 1, ids >= 0)
        found = model(ids, states, mel, lengths, mode=mode)
        model.moments.assign(mode.updates[id(model.moments)])
        return found

    for _ in range(40):
        ids = np.array([[0, *np.insert(chance.permutation(6) + 2, 3, 1)] for _ in range(16)], np.int32)
        frames = chance.integers(4, 10, ids.shape) * ((ids > 1) | (chance.random(ids.shape) < 0.5))
        rows = [np.repeat(row, counts) for row, counts in zip(ids, frames, strict=True)]
        mel = spectra[[np.pad(row, (0, 72 - len(row))) for row in rows]] + chance.normal(0, 0.2, (16, 72, 6))
        found = step(ids, mel.astype(np.float32), frames.sum(axis=1, dtype=np.int32)).numpy().reshape(16, 8, 2).sum(2)
    assert (found.sum(axis=1) == frames.sum(axis=1)).all() and ((found > 0) == (frames > 0)).mean() > 0.97
    assert np.abs(found.cumsum(axis=1) - frames.cumsum(axis=1)).mean() < 0.7


def test_padding_changes_no_term():
    model, chance = untrained("duration", **DURATIONS).build(), np.random.default_rng(0)
    ids, mel = np.array([[12, 13, 2, 14, 15, 7, 1]], np.int32), chance.normal(-4, 1, (1, 20, 6)).astype(np.float32)
    pitch = np.stack([chance.uniform(100, 200, (1, 20)), chance.integers(0, 2, (1, 20))], axis=2).astype(np.float32)

    def totals(spare):
        more = [[0, 0], [0, spare], [0, 0]]
        batch = Recordings(
            tf.pad(ids, more[:2], constant_values=13),
            tf.constant([7]),
            tf.pad(mel, more, constant_values=5),
            tf.constant([20]),
            tf.pad(pitch, more),
        )
        terms = duration_terms(model, teacher_force(model, batch, None, Mode(tf.constant([[1, 2]], tf.int64))), batch)
        return {name: float(term.total) for name, term in terms.items()}

    assert totals(9) == pytest.approx(totals(0), 1e-5)


def test_one_speakers_weights_say_what_the_whole_model_does_as_that_speaker(tmp_path):
    whole = untrained("duration", Speakers(("ann", "bob"), 3), **DURATIONS, conditioning="blocks", articulation=True)
    whole.weights["speakers/means"] += np.random.default_rng(1).normal(0, 0.2, (2, 7))
    alone = StoredModel(dataclasses.replace(whole.card, speakers=Speakers()), one_speaker(whole.weights, 1))
    for name, model in (("whole", whole), ("alone", alone)):
        write_models([model], str(tmp_path / name))
    voice, mel = load_voice(tmp_path / "whole"), load_voice(tmp_path / "alone").synthesize("A word?").mel
    np.testing.assert_allclose(voice.synthesize("A word?", speaker="bob").mel, mel, atol=1e-4)
    assert np.abs(voice.synthesize("A word?", speaker="ann").mel[:5] - mel[:5]).mean() > 0.05


def test_the_pitch_range_scales_the_predicted_pitch():
    ids, ends, log_hz = tf.constant([0, 12, 13]), tf.constant([0, 40, 80]), 5 + 0.1 * tf.sin(tf.range(80.0) / 9)
    deviations = [
        np.std(
            untrained("duration", **DURATIONS, pitch_range=each)
            .build()
            .intonation(ids, ends, log_hz, tf.zeros(3), 0)[0]
        )
        for each in (1.0, 1.5)
    ]
    assert deviations == pytest.approx([np.std(log_hz), 1.5 * np.std(log_hz)], rel=0.02)


def test_it_streams_times_words_keeps_a_cap_and_refuses_what_attention_takes(tmp_path):
    write_models([untrained("duration", **DURATIONS)], str(tmp_path))
    voice, text = load_voice(tmp_path), "A long row of words, said in their order."
    speech = voice.synthesize(text)
    np.testing.assert_allclose(join(voice.stream(text)).mel, speech.mel, atol=1e-5)
    assert [word.text for word in speech.words] == text.split() and not speech.truncated
    assert all(one.start < one.end <= other.start for one, other in itertools.pairwise(speech.words))
    assert (speech.alignments[0].sum(axis=1) == 1).all() and len(speech.alignments[0]) == len(speech.mel)
    capped = voice.synthesize(text, max_frames=60)
    assert capped.truncated and len(capped.mel) == 60 and 0 < len(capped.words) < len(speech.words)
    for option in ({"prenet_dropout": 0.1}, {"stop_threshold": 0.9}, {"attention_window": 3}):
        with pytest.raises(UserError, match=f"--{next(iter(option))} is for a Tacotron"):
            voice.synthesize(text, **option)


def test_it_speaks_without_the_rooms_noise_unless_told_to_keep_it(tmp_path):
    def mel(folder, most_db):
        voice = untrained("duration", **DURATIONS, denoise_db=most_db)
        voice.weights["corpus/noise"][:2] = 0
        write_models([voice], str(tmp_path / folder))
        return load_voice(tmp_path / folder).synthesize("A hum.").mel

    lowered_db = DECIBELS_A_NEPER * (mel("kept", 0) - mel("lowered", 9))
    np.testing.assert_allclose(lowered_db, np.broadcast_to([9, 9, 0, 0, 0, 0], lowered_db.shape), atol=1e-3)


@pytest.mark.parametrize("seed", range(3))
def test_sharpening_deepens_formants_and_keeps_the_timbre_and_each_frames_power(seed):
    usual = np.random.default_rng(seed).normal(-5, 1, 80).astype(np.float32)
    formants = np.sin(np.arange(80, dtype=np.float32) / 3 + seed)
    logs = usual + np.stack([formants, 0 * formants + 2])[None]
    sharp = postfilter(tf.constant(logs), usual, 0.5, 0).numpy()
    assert 1.3 < np.std(sharp[0, 0] - usual) / np.std(formants) < 1.5
    np.testing.assert_allclose(sharp[0, 1], logs[0, 1], atol=1e-4)
    np.testing.assert_allclose(*(np.exp(2 * each).sum(axis=2) for each in (sharp, logs)), rtol=1e-4)


def test_expansion_lowers_only_what_is_under_the_mean():
    logs = tf.constant([[[-3.0, -5.0, -9.0]]])
    assert postfilter(logs, tf.fill([3], -5.0), 0, 0.5).numpy().ravel().tolist() == [-3, -5, -11]


@pytest.mark.parametrize("setting", ["sharpening", "expansion"])
def test_the_postfilter_changes_speech_and_not_its_timing(setting, tmp_path):
    for share in (0.0, 1.0):
        write_models([untrained("duration", **DURATIONS, **{setting: share})], str(tmp_path / str(share)))
    plain, filtered = (load_voice(tmp_path / share).synthesize("A word.") for share in ("0.0", "1.0"))
    assert plain.words == filtered.words and np.abs(plain.mel - filtered.mel).mean() > 0.01
