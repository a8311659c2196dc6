"""Questions, commas, exclamations and emphasis, as they are heard in the audio."""

import functools

import numpy as np
import pytest
import tensorflow as tf

from tests.stored import MAIN_VOICES
from tests.support import assert_alike, run
from tests.text.english import CONFIG, parse
from tests.text.test_cues import FALLING, RISING
from tf_tts import load_voice
from tf_tts.audio import fundamental
from tf_tts.audio.settings import AudioSettings
from tf_tts.export.durations import mark_questions
from tf_tts.packs.optional import OPTIONAL_PACKS
from tf_tts.runtime.speech import join
from tf_tts.text.questions import QuestionMarks

named = functools.cache(load_voice)
SOME = ("kore", "george", "john")


def semitones(speech, start=0.0, end=None):
    """Of the voiced frames between those seconds, at 100 a second."""
    track = fundamental.track(speech.audio, AudioSettings(speech.sample_rate, hop_size=speech.sample_rate // 100))
    part = slice(round(100 * start), end and round(100 * end))
    return 12 * np.log2(track.hz[part][track.voiced[part]])


def ending(speech, end=None):
    """The upper quartile, since the tracker can halve a high pitch as it fades."""
    return np.percentile(semitones(speech, end=end)[-12:], 75) - np.median(semitones(speech))


@pytest.mark.parametrize("name", [*MAIN_VOICES, "john", "ljspeech"])
def test_only_a_yes_no_question_rises(name):
    say = named(name).synthesize
    assert min(ending(say(text)) for text in ("Are we nearly home?", "Did you lock the back gate?")) > 2
    assert max(ending(say(text)) for text in ("We are nearly home.", "When will we be home?")) < 1


@pytest.mark.parametrize("name", ["eric", "george"])
@pytest.mark.parametrize("text", ["Can we sit by the fire?", "Was it your idea?"])
def test_a_rise_holds_while_the_voice_fades(name, text):
    pitch = semitones(named(name).synthesize(text))
    assert pitch[-3:].min() > np.median(pitch) + 3


@pytest.mark.parametrize("name", SOME)
def test_an_exclamation_is_higher_and_louder(name):
    plain, cried = (named(name).synthesize(f"We won the game{mark}") for mark in ".!")
    assert np.median(semitones(cried)) > np.median(semitones(plain)) + 1 and cried.audio.std() > plain.audio.std()
    assert ending(cried) < 1


@pytest.mark.parametrize("name", SOME)
def test_a_comma_and_a_cut_sound_unfinished(name):
    listed = named(name).synthesize("We bought melons, lemons, almonds, and a lime.")
    assert min(ending(listed, word.end) for word in listed.words[2:5]) > ending(listed) + 1
    going_on, ended = (named(name).synthesize(f"We ran all the way home{mark}") for mark in ",.")
    assert ending(going_on) > ending(ended) + 1


@pytest.mark.parametrize("name", [*SOME, "bundled"])
@pytest.mark.parametrize("text", ["We were *only* running along.", "We were running *along*."])
def test_an_emphasised_word_is_longer_higher_and_louder(name, text):
    def figures(speech):
        _, start, end = speech.words[next(index for index, word in enumerate(text.split()) if "*" in word)]
        level = speech.audio[round(start * speech.sample_rate) : round(end * speech.sample_rate)].std()
        return np.array([np.log(end - start), semitones(speech, start, end).mean(), 20 * np.log10(level)])

    plain, marked = (named(name).synthesize(each) for each in (text.replace("*", ""), text))
    assert (figures(marked) - figures(plain) > [0.1, 1, 1.5]).all()
    assert_alike(join(named(name).stream(text)), marked, 5e-3)


def test_every_way_to_write_emphasis_sounds_the_same():
    forms = {"plain": "NEVER", "markdown": "*never*", "html": "<em>never</em>", "ssml": "<emphasis>never</emphasis>"}
    first, *others = (named().synthesize(f"I {word} said so.", text_format=kind).audio for kind, word in forms.items())
    assert all(np.array_equal(first, other) for other in others)


def test_a_saved_model_marks_questions_as_the_runtime_does():
    questions = QuestionMarks(CONFIG)
    for text in (" ".join(RISING + FALLING), "No mark"):
        ids = parse(text, split=False).segments[0].ids
        np.testing.assert_array_equal(mark_questions(questions, tf.constant(ids)), questions(ids))


@pytest.mark.slow
def test_a_british_voices_saved_model_has_its_accent_and_its_tunes(tmp_path):
    run("export", "--voice=emma", f"--export_dir={tmp_path}")
    texts = ["Is the water hot?", "Where is the car?", "After the dance, go home!"]
    said = tf.saved_model.load(str(tmp_path / "1")).signatures["serving_default"](tf.constant(texts))
    for row, text in enumerate(texts):
        expected = named("emma").synthesize(text).audio
        error = np.linalg.norm(said["audio"][row, : said["lengths"][row]] - expected)
        assert error < 0.04 * np.linalg.norm(expected)  # the built-in graphs have int8 layers


@pytest.mark.parametrize(
    ("code", "rising", "falling"),
    [
        ("de", "Kommst du morgen wieder?", "Wann kommst du morgen wieder?"),
        ("es", "¿Vienes mañana?", "¿Dónde vive tu hermana?"),
        ("fr", "Vous venez demain ?", "Où allez-vous demain ?"),
        ("it", "Vieni domani?", "Dove vai domani?"),
        ("pt", "Você vem amanhã?", "Onde mora a sua irmã?"),
    ],
)
def test_only_a_yes_no_question_rises_in_other_languages(code, rising, falling, install):
    install(code)
    for name in OPTIONAL_PACKS[code].voices:
        say = load_voice(name).synthesize
        assert ending(say(rising)) > 2 and ending(say(falling)) < 1, name
