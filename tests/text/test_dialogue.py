"""What is in quotation marks, which a second voice reads."""

import random
import re

import pytest

from tf_tts.text.dialogue import with_dialogue
from tf_tts.text.documents.form import Hint, Paragraph, TextSpan, paragraphs_of, parts_of
from tf_tts.text.documents.formats import parse_text

PAIRS = [
    '""',
    "“”",
    "''",
    "‘’",
    "„“",
    "„”",
    "”” ",
    "«»",
    "»«",
    "‹›",
    "‚‘",
    "「」",
    ("« ", " »"),
    ("«\u202f", "\u202f»"),
]


def pieces(text, text_format=None):
    return paragraphs_of(with_dialogue(parts_of(parse_text(text, text_format)), "second"))


def quoted(text, text_format=None):
    """The words of each piece that the second voice has."""
    return [" ".join(re.findall(r"\w+", each.text)) for each in pieces(text, text_format) if each.voice]


@pytest.mark.parametrize("pair", PAIRS)
def test_every_kind_of_mark(pair):
    text = "{0}Come here,{1} said Tom, {0}and don't wait.{1} The boys' dog wouldn't. She said: {0}Why?{1}"
    assert quoted(text.format(*pair)) == ["Come here", "and don t wait", "Why"]


@pytest.mark.parametrize("pair", PAIRS)
@pytest.mark.parametrize("reopened", [True, False])
def test_a_speech_of_several_paragraphs(pair, reopened):
    again = pair[0] * reopened
    text = f"He began. {pair[0]}One is done.\n\n{again}Two is done.\n\n{again}So is three.{pair[1]} He sat.\n\nNo more."
    assert quoted(text) == ["One is done", "Two is done", "So is three"]


@pytest.mark.parametrize(
    "text",
    [
        "It's the dogs' dinner, and the cats' too.",
        "'Tis the season, and 'twas ever so in the '90s.",
        "He gave 'em rock 'n' roll, and kept goin' an' goin'.",
        "O'Brien of th' old mill said nothin'.",
        "'Arry went 'ome to 'is mum's.\n\nThe Joneses' cat stayed.",
        'He was 5\' 10" tall, with a 12" record.',
        "Home » Books » New",
    ],
)
@pytest.mark.parametrize("opening", ["'", "’", "‘"])
def test_an_apostrophe_is_never_a_mark(text, opening):
    if opening != "'":
        text = re.sub(r"(?<!\w)'(?=[tT9]|em|n)", opening, text).replace("'", "’")
    assert quoted(text) == []
    assert quoted(f"‘Go,’ he said. {text} ‘Now.’") == ["Go", "Now"]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("'I was goin' to the boys' room,' he said.", ["I was goin to the boys room"]),
        ("‘I was goin’, an’ that’s all,’ he said.", ["I was goin an that s all"]),
        ("'Tis late,' said he, 'and 'tis dark.'", ["Tis late", "and tis dark"]),
        ("The word 'cat' and the word 'dogs' differ.", ["cat", "dogs"]),
        ("“He said ‘no’ and “never” to me,” she said.", ["He said no and never to me"]),
        ("\" 'Stop!' he cried,\" she went on.", ["Stop he cried"]),
        ('"A 12" record," he said.', ["A 12 record"]),
        ('"1984" is a book.', ["1984"]),
        ('"I was—" he paused—"late."', ["I was", "late"]),
        ('"Yes." "No." So it went.', ["Yes No"]),
        ('“Mixed marks," he said.', ["Mixed marks"]),
        ('"Never closed, he said.\n\nThe rain fell.\n\n"Next," she said.', ["Never closed he said", "Next"]),
        ("'The boys' boat is gone.\n\n'So is mine.'", ["The boys boat is gone", "So is mine"]),
        ("« Un est fait.\n\n» Deux aussi. » Il sortit.", ["Un est fait", "Deux aussi"]),
        ('# The "Gloria"\n\nShe sank.', []),
    ],
)
def test_hard_cases(text, wanted):
    assert quoted(text) == wanted


def test_verse_is_quoted_from_its_first_line_to_its_last():
    page = (
        '<p>He sang:</p><div class="poem"><p>“One line<br/>Two lines</p><p>“Three lines<br/>Four.”</p></div><p>End.</p>'
    )
    assert quoted(page, "html") == ["One line", "Two lines", "Three lines", "Four"]


def test_a_sentence_runs_on_through_a_change_of_voice():
    found = pieces('"Come," he said. "Why?" she asked, and said "no". "Good." Night fell.')
    assert [(each.text, each.runs_on, each.pause < 1) for each in found] == [
        ('"Come,"', True, False),
        ("he said.", False, True),
        ('"Why?"', False, False),
        ("she asked, and said", True, True),
        ('"no". "Good."', False, True),
        ("Night fell.", False, False),
    ]


def test_every_character_and_hint_comes_out_in_order():
    chance, signs = random.Random(0), [*"\"'“”‘’«»„", " ", " ", ", ", ". ", "word", "dogs", "tis", "—", "5"]
    for _ in range(500):
        paragraphs = [
            Paragraph(
                tuple(
                    TextSpan("".join(chance.choices(signs, k=chance.randint(0, 6))), chance.choice([None, Hint("sub")]))
                    for _ in range(chance.randint(1, 4))
                ),
                chance.choice([1, 3]),
            )
            for _ in range(3)
        ]
        before, after = (
            [s for each in parts for s in each.spans] for parts in (paragraphs, with_dialogue(paragraphs, "x"))
        )
        assert "".join(span.text for span in after) == "".join(span.text for span in before)
        assert [span for span in after if span.hint] == [span for span in before if span.hint]
