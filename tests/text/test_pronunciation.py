"""Homographs, and words outside the dictionary."""

import hashlib
import random
import re

import numpy as np
import pytest

from tests.support import SHARED, needs_shared
from tests.text.english import CONFIG, FRONT_END, parse, sounds
from tf_tts.text import homographs, lstm
from tf_tts.text.analogies import Analogies
from tf_tts.text.letter_to_sound import LETTERS, WordKind, letter_to_sound
from tf_tts.text.lexicon import cmu_dictionary, corrections
from tf_tts.text.rare_words import RareWords, packed
from tf_tts.text.symbols import PHONEMES
from tools.bench import unknown_words
from tools.build import homograph_data


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("I read it yesterday. I like to read.", ["R EH1 D", "R IY1 D"]),
        ("They live near a live wire.", ["L IH1 V", "L AY1 V"]),
        ("The wind blew as I began to wind the clock.", ["W IH1 N D", "W AY1 N D"]),
        ("The wind's howl woke me.", ["W IH1 N D Z"]),
        ("We want to record a record.", ["R IH0 K AO1 R D", "R EH1 K ER0 D"]),
        ("She records the records.", ["R IH0 K AO1 R D Z", "R EH1 K ER0 D Z"]),
        ("Please update me on the update.", ["AH0 P D EY1 T", "AH1 P D EY2 T"]),
        ("I used to sing. She used a knife.", ["Y UW1 S T", "Y UW1 Z D"]),
        ("Tears ran down his face. He tears the paper up.", ["T IH1 R Z", "T EH1 R Z"]),
    ],
)
def test_a_homograph_goes_by_its_sentence(text, readings):
    assert [said for said in re.findall(r"\{(.*?)\}", sounds(text)) if said in readings] == readings


def is_said_rightly(example):
    """Through the whole front end, by the homograph's place among the sentence's words."""
    word = re.match("[A-Za-z]+", example.text[example.start :])[0].lower()
    (right,) = (reading.phonemes for reading in homographs.readings()[word] if reading.name == example.reading)
    earlier = len(re.findall(rf"(?i)(?<![a-z]){word}(?![a-z])", example.text[: example.start]))
    choices = [reading.phonemes for reading in homographs.readings()[word]]
    said = [each for each in re.findall(r"\{(.*?)\}", sounds(example.text)) if each in choices]
    return said[earlier : earlier + 1] == [right]


@pytest.mark.parametrize(
    ("read", "least"),
    [
        pytest.param(lambda: homograph_data.wikipedia(SHARED / "homographs"), 0.95, marks=needs_shared, id="Wikipedia"),
        pytest.param(homograph_data.everyday, 0.93, id="everyday"),
    ],
)
def test_held_out_homographs(read, least):
    right = [is_said_rightly(example) for example in read() if example.held_out]
    print(f"{np.mean(right):.1%} of {len(right)}")
    assert len(right) > 600 and np.mean(right) >= least


@pytest.mark.parametrize(
    ("word", "phonemes"),
    [
        ("zebra's", "Z IY1 B R AH0 Z"),
        ("teapot's", "T IY1 P AA2 T S"),
        ("ostrich's", "AO1 S T R IH0 CH IH0 Z"),
        ("FBI's", "EH1 F B IY1 AY1 Z"),
        ("teapot'll", "T IY1 P AA2 T AH0 L"),
        ("unfriended", "AH2 N F R EH1 N D IH0 D"),
        ("grumpiest", "G R AH1 M P IY0 IH0 S T"),
        ("skateboarded", "S K EY1 T B AO2 R D IH0 D"),
        ("bikeshed", "B AY1 K SH EH2 D"),
        ("snowglobes", "S N OW1 G L OW2 B Z"),
        ("getUserName", "G EH1 T Y UW1 Z ER0 N EY1 M"),
        ("goood", "G UH1 D"),
        ("npm", "EH1 N P IY1 EH1 M"),
        ("Hagrid's", "HH AE1 G R IH0 D Z"),
        ("mown", "M OW1 N"),
        ("astern", "AH0 S T ER1 N"),
        ("athirst", "AH0 TH ER1 S T"),
        ("tolerably", "T AA1 L ER0 AH0 B L IY0"),
        ("betrothal", "B IH0 T R OW1 DH AH0 L"),
        ("betrothals", "B IH0 T R OW1 DH AH0 L Z"),
        ("gazetteer", "G AE2 Z IH0 T IH1 R"),
        ("harpooneer", "HH AA2 R P UW0 N IH1 R"),
        ("harpooneers", "HH AA2 R P UW0 N IH1 R Z"),
    ],
)
def test_a_word_outside_the_dictionary(word, phonemes):
    assert word.lower() not in cmu_dictionary() or word == "FBI's"
    assert re.sub("[{}.]", "", sounds(word)) == phonemes


def test_guesses_at_held_out_words():
    words, (model, guess) = unknown_words.held_out_words()[::3], unknown_words.without_held_out_words()
    plain, stressed = unknown_words.shares_right(guess, words)
    assert len(words) > 1500 and plain >= 0.72 and stressed >= 0.66
    guesses = {word: model(word) for word in words}
    assert unknown_words.shares_right(guesses.__getitem__, words)[0] >= 0.7
    assert np.mean([each.count("1") == 1 for each in guesses.values()]) > 0.98


def test_any_letters_get_a_voices_phonemes():
    chance = random.Random(0)
    for _ in range(100):
        word = "a" + "".join(chance.choices(LETTERS, k=chance.randrange(30)))
        assert set(letter_to_sound()(word, chance.choice(list(WordKind))).split()) <= set(PHONEMES)


def test_a_words_own_family_is_no_analogy_for_it():
    def labels_of(word):
        return [LETTERS.index(letter) + 1 for letter in word]

    others = ["bolt", "colon", "cold", "jolt"]
    found = Analogies(others, labels_of)("colt")
    assert found.any()
    np.testing.assert_array_equal(Analogies([*others, "colt", "colts", "colt's"], labels_of)("colt"), found)


def test_the_list_of_rare_words_finds_its_own_and_no_others():
    chance = random.Random(0)
    words = sorted({"".join(chance.choices("abc", k=chance.randint(1, 5))) for _ in range(400)})
    entries = {word: " ".join(chance.choices(PHONEMES, k=3)) for word in chance.sample(words, 100)}
    listed = RareWords(packed(entries))
    for word in ["", *words, "z"]:
        assert listed.get(word) == entries.get(word, "")


def test_a_homographs_length_does_not_move_the_words_after_it():
    (segment,) = parse("A learned man learned it.").segments
    assert [span.last - span.first + 1 for span in FRONT_END.spans(segment)] == [1, 5, 3, 4, 2]


def test_the_data_is_small_and_in_the_voices_phonemes():
    tables = [*corrections().values(), *(each.phonemes for row in homographs.readings().values() for each in row)]
    assert set(" ".join(tables).split()) <= set(PHONEMES)
    assert sum(path.stat().st_size for path in lstm.DATA.iterdir()) < 3_800_000
    # Stored voices name this very file by its id. Mend a word in data/corrections.tsv instead.
    assert hashlib.sha256(CONFIG.lexicon).hexdigest()[:12] == "4001b9eb8102"
