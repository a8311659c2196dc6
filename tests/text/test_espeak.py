"""espeak-ng's phonemes, and those of them that a voice never heard."""

import shutil
import string
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import finish, python_without, require_modules
from tests.text.english import parse
from tf_tts import UserError
from tf_tts.text.articulation import LETTERS
from tf_tts.text.config import TextConfig
from tf_tts.text.espeak import to_ipa
from tf_tts.text.front_end import TextFrontEnd
from tf_tts.text.nearest_sounds import nearest_sounds
from tf_tts.text.settings import TextSettings
from tf_tts.text.symbols import alphabet_of, make_symbols


@pytest.fixture(autouse=True)
def extra():
    require_modules("espeakng_loader")


def front_end_of(language, sounds):
    return TextFrontEnd(TextConfig(TextSettings(units="espeak"), language, make_symbols(sounds), b""))


def test_a_tag_chooses_its_region_or_else_its_language():
    assert [to_ipa("cielo", tag)[0] for tag in ("es", "es_ES", "es-MX")] == ["θ", "θ", "s"]
    assert to_ipa("water", "en") == to_ipa("water", "en-US") != to_ipa("water", "en-GB")
    with pytest.raises(UserError, match="has no --language=qq"):
        to_ipa("a", "qq")


def test_signs_are_not_commands_and_do_not_cut_the_text_short():
    assert to_ipa("ja\0 *ja* [[ja]] \x01ja", "de").split() == ["jˈɑː"] * 4


def test_threads_of_several_languages_do_not_mix():
    work = [("Guten Tag", "de"), ("Bonjour", "fr")] * 200
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda each: to_ipa(*each), work)) == [to_ipa(*each) for each in work]


def test_it_works_from_a_long_path(tmp_path):
    import espeakng_loader

    shutil.copytree(espeakng_loader.__path__[0], (site := tmp_path / ("x" * 200)) / "espeakng_loader")
    code = "sys.path.insert(0, sys.argv[1]); from tf_tts.text.espeak import to_ipa; print(ascii(to_ipa('ja', 'de')))"
    assert finish(python_without([], code, site)).strip() == ascii("jˈɑː")


def test_a_sound_that_a_voice_never_heard_is_said_as_the_nearest():
    front_end = front_end_of("nl", alphabet_of([to_ipa("oranje nee", "nl")]) - {"ɲ"})
    parsed = parse("oranje", front_end)
    assert not parsed.unreadable and front_end.symbols(parsed.segments[0]) == to_ipa("oranje.", "nl").replace("ɲ", "n")


def test_every_sound_has_a_nearest_of_its_own_kind():
    forms = nearest_sounds([*string.ascii_lowercase.replace("g", "ɡ")])
    assert LETTERS - set(string.ascii_lowercase) - {"ɡ"} <= {letter for letter, form in forms.items() if form}
    assert [forms[each] for each in "ŋɱɾʁɫβɔɛʊɪ"] == [*"nmrrlboeui"]


def test_each_word_has_its_own_sounds_where_they_change_in_a_sentence():
    text = "Les amis ont vu six enfants aux anges et deux autres hommes"
    front_end = front_end_of("fr", alphabet_of([ipa := to_ipa(text, "fr")]))
    (segment,) = parse(text, front_end).segments
    symbols, spans = front_end.symbols(segment), front_end.spans(segment)
    assert [span.written for span in spans] == text.split()
    assert [symbols[span.first : span.last + 1] for span in spans] == [
        each.replace("-", " ").strip(" ˈˌ") for each in ipa.split()
    ]


def test_emoji_and_other_scripts_are_reported_and_not_described():
    front_end = front_end_of("de", alphabet_of([to_ipa("Ja", "de")]))
    parsed = parse("Ja ✅ ズ д.", front_end)
    assert parsed.unreadable == "д ✅ ズ" and front_end.symbols(parsed.segments[0]) == "jˈɑː."
