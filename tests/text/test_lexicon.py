"""A user's own pronunciations."""

import pytest

from tests.text.english import CONFIG, parse, sentences, sounds
from tf_tts import UserError
from tf_tts.text.front_end import TextFrontEnd
from tf_tts.text.lexicon import read_pronunciations


def written(folder, content):
    (folder / "mine.txt").write_bytes(content.encode())
    return str(folder / "mine.txt")


@pytest.mark.parametrize(
    ("line", "entry"),
    [
        *((f"C++{separator}S IY1", "c++") for separator in (" ", "\t", "   ", ",", "; ", " = ", ": ", "|")),
        ("C# {S IY1}  # a comment", "c#"),
        ("Café s iy1", "cafe"),
        ("SEE(2)  S IY1", "see"),
        ("New York S IY1", "new york"),
        ("bank of america S IY1", "bank of america"),
        ("vitamin B\tS IY1", "vitamin b"),
        ("Acme, Inc.\tS IY1\t\t", "acme, inc."),
        ('"Acme, Inc.","S IY1"', "acme, inc."),
        ("7:45\tS  IY1", "7:45"),
        ("sea S, IY1", "sea"),
        ("sea s IY1", "sea"),
        ("NEW YORK  S IY1", "new york"),
    ],
)
def test_a_line_as_people_type_it(tmp_path, line, entry):
    assert read_pronunciations(written(tmp_path, f"\ufeff# mine\r\n\r\n{line}\r\n")) == {entry: "S IY1"}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("tomato tomahto\n", "no phonemes"),
        ("tomato T AX M AA1 T OW2\n", "'AX' is not an ARPAbet phoneme"),
        ("tomato TT AH0 M AA1 T OW2\n", "'TT' is not"),
        ("tomato T AH3 M AA1 T OW2\n", "'AH3' is not"),
        ("tomato təˈmɑtoʊ\n", "is not an ARPAbet phoneme"),
        ("tomato T AH0 M AA T OW2\n", "AA has no stress"),
        ("tomato TEEE AH0 M AA1 T OW2\n", "'TEEE' is not"),
        ("tomato\tbogus T AH0 M AA1 T OW2\n", "'BOGUS' is not"),
        ("word " * 33 + "W ER1 D\n", "over 32 words"),
        ("toma", "no phonemes"),
        ("tomato T AH0 M A", "'A' is not"),
        ("tomato T AH0 M", "cut off"),
        ("tomato {T AH0 M AA1", "cut off"),
        ("tomato " + "T " * 600, "over 1,000 characters"),
    ],
)
def test_a_bad_line_is_named_with_its_cause(tmp_path, line, cause):
    with pytest.raises(UserError, match=f"mine.txt, line 2: .*{cause}"):
        read_pronunciations(written(tmp_path, f"a AH0\n{line}"))


def test_a_whole_last_line_needs_no_line_end(tmp_path):
    assert read_pronunciations(written(tmp_path, "Worcester W UH1 S T ER0")) == {"worcester": "W UH1 S T ER0"}


def test_an_entry_wins_over_every_rule_in_any_case(tmp_path):
    entries = ["C++", "New York", "York", "read", "Dr.", "5 mg", "SQL", "Node.js", "1½", "2", "O'Neil"]
    content = "".join(f"{entry}\t{'Z ' * index}UW1\n" for index, entry in enumerate(entries))
    mine = TextFrontEnd(CONFIG.with_lexicon(written(tmp_path, content)))
    for index, entry in enumerate(entries):
        for form in (entry, entry.upper(), entry.lower().replace(" ", "\n")):
            assert sentences(f"So ({form}) then.", mine) == [f"So ({{{'Z ' * index}UW1}}) then."]
    assert sentences("York's 2.5 of 12, C+", mine) == ["{Z Z UW1 Z} two point five of twelve, C plus"]
    assert sounds("sql.com", mine) == "{Z Z Z Z Z Z UW1} {D AA1 T} {K AA1 M}."
    (segment,) = parse("In New York, go.", mine).segments
    assert [span.written for span in mine.spans(segment)] == ["In", "New York,", "go."]
