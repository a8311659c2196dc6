"""Every word in is a word out of a Tacotron, or is reported."""

import numpy as np
import pytest
import tensorflow as tf

from tests.short_words import short_word_texts, silent_words
from tests.stored import engine_of
from tests.support import assert_alike, bundled_voice
from tests.untrained import untrained_voice
from tf_tts import Voice
from tf_tts.audio.settings import AudioSettings
from tf_tts.export import free_running
from tf_tts.export import word_tracking as exported
from tf_tts.runtime.decoding import Autoregressive, DecoderSpec, Steps
from tf_tts.runtime.frames import Frames
from tf_tts.runtime.options import SynthesisOptions
from tf_tts.runtime.speech import join
from tf_tts.runtime.word_tracking import Kind, Levels, WordTracker

SYMBOLS, TEXT = " ,.abcdefghijklmnopqrstuvwxyz", "rice, oil, tea and nuts."


class Scripted:
    """A decoder that spends 3 steps on each symbol. `plan` rewrites what it is given, and `_` is silence."""

    stride = 1

    def __init__(self, plan, spread=0.0):
        self.plan, self.spread = plan, spread

    def encode(self, ids, speaker, window):
        text = "".join(SYMBOLS[each] for each in ids)
        places = [(place, heard) for place, heard in enumerate(self.plan(text)) if heard != "-"]
        return [each for each in places for _ in range(3)], len(text), 0

    def step(self, state, factors):
        places, size, step = state
        place, heard = places[min(step, len(places) - 1)]
        weights = np.exp(-np.abs(np.arange(size) - place) / (self.spread + 1e-3))
        frame = np.array([[heard.isalpha(), ord(heard), 0]], np.float32)
        made = Steps(frame, np.array([step >= len(places) - 1], np.float32), weights[None] / weights.sum())
        return (places, size, step + 1), made

    def postnet(self, frames):
        return {"mel": frames}


def decode(backend, lead=None):
    """The letters that were heard, and the timing."""
    acoustic = Autoregressive(backend, DecoderSpec(1, 2, 0.0, 1), AudioSettings(), SYMBOLS)
    sentence = acoustic(np.array([*map(SYMBOLS.index, TEXT)]), np.zeros(0), SynthesisOptions(), lead)
    frames = Frames.joined(sentence).mel
    return "".join(chr(int(code)) for loud, code, _ in frames if loud)[::3], sentence.timing()


@pytest.mark.parametrize("lead", [None, 0])
@pytest.mark.parametrize(
    "plan",
    [
        lambda text: text,
        lambda text: text.replace(" nuts.", " "),  # stops early
        lambda text: text.replace(" tea and nuts.", ""),
        lambda text: text.replace(" oil", " ---"),  # leaps
        lambda text: text.replace(" and", " ---").replace(" nuts", " ----"),
        lambda text: text.replace(" oil", " ___").replace(" tea", " ___"),  # stays silent after a pause
    ],
)
def test_a_dropped_word_is_said_in_a_new_run_and_none_twice(plan, lead):
    heard, timing = decode(Scripted(plan), lead)
    assert heard == "riceoilteaandnuts" and not timing.dropped and not timing.truncated
    assert len(timing.symbol_starts) >= len(TEXT) - 1


@pytest.mark.parametrize("instead", ["---", "___"])
def test_a_word_that_stays_dropped_is_reported_and_the_rest_is_said(instead):
    heard, timing = decode(Scripted(lambda text: text.replace("oil", instead)))
    assert heard == "riceteaandnuts" and timing.dropped == (TEXT.index("oil"),) and not timing.truncated


def test_attention_that_is_always_broad_is_followed_too():
    heard, timing = decode(Scripted(lambda text: text, spread=3.5))
    assert heard == "riceoilteaandnuts" and not timing.truncated and np.median(timing.alignment.max(axis=1)) < 0.2


def test_speech_names_a_dropped_word_as_it_was_written(monkeypatch, caplog):
    engine, had_time = engine_of("bundled"), WordTracker._had_time
    monkeypatch.setattr(WordTracker, "_had_time", lambda self, word: word.end < word.first + 7 and had_time(self, word))
    assert Voice(engine).synthesize("We saw 17 cats.").dropped == ("17",) and "Dropped '17'" in caplog.text


def test_the_bundled_tacotron_loses_no_short_word():
    voice = bundled_voice("litert")
    texts = ["Rice, beans, peas, milk, soap, nuts, oil.", "1, 2, 3, 4, 5, 6, 7, 8, 9, 10."]
    texts += ["My sister read the letter twice and put it down; No.", *short_word_texts(12, seed=2)]
    for text in texts:
        speech = voice.synthesize(text)
        assert [word.text for word in speech.words] == text.split() and not speech.dropped
        assert not silent_words(speech), text
    assert_alike(join(voice.stream(texts[1])), voice.synthesize(texts[1]), 5e-3)


def test_the_exported_tracker_follows_each_row_as_the_runtimes_does():
    chance, rows, size, seconds = np.random.default_rng(0), 60, 14, 0.03
    kinds = chance.choice(list(Kind), (rows, size), p=[0.2, 0.6, 0.05, 0.15]).astype(np.int32)
    lengths, (after_pause, last_try) = chance.integers(1, size + 1, rows, np.int32), chance.random((2, rows)) < 0.3
    kinds[last_try, 0] = Kind.SOUND
    ours = [
        WordTracker(kinds[row, :length], seconds, Levels(), after_pause=after_pause[row], last_try=last_try[row])
        for row, length in enumerate(lengths)
    ]
    batch = exported.BatchWordTracker(*map(tf.constant, (kinds, lengths)), seconds, after_pause, last_try)
    now, places, ends = batch.start(tf.tile([list(Levels())], [rows, 1])), np.zeros(rows), set()
    for _ in range(30):
        places = np.clip(places + chance.choice([-1, 0, 0.5, 4], rows, p=[0.05, 0.3, 0.6, 0.05]), 0, lengths - 1)
        weights = np.exp(-np.abs(np.arange(size) - places[:, None] + 0.1) * chance.choice([0.1, 6, 6], (rows, 1)))
        weights *= np.arange(size) < lengths[:, None]
        weights = (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)
        frames, stops = chance.normal(size=(rows, 2, 6)).astype(np.float32), chance.random(rows) < 0.05
        now = batch.add(now, tf.constant(frames), stops, weights)
        found = np.array([now.ended, now.due, batch.steps_before_due(now), batch.last_try_failed(now)]).T.tolist()
        for row, one in enumerate(ours):
            if not one.ended:
                one.add(frames[row], stops[row], weights[row, : lengths[row]])
                due = one.due.first if one.due else size
                assert found[row] == [one.ended, due, one.steps_before_due, one.last_try_failed]
                ends.add((bool(one.ended), due < size))
    assert len(ends) == 4


def test_a_batch_retries_and_reports_as_each_row_does_alone():
    """With random weights, attention wanders and the stop net fires at once, so most words are tried again."""
    voice = untrained_voice()
    voice.weights["decoder/stop/bias"] += 18
    graph, symbols = voice.graph(), voice.card.text.symbols
    rows = [np.array([*map(symbols.index, text)], np.int32) for text in ("the cat, a dog.", "no", "so, i ran.")]
    ids, lengths = tf.ragged.constant(rows, tf.int32).to_tensor(), tf.constant([*map(len, rows)])
    controls, options = (
        free_running.LoopControls(0.5, 0.0, 3),
        SynthesisOptions(seed=3, prenet_dropout=0.0, max_frames=200),
    )
    batch = tf.function(lambda: free_running.generate(graph.model, ids, lengths, tf.fill([3], 200), controls))()
    acoustic = graph.acoustic(jit=False)
    for index, row in enumerate(rows):
        sentence = acoustic(row, np.zeros(0, np.float32), options)
        mel, timing = Frames.joined(sentence).mel, sentence.timing()
        np.testing.assert_allclose(batch.prediction.mel[index, : batch.prediction.lengths[index]], mel, atol=1e-4)
        assert (batch.stopped[index], batch.dropped[index]) == (not timing.truncated, bool(timing.dropped))
    assert batch.dropped.numpy().any()
