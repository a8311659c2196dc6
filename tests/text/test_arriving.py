"""Text that arrives in pieces is read as it is whole."""

import itertools
import random

import pytest

from tests.support import bundled_voice
from tf_tts.runtime.live import arriving_text
from tf_tts.runtime.options import SynthesisOptions
from tf_tts.text.arriving import ArrivingText
from tf_tts.text.front_end import ParsedText, Segment, with_pauses
from tf_tts.text.reasoning import without_reasoning

PROSE = [
    "See No. 7 on p. 12.", "Dr. Lee paid $3.50.", '"Why?" she asked.', '"Who is it?" Old Tom said.', "Wow! that hurt.",
    "It was J. K. Smith, e.g. a friend.", "Come at 5 p.m.", "The max. speed is 5 ft. 3 in.",
    "She said no. 20 people left.", "Yes!",
    'He said, "Stop. Wait here. I will go."', "(It rained. We left.)", "Plan B.", "Thomas lives on Elm St.", "Well...",
    "The end.", "Pens, ink, etc.", "and so on", "No.", "7", "Jan. 5, 2020 was cold.", "Go to www.a.org.", "🙂", "---",
    "Chapter 2", "Big Title", "1. One.", "2. Two", "- An item.", "- Next", 'Wait. <break time="1s"/>', "你好。",
    "It ran on and on, " * 11, "a hyphen-\nated word.", "# Title. More", "Go to 60 W. 145th Street.",
    "It was in 2020.", "Do NOT GO.", "STOP it.", "It is *so. Good* now.", "Gen. Lee won.", "Ask Acme Inc.",
]  # fmt: skip
MARKDOWN = [
    "**Bold. Still bold.**", "[One. Two](http://a.example/b.c)", "`a. B`", "\n```\nx = 1. Y\n\nZ. W\n```\n",
    "\n\n| A. B | C |\n|---|---|\n| 1. | Two. Three |\n| 4 | 5 |\n\n", "\n\n1. A.\n1. B. C.\n   - D.\n1. E.\n\n",
    "<!-- Not. This. -->", "![A cat. Asleep.](c.png)", "~~Gone. Away.~~", "\n\nOne. Title\n===\n", "*A.* B",
    "> Said. So.", "%%Not. This one, not at all.%%", "[One. Two and three and four](a.b)",
    "<think>Not. This.</think>", "\n<think>\nNor. This one,\n\n```\nwhich is long. And has a fence.\n</think>\n",
]  # fmt: skip
OPTIONS = SynthesisOptions()


def arriving(text_format=None):
    return arriving_text(bundled_voice("litert")._engine, OPTIONS, 9999, text_format)


def in_pieces(pieces, text_format=None, lulls=False):
    """The parts that are taken before the text ends, and those after."""
    text, early, given = arriving(text_format), [], ""
    for piece in pieces:
        text.add(piece)
        for after_lull in (False, True)[: 1 + lulls]:
            taken = text.take(after_lull=after_lull)
            early, given = early + taken.parts, given + taken.text
    rest = text.finish()
    assert without_reasoning(given + rest.text) == without_reasoning("".join(pieces))
    return early, rest.parts


def sounds(parts):
    return [part.ids.tolist() if isinstance(part, Segment) else part for part in parts]


def whole(text, text_format=None):
    parsed = bundled_voice("litert")._engine.read(text, SynthesisOptions(text_format=text_format))
    return list(with_pauses(parsed.parts, OPTIONS.sentence_pause))


def random_pieces(chance, phrases, count):
    text = "Hello. " + "".join(chance.choice(phrases) + chance.choice([" "] * 4 + ["\n", "\n\n"]) for _ in range(count))
    cuts = sorted(chance.sample(range(1, len(text)), (len(text) - 1) // chance.choice([1, 4, 20])))
    return [text[start:end] for start, end in itertools.pairwise([0, *cuts, len(text)])]


@pytest.mark.parametrize(("text_format", "phrases"), [(None, PROSE), ("markdown", PROSE + MARKDOWN * 2)])
def test_any_pieces_give_the_whole_texts_sounds_and_pauses(text_format, phrases):
    chance, taken_early, total = random.Random(0), 0, 0
    for count in [4] * 10 + [20]:
        early, late = in_pieces(pieces := random_pieces(chance, phrases, count), text_format)
        found, expected = sounds(early + late), sounds(whole("".join(pieces), text_format))
        assert found == expected, pieces
        taken_early, total = taken_early + len(early), total + len(early + late)
    assert taken_early > 0.5 * total


@pytest.mark.parametrize(
    "text",
    [
        "It was £27 10s. Holmes paid 2s. 6d. for it. Then £3. 4s. 6d. went. It took 10s. We left at once.",
        "It lay 20 miles N.W. Ahab steered N. N. W. by the N.W. Passage in lat. 40° N. It fell in 476 A. D. So it is.",
        "I. THE BURIAL\n\nV. Woolf wrote the book.\n\nV. What the thunder said. Wh-what? Th' man's goin'. No more.",
        "It rose from 9.45 then. Train fares fell at 4.50. Dinner was at 4.50 that night. His id won. Ego lost it all.",
    ],
)
def test_what_follows_a_short_form_is_waited_for(text):
    early, late = in_pieces(list(text))
    assert early and sounds(early + late) == sounds(whole(text))


@pytest.mark.parametrize(
    "text",
    [
        "See No. |7 on p. |12.", "See No.| 7 on p.| 12.", "It is 21.|5 now.", "Dr. |Lee is in. |Go.",
        '"Why?" |she asked.', '"Why?" |Tom |asked.', 'He said, "Stop. |Wait."', "J. |K. |Smith", "Go to www.|a.|org.",
        "One.|\n\n|Two.\n|- Three.", "1. |One. |", "The max. |speed.", "Plan B. Th|omas left.", "On Jan. |5.",
        "It is $.|05 now.", "a hyphen-\n|ated word.", '"Who?" Old Tom |said.', "At 9 a.|m. |today.", "One. t|wo.",
    ],
)  # fmt: skip
def test_a_lull_does_not_end_a_sentence_that_may_go_on(text):
    early, late = in_pieces(text.split("|"), lulls=True)
    assert sounds(early + late) == sounds(whole(text.replace("|", "")))


@pytest.mark.parametrize("text_format", [None, "markdown"])
@pytest.mark.parametrize(
    ("text", "lulls"),
    [
        ("It is. We are all here ", False),
        ("It is.\n\n", False),
        ("It is. W", False),
        *((f"It is{end}", True) for end in (".", "! ", "\n", ". I", ".\n")),
    ],
)
def test_a_finished_sentence_is_taken_before_the_text_ends(text, lulls, text_format):
    early, _ = in_pieces([text], text_format, lulls)
    assert [part.text[:5] for part in early] == ["It is"]


@pytest.mark.parametrize("text", ["Hi <!|-- Not. |This. --> there.", "See !|[A cat. |Asleep.]|(c.png) now."])
def test_a_lull_does_not_break_markup(text):
    early, late = in_pieces(text.split("|"), "markdown", lulls=True)
    assert sounds(early + late) == sounds(whole(text.replace("|", ""), "markdown"))


@pytest.mark.parametrize(
    "opening", ["---\ntitle: One. Two and three and four.\n---\n", "%% One. Two and so on. %%\n\n"]
)
def test_what_markdown_leaves_unread_is_not_taken_before_it_closes(opening):
    early, late = in_pieces([f"{word} " for word in f"{opening}Hi.".split(" ")], "markdown")
    assert sounds(early + late) == sounds(whole("Hi."))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("<think>Hm. So.</think>Yes.", "Yes."),
        ("Yes.<thinking>\n# Hm\n\nSo.</thinking>No.", "Yes. No."),
        ("Yes.\n<think>\nIt was cut. Off", "Yes."),
        ("Use the <think> tag. It helps.", "Use the think tag. It helps."),
        ("```\n<think>\n```\n\nYes.", "```\nthink\n```\n\nYes."),
    ],
)
def test_markdown_leaves_a_models_reasoning_unsaid(text, said):
    early, late = in_pieces(list(text), "markdown")
    assert sounds(early + late) == sounds(whole(text, "markdown")) == sounds(whole(said, "markdown"))


def test_a_sentence_that_goes_on_after_a_lull_loses_and_repeats_no_word():
    early, late = in_pieces(["One. Wow! ", "that hurt. Two\n", "more. We ", "left"], lulls=True)
    said = " ".join(part.text for part in early + late if isinstance(part, Segment))
    assert said == "One. Wow! that hurt. Two more. We left"


@pytest.mark.parametrize("opening", ["", '<?xml version="1.0"?>\n', "<!-- One. Two. Three. -->\n"])
def test_ssml_is_read_once_it_is_whole(opening):
    text = f"{opening}<speak>One. Two. <sub alias='three'>Four. Five.</sub></speak>"
    early, late = in_pieces(list(text), "markdown", lulls=True)
    assert not early and sounds(late) == sounds(whole(text))


def test_a_long_table_is_not_read_anew_at_every_word():
    texts = ArrivingText(lambda text, _: readings.append(text) or ParsedText([], ""), 0.25, 9999, "markdown")
    readings = []
    for word in ("| A | B |\n|---|---|\n" + "| one | two |\n" * 200).split(" "):
        texts.add(word + " ")
        texts.take()
    assert 10 < len(readings) < 80


def test_the_work_grows_only_as_the_text_does():
    engine, sizes = bundled_voice("litert")._engine, []

    def read(text, _):
        sizes.append(len(text))
        return engine.read(text, OPTIONS)

    text = ArrivingText(read, 0.25, 9999)
    for _ in range(25):
        text.add("This sentence is one of very many. ")
        text.take()
    assert max(sizes) < 500 and len(text) < 80
