"""Verse that only its line breaks show, by the pauses and endings of what is said."""

import random
import re
import textwrap

import pytest

from tests.text.test_arriving import in_pieces, sounds, whole
from tf_tts.runtime.options import SynthesisOptions
from tf_tts.text.documents.formats import parse_text
from tf_tts.text.front_end import Segment

STANZAS = [
    ["The tide came creeping over", "All that we had to keep,", "And hid the fields of clover.", "Now sleep"],
    ["The gulls are far from shore;", "They will not come here more."],
]
FORMS = {
    "plain": ("plain", "{}\n\n", "\n"),
    "indented": ("plain", "    {}\n\n", "\r\n      "),
    "markdown": ("markdown", "{}\n\n", "\n"),
    "hard breaks": ("markdown", "{}\n\n", "  \n"),
    "quoted": ("markdown", "> {}\n\n", "\n> "),
    "html": ("html", "<p>{}</p>", "<br>\n"),
    "cell": ("html", "<table><tr><td epub:type=z3998:verse><p>{}</p></table>", "<br>"),
    "pre": ("html", "<pre>{}</pre>", "\n"),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_line_has_a_short_pause_and_a_stanza_a_long_one(form):
    kind, stanza, line_break = FORMS[form]
    parts = whole("".join(stanza.format(line_break.join(lines)) for lines in STANZAS), kind)
    assert [round(part / SynthesisOptions().sentence_pause) for part in parts[1::2]] == [1, 1, 1, 3, 1]
    assert [part.unfinished for part in parts if isinstance(part, Segment)] == [True, True] + [False] * 4


def test_a_blank_line_in_preformatted_verse_ends_a_stanza_and_code_does_not_run_on():
    parts = whole("<pre>\nUp we go\nAnd down\n\nAgain</pre><pre><code>make all\nmake test</code></pre>", "html")
    assert [round(part / SynthesisOptions().sentence_pause) for part in parts[1::2]] == [1, 3, 3, 1]
    assert [part.unfinished for part in parts[::2]] == [True] + [False] * 4


def test_only_numbers_that_count_the_lines_are_left_out():
    poem = "\n".join(f"And on we went{f'   {line}' * (line % 5 == 0)}" for line in range(1, 12))
    assert parse_text(poem).chapters[0].text.split("\n\n") == ["And on we went"] * 11
    amounts = "Red apples   10\nRipe pears   25\nDried figs   5"
    assert parse_text(amounts).chapters[0].text.split() == amounts.split()


PROSE = (
    "When Tom came home from London on Friday, I told him what Ann had said. He laughed, and went out to find Mr. Lee, "
    "who had the key of the mill. I never saw either of them again, though Ann says that she did."
)


@pytest.mark.parametrize("kind", ["plain", "markdown"])
def test_wrapped_prose_is_one_paragraph_at_any_width(kind):
    for width in range(20, 100):
        assert "\n\n" not in parse_text(textwrap.fill(PROSE, width), kind).chapters[0].text, width


@pytest.mark.parametrize("kind", [None, "markdown"])
def test_arriving_verse_is_read_as_whole_verse(kind):
    chance = random.Random(0)
    lines = [*STANZAS[0], *STANZAS[1], "Is gone. We wait for morning", "and so it goes on", "Wake up! The sun is here"]
    for _ in range(12):
        text = "\n\n".join("\n".join(chance.choices(lines, k=chance.randint(2, 4))) for _ in range(2))
        early, late = in_pieces(re.findall(r"\S+\s*", text), kind)
        assert sounds(early + late) == sounds(whole(text, kind)), text
