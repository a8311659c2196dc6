"""An EPUB's own `ssml:ph` and lexicons."""

import pytest

from tests.books import write_epub
from tests.support import bundled_voice
from tf_tts import load_document
from tf_tts.runtime.options import SynthesisOptions
from tf_tts.text.documents.form import paragraphs_of, parts_of
from tf_tts.text.documents.formats import parse_text


def sounds(document):
    parsed = bundled_voice("litert")._engine.read_parts(parts_of(document), SynthesisOptions())
    return [segment.ids.tolist() for segment in parsed.segments]


@pytest.mark.parametrize(
    "page",
    [
        '<html ssml:alphabet="ipa"><p>A <span ssml:ph="ˈkæt">d<i>og</i></span> sat.',
        '<p>A<b ssml:ph="ˈkæt"> dog </b>sat.',
        '<body ssml:alphabet="ipa"><p ssml:alphabet="x-sampa">A <span ssml:ph=\'"k{t\'>dog</span> sat.',
        '<p ssml:alphabet="ipa"><i ssml:alphabet="x">A</i> <span ssml:ph="ˈkæt">"</span> sat.',
    ],
)
def test_phonemes_are_said_in_the_nearest_alphabet(page):
    assert sounds(parse_text(page, "html")) == sounds(parse_text("A {K AE1 T} sat."))


@pytest.mark.parametrize(
    ("tag", "text", "warning"),
    [
        ('ssml:ph="7%"', "dog", "not in the alphabet ipa"),
        ('ssml:alphabet="x-JEITA" ssml:ph="ka"', "dog", "x-JEITA"),
        ('ssml:ph="kæt"', "dog and all the rest of a long page, as it was never closed", "Close its tag"),
    ],
)
def test_a_bad_pronunciation_gives_one_warning_and_the_written_words(tag, text, warning, caplog):
    document = parse_text(f"<p>A <span {tag}>{text}</span>.</p>" * 2, "html")
    assert sounds(document) == sounds(parse_text(f"A {text}.")) * 2
    assert caplog.text.count(warning) == 1


def lexicon(word, phonemes):
    lexeme = f"<lexeme><grapheme>{word}</grapheme><phoneme>{phonemes}</phoneme></lexeme>"
    return f'<lexicon alphabet="ipa" xml:lang="en">{lexeme}</lexicon>'


def test_a_lexicon_serves_the_pages_that_link_it_or_else_all(tmp_path, caplog):
    files = {"own": lexicon("dog", "ˈkæt"), "all": lexicon("ran", "ˈsæt"), "bad": "<lexicon"}
    manifest = "".join(f'<item id="p{index}" href="t/{name}"/>' for index, name in enumerate("abc"))
    manifest += "".join(f'<item id="{name}" href="{name}" media-type="application/pls+xml"/>' for name in files)
    linking = '<link rel="pronunciation" href="../own"/><link rel="pronunciation" href="gone"/><p>The dog ran.</p>'
    pages = {"t/a": linking, "t/b": "<p>The dog ran.</p>", "t/c": linking}
    extra = {f"book/{name}": content for name, content in files.items()}
    book = load_document(write_epub(tmp_path / "a.epub", 3, pages, {}, extra, manifest=manifest))
    linked, unlinked = "The {K AE1 T} {S AE1 T}.", "The dog {S AE1 T}."
    assert sounds(book) == sounds(parse_text(f"{linked}\n\n{unlinked}\n\n{linked}"))
    first, _, last = paragraphs_of(parts_of(book))
    assert first.lexicon is last.lexicon and "not well-formed" in caplog.text
