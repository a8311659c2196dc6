import csv
import string

import pytest

from tests.support import default_voice
from tf_tts import load_voice
from tf_tts.text.characters import _TABLE, characters_of
from tf_tts.text.languages import language_for

CODES = ("en", "es", "fr", "it", "pt", "de")


@pytest.mark.parametrize(
    ("tag", "character", "name"),
    [
        ("en-US", "?", "question mark"),
        ("en-GB", " ", "space"),
        ("en", "7", "seven"),
        ("en", "٣", "three"),
        ("en", "E\u0301", "capital E acute"),
        ("en", "ł", "letter L with stroke"),
        ("en", "λ", "lambda"),
        ("en", "👍🏽", "thumbs up sign"),
        ("en", "👩\u200d🚀", "woman rocket"),
        ("en", "🇩🇪", "flag D E"),
        ("en", "\ue001", "U plus E zero zero one"),
        ("es-MX", "Ñ", "eñe mayúscula"),
        ("es", "y", "i griega"),
        ("fr", "ç", "cé cédille"),
        ("it", "@", "chiocciola"),
        ("pt-BR", "ã", "á com til"),
        ("de", "Ä", "großes äh"),
        ("nl", "b", "b"),
    ],
)
def test_a_character_has_its_languages_name(tag, character, name):
    assert characters_of(character) == [character]
    assert language_for(tag).character_names.name(character, capitals=True) == name


def test_the_table_has_no_gaps_but_for_one_languages_own_letters():
    with _TABLE.open(encoding="utf-8") as file:
        rows = list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    assert {len(row) for row in rows} == {1 + len(CODES)}
    assert [row[0] for row in rows if not all(row)] == list("ñäöü")


@pytest.mark.parametrize("code", CODES)
def test_no_two_keys_of_a_keyboard_sound_alike(code, install):
    if code != "en":
        install(code)
    voice, names = load_voice(language=code), language_for(code).character_names
    keys = f"{string.ascii_lowercase}{string.digits}{string.punctuation} "
    assert len({tuple(voice.pronounce(f"{names.name(key)}.")) for key in keys}) == len(keys)


def test_say_as_spells_with_the_same_names(install):
    install("es")
    text = '<speak><say-as interpret-as="characters">ay?</say-as></speak>'
    assert default_voice().pronounce(text) == ["{EY1} {W AY1} {K W EH1 S CH AH0 N} {M AA1 R K}."]
    spanish = load_voice(language="es")
    assert spanish.pronounce(text) == spanish.pronounce("a i griega cierre de interrogación")
