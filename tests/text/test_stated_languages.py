"""The languages that documents state, and who is then chosen to read each passage."""

import pytest

from tests.books import write_epub
from tests.support import ROOT
from tf_tts import UserError, load_document
from tf_tts.runtime.casting import Casting, ListedVoice, OtherVoices
from tf_tts.text.documents.form import paragraphs_of, parts_of
from tf_tts.text.documents.formats import parse_text
from tf_tts.text.language_id import likeliest_language

KORE = ListedVoice("kore", "en-US", "female")
VOICES = [
    KORE,
    ListedVoice("michael", "en-US", "male"),
    ListedVoice("emma", "en-GB", "female"),
    ListedVoice("lucia", "es-ES", "female"),
    ListedVoice("diego", "es-ES", "male"),
    ListedVoice("kerstin", "de-DE", "female"),
]
SPANISH, ENGLISH = "<p>Hoy es un día muy bueno para todos.</p>", "<p>This is a very good day for all of us.</p>"


def language_of(document):
    return paragraphs_of(parts_of(document))[0].language


def cast(document, main=KORE, *, chosen=False):
    others = OtherVoices(lambda: VOICES, str, lambda language: f"Get {language}.")
    casting = Casting(main._replace(name=None), (), others, main_was_chosen=chosen)
    document = (
        parse_text(document, "ssml" if "<speak" in document else "html") if isinstance(document, str) else document
    )
    return [(part.voice, part.text) for part in paragraphs_of(list(casting(parts_of(document))))], casting


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ('<html lang="es"><p>Hola.</p>', [("lucia", "Hola.")]),
        ('<html xml:lang=" ES_mx "><p>Hola.</p>', [("lucia", "Hola.")]),
        ('<html lang="en"><body lang="de">Ja.', [("kerstin", "Ja.")]),
        ('<html lang="en-GB">Yes.', [("emma", "Yes.")]),
        ('<html lang="und">Yes.', [(None, "Yes.")]),
        ('<html lang="{{ lang }}">Yes.', [(None, "Yes.")]),
        ('<p>Say <i lang="de">Guten <b>Tag</b></i>.</p>', [(None, "Say"), ("kerstin", "Guten Tag.")]),
        ('<p>A <i lang="en-GB">lorry</i>.</p>', [(None, "A lorry.")]),
        ('<pre lang="js">x</pre>', [(None, "x")]),
        ('<html lang="es">Sí. <q lang="en">Yes.</q> Sí.', [("lucia", "Sí."), (None, "Yes."), ("lucia", "Sí.")]),
        ('<speak xml:lang="de-DE">Ja.</speak>', [("kerstin", "Ja.")]),
        ('<speak>A <lang xml:lang="es-ES">casa</lang> here</speak>', [(None, "A"), ("lucia", "casa"), (None, "here")]),
        ('<speak><s xml:lang="de">Ja.</s><s>Yes.</s></speak>', [("kerstin", "Ja."), (None, "Yes.")]),
        ('<speak xml:lang="es"><voice gender="male">Sí.</voice></speak>', [("diego", "Sí.")]),
        ('<speak><voice language="es" gender="male">Sí.</voice></speak>', [("diego", "Sí.")]),
        ('<speak><voice name="michael"><lang xml:lang="es">Sí.</lang></voice></speak>', [("diego", "Sí.")]),
        ('<speak><p xml:lang="es"><voice name="emma">Sí.</voice></p></speak>', [("emma", "Sí.")]),
        ('<speak xml:lang="es"><voice name="es-ES-Elvira">Sí.</voice></speak>', [("lucia", "Sí.")]),
    ],
)
def test_who_reads(markup, expected, caplog):
    assert cast(markup)[0] == expected and "not supported" not in caplog.text


def test_a_passage_that_nobody_speaks_stays_in_its_sentence():
    read, casting = cast('<p>It has a <i lang="fr">je ne sais quoi</i>, he said.</p>')
    assert read == [(None, "It has a je ne sais quoi, he said.")] and casting.missing_languages == {"fr": "Get fr."}


def test_a_document_that_nobody_speaks_is_refused_unless_a_voice_was_chosen():
    with pytest.raises(UserError, match=r"Get fr-CA\."):
        cast(page := '<html lang="fr-ca"><p lang="fr">Oui.</p>')
    read, casting = cast(page, chosen=True)
    assert read == [(None, "Oui.")] and not casting.missing_languages


def test_a_default_voice_with_no_region_keeps_a_document_of_any():
    assert cast('<speak xml:lang="en-US">Yes.</speak>', ListedVoice(None, "en"))[0] == [(None, "Yes.")]


def test_markdowns_front_matter_states_one():
    assert language_of(parse_text("---\ntitle: A\nlang: pt-BR\n---\nSim.", "markdown")) == "pt-BR"


@pytest.mark.parametrize(
    ("stated", "pages", "language", "voices"),
    [
        ("es", [("", SPANISH)], "es", ["lucia"]),
        ("spa", [("", SPANISH)], "es", ["lucia"]),
        ("es", [("en", SPANISH)], "es", ["lucia"]),  # a page's template
        ("en", [("es", SPANISH)], "es", ["lucia"]),  # an editor's default
        ("UND", [("es", SPANISH)], "es", ["lucia"]),
        ("en", [("", ENGLISH), ("es", SPANISH)], "en", [None, "lucia"]),
        ("", [("", ENGLISH)], "", [None]),
    ],
)
def test_a_book_and_its_pages(stated, pages, language, voices, tmp_path):
    files = {
        f"book/{n}.xhtml": f'<html xml:lang="{own}"><body>{body}</body></html>' for n, (own, body) in enumerate(pages)
    }
    names = {name.removeprefix("book/"): "" for name in files}
    book = load_document(write_epub(tmp_path / "a.epub", pages=names, contents={}, extra=files, language=stated))
    assert language_of(book) == language and [voice for voice, _ in cast(book)[0]] == voices


def test_a_corpus_language_is_told_by_its_words():
    for path in (ROOT / "tools/bench/sentences").iterdir():
        assert likeliest_language(path.read_text("utf-8")) == path.stem
    assert likeliest_language((ROOT / "tools/build/quickstart_prompts.txt").read_text()) == "en"
    assert likeliest_language("Zorblax quux.") is likeliest_language("") is None
