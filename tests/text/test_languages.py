"""What each language decides for a new voice and its corpus."""

import pytest

from tf_tts import UserError
from tf_tts.text.languages import language_for
from tf_tts.text.settings import TextSettings


@pytest.mark.parametrize(
    ("tag", "style", "units"),
    [("en_GB", "native", "phonemes"), ("en", "nvidia", "letters"), ("xx", "native", "letters")],
)
def test_the_language_chooses_the_units(tag, style, units):
    assert language_for(tag, style).resolve(TextSettings(style=style)).units == units


@pytest.mark.parametrize("settings", [TextSettings(style="nvidia"), TextSettings(units="phonemes")])
def test_what_only_english_has_is_refused(settings):
    with pytest.raises(UserError, match="needs English, and the data has --language=de"):
        language_for("de", settings.style).resolve(settings)


def test_only_english_drops_accents_and_refuses_other_scripts():
    english, german = language_for("en"), language_for("de")
    assert english.drops_accents_of("Schön") and not german.drops_accents_of("Schön")
    assert (english.unreadable_characters("ж%"), german.unreadable_characters("ж%4")) == (["ж", "%"], ["%"])
    german.check_letters("ёж")
    with pytest.raises(UserError, match="not in English letters"):
        english.check_letters("ёж")
