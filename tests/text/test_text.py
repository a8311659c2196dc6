"""From normalised text to symbol ids, in Python, in training and in a SavedModel."""

import random
import string
import unicodedata

import pytest
import tensorflow as tf

from tests.text.english import CONFIG, FRONT_END, parse
from tf_tts.export.nvidia_tokenizer import NvidiaTokenizer
from tf_tts.export.tokenizer import WordTokenizer
from tf_tts.text.config import TextConfig
from tf_tts.text.front_end import TextFrontEnd
from tf_tts.text.language import Token
from tf_tts.text.languages import language_for
from tf_tts.text.lexicon import CMUDICT, parse_lexicon
from tf_tts.text.normalize import normalize
from tf_tts.text.pronunciation import Pronouncer
from tf_tts.text.rules import word_forms
from tf_tts.text.settings import TextSettings
from tf_tts.text.symbols import NVIDIA_SYMBOLS, PHONEMES, alphabet_of, make_symbols
from tf_tts.training.tasks.mixed_symbols import MixedSymbols

SYMBOLS = make_symbols(string.ascii_lowercase, PHONEMES)
TOKENIZER = WordTokenizer(SYMBOLS, language_for("en").character_forms(SYMBOLS), {"it's": "IH1 T S", "two": "T UW1"})


def spell(text, tokenizer=TOKENIZER, symbols=SYMBOLS):
    return "".join(symbols[index] for index in tokenizer(text).ids).removesuffix("<end>")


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
    text = normalize("Scho\u0308n, schon 4", "sv")
    symbols = make_symbols(alphabet_of([text]))
    assert spell(text, WordTokenizer(symbols, word_forms(symbols), {}), symbols) == "schön, schon."
    assert WordTokenizer(symbols, word_forms(symbols), {})(text).unreadable.numpy().tolist() == [b"4"]


@pytest.mark.parametrize(("language", "text"), [("ru", "Ёж и йод."), ("hi", "हिंदी बोलो."), ("el", "ΟΔΟΣ ή.")])
def test_other_scripts_lose_no_marks(language, text):
    normalized = normalize(unicodedata.normalize("NFD", text), language)
    symbols = make_symbols(alphabet_of([normalized]))
    assert spell(normalized, WordTokenizer(symbols, word_forms(symbols), {}), symbols) == text.lower()


def test_every_phoneme_of_the_dictionary_is_a_symbol():
    used = {phoneme for sounds in parse_lexicon(CMUDICT.read_bytes()).values() for phoneme in sounds.split()}
    assert used == set(PHONEMES)


@pytest.mark.parametrize("style", ["native", "nvidia", "swedish"])
def test_the_front_end_training_and_a_saved_model_give_the_same_ids(style):
    if style == "nvidia":
        config = TextConfig(TextSettings(units="letters", style=style), "en", NVIDIA_SYMBOLS, b"")
        graph = NvidiaTokenizer(config.symbols)
    else:
        english = style == "native"
        symbols = make_symbols(string.ascii_lowercase if english else "abctöσςß", PHONEMES if english else ())
        config = TextConfig(
            TextSettings(), "en" if english else "sv", symbols, b"", {"a't": "AE1 T"} if english else {}
        )
        graph = WordTokenizer(config.symbols, config.character_forms, config.dictionary)
    front_end, pronounce = TextFrontEnd(config), Pronouncer(config)
    graph = tf.function(graph.__call__, [tf.TensorSpec([], tf.string)], autograph=False)
    pieces, chance = [*"abctAÖΣ7 ''--.,!?;:()\"—…’“你$_\n", "a't", "{K AE1 T}", "{AH}", "{x}", " "], random.Random(0)
    pieces = [piece for piece in pieces if (piece, style) != ("7", "swedish")]  # which only Python spells
    texts = ["".join(chance.choices(pieces, k=chance.randint(0, 12))) for _ in range(400)]
    training = MixedSymbols(config, texts)
    for text in texts:
        (ids, unreadable, spoken), ours = (part.numpy() for part in graph(text)), front_end.ids(text)
        assert ours.tolist() == ids.tolist() == training(tf.constant(text), None).numpy().tolist(), text
        _, left_out = pronounce(text)
        assert left_out == [character.decode() for character in unreadable], text
        assert bool(front_end.sounds_in(ours)) == spoken, text


def test_training_and_a_saved_models_client_get_the_whole_reading():
    text = 'Dr. Okonkwo\'s dogs read 1½ pages yesterday, and I want to read the record. Hmm, is it "live"?'
    segments, graph = parse(text).segments, WordTokenizer(CONFIG.symbols, CONFIG.character_forms, {})
    training = MixedSymbols(CONFIG, [segment.text for segment in segments])
    assert " ".join(segment.text for segment in segments) == normalize(text)  # which is what `prepare` stores
    for segment in segments:
        assert training(tf.constant(segment.text), None).numpy().tolist() == segment.ids.tolist()
        assert graph(FRONT_END.symbols(segment)).ids.numpy().tolist() == segment.ids.tolist()
