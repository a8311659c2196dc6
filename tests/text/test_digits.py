"""Numbers in languages other than English."""

import sys

import pytest

from tests.support import require_modules
from tests.text.english import parse, sentences
from tf_tts import UserError
from tf_tts.text import digits
from tf_tts.text.config import TextConfig
from tf_tts.text.front_end import TextFrontEnd
from tf_tts.text.languages import language_for
from tf_tts.text.settings import TextSettings
from tf_tts.text.symbols import make_symbols

GERMAN = TextConfig(TextSettings(units="letters"), "de", make_symbols("abcdefghiklmnorstuvwzöüß"), b"")


@pytest.mark.parametrize(
    ("language", "written", "spoken"),
    [
        ("de", "-3,05 und 1.200", "minus drei Komma null fünf und eintausendzweihundert"),
        ("de-AT", "1,250 oder 007", "eins Komma zwei fünf null oder null null sieben"),
        ("fr", "12 000 ans", "douze mille ans"),
        ("ru", "3,5", "три, пять"),
        ("hi", "२१", "इक्कीस"),
    ],
)
def test_digits_are_spelled_in_the_language(language, written, spoken):
    require_modules("unicode_rbnf")
    assert language_for(language).spell_digits(written) == spoken


def test_training_and_speaking_spell_alike():
    require_modules("unicode_rbnf")
    front_end = TextFrontEnd(GERMAN)
    (segment,) = parse("Schon 21 Tage.", front_end).segments
    assert (
        segment.ids.tolist()
        == front_end.ids("Schon 21 Tage.").tolist()
        == front_end.ids("Schon einundzwanzig Tage.").tolist()
    )
    assert [span.written for span in front_end.spans(segment)] == ["Schon", "21", "Tage."]
    with pytest.raises(UserError, match="Cannot spell 3 for --language=xx. Write it in words"):
        language_for("xx").spell_digits("3")


def test_without_the_extra_only_digits_are_refused(monkeypatch):
    monkeypatch.setitem(sys.modules, "unicode_rbnf", None)
    digits._engine.cache_clear()
    monkeypatch.setattr(digits, "can_spell", lambda _: False)
    assert sentences("Schon gut.", TextFrontEnd(GERMAN)) == ["Schon gut."]
    with pytest.raises(UserError, match=r"pip install .*\[numbers\]"):
        parse("Schon 3.", TextFrontEnd(GERMAN))
