import random

import pytest

from tests.text.english import parse, sentences, sounds
from tf_tts.text.sentences import MAX_PIECE_CHARACTERS, split_sentences
from tf_tts.text.spans import SpokenWord


@pytest.mark.parametrize(
    "marked",
    [
        "J. K. Rowling met Dr. Smith at 7:45 a.m. today.|They left at 5 p.m.|John stayed.",
        '"Is it late?" she asked.|"Stop!" Tom said.|He said, "Go home. Now."|Then he left.',
        '"A stranger helped me carry my suitcase up the steps. Truly."',
        "“Why?”|No idea",
        "It costs $3.50.|Mr. and Mrs. Lee paid, e.g. with cash, etc.|Nobody minded.",
        "The U.S. Army came to the U.S.|It was late.",
        "She said no.|20 people left.|He is No. 1.|So am I.|Take plan B.|Fine.",
        "I live on Main St.|It is near St. Paul and Acme Inc. of Boston, Mass.|We like it.",
        "He weighs 80 kg.|She is 6 ft. tall.|See p. 4 (cf. Fig. 2).|Done.",
        "Wait... what?|Yahoo! is big.|iPhone sales rose.|eBay fell.",
        "hello there.|how are you?|fine.",
        "It ended with Henry VIII.|He died.|(See above. It is there.)|Next.",
        "It came to £27 10s.|Holmes paid 2s. 6d. for lunch, and 8d.|Watson owed £3. 4s. in all.|It took 10s.|Then 3d.",
        "It lay 20 miles N.W.|Ahab steered N. by E. for the N.W. Passage, in lat. 40° N.|Stubb read S.E. Hinton.",
        "It ended in 476 A.D.|Odoacer ruled.|In 44 B.C. Caesar died, i. e. he was killed.|We open Mon.-Fri.|Call us.",
        "iv. add salt.|I. THE BURIAL OF THE DEAD.|XL. The Chase.|Nor do I.|Wh-what?|Th' end.",
    ],
)
def test_a_sentence_ends_only_where_a_reader_would_stop(marked):
    segments = parse(marked.replace("|", " ")).segments
    assert [" ".join(word.written for word in segment.words) for segment in segments] == marked.split("|")


def test_headings_paragraphs_and_items_get_their_pauses():
    text = (
        "Title\n=====\nA line that is hyphen-\nated and\nWrapped. More.\n\nNext one.\n\nChapter 2\nIt was dark.\n"
        "# Lists\nBuy these:\n- milk\n- eggs\n\n1. Go.\n2. Stop.\n* * *\nThe end."
    )
    assert [(segment.pause, segment.text) for segment in parse(text).segments[1:]] == [
        (4, "A line that is hyphenated and Wrapped."), (1, "More."), (3, "Next one."), (4, "Chapter two"),
        (4, "It was dark."), (4, "Lists"), (4, "Buy these:"), (3, "milk"), (2, "eggs"), (2, "one. Go."),
        (2, "two. Stop."), (3, "The end."),
    ]  # fmt: skip
    assert sentences("Here ====== there") == ["Here , there"]


@pytest.mark.parametrize("mark", ["─", " ─ ", "──", "━", "⸺", " ‒ ", "...", "… ", " … ", " . . . ", ".. ", "……", "⋯"])
def test_a_dash_or_an_ellipsis_within_a_sentence_is_a_commas_pause(mark):
    text = f"We thought{mark}well{mark}perhaps not."
    assert sounds(text) == sounds("We thought, well, perhaps not.") and not parse(text).unreadable


def test_an_ellipsis_still_ends_a_sentence_and_a_line_between_numbers_is_a_range():
    assert sounds("...we waited... Then what?... no…") == sounds("we waited. Then what? no.")
    assert sentences("See pages 3─5 and 7‒9.") == ["See pages three to five and seven to nine."]


def test_splitting_drops_nothing_and_bounds_each_piece():
    chance = random.Random(1)
    for _ in range(100):
        words = chance.choices(["Word", "pause,", "end.", '"so', 'on"', "x" * 200], [60, 3, 1, 1, 1, 1], k=150)
        pieces = list(split_sentences([SpokenWord(word, word) for word in words]))
        assert [word.written for piece in pieces for word in piece if word.written] == words
        assert "".join(word.spoken for piece in pieces for word in piece) == "".join(words)
        assert max(len(" ".join(word.spoken for word in piece)) for piece in pieces) <= MAX_PIECE_CHARACTERS


def test_a_lone_letter_is_a_numeral_only_above_more_text():
    assert sentences("V.\n\nIt rained.\n\nV.") == ["five", "It rained.", "V."]


def test_phonemes_in_braces_count_as_letters_and_are_never_cut_apart():
    chance, braced = random.Random(2), "{SH IH1 P M EY2 T S}"
    for count in range(10, 60):
        text = " ".join(chance.choices(["sailors", "sailors,", "rowed"], k=count))
        expected = [piece.replace("sailors", braced) for piece in sentences(text)]
        assert sentences(text.replace("sailors", braced)) == expected
