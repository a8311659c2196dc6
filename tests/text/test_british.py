"""British pronunciations, and which voices get them."""

import dataclasses
import random
import re

import pytest

from tests.text.english import CONFIG, FRONT_END, sounds
from tf_tts.text.english import british
from tf_tts.text.front_end import TextFrontEnd
from tf_tts.text.languages import language_for
from tf_tts.text.lexicon import cmu_dictionary
from tf_tts.text.user_lexicon.arpabet_lines import PHONEMES


def config_for(tag):
    return dataclasses.replace(CONFIG, language=tag, symbols=language_for(tag).symbols(CONFIG.settings, []))


BRITISH = TextFrontEnd(config_for("en-GB"))
SAID = {
    "car": "K AA1",
    "water": "W AO1 T AH0",
    "bird": "B ER1 D",
    "here": "HH IH1 AH0",
    "chair": "CH EH1 AH0",
    "carry": "K AE1 R IY0",
    "hot": "HH OH1 T",
    "watch": "W OH1 CH",
    "father": "F AA1 DH AH0",
    "bath": "B AA1 TH",
    "dancing": "D AA1 N S IH0 NG",
    "can't": "K AA1 N T",
    "cat": "K AE1 T",
    "new": "N Y UW1",
    "tomatoes": "T AH0 M AA1 T OW0 Z",
    "schedule": "SH EH1 D Y UW0 L",
    "Z": "Z EH1 D",
    "blorter": "B L AO1 T AH0",  # which no dictionary has
}


@pytest.mark.parametrize("word", SAID)
def test_a_word(word):
    assert sounds(word, BRITISH) == f"{{{SAID[word]}}}."


def test_homographs_keep_their_readings():
    assert sounds("They record a record.", BRITISH) == "{DH EY1} {R IH0 K AO1 D} {AH0} {R EH1 K AH0 D}."


def test_r_comes_only_before_a_vowel_and_every_sound_is_one_that_voices_have():
    words = random.Random(0).sample(sorted(cmu_dictionary()), 3000)
    for said in [*(british.by_rule(word, cmu_dictionary()[word]) for word in words), *british.exceptions().values()]:
        assert set(said.split()) <= set(PHONEMES), said
    for word in words:
        assert not re.search(r"\d R\b(?! [AEIOU])", british.by_rule(word, cmu_dictionary()[word])), word


def test_a_users_pronunciations_stay_as_they_were_given():
    own = TextFrontEnd(dataclasses.replace(config_for("en_gb"), pronunciations={"car": "K AA1 R"}))
    assert sounds("car {F AA1 R} far", own) == "{K AA1 R} {F AA1 R} {F AA1}."


def test_a_voice_that_learned_american_sounds_keeps_them_whatever_its_tag():
    assert sounds("hot water", TextFrontEnd(dataclasses.replace(CONFIG, language="en-GB"))) == sounds("hot water")
    assert sounds("{HH OH1 T}", FRONT_END) == sounds("hot")
