import random
import re
import string
import unicodedata

import pytest
import tensorflow as tf

from tests.support import SHARED, needs_shared
from tf_tts.export.nvidia_tokenizer import NvidiaTokenizer
from tf_tts.export.tokenizer import WordTokenizer
from tf_tts.text.config import TextConfig
from tf_tts.text.front_end import TextFrontEnd
from tf_tts.text.lexicon import CMUDICT, parse_lexicon
from tf_tts.text.normalize import normalize
from tf_tts.text.pronunciation import Pronouncer, Token
from tf_tts.text.sentences import MAX_PIECE_CHARACTERS, split_sentences
from tf_tts.text.settings import TextSettings
from tf_tts.text.symbols import NVIDIA_SYMBOLS, PHONEMES, alphabet_of, make_symbols
from tf_tts.training.tasks.mixed_symbols import MixedSymbols

SYMBOLS = make_symbols(string.ascii_lowercase, phonemes=True)
TOKENIZER = WordTokenizer(SYMBOLS, "en", {"it's": "IH1 T S", "two": "T UW1"})


def spell(text, tokenizer=TOKENIZER, symbols=SYMBOLS):
    return "".join(symbols[index] for index in tokenizer(text).ids).removesuffix("<end>")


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
        ("NASA and the FBI", "NASA and the F B I"),
        ("The CIA's two GPUs. STOP, DON'T!", "The C I ay's two G P U's. STOP, DON'T!"),
        ("LET US GO", "LET US GO"),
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
        ("{T AH0 M AA1 T OW2}, a {AH B}", "@T@AH0@M@AA1@T@OW2, a @AH0@B."),
    ],
)
def test_tokenizer(text, symbols):
    assert spell(text) == symbols


def test_unreadable_characters_are_named():
    assert [c.decode() for c in TOKENIZER(b"a \xe4\xbd\xa0 \xff b").unreadable.numpy()] == ["你", "\ufffd"]


def test_training_mixes_letters_in_and_stays_within_the_longest():
    config = TextConfig(TextSettings(letter_share=0.5), "en", SYMBOLS, b"", {"it's": "IH1 T S", "two": "T UW1"})
    text = "it's two {AH0} zorbs"
    mixed = MixedSymbols(config, [text])
    drawn = {tuple(mixed(tf.constant(text), tf.constant([seed, 0], tf.int64)).numpy()) for seed in range(30)}
    assert {"".join(SYMBOLS[index] for index in ids) for ids in drawn} == {
        f"{first} {second} @AH0 zorbs.<end>" for first in ("it's", "@IH1@T@S") for second in ("two", "@T@UW1")
    }
    assert max(map(len, drawn)) == mixed.longest[text]


def test_pronunciations_come_before_symbol_ids():
    tokens, _ = Pronouncer(TextConfig(TextSettings(), "en", SYMBOLS, b"", {"two": "T UW1"}))("Two zorbs, {AH0}")
    assert [token for token in tokens if any(token)] == [
        Token("two", ("T", "UW1")), Token(" "), Token("zorbs"), Token(", "), Token("", ("AH0",)), Token("."),
    ]  # fmt: skip


def test_another_language_keeps_its_letters_and_gets_no_english_numbers():
    text = normalize("Scho\u0308n, schon 4", "de")
    symbols = make_symbols(alphabet_of([text]), phonemes=False)
    assert spell(text, WordTokenizer(symbols, "de", {}), symbols) == "schön, schon."
    assert WordTokenizer(symbols, "de", {})(text).unreadable.numpy().tolist() == [b"4"]


@pytest.mark.parametrize(("language", "text"), [("ru", "Ёж и йод."), ("hi", "हिंदी बोलो."), ("el", "ΟΔΟΣ ή.")])
def test_other_scripts_lose_no_marks(language, text):
    normalized = normalize(unicodedata.normalize("NFD", text), language)
    symbols = make_symbols(alphabet_of([normalized]), phonemes=False)
    assert spell(normalized, WordTokenizer(symbols, language, {}), symbols) == text.lower()


@needs_shared
def test_numbers_are_read_as_lj_speech_reads_them():
    lines = (SHARED / "ljspeech/all_transcripts.csv").read_text(encoding="utf-8").splitlines()
    pairs = [line.split("|")[1:] for line in lines if re.search(r"\d", line.split("|")[1])]
    same = [len({re.sub("[^a-z]", "", normalize(text).lower()) for text in pair}) == 1 for pair in pairs]
    assert len(same) == 1489 and sum(same) >= 0.9 * len(same)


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


@pytest.mark.parametrize("style", ["native", "nvidia", "german"])
def test_the_front_end_training_and_a_saved_model_give_the_same_ids(style):
    if style == "nvidia":
        config = TextConfig(TextSettings(units="letters", style=style), "en", NVIDIA_SYMBOLS, b"")
        graph = NvidiaTokenizer(config.symbols)
    else:
        english = style == "native"
        symbols = make_symbols(string.ascii_lowercase if english else "abctöσςß", phonemes=english)
        config = TextConfig(
            TextSettings(), "en" if english else "de", symbols, b"", {"a't": "AE1 T"} if english else {}
        )
        graph = WordTokenizer(config.symbols, config.language, config.dictionary)
    front_end, pronounce = TextFrontEnd(config), Pronouncer(config)
    graph = tf.function(graph.__call__, [tf.TensorSpec([], tf.string)], autograph=False)
    pieces, chance = [*"abctAÖΣ7 ''--.,!?;:()\"—…’“你$_\n", "a't", "{K AE1 T}", "{AH}", "{x}", " "], random.Random(0)
    texts = ["".join(chance.choices(pieces, k=chance.randint(0, 12))) for _ in range(400)]
    training = MixedSymbols(config, texts)
    for text in texts:
        (ids, unreadable, spoken), ours = (part.numpy() for part in graph(text)), front_end.ids(text)
        assert ours.tolist() == ids.tolist() == training(tf.constant(text), None).numpy().tolist(), text
        assert pronounce(text).unreadable == [character.decode() for character in unreadable], text
        assert bool(front_end.sounds_in(ours)) == spoken, text
