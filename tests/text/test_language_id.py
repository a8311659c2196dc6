"""Text that is not in the voice's language. The examples are model-written and model-labelled."""

import dataclasses
import random
import string

import pytest

from tests.support import ROOT, bundled_voice, run
from tests.text.english import CONFIG, FRONT_END, parse
from tf_tts import load_document
from tf_tts.text.config import TextConfig
from tf_tts.text.documents.form import Paragraph, TextSpan
from tf_tts.text.front_end import TextFrontEnd
from tf_tts.text.settings import TextSettings
from tf_tts.text.symbols import alphabet_of, make_symbols

GREETING = "Guten Tag, wie geht es Ihnen?"
ENGLISH = "The washing is done, and you can take it out now."
SENTENCES = {
    "de": ("German", "Ich habe heute keine Zeit, aber wir können uns morgen sehen."),
    "fr": ("French", "Je ne sais pas où il est, mais nous avons le temps."),
    "es": ("Spanish", "Hoy no tengo tiempo, pero mañana puedo ver a mi amigo."),
    "pt": ("Portuguese", "Hoje não tenho tempo, mas amanhã posso falar com você."),
    "it": ("Italian", "Oggi non ho tempo, ma domani posso essere a casa."),
    "nl": ("Dutch", "Ik heb vandaag geen tijd, maar morgen kan ik bij jullie komen."),
    "sv": ("Swedish", "Jag har inte tid idag, och jag vet inte när hon kommer."),
    "pl": ("Polish", "Dzisiaj nie mam czasu, ale jutro będzie bardzo dobrze."),
    "tr": ("Turkish", "Bugün hiç zaman yok, ama yarın senin için çok iyi bir gün."),
}
NAMES = "Ludwig van Beethoven|Rio de Janeiro|Søren Ørsted|Ondřej Nový|La Paz|Des Moines|Łódź|Nguyễn Văn An|Al Qusayr"
LOANS = "chili con carne|crème brûlée|café au lait|banh mi|pico de gallo|déjà vu|kubectl|llvm-ar|su|metoprolol"


def warning(text, language="en", letters=None):
    """By default, a voice in another language knows every letter of the text."""
    symbols = make_symbols(letters or alphabet_of([text]))
    config = TextConfig(TextSettings(units="letters"), language, symbols, b"")
    front_end = FRONT_END if language == "en" else TextFrontEnd(config)
    return front_end.read([Paragraph((TextSpan(text),))], split=True, date_order="mdy").other_language


@pytest.mark.parametrize("code", SENTENCES)
def test_a_language_is_named_to_every_voice_but_its_own(code):
    name, text = SENTENCES[code]
    for voice in ("en", "en-GB", *SENTENCES):
        said = warning(text, voice, string.ascii_lowercase if voice == "en-GB" else None)
        assert not said if voice == code else f"in {name}," in said and f"--language={code} " in said
    assert f"in English, but this voice speaks {name}" in warning(ENGLISH, f"{code}_XX")


@pytest.mark.parametrize(
    "text",
    [
        GREETING.upper(),
        GREETING.title(),
        "Guten Morgen!",
        "Hola, ¿cómo estás?",
        "Je t’aime.",
        "La lavadora ha terminado.",
        "Vakar vakare lijo, bet šiandien šviečia saulė.",
        "Сегодня 5 марта.",
        "今日は3月5日です。",
    ],
)
def test_short_text_unlisted_languages_and_other_scripts_are_noticed(text):
    assert warning(text).startswith("The text seems to be in ")


@pytest.mark.parametrize(
    "text",
    [
        "Die, monster, die!",
        "It was a de facto coup d'état.",
        "Now playing: La Vie en Rose.",
        f'He said "{GREETING}" and then he left the room.',
        "Add pico de gallo, queso fresco and salsa verde.",
        "Real Madrid 2, Atlético de Madrid 1.",
        "Call 李明 today.",
        "for el in des: su = os.dup(el)",
        "tar -c -v -f les.tar --si",
        "'Twas brillig, and the slithy toves did gyre and gimble in the wabe.",
        "Do re mi fa sol la ti do.",
    ],
)
def test_english_with_names_loans_or_code_is_not(text):
    assert not warning(text)


def test_no_list_of_names_or_loans_is_and_no_line_of_our_prompts():
    chance, items = random.Random(0), f"{NAMES}|{LOANS}".split("|")
    lists = [chance.choice([", ", "; "]).join(chance.sample(items, chance.randint(3, 9))) for _ in range(100)]
    prompts = (ROOT / "tools/build/quickstart_prompts.txt").read_text(encoding="utf-8").splitlines()
    assert not [text for text in (*lists, *prompts, *NAMES.split("|")) if warning(text)]


def test_a_long_passage_is_noticed_among_english():
    around, passage = f"{ENGLISH} " * 10, f"{SENTENCES['de'][1]} "
    assert not warning(around + passage + around)
    assert warning(around + passage * 2 + around).startswith("Some of the text seems to be in German")


def test_a_voice_whose_language_has_no_list_notices_only_english_and_other_scripts():
    assert not [text for _, text in SENTENCES.values() if warning(text, "gl")]
    assert "in English, but this voice speaks the language gl " in warning(ENGLISH, "gl")
    assert warning("Καλημέρα σε όλους, Ana.", "gl", string.ascii_lowercase)
    assert not warning("Jeg har ikke tid i dag, men jeg vil gerne have noget af det.", "nb")


def test_words_that_were_given_their_sounds_do_not_count():
    sounds = {"guten tag": "G UW1 T AH0 N T AA1 K", "wie geht es ihnen": "V IY1 G EY1 T EH1 S IY1 N AH0 N"}
    assert not parse(GREETING, TextFrontEnd(dataclasses.replace(CONFIG, pronunciations=sounds))).other_language


def test_the_command_warns_and_speaks(tmp_path, caplog):
    run("synthesize", f"--text={GREETING}", f"--output={tmp_path}/tag.wav")
    assert caplog.text.count("seems to be in German") == 1 and (tmp_path / "tag.wav").stat().st_size > 10_000


def test_the_library_warns_once_for_a_document(tmp_path, caplog):
    (tmp_path / "book.md").write_text(f"# Eins\n\n{GREETING}\n\n# Zwei\n\n{GREETING}\n")
    document = load_document(tmp_path / "book.md")
    bundled_voice("litert").synthesize(document)
    assert len(document.chapters) == 2 and caplog.text.count("seems to be in German") == 1
