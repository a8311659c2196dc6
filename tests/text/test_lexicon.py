"""A user's own pronunciations."""

import contextlib
import dataclasses
import random
import re
import string

import pytest

from tests.text.english import CONFIG, parse, sentences, sounds
from tf_tts import UserError
from tf_tts.text.documents.form import Paragraph, TextSpan
from tf_tts.text.front_end import TextFrontEnd
from tf_tts.text.lexicon import cmu_dictionary
from tf_tts.text.pls import parse_pls
from tf_tts.text.symbols import ARPABET, BRITISH_PHONEMES, PHONEMES, make_symbols
from tf_tts.text.user_lexicon.files import read_pronunciations
from tf_tts.text.user_lexicon.lines import parse_lines

BRITISH = dataclasses.replace(
    CONFIG, language="en-GB", symbols=make_symbols(string.ascii_lowercase, (*PHONEMES, *BRITISH_PHONEMES))
)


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
        ("tomato\n", "no sounds"),
        ("tomato = помидор\n", "not a respelling"),
        ("tomato /təˈmɑt%oʊ/\n", "not IPA"),
        ("tomato /təˈmɑ", "cut off"),
        ("big red barn door\n", "not clear where the phrase ends"),
        ("tomato T AX M AA1 T OW2\n", "'AX' is not an ARPAbet phoneme"),
        ("tomato TT AH0 M AA1 T OW2\n", "'TT' is not"),
        ("tomato T AH3 M AA1 T OW2\n", "'AH3' is not"),
        ("tomato T AH0 M AA T OW2\n", "AA has no stress"),
        ("tomato TEEE AH0 M AA1 T OW2\n", "'TEEE' is not"),
        ("tomato\tbogus T AH0 M AA1 T OW2\n", "'BOGUS' is not"),
        ("word " * 33 + "W ER1 D\n", "over 32 words"),
        ("toma", "no sounds"),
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


@pytest.mark.parametrize(
    "value",
    [
        *("her-MY-uh-nee", "hur-MY-ə-nee", "her MY uh nee", "herMYuhnee", "her-mý-uh-nee", "her‑MY‑uh‑nee"),
        *("/hɜːrˈmaɪ.əni/", "hɝˈmaɪəni", "[həɹˈmaɪəni]", "/hɜr'maɪəni/", "HH ER0 M AY1 AH0 N IY0"),
    ],
)
@pytest.mark.parametrize(
    "layout",
    ["{} {}", "{}\t{}\ta girl", "{} = {}", '"{}","{}"', "{},{},a girl", "{};{};;", "{}: {}  # a girl", "{} → {}"],
)
def test_each_way_to_write_sounds_in_each_layout(tmp_path, value, layout):
    if value.endswith("0") and "a girl" in layout.partition("#")[0]:
        layout = layout[:-7]  # ARPAbet may itself be spread over columns
    content = layout.format("Hermione", value) + "\n"
    assert read_pronunciations(written(tmp_path, content)) == {"hermione": "HH ER0 M AY1 AH0 N IY0"}


@pytest.mark.parametrize(
    ("line", "entry", "phonemes"),
    [
        ("SQL sequel", "sql", "S IY1 K W AH0 L"),
        *((f"SQL {each}", "sql", "EH1 S K Y UW1 EH1 L") for each in ("S-Q-L", "S Q L", "S.Q.L.", "ess cue ell")),
        ("DVD D V D", "dvd", "D IY1 V IY1 D IY1"),
        ("shh SH", "shh", "SH"),
        ("Hermione her-MY-oh-nee", "hermione", "HH ER0 M AY1 OW0 N IY0"),
        ("Siobhán shiv AWN", "siobhan", "SH IH0 V AO1 N"),
        ("Niamh NEEV", "niamh", "N IY1 V"),
        ("Ralph rafe", "ralph", "R EY1 F"),
        ("Tolkien TOLL-keen", "tolkien", "T OW1 L K IY0 N"),
        ("Lacy LAY-sy", "lacy", "L EY1 S IY0"),
        ("Des Moines duh MOYN", "des moines", "D AH0 M OY1 N"),
        ("C# see sharp", "c#", "S IY1 SH AA1 R P"),
        ("WWW World Wide Web", "www", "W ER1 L D W AY1 D W EH1 B"),
        ("K2 = K 2", "k2", "K EY1 T UW1"),
        ("Æthel /ˈæðl/", "aethel", "AE1 DH AH0 L"),
        ("Ted /ted/", "ted", "T EH1 D"),
        ("Ayr /ɛər/", "ayr", "EH1 R"),
    ],
)
def test_respellings_and_ipa(tmp_path, line, entry, phonemes):
    assert read_pronunciations(written(tmp_path, f"{line}\n")) == {entry: phonemes}


def test_a_header_or_a_title_is_never_an_entry(tmp_path):
    assert list(read_pronunciations(written(tmp_path, "Our names\n\nWord,Pronunciation\nSQL,sequel\n"))) == ["sql"]
    for content in ("My pronunciations\nSQL sequel\n", "Moby Dick\n\nPeleg\tPEE-leg\nBildad\tBIL-dad\n"):
        with pytest.raises(UserError, match="line 1: it seems to be a title"):
            read_pronunciations(written(tmp_path, content))


@pytest.mark.parametrize("content", ["IPA,Word\nsikwəl,SQL\n", "Word;Note;Pronunciation\n", "PEE-leg\tPeleg\n"])
def test_columns_in_another_order_are_refused(tmp_path, content):
    with pytest.raises(UserError, match="line 1: its columns are in another order"):
        read_pronunciations(written(tmp_path, content))


def test_a_respelling_takes_the_voices_accent_and_ipa_does_not(tmp_path):
    path = written(tmp_path, "Potter POT-ur\nCarr /kɑr/\n")
    assert BRITISH.with_lexicon(path).pronunciations == {"potter": "P OH1 T AH0", "carr": "K AA1 R"}


@pytest.mark.parametrize("config", [CONFIG, BRITISH], ids=["American", "British"])
def test_written_sounds_read_back_the_same(tmp_path, config):
    words = random.Random(0).sample(sorted(filter(str.isalpha, cmu_dictionary())), 600)
    said = {word: config.in_accent(word, cmu_dictionary()[word]) for word in words}
    respeller = config.respeller()
    lines = [f"{word}\t{respeller.written(word, phonemes)}\t# 1\n" for word, phonemes in said.items()]
    assert config.with_lexicon(written(tmp_path, "".join(lines))).pronunciations == said
    assert sum(any(map(str.isdigit, line[:-2])) for line in lines) < len(lines) / 10  # few need ARPAbet


def pls(lexemes, attributes='alphabet="ipa" xml:lang="en-US"'):
    namespace = "http://www.w3.org/2005/01/pronunciation-lexicon"
    return f'<?xml version="1.0"?>\n<lexicon version="1.0" xmlns="{namespace}" {attributes}>{lexemes}</lexicon>'


LEXEMES = """
    <lexeme><grapheme>Qeeqeg</grapheme><grapheme> Kwee Kweg </grapheme>
        <phoneme>ˈkeɪkɛg</phoneme><phoneme prefer="true">ˈkwiːkwɛg</phoneme></lexeme>
    <lexeme><grapheme>Reading</grapheme><phoneme alphabet="x-sampa">"r\\EdIN</phoneme></lexeme>
    <lexeme><grapheme>QQ</grapheme><alias>Qeeqeg 2</alias></lexeme>
    <lexeme role="noun"><grapheme>record</grapheme><phoneme>ˈɹɛkɚd</phoneme></lexeme>
    <lexeme role="verb"><grapheme>record</grapheme><phoneme>ɹɪˈkɔɹd</phoneme></lexeme>"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_pls_file(tmp_path, encoding):
    (tmp_path / "mine.pls").write_text(pls(LEXEMES), encoding)
    mine = TextFrontEnd(CONFIG.with_lexicon(tmp_path / "mine.pls"))
    name = "K W IY1 K W EH0 G"
    assert sounds("QEEQEG, kwee kweg, QQ", mine) == f"{{{name}}}, {{{name}}}, {{{name} T UW1}}."
    assert sounds("Keep reading in Reading", mine) == "{K IY1 P} {R IY1 D IH0 NG} {IH0 N} {R EH1 D IH0 NG}."
    assert sounds("We record a record.", mine) == sounds("We record a record.")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (pls(LEXEMES)[:-9], "not well-formed"),
        (pls(LEXEMES, 'alphabet="x-pinyin"'), "alphabet 'x-pinyin'"),
        (pls(LEXEMES, 'xml:lang="de"'), 'language "de"'),
        (pls("<lexeme><grapheme>a</grapheme></lexeme>"), "Lexeme 1 lacks"),
        (pls("<lexeme><grapheme>a</grapheme><phoneme>A1</phoneme></lexeme>"), "not in the alphabet ipa"),
        ('<!DOCTYPE lexicon [<!ENTITY a "b">]><lexicon>&a;</lexicon>', "entities"),
    ],
)
def test_a_bad_pls_file_is_named_with_its_cause(tmp_path, content, cause):
    with pytest.raises(UserError, match=f"mine.txt: .*{cause}"):
        read_pronunciations(written(tmp_path, content))
    assert "qeeqeg" not in parse_pls(content.encode(), lenient=True)


def test_the_users_lexicon_wins_over_the_books(tmp_path):
    paragraph = Paragraph((TextSpan("Qeeqeg in Reading"),), lexicon=parse_pls(pls(LEXEMES).encode()))
    mine = TextFrontEnd(CONFIG.with_lexicon(written(tmp_path, "reading = raiding\n")))
    (segment,) = mine.read([paragraph], split=True, date_order="mdy").segments
    assert mine.symbols(segment) == "{K W IY1 K W EH0 G} {IH0 N} {R EY1 D IH0 NG}."


def test_any_line_gives_phonemes_or_an_error():
    chance, signs = random.Random(0), [*"\t ,;=:/[](){}\"'#-._!ˈəéyʃ\u0301", "  ", "SQL", "her", "MY", "AH0", "K", "5"]
    read, respeller = [], CONFIG.respeller()
    for _ in range(2000):
        with contextlib.suppress(UserError):
            read += parse_lines(["".join(chance.choices(signs, k=chance.randint(1, 9))), ""], "", respeller).items()
    assert len(read) > 100 and all(entry and re.fullmatch(ARPABET, f"{{{said}}}") for entry, said in read)
