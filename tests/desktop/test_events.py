"""What is said for a message. The same text gives the same audio, so a name is checked by its sound."""

import functools
import random

import numpy as np
import pytest

from tests.support import ROOT, default_voice
from tf_tts.desktop import events
from tf_tts.desktop.events import events_of
from tf_tts.desktop.protocol import Audio, IndexMark, SoundIcon
from tf_tts.desktop.settings import ClientSettings
from tf_tts.desktop.voices import Voices
from tf_tts.packs.finding import VoiceChoice


@functools.cache
def bundled():
    return Voices({}, VoiceChoice())


def said(text, command="SPEAK", voices=None, **settings):
    return list(events_of(command, text, ClientSettings(**settings), voices or bundled()))


def pcm(*arguments, **settings):
    return [sample for each in said(*arguments, **settings) if isinstance(each, Audio) for sample in each.pcm.tolist()]


def mark_times(text, **settings):
    times, now = {}, 0.0
    for event in said(text, **settings):
        if isinstance(event, IndexMark):
            times[event.name] = now
        else:
            now += len(event.pcm) / event.sample_rate
    return times, now


@pytest.mark.parametrize(
    ("command", "text", "settings", "words"),
    [
        ("CHAR", "a", {}, "{EY1}"),
        ("CHAR", "space", {}, "space."),
        ("CHAR", "<", {}, "less than."),
        ("CHAR", "B", {}, "bee."),
        ("CHAR", "B", {"cap_let_recogn": "spell"}, "capital bee."),
        ("KEY", "control_shift_kp-5", {}, "control, shift, keypad five."),
        ("KEY", "shift__", {}, "shift, underscore."),
        ("KEY", "f11", {}, "F eleven."),
        ("KEY", "prior", {}, "page up."),
        ("SPEAK", "<speak>?</speak>", {}, "question mark."),
        ("SPEAK", "<speak> </speak>", {}, "space."),
        ("SPEAK", '<speak><mark name="0"/>&amp;\n</speak>', {}, "ampersand."),
        ("SPEAK", "<speak>❤️</speak>", {}, "heavy black heart."),
        ("SPEAK", '<speak><sub alias="why">?</sub></speak>', {}, "why"),
        ("SPEAK", "A cab", {"spelling_mode": "on", "cap_let_recogn": "spell"}, "capital ay, space, see, ay, bee,"),
        ("SPEAK", "Well, it's (1.5).", {"punctuation_mode": "some"}, "Well, it's (1.5)."),
        ("SPEAK", "Oh, my_file.", {"punctuation_mode": "most"}, "Oh, my underscore file."),
        ("SPEAK", "Well, it's 1.5!", {"punctuation_mode": "all"}, "Well comma, it's 1.5 exclamation mark!"),
        ("SPEAK", "<speak>Go {B} now</speak>", {}, "Go bee now"),
        ("SPEAK", "<speak>Salt & <b>pepper</i><p>now", {}, "Salt and pepper now"),
        ("SOUND_ICON", "no-such_icon", {}, "no such icon"),
    ],
)
def test_what_is_said(command, text, settings, words):
    expected = np.concatenate([part.audio for part in default_voice().stream(words)])
    np.testing.assert_allclose(np.array(pcm(text, command, **settings)) / 32768, expected, atol=1e-3)


def test_a_character_is_named_in_the_language_of_its_voice(install):
    install("de")
    voices = Voices({}, VoiceChoice())
    name = pcm("Fragezeichen.", voices=voices, synthesis_voice="kerstin")
    assert name and name == pcm("?", "CHAR", voices, language="de") == pcm(
        '<speak xml:lang="de">?</speak>', "SPEAK", voices
    )


def test_sound_icons_play_where_they_are_installed(tmp_path, monkeypatch):
    monkeypatch.setattr(events, "SOUND_ICONS", tmp_path)
    (tmp_path / "capital").touch()
    icon = SoundIcon(str(tmp_path / "capital"))
    assert said("capital", "SOUND_ICON") == said("B", "CHAR", cap_let_recogn="icon")[:1] == [icon]
    assert pcm("B", "CHAR", cap_let_recogn="icon") == pcm("b", "CHAR")


def test_each_words_mark_comes_as_that_word_starts():
    text = "Dr. Lee paid $5 yesterday. Then she left"
    marked = " ".join(f'<mark name="{index}"/>{word}' for index, word in enumerate(text.split()))
    times, _ = mark_times(f"<speak>{marked}</speak>")
    starts = [word.start for word in default_voice().synthesize(text).words]
    assert list(times) == list("01234567")
    np.testing.assert_allclose(list(times.values()), starts, atol=0.13)  # a sentence's first comes with its audio


def test_marks_keep_their_side_of_a_pause_and_none_is_lost():
    text = '<speak>One.<mark name="a"/><break time="2s"/><mark name="b&amp;"/>Two<p>***</p><mark name="c"/></speak>'
    times, end = mark_times(text)
    assert 0.2 < times["a"] < 1 and times["b&"] == pytest.approx(times["a"] + 2, abs=0.02) and times["c"] == end
    assert mark_times('<mark name="x"/>Привет <mark name="y"/>') == ({"x": 0, "y": 0}, 0)


def test_named_punctuation_does_not_move_a_mark():
    times, end = mark_times('((one)), <mark name="a"/>two', punctuation_mode="all")
    assert end - 0.8 < times["a"] < end - 0.2


def test_rate_pitch_and_volume():
    def level(samples):
        return np.abs(samples).max()

    usual = pcm("Hello there.")
    assert len(pcm("Hello there.", rate=100)) == pytest.approx(len(usual) / 3, rel=0.05)
    assert level(pcm("Hello there.", volume=0)) == pytest.approx(level(usual) / 2, abs=1)
    assert not level(pcm("Hello there.", volume=-100))
    higher = default_voice().synthesize("Hello there.", pitch=6).audio
    np.testing.assert_allclose(np.array(pcm("Hello there.", pitch=50)) / 32768, higher, atol=0.01)


def test_no_text_is_refused():
    chance = random.Random(0)
    pieces = [
        *"<>&{}.?' \n\0\x1bж中😀\u200d\u0301a9",
        "<speak>",
        "</s>",
        '<mark name="m"/>',
        '<break time="x"/>',
        "&#0;",
    ]
    for _ in range(100):
        text, mode = "".join(chance.choices(pieces, k=chance.randint(0, 4))), chance.choice(["none", "all"])
        found = said(text, command := chance.choice(["SPEAK", "SPEAK", "KEY"]), punctuation_mode=mode, rate=100)
        assert sum(isinstance(each, IndexMark) for each in found) == text.count("<mark") * (command == "SPEAK")


@pytest.mark.parametrize(
    ("given", "settings", "name"),
    [
        ("", {}, "kore"),
        ("", {"voice": "male1", "language": "C"}, "michael"),
        ("", {"voice": "female2", "language": "en-gb"}, "isabella"),
        ("", {"voice": "child_female", "language": "ja"}, "kore"),
        ("", {"synthesis_voice": "John", "language": "de"}, "john"),
        ("", {"synthesis_voice": "nobody", "language": "en-GB"}, "emma"),
        ("emma john", {"voice": "male1", "language": "en-US"}, "emma"),
        ("emma john", {"voice": "male2"}, "john"),
    ],
)
def test_the_choice_of_voice(given, settings, name):
    voices = Voices({each: each for each in given.split()}, VoiceChoice()) if given else bundled()
    assert voices.choose(ClientSettings(**settings)) == name


def test_a_clip_is_cloned_and_a_voice_that_is_gone_leaves_speech(tmp_path, caplog):
    paths = {"run": str(tmp_path / "run"), "clip": str(tmp_path / "a.wav"), "me": str(ROOT / "docs/samples/john.wav")}
    voices = Voices(paths, VoiceChoice())
    assert [voice.name for voice in voices.listed] == ["clip", "me"]
    assert pcm("Hi.", voices=voices) == pcm("Hi.") != pcm("Hi.", voices=voices, synthesis_voice="me") != []
    assert "run is left out" in caplog.text and "Cannot load clip" in caplog.text
    assert Voices({"run": paths["run"]}, VoiceChoice()).listed == bundled().listed


def test_each_speaker_of_a_voice_is_offered():
    voices = Voices({"all": str(ROOT / "tf_tts/packs/built_in/voice/english")}, VoiceChoice())
    assert pcm("Hi.", voices=voices, synthesis_voice="all/eric") == pcm("Hi.", synthesis_voice="eric") != pcm("Hi.")
