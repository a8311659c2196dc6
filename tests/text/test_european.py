"""Written forms in Spanish, French, Italian, Portuguese and German.

The rows in `written_forms/` are model-written and model-labelled, without sight of the rules: a kind, a sentence, and
the readings of which it must hold one. The rules were never fitted to the `unseen` files.
"""

import random
import re
from pathlib import Path

import pytest

from tests.support import finish, python_without, require_modules
from tf_tts.text.config import TextConfig
from tf_tts.text.languages import language_for
from tf_tts.text.normalize import normalize
from tf_tts.text.settings import TextSettings
from tf_tts.text.spans import RuleOptions, spoken_text

FORMS = Path(__file__).with_name("written_forms")
TAGS = ("es-ES", "fr-FR", "it-IT", "pt-BR", "de-DE")


@pytest.fixture(autouse=True)
def extras():
    require_modules("babel", "unicode_rbnf", "espeakng_loader")


def letters_of(text):
    return re.sub(r"[\W_]", "", text.lower())


def misread(tag, part):
    rows = [line.split("\t") for line in (FORMS / f"{tag[:2]}_{part}.tsv").read_text("utf-8").splitlines()]
    said = [(text, normalize(text, tag), readings.split("|")) for _, text, readings in rows]
    return [row for row in said if not any(letters_of(each) in letters_of(row[1]) for each in row[2])], len(rows)


@pytest.mark.parametrize("tag", TAGS)
def test_every_form_that_the_rules_were_written_with_is_read_rightly(tag):
    assert misread(tag, "seen")[0] == []


@pytest.mark.parametrize("tag", TAGS)
def test_nineteen_in_twenty_unseen_forms_are_read_rightly(tag):
    wrong, rows = misread(tag, "unseen")
    print(f"{tag}: {1 - len(wrong) / rows:.1%} of {rows}")
    assert rows >= 60 and len(wrong) <= 0.05 * rows


@pytest.mark.parametrize(
    ("tag", "written", "spoken"),
    [
        ("de", "1 Stunde, mit 1 Kind, für 1 Tag", "eine Stunde, mit einem Kind, für einen Tag"),
        ("de", "vom 3. bis 5. Mai", "vom dritten bis fünften Mai"),
        ("de", "27,50 €", "siebenundzwanzig Euro fünfzig"),
        ("de-CH", "CHF 1'200.50", "eintausendzweihundert Franken fünfzig"),
        ("es", "21 casas, 21 días, el 21", "veintiuna casas, veintiún días, el veintiuno"),
        ("es", "2.000.000 €", "dos millones de euros"),
        ("es", "mm, por 5 € 20 minutos", "mm, por cinco euros veinte minutos"),
        ("fr", "2 € 50 le kg, ou 5 € 20 km", "deux euros cinquante le kilogramme, ou cinq euros vingt kilomètres"),
        ("es-MX", "$1,200.50", "mil doscientos pesos con cincuenta centavos"),
        ("fr", "le 1er mai, 1 livre, 1 £", "le premier mai, un livre, une livre"),
        ("fr", "2 000 000 habitants", "deux millions d'habitants"),
        ("fr", "1\u202f234,50\u00a0€", "mille deux cent trente-quatre euros cinquante"),
        ("fr-BE", "70", "septante"),
        ("it", "1 ora, 1 studente, 1 libro", "un'ora, uno studente, un libro"),
        ("pt", "2 horas, 2 dias, 2 mil pessoas", "duas horas, dois dias, duas mil pessoas"),
        ("pt", "3/4/2025", "três de abril de dois mil e vinte e cinco"),
    ],
)
def test_forms(tag, written, spoken):
    assert normalize(written, tag) == spoken


@pytest.mark.parametrize(
    ("tag", "sentences"),
    [
        ("de", ["Nimm z. B. Äpfel, Birnen usw.", "Das reicht am 3. Mai.", "Er wurde 21.", "Dann ging er."]),
        ("de", ["»Kommst du?«, fragte Dr. Roth.", "Im 19. Jh. lebte Ludwig II. hier.", "Gut."]),
        ("fr", ["M. Dupont lit J.-P. Sartre.", "« Vous venez ? » dit-il.", "« Oui ! »", "Il part."]),
        ("es", ["El Sr. Gil vive en EE. UU. desde ayer.", "¿Vienes?", "¡Claro!", "Hay pan, etc.", "Es todo."]),
        ("it", ["Il dott. Rossi legge l'art. 5.", "Poi esce."]),
        ("pt", ["A Dra. Lima mora na Av. Brasil.", "Você vem?"]),
    ],
)
def test_sentences_split_by_the_languages_own_rules(tag, sentences):
    language = language_for(tag)
    pieces = language.sentences(language.words(" ".join(sentences), RuleOptions()))
    assert [" ".join(word.written for word in piece) for piece in pieces] == sentences


@pytest.mark.parametrize(
    ("tag", "falling", "rising"),
    [
        ("es", ["¿Dónde está?", "Y tú ¿qué haces?", "¿Por qué no?"], ["¿Que no vienes?", "¿Tienes pan?", "¿Qué?"]),
        ("fr", ["Qu'est-ce que c'est ?", "À quelle heure ?"], ["Est-ce que tu viens ?", "Quand il dort, tu pars ?"]),
        ("it", ["Dov'è la chiave?", "Che ore sono?"], ["Quando arrivi, mi chiami?", "Vieni?"]),
        ("pt", ["O que é isso?", "Onde você mora?"], ["Você vem?"]),
        ("de", ["Wo ist er?", "Mit wem sprichst du?"], ["Kannst du mir sagen, wo er ist?", "Kommst du?"]),
    ],
)
def test_only_a_question_with_no_question_word_rises(tag, falling, rising):
    config = TextConfig(TextSettings(units="espeak"), tag, (), b"")
    marks = [config.spell(normalize(text, tag))[-1] for text in (*falling, *rising)]
    assert marks == ["."] * len(falling) + ["?"] * len(rising)


PIECES = (
    *"0 1 2 21 007 1984 1000000 99999999999999999999 ½ ² ٣ I IV XIX 1er º ª °".split(),
    *"€ $ R$ £ % km h m mil Mio. M. Dr. n°".split(),
    *"Uhr mai mayo maggio sept. de lun. Mo. x casa Haus a@b.es www.a.de « » ¿ ? ( ) § + = & etc.".split(),
    *".,:/-–'" * 3,
    *" " * 25,
)


@pytest.mark.parametrize("tag", [*TAGS, "de-CH", "es-MX", "fr-CA", "pt-PT", "it_XX"])
def test_any_mix_of_forms_keeps_every_written_word_and_leaves_no_digit(tag):
    draw, language = random.Random(0), language_for(tag)
    for _ in range(600):
        text = "ja " + "".join(draw.choices(PIECES, k=draw.randint(1, 12)))
        words = language.words(text, RuleOptions())
        assert " ".join(word.written for word in words).split() == text.split(), text
        assert not re.search(r"\d|[\ue000\ue001]", spoken_text(words)), text
        assert sum(map(len, language.sentences(words))) >= len(words), text


def test_without_the_extra_only_digits_need_it():
    code = (
        "from tf_tts.text.languages import language_for; from tf_tts.text.normalize import normalize\n"
        "print(normalize('Dr. Roth, 3 km', 'de')); language_for('de').spell_digits('3 km')"
    )
    printed = finish(python_without(["babel", "unicode_rbnf"], code), status=1)
    assert "Doktor Roth, 3 km" in printed and "[numbers]" in printed
