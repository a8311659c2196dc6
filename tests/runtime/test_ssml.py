"""SSML, from its tags to its sound."""

import random
import re

import numpy as np
import pytest

from tests.support import bundled_voice
from tf_tts import UserError, load_voice
from tf_tts.audio import fundamental
from tf_tts.runtime.options import SynthesisOptions
from tf_tts.runtime.speech import join
from tf_tts.text.documents.form import parts_of
from tf_tts.text.documents.formats import parse_text
from tf_tts.text.documents.ssml_prosody import changed_prosody
from tf_tts.text.ipa import to_arpabet
from tf_tts.text.spans import Prosody


@pytest.fixture(scope="module")
def john():
    return load_voice("john")


def ssml(body):
    return f"<speak>{body}</speak>"


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("<p><s>One</s><s>Two</s></p>Three &amp; four", "One|Two|Three and four"),
        ('The <sub alias="World Wide Web">WWW</sub>, <sub alias="2 cats">x</sub>.', "The World Wide Web, two cats."),
        ('<say-as interpret-as="characters">Nasa1</say-as>', "N ay S ay one"),
        ('In <say-as interpret-as="cardinal">1984</say-as>', "In one thousand nine hundred eighty-four"),
        (
            '<say-as interpret-as="ordinal">21</say-as> <say-as interpret-as="digits">10</say-as>',
            "twenty-first one zero",
        ),
        ('<say-as interpret-as="date" format="dmy">3.4.2025</say-as>', "April third twenty twenty-five"),
        ('<say-as interpret-as="date" format="yyyymm">1999-12</say-as>', "December nineteen ninety-nine"),
        ('<say-as interpret-as="telephone">55-01</say-as>', "five five, zero one"),
        ('<say-as interpret-as="digits">3.14 x5</say-as>', "three point one four, extension five"),
        ('<say-as interpret-as="date">????0922</say-as>', "September twenty-second"),
        ('<say-as interpret-as="time">1\'21"</say-as>', "one minute twenty-one seconds"),
        ('$<say-as interpret-as="number">1 000</say-as>', "one thousand dollars"),
        ('Room <say-as interpret-as="cardinal">101</say-as>', "Room one hundred one"),
        ('A <phoneme alphabet="ipa" ph="təˈmɑː.təʊ">tomato</phoneme>.', "A {T AH0 M AA1 T OW0}."),
        ('<phoneme alphabet="cmu-arpabet" ph="r eh1 d">read</phoneme>', "{R EH1 D}"),
        ('Add <say-as interpret-as="fraction">3+1/2</say-as> cups', "Add three and a half cups"),
        ('<say-as interpret-as="fraction">-1 + 3/4</say-as>', "minus one and three quarters"),
        ('On <say-as interpret-as="fraction">9/11</say-as> of it', "On nine elevenths of it"),
        ('<say-as interpret-as="fraction">2½</say-as>', "two and a half"),
        ('Pay $<prosody rate="slow">5</prosody> now', "Pay five dollars now"),
        ('<![CDATA[Go]]><!-- no --><break strength="none"/>on<break/>Stop', "Go on|Stop"),
    ],
)
def test_what_the_tags_make_of_the_words(john, body, said):
    assert "|".join(john.sentences(ssml(body))) == said


def test_other_tags_keep_their_text_with_a_warning(john, caplog):
    prologue = '\n<?xml version="1.0" encoding="ISO-8859-1"?><!DOCTYPE speak PUBLIC "-//W3C//DTD" "missing.dtd">'
    body = "<lang>So</lang>&nbsp;<amazon:effect>very</amazon:effect> <audio><desc>No</desc>café</audio>"
    assert john.sentences(prologue + ssml(body)) == ["So very cafe"]
    assert "<lang>, <amazon:effect>, <audio>" in caplog.text
    assert john.synthesize("A <sub alias='b'>c</sub>", text_format="ssml").words[1].text == "c"
    assert john.sentences('<!-- <b> --><s:speak><s:sub alias="b">c</s:sub></s:speak>') == ["b"]
    assert np.array_equal(john.synthesize("# V", text_format="markdown").audio, john.synthesize("5").audio)
    assert john.synthesize("<speak> it", text_format="plain").words[0].text == "<speak>"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ssml("\nR & D"), "Line 2 is not well-formed"),
        (ssml('\n\n<prosody rate="quick">a</prosody>'), 'Line 3: Cannot read rate="quick"'),
        (ssml("<sub>a</sub>"), "has no alias"),
        (ssml('<phoneme ph="T AH0">a</phoneme>'), "not in the alphabet ipa"),
        (ssml('a<break time="4000s"/>'), "3,600 s"),
        (ssml("<p>" * 200), "over 100 deep"),
        ('<!DOCTYPE speak [<!ENTITY a SYSTEM "secret.txt">]><speak>&a;</speak>', "declares XML entities"),
        (ssml("<p/>"), "no words"),
    ],
    ids=lambda text: text[:24],
)
def test_a_fault_is_named_with_its_line(john, text, message):
    with pytest.raises(UserError, match=message):
        john.synthesize(text)


def test_phonemes_and_prosody_values():
    words = {
        "ˈtʃɜːtʃɪz": "CH ER1 CH IH0 Z",
        "ˌd͡ʒaɪˈɹoʊ": "JH AY2 R OW1",
        "bʌtn̩": "B AH1 T AH0 N",
        "əbaʊt": "AH0 B AW1 T",
    }
    assert {word: to_arpabet(word) for word in words} == words
    outer = Prosody(2, 1, -3)
    for values, expected in (
        ({"rate": "50%", "pitch": "-2st", "volume": "+6dB"}, (0.5, -1, 3)),
        ({"rate": "+50%", "pitch": "+100%", "volume": "10"}, (3, 13, -23)),
        ({"rate": "medium", "pitch": "high", "volume": "default"}, (1, 3, 0)),
    ):
        assert changed_prosody(outer, values) == (pytest.approx((*expected, 0)), [])


def prosodies(text):
    return [span.prosody for part in parts_of(parse_text(text)) for span in part.spans]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ('rate="0%" pitch="0%" volume="0%"', ""),
        ('rate="0" pitch="0Hz"', ""),
        ('rate="-0.00%" pitch="+0Hz"', ""),
        ('rate="30.00%" pitch="5%" volume="20%"', 'rate="+30%" pitch="+5%" volume="+20%"'),
        ('pitch="50%"', 'pitch="+50%"'),
        ('rate="50%" pitch="80%" volume="50%"', 'rate="-50%" pitch="-20%" volume="-50%"'),
    ],
)
def test_a_percentage_that_is_absurd_as_a_multiplier_is_a_change(written, meant):
    ours, expected = (prosodies(ssml(f"<prosody {each}>a</prosody>"))[0] for each in (written, meant))
    assert ours == pytest.approx(expected)


def test_with_azures_namespace_every_percentage_is_a_change():
    text = '<speak xmlns:mstts="https://www.w3.org/2001/mstts"><prosody rate="60%" pitch="100%">a</prosody></speak>'
    assert prosodies(text)[0] == pytest.approx((1.6, 12, 0, 0))


@pytest.mark.parametrize(("inner", "rate"), [("100%", 1), ("200%", 2), ("1.5", 1.5), ("+50%", 0.75), ("0%", 0.5)])
def test_a_nested_multiplier_is_of_the_default_rate_and_a_change_is_of_the_outer_one(inner, rate):
    text = ssml(f'<prosody rate="50%">a <prosody rate="{inner}">b</prosody> c</prosody>')
    assert [each.rate for each in prosodies(text)] == [0.5, rate, 0.5]


def test_words_stay_as_written_wherever_tags_fall(john):
    chance, engine = random.Random(0), john._engine
    tags = ['<sub alias="all of it">', '<prosody rate="2">', '<say-as interpret-as="characters">', '<phoneme ph="a i">']
    for _ in range(300):
        pieces = chance.choices(["The", "cat", " ", " ", " ", "$5", ". ", "May 3", ", ", "“", "é"], k=9)
        marked = (
            f"{(tag := chance.choice(tags))}{piece}</{tag[1:].split()[0]}>"
            if piece.strip(" .,“") and chance.random() < 0.4
            else piece
            for piece in pieces
        )
        segments = engine.read(ssml(f"So {''.join(marked)} then"), SynthesisOptions()).segments
        written = "".join(word.written for segment in segments for word in segment.words)
        assert re.findall(r"[\w$]", written) == re.findall(r"[\w$]", f"So{''.join(pieces)}then")


def test_prosody_on_a_sentence_equals_the_options(john):
    marked = john.synthesize(ssml('<prosody rate="150%" pitch="-2st" volume="-6dB">We are all alone.</prosody>'))
    expected = john.synthesize("We are all alone.", speaking_rate=1.5, pitch=-2, volume=-6)
    np.testing.assert_array_equal(marked.audio, expected.audio)
    np.testing.assert_allclose([word[1:] for word in marked.words], [word[1:] for word in expected.words], atol=0.02)


def test_prosody_on_some_words_changes_only_those(john):
    def measures(attributes):
        speech = john.synthesize(ssml(f"We were <prosody {attributes}>really only</prosody> running along."))
        assert len(speech.alignments) == 1 and len(speech.audio) == 256 * len(speech.mel)
        for first, last in ((0, 1), (2, 3), (4, 5)):
            audio = speech.audio[round(22050 * speech.words[first].start) : round(22050 * speech.words[last].end)]
            yield len(audio), audio.std(), np.median(fundamental.track(audio, john._engine.audio)[0])

    plain = np.array(list(measures("")))
    for column, attributes, ratio in ((0, 'rate="50%"', 2), (1, 'volume="-12dB"', 0.25), (2, 'pitch="+7st"', 1.5)):
        np.testing.assert_allclose((list(measures(attributes)) / plain)[:, column], [1, ratio, 1], rtol=0.1)


def test_another_voice_speaks_at_the_main_ones_rate(john, caplog):
    voice = bundled_voice("litert")
    text = ssml('Hello. <voice name="john">We are all alone.</voice> <voice name="../run">Yes.</voice>')
    speech, alone = voice.synthesize(text, prenet_dropout=0), john.synthesize("We are all alone.")
    assert speech.sample_rate == 16000 and len(speech.audio) == 200 * len(speech.mel)
    start = len(voice.synthesize("Hello.").audio) / 16000 + 0.25
    assert [word.start - start for word in speech.words[1:5]] == pytest.approx(
        [w.start for w in alone.words], abs=0.002
    )
    his = speech.audio[round(16000 * start) :][: len(alone.audio) * 16000 // 22050]
    assert (
        np.corrcoef(his, np.interp(np.arange(len(his)) * 22050 / 16000, range(len(alone.audio)), alone.audio))[0, 1]
        > 0.95
    )
    assert "no voice or speaker named '../run'" in caplog.text
    assert join(voice.stream(text.replace('name="john"', 'gender="male"'))).words == (
        voice.synthesize(text.replace("john", "michael")).words
    )
