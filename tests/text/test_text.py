import random

import pytest
import tensorflow as tf

from tf_tts.text.lexicon import CMUDICT, parse_lexicon
from tf_tts.text.normalize import normalize
from tf_tts.text.sentences import MAX_PIECE_CHARACTERS, split_sentences
from tf_tts.text.symbols import PHONEMES, make_symbols
from tf_tts.text.tokenizer import WordTokenizer

SYMBOLS = make_symbols("en", [], phonemes=True)
TOKENIZER = WordTokenizer(SYMBOLS, "en", {"it's": "IH1 T S", "two": "T UW1"})


def spell(text, tokenizer=TOKENIZER, symbols=SYMBOLS, **options):
    return "".join(symbols[index] for index in tokenizer(text, **options).ids).removesuffix("<end>")


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("£5.50", "five pounds fifty pence"),
        ("$1,200", "one thousand two hundred dollars"),
        ("$0.01, $1", "one cent, one dollar"),
        ("$2.5 million", "two point five million dollars"),
        ("3.14", "three point one four"),
        ("-4", "minus four"),
        ("21st and 40th", "twenty-first and fortieth"),
        ("1984, 1905, 1900, 2007", "nineteen eighty-four, nineteen oh five, nineteen hundred, two thousand seven"),
        ("the 1980s", "the nineteen eighties"),
        ("Say {W ER1 D Z} {2}", "Say {W ER1 D Z} {two}"),
        ("50%", "fifty percent"),
        ("10:30 or 9:00", "ten thirty or nine o'clock"),
        ("Dr. Lee of St. Paul", "doctor Lee of saint Paul"),
        ("No. 7, etc.", "number seven, et cetera."),
        ("B52 007", "B fifty-two zero zero seven"),
        ("9" * 40, " ".join(["nine"] * 40)),
        ("“It’s fine”—ok…", '"It\'s fine", ok...'),
        ("café cafe\u0301", "cafe cafe"),
    ],
)
def test_english_is_written_as_spoken(written, spoken):
    assert normalize(written) == spoken


def test_random_text_loses_its_digits_and_no_ids_are_padding():
    generator = random.Random(0)
    pieces = [*"0123456789$£%.,:-'\"( ", "th", "s", "Dr.", "é", "你", "two", "\t", "\x1f", "1,000"]
    tokenize = tf.function(TOKENIZER.__call__, [tf.TensorSpec([], tf.string)], autograph=False)
    for _ in range(300):
        text = normalize("".join(generator.choices(pieces, k=generator.randint(0, 12))))
        assert not any(map(str.isdigit, text)), text
        assert 0 not in tokenize(text).ids.numpy(), text


@pytest.mark.parametrize(
    ("text", "symbols"),
    [
        ("It’s TWO", "@IH1@T@S @T@UW1."),
        ("2 zorbs!", "@T@UW1 zorbs!"),
        ("'a' -- b (c) d-e?!", "a, b, c, d e?"),
        ("  ... *** ", ""),
    ],
)
def test_tokenizer(text, symbols):
    assert spell(text) == symbols


def test_unreadable_characters_are_named():
    assert [c.decode() for c in TOKENIZER(b"a \xe4\xbd\xa0 \xff b").unreadable.numpy()] == ["你", "\ufffd"]


def test_training_mixes_letters_in_and_stays_within_the_longest():
    text, seeds = "it's two", [tf.constant([seed, 0], tf.int64) for seed in range(30)]
    assert len({spell(text, letter_share=0.5, seed=seed) for seed in seeds}) == 4
    assert max(len(TOKENIZER(text, 0.5, seed).ids) for seed in seeds) == TOKENIZER.longest(text)


def test_another_language_keeps_its_letters_and_gets_no_english_numbers():
    text = normalize("Scho\u0308n, schon 4", "de")
    symbols = make_symbols("de", [text], phonemes=False)
    assert spell(text, WordTokenizer(symbols, "de", {}), symbols) == "schön, schon 4."


def test_every_phoneme_of_the_dictionary_is_a_symbol():
    used = {phoneme for sounds in parse_lexicon(CMUDICT.read_bytes()).values() for phoneme in sounds.split()}
    assert used == set(PHONEMES)


def test_splitting_drops_nothing_and_bounds_each_piece():
    assert split_sentences('J. Smith left. "Why?" No idea') == ["J. Smith left.", '"Why?"', "No idea"]
    generator = random.Random(1)
    for _ in range(100):
        text = " ".join(generator.choices(["word", "pause,", "end.", "x" * 200], [60, 3, 1, 1], k=150))
        pieces = split_sentences(text)
        assert "".join(pieces).replace(" ", "") == text.replace(" ", "")
        assert max(map(len, pieces)) <= MAX_PIECE_CHARACTERS
