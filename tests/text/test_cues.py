"""What text says of its intonation: which questions fall, which words have emphasis, and where a sentence goes on."""

import dataclasses

import pytest

from tests.text.english import CONFIG, FRONT_END, parse, sounds
from tf_tts import UserError
from tf_tts.text import articulation
from tf_tts.text.documents.form import parts_of
from tf_tts.text.documents.formats import parse_text
from tf_tts.text.questions import QuestionMarks

RISING = (
    "Is it far?", "You sold it?", "What?", "Do you know where it is?", "When it stops, shall we go?", "Does it?",
    "It's late, isn't it?", "Is that the man, who rang?", "Where is it, do you know?", "Somehow?",
)  # fmt: skip
FALLING = (
    "Where is it?", "What's that?", "So, why not?", "And how does it work?", "Tom, who rang?", "In which town?",
    "For what?", '"How much?"', "Where are you, Tom?", "If so, why?",
)  # fmt: skip


def marks(text, config=CONFIG):
    ids = QuestionMarks(config)(parse(text, split=False).segments[0].ids)
    return "".join(config.symbols[index] for index in ids if config.symbols[index] in ".!?")


@pytest.mark.parametrize("text", RISING + FALLING)
def test_a_question_rises_unless_it_asks_by_a_question_word(text):
    assert marks(text) == marks(sounds(text)) == ("?" if text in RISING else ".")


def test_each_sentence_is_asked_by_itself_and_a_language_with_no_rules_is_left_alone():
    assert marks("Who rang? Was it Tom? No! Then who was it? I see.") == ".?!.."
    assert marks("Who rang?", dataclasses.replace(CONFIG, language="xx")) == "?"


def emphasised(text, text_format=None):
    segments = FRONT_END.read(
        parts_of(parse_text(text, text_format, split=True)), split=True, date_order="mdy"
    ).segments
    return {word.spoken: word.prosody.emphasis for each in segments for word in each.words if word.prosody.emphasis}


@pytest.mark.parametrize(
    ("text", "text_format", "words"),
    [
        ("I <emphasis>did</emphasis> go.", "ssml", ["did"]),
        ("I <em>did</em> go, <strong>twice</strong>.", "html", ["did", "twice."]),
        ("I *did* go, _my way_.", "markdown", ["did", "my", "way."]),
        ("I *did* go, “_my way_”, **twice**!", None, ["did", "my", "way", "twice"]),
        ("I DID go, and I DON'T mind.", None, ["DID", "DON'T"]),
        ("<p>Read <i>Emma</i>, or <em>a long title that goes on</em>.</p><h1><em>Two</em></h1>", "html", []),
        ("NASA and the FBI met in the US. STOP THAT NOW. Try 2*3*4 or a * b, or snake_case_name.", None, []),
    ],
)
def test_the_words_that_are_emphasised(text, text_format, words):
    assert [word.strip('*_",.!') for word in emphasised(text, text_format)] == [word.strip(".") for word in words]


def test_ssml_has_levels():
    text = " ".join(f'<emphasis level="{each}">{each}</emphasis>' for each in ("strong", "moderate", "none", "reduced"))
    levels = emphasised(text, "ssml")
    assert levels["strong"] > levels["moderate"] > 0 > levels["reduced"] and "none" not in levels
    with pytest.raises(UserError, match='Line 1: Cannot read level="loud". Give one of: strong'):
        emphasised('<emphasis level="loud">a</emphasis>', "ssml")


def test_emphasis_lies_on_that_words_sounds_and_changes_no_symbol():
    (segment,) = parse("It costs *$5* now.").segments
    stressed = segment._replace(ids=segment.ids[FRONT_END.cues(segment).emphasis > 0])
    assert FRONT_END.symbols(stressed) + "." == sounds("$5") and FRONT_END.symbols(segment) == sounds(
        "It costs $5 now."
    )


def test_only_the_last_piece_of_a_long_sentence_is_finished():
    for text in ("We walked on and on " * 20 + "home. Then we slept", "We walked on, " * 30 + "home. Then we slept."):
        *cut, last, following = (segment.unfinished for segment in parse(text).segments)
        assert len(cut) > 1 and all(cut) and not last and not following


def test_arpabet_and_ipa_describe_a_sound_alike():
    def distance(one, other):
        first, second = articulation.features([one, other])
        return abs(first - second).sum()

    assert distance("@SH", "ʃ") == distance("@AH0", "ə") == distance("@CH", "ʧ") == 0
    assert 0 < distance("ɲ", "@N") < distance("ɲ", "@S") and 0 < distance("y", "@IY0") < distance("y", "@AA0")
    described = articulation.features(CONFIG.symbols).any(axis=1)
    assert [symbol for symbol, row in zip(CONFIG.symbols, described, strict=True) if not row] == [*CONFIG.symbols[:11]]
