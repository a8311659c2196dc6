"""Written forms, and the words that they are said as.

The rows in `written_forms/` are model-written and model-labelled: a kind, a sentence, and the readings of which it must
hold one. The rules were never fitted to the two `unseen` files, which give the figures in docs/results.md.
"""

import random
import re
import sys
import unicodedata
from pathlib import Path

import pytest

from tests.support import SHARED, needs_shared
from tests.text.english import FRONT_END, parse, sounds
from tf_tts import UserError
from tf_tts.text.english import kinds, numbers
from tf_tts.text.escapes import unescaped
from tf_tts.text.languages import language_for
from tf_tts.text.normalize import normalize
from tf_tts.text.spans import RuleOptions
from tf_tts.text.symbols import ARPABET

FORMS = Path(__file__).with_name("written_forms")


def words_of(text):
    text = re.sub(
        r"\bay(s?)\b", r"a\1", text.lower().replace("'", "").replace("ay em", "ay m").replace("pee em", "p m")
    )
    return f" {' '.join(re.findall(r'[a-z0-9]+', text))} "


def misread(name):
    rows = [line.split("\t") for line in (FORMS / name).read_text(encoding="utf-8").splitlines()]
    said = [(words_of(normalize(text)), readings.split("|")) for _, text, readings in rows]
    return [ours for ours, readings in said if not any(words_of(each) in ours for each in readings)], len(rows)


def test_every_form_that_the_rules_were_written_with_is_read_rightly():
    assert misread("seen.tsv")[0] == []


@pytest.mark.parametrize("name", ["unseen_common.tsv", "unseen_hard.tsv"])
def test_nine_in_ten_unseen_forms_are_read_rightly(name):
    wrong, rows = misread(name)
    print(f"{name}: {1 - len(wrong) / rows:.1%} of {rows}")
    assert rows > 250 and len(wrong) <= 0.1 * rows


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("£5.50", "five pounds fifty pence"),
        ("$1,200", "one thousand two hundred dollars"),
        ("$0.01, $1", "one cent, one dollar"),
        ("$2.5 million", "two point five million dollars"),
        (
            "a $5 bill, 12,50 €, $9.99/mo",
            "a five dollar bill, twelve euros fifty cents, nine dollars ninety-nine cents per month",
        ),
        ("3.14", "three point one four"),
        ("-4", "minus four"),
        ("21st and 40th", "twenty-first and fortieth"),
        ("1984, 1905, 1900, 2007", "nineteen eighty-four, nineteen oh five, nineteen hundred, two thousand seven"),
        ("the 1980s", "the nineteen eighties"),
        ("on July 4, 1776", "on July fourth, seventeen seventy-six"),
        ("Say {W ER1 D Z} {2}", "Say {W ER1 D Z} {two}"),
        ("NASA and the FBI", "NASA and the F B I"),
        ("The CIA's two GPUs. STOP, DON'T!", "The C I ay's two G P U's. STOP, DON'T!"),
        ("LET US GO", "LET US GO"),
        ("It was the WORST day in the US.", "It was the WORST day in the U S."),
        ("50%", "fifty percent"),
        ("10:30 or 9:00", "ten thirty or nine o'clock"),
        ("I am up at 7:45 AM", "I am up at seven forty-five ay em"),
        ("Dr. Lee of St. Paul", "doctor Lee of saint Paul"),
        ("No. 7, etc.", "number seven, et cetera."),
        ("B52 007 F-117A H₂O", "B fifty-two zero zero seven F one seventeen ay H two O"),
        ("9" * 40, " ".join(["nine"] * 40)),
        ("“It’s fine”—ok…", '"It\'s fine", ok...'),
        ("café cafe\u0301 ﬁne so\u00adft ５ ㎏", "cafe cafe fine soft five kilograms"),
        ("exam-\nple, well-\nknown", "example, well-known"),
        (
            "the 192 bus at 2:30ish, 5 lbs, page 3/4",
            "the one hundred ninety-two bus at two thirty ish, five pounds, page three of four",
        ),
        ("IV. The BUSY BEE", "four. The BUSY BEE"),
        ("getUserName, McTavish", "get User Name, McTavish"),
    ],
)
def test_english_is_written_as_spoken(written, spoken):
    assert normalize(written) == spoken


@pytest.mark.parametrize(
    ("written", "month_first", "day_first"),
    [
        ("3/4/2025", "March fourth, twenty twenty-five", "the third of April twenty twenty-five"),
        ("25/12/2021", *["the twenty-fifth of December twenty twenty-one"] * 2),
        ("12/25/2021", *["December twenty-fifth, twenty twenty-one"] * 2),
        ("2025-03-04", "March fourth, twenty twenty-five", "the fourth of March twenty twenty-five"),
    ],
)
def test_only_an_ambiguous_date_changes_its_meaning_with_the_setting(written, month_first, day_first):
    assert (normalize(written), normalize(written, date_order="dmy")) == (month_first, day_first)


@pytest.mark.parametrize(
    ("written", "phonemes"),
    [
        ("th' man o' war", "DH AH0|M AE1 N|AH0|W AO1 R"),
        ("'Th' lot, an' t'other,' wi' 'em", "DH AH0|L AA1 T|AH0 N|T AH1 DH ER0|W IH0|AH0 M"),
        ("’Twas nothin’ a-comin’", "T W AH1 Z|N AH1 TH IH0 N|AH0|K AH1 M IH0 N"),
        ("GOIN' singin'", "G OW1 IH0 N|S IH1 NG IH0 N"),
        ("'ave 'is 'ead", "AE1 V|IH1 Z|EH1 D"),
        ("lov'd heav'n o'erthrown know'st", "L AH1 V D|HH EH1 V AH0 N|AO1 R TH R OW1 N|N OW1 S T"),
        ("Wh-what? Th-th-that", "W AH0|W AH1 T|DH AH0|DH AH0|DH AE1 T"),
        ("St-stop, c-city, wh—who", "S T AH0|S T AA1 P|S AH0|S IH1 T IY0|HH AH0|HH UW1"),
        ("I-I d-don't, wha-what", "AY1|AY1|D AH0|D OW1 N T|W AH1|W AH1 T"),
        ("config json YAML async", "K AA1 N F IH0 G|JH EY1 S AH0 N|Y AE1 M AH0 L|EY1 S IH0 NG K"),
        ("gpu wav WAV", "JH IY1|P IY1|Y UW1|W EY1 V|W EY1 V"),
    ],
)
def test_elisions_stammers_and_technical_words_have_their_sounds(written, phonemes):
    assert re.findall(r"\{(.*?)\}", sounds(written)) == phonemes.split("|")


@pytest.mark.parametrize(
    "text",
    ["the letter 'o' is", "'Is it Martin' he said", "'begin' or 'robin'", "'Ave Maria'", "D-Day T-shirt", "USB-based",
     "U.S.-style", "re-release no-nonsense"],
)  # fmt: skip
def test_quotation_marks_and_compounds_are_no_elisions_or_stammers(text):
    assert sounds(text) == sounds(text.replace("'", '"').replace("-", " "))


def test_a_number_is_never_read_as_another():
    values = {numbers.cardinal(value): value for value in range(100)}
    scales, chance = {"thousand": 10**3, "million": 10**6, "billion": 10**9}, random.Random(0)
    for _ in range(500):
        number = chance.randrange(10 ** chance.randint(1, 12))
        form = chance.choice(["{:,}", "${:,}", "{:,} kg", "{:,}%", "about {:,} people", "-{:,} °C", "({:,})"])
        total = group = 0
        for word in re.findall("[a-z-]+", normalize(form.format(number))):
            group = 100 * group if word == "hundred" else group + values.get(word, 0)
            total, group = (total + group * scales[word], 0) if word in scales else (total, group)
        assert total + group == number, form.format(number)


@needs_shared
def test_numbers_are_read_as_lj_speech_reads_them_but_for_the_days_of_months():
    """Its reader says "November twenty-two", where we say "November twenty-second"."""
    lines = (SHARED / "ljspeech/all_transcripts.csv").read_text(encoding="utf-8").splitlines()
    pairs = [map(normalize, line.split("|")[1:]) for line in lines if re.search(r"\d", line.split("|")[1])]
    pairs = [[re.sub("[^a-z]", "", text.lower()) for text in pair] for pair in pairs]
    days = {numbers.ordinal(str(day)).replace("-", ""): numbers.cardinal(day).replace("-", "") for day in range(1, 32)}
    months = "january|february|march|april|may|june|july|august|september|october|november|december"
    day = re.compile(f"({months})({'|'.join(days)})")
    same = sum(ours == theirs for ours, theirs in pairs)
    alike = sum(len({day.sub(lambda match: match[1] + days[match[2]], text) for text in pair}) == 1 for pair in pairs)
    print(f"LJ Speech: {same / len(pairs):.1%} to the letter, {alike / len(pairs):.1%} with days counted alike")
    assert len(pairs) == 1489 and alike >= 0.927 * len(pairs)


PIECES = [
    *"0123456789" * 3,
    *"$£€¢%.,:;-–—−/'\"()[]{}<>=+*^~#@&_|\\°²³½₂⁻′″×÷π§\n\t!?…",
    *" " * 25,
    *"th s am PM km in m x I II A a US Dr. St. no. May Jan. of www. .com http:// e.g. read it's 1999 555-".split(),
    *"s. d. l. N.W. N by h hrs Z K AD th' o' in' 'em 'ave w-w wh- what gpu id noon :: 10:30 1/2".split(),
    *"é 你 😀 \u0301 \u00ad \ud800 \ue000 ſ İ K ٣ ① ㎏ {AH0} USD million BC \ua66e ⁿ \x00".split(),
]


def test_no_text_crashes_it_keeps_a_digit_or_loses_a_written_word():
    chance = random.Random(0)
    for _ in range(3000):
        text = "".join(chance.choices(PIECES, k=chance.randint(1, 14)))
        try:
            parsed = parse(text, split=False)
        except UserError as error:
            assert "Nothing to say" in str(error) and not re.search(r"\d", re.sub(ARPABET, "", text)), ascii(text)
            continue
        (segment,) = parsed.segments
        assert 0 not in segment.ids and not re.search(r"\d", re.sub(ARPABET, "", segment.text)), ascii(text)
        if "\n" not in text and "\ud800" not in text:
            written = " ".join(span.written for span in FRONT_END.spans(segment))
            assert written.split() == unescaped(text).split(), ascii(text)
        assert parse(f"Go {text}").segments, ascii(text)


def test_every_symbol_is_spoken_or_reported():
    silent = set()
    for character in map(chr, range(0x21, 0x3000)):
        if unicodedata.category(character)[0] in "SN" or character in "#%&*/@\\§¶†‰":
            parsed = parse(f"Go {character} on")
            if not parsed.unreadable and sum(FRONT_END.sounds_in(each.ids) for each in parsed.segments) <= 4:
                silent.add(character)
    # Quotation marks, bullets and bars, lines and dots that are pauses, and accents with no letter.
    assert {character for character in silent if unicodedata.category(character) != "Sk"} <= set("|│■▪●◦⩶─━╌╍┄┅⎯⋯")


def test_each_spoken_word_keeps_what_was_written():
    words = language_for("en").words("On 3 Oct 1961, Dr. Lee — 5 km off — paid $5 million.", RuleOptions())
    assert [word[:2] for word in words if word.written != word.spoken] == [
        ("3", "the third of"), ("Oct", "October"), ("1961,", "nineteen sixty-one,"), ("Dr.", "doctor"), ("—", ","),
        ("5", "five"), ("km", "kilometers"), ("—", ","), ("$5", "five"), ("million.", "million dollars."),
    ]  # fmt: skip


RUNS = ["1", "1,", "1.", "1-", "1 ", "1/", "1:", "$1", "a1", "A.", ".", "-", "!?", '("', "{", "@a", "= ", "½", "\n"]
RUNS += ["w-", "'a", "1s. ", "N."]


@pytest.mark.parametrize("unit", RUNS)
def test_work_grows_in_step_with_a_long_run(unit):
    """Python's calls are counted, so that no clock is needed."""

    def calls(count):
        events = []
        sys.setprofile(lambda *event: events.append(None))
        try:
            parse(f"{unit * count} end")
        finally:
            sys.setprofile(None)
        return len(events)

    calls(299)  # compiles the patterns, and leaves neither text's words in a cache
    assert calls(1200) < 5 * calls(300)


def test_no_pattern_can_scan_a_run_again_from_each_of_its_places():
    """The counts above miss work inside the patterns. An open-ended repeat is safe there only if it cannot fail."""
    rules = (*kinds.ADDRESSES, *kinds.OTHERS)
    open_ended = re.compile(r"(?<!\\)(?:[*+]|\{\d+,\})")

    def repeats(pattern):
        return bool(open_ended.search(re.sub(r"\[(?:\\.|[^\]])+\]", "x", pattern)))

    assert [rule.read.__name__ for rule in rules if repeats(rule.needs)] == []
    names = {rule.read.__name__ for rule in rules if repeats(rule.pattern)}
    assert names == {"decorations", "cardinals", "small_digits", "bare_signs"}
