"""Front and back matter is set apart, and the story never goes with it."""

import random
import zipfile

import pytest

from tests.books import write_epub
from tf_tts import load_document
from tf_tts.text.documents.formats import parse_text, parts_to_say

PROSE = "The rain fell on the roof all night, and nobody in the house could sleep for the sound of it. " * 9
HEADER = (
    "The Project Gutenberg eBook of Rain\n\nThis eBook is for the use of anyone anywhere.\n\n"
    "Title: Rain, and\n  Other Tales\n\nAuthor: Ann Lee\n\n"
)
TERMS = "Section 1. General Terms\n\nBy using this Project Gutenberg-tm work, you agree.\n\nHear about new eBooks."
CHAPTERS = f"CHAPTER I. The Roof\n\n{PROSE}\n\nCHAPTER II. The Well\n\n{PROSE}\n\nCHAPTER III. The Door\n\n{PROSE}"


def outline(document):
    return [(chapter.matter, chapter.text.replace("\n\n", "|")) for chapter in document.chapters]


def book(tmp_path, pages, contents=(), **options):
    path = write_epub(tmp_path / "a.epub", 3, pages, dict(contents), **options)
    return outline(load_document(path, chapters="all"))


def body(document):
    return " ".join(chapter.text for chapter in document.chapters if not chapter.matter).split()


def written_as(kind, text):
    return "".join(f"<p>{each}</p>" for each in text.split("\n\n")) if kind == "html" else text


@pytest.mark.parametrize(
    ("opening", "kind"),
    [
        ('section epub:type="frontmatter imprint"', "imprint"),
        ('section epub:type="copyright-page"', "copyright"),
        ('div role="doc-colophon"', "colophon"),
        ('nav epub:type="toc"', "contents"),
        ('section epub:type="loi"', "list of illustrations"),
        ('section role="doc-index"', "index"),
        ('section role="doc-endnotes" class="footnotes"', "endnotes"),
        ('div class="pg-boilerplate"', "licence"),
    ],
)
def test_marked_matter_within_a_page_is_a_chapter_of_its_own(opening, kind, tmp_path):
    page = f"<p>Before.</p><{opening}><p>Small print.</p></{opening.split()[0]}><p>After.</p>"
    assert book(tmp_path, {"a": page}, {"a": "A"}) == [("", "Before."), (kind, "Small print."), ("", "After.")]
    assert outline(load_document(tmp_path / "a.epub")) == [("", "Before."), ("", "After.")]


@pytest.mark.parametrize(
    "role", ["titlepage", "dedication", "epigraph", "foreword", "preface", "introduction", "prologue", "appendix"]
)
def test_the_authors_words_are_read_even_within_matter(role, tmp_path):
    page = f'<div epub:type="imprint"><p>Printed.</p><p epub:type="frontmatter {role}">For Ann.</p></div>'
    assert book(tmp_path, {"a": page}) == [("imprint", "Printed."), ("", "For Ann.")]


def test_an_element_that_was_never_closed_does_not_take_the_story():
    links = "".join(f"<p><a href=#{name}>{name}</a>" for name in "ABC")
    document = parse_text(f"<div role=doc-toc>{links}<h2 id=A>A</h2><p>{PROSE}", "html")
    assert outline(document) == [("contents", "A|B|C"), ("", f"A|{PROSE.strip()}")]


def with_guide(tmp_path, page, kind, link):
    with zipfile.ZipFile(write_epub(tmp_path / "a.epub", 2, {"a": page}, {})) as archive:
        package = archive.read("book/package.opf").decode()
    package = package.replace("</spine>", f'</spine><guide><reference type="{kind}" href="{link}"/></guide>')
    path = write_epub(tmp_path / "a.epub", 2, {"a": page}, {}, {"book/package.opf": package})
    return outline(load_document(path, chapters="all"))


def with_landmark(tmp_path, page, kind, link):
    nav = f'<nav epub:type="toc"></nav><nav epub:type="landmarks"><a epub:type="{kind}" href="{link}">Go</a></nav>'
    return book(tmp_path, {"a": page}, extra={"book/toc": nav})


@pytest.mark.parametrize("pointed", [with_guide, with_landmark])
@pytest.mark.parametrize(
    ("role", "kind", "lines"),
    [
        ("copyright-page", "copyright", ["© 1990 Ann Lee", "Made in York", "All rights reserved."]),
        ("toc", "contents", ["<a href=#x>The Roof</a>", "<a href=#y>The Well</a>"]),
        ("index", "index", ["Doors, 4", "Rain, 1, 9", "Roofs, see Rain", "Wells, 2"]),
    ],
)
def test_a_pointer_into_a_page_takes_only_what_bears_it_out(pointed, role, kind, lines, tmp_path):
    story = f"<p>For my mother</p><p>So it was printed. {PROSE}</p><p>It was published in 1990</p>"
    found = pointed(
        tmp_path, f"<p>Rain</p><a id=m></a>{''.join(f'<p>{each}</p>' for each in lines)}{story}", role, "a#m"
    )
    assert [(matter, text.count("|") + 1) for matter, text in found] == [("", 1), (kind, len(lines)), ("", 3)]
    assert [matter for matter, _ in pointed(tmp_path, story, role, "a")] == [""]


@pytest.mark.parametrize("kind", ["plain", "markdown", "html"])
@pytest.mark.parametrize(
    "entries",
    [
        "I. The Roof\n\nII. The Well\n\nIII. The Door",
        "Chapter I\n\nThe Roof\n\nChapter II\n\nThe Well\n\nChapter III\n\nThe Door",
        "Roofs ..... 1\n\nWells ..... 9\n\nDoors ..... 20",
    ],
)
def test_a_list_under_the_title_contents_is_matter(kind, entries):
    document = parse_text(written_as(kind, f"Rain\n\nCONTENTS\n\n{entries}\n\nTo my mother\n\n{CHAPTERS}"), kind)
    assert body(document) == f"Rain To my mother {CHAPTERS}".split()
    assert [each.title for each in document.chapters if each.matter == "contents"] == ["CONTENTS"]


@pytest.mark.parametrize("kind", ["plain", "markdown", "html"])
@pytest.mark.parametrize(
    "text",
    [
        "Contents\n\nScrews 4\n\nBolts 8\n\nNuts 12",
        "Copyright\n\nCopyright lasts for seventy years.",
        f"Contents\n\nScrews 40\n\nBolts 8\n\nNuts 2\n\n{CHAPTERS}",
        f"Index\n\nYork 40\n\nLeeds 80\n\nBath 90\n\n{CHAPTERS}",
        f"Contents\n\n{CHAPTERS}\n\nIndex\n\n{PROSE}\n\nColophon\n\n{PROSE}\n\nNotes\n\n1. Buy milk.\n\n2. Go.",
        f"Each Project Gutenberg eBook has this line:\n\nSTART OF THE PROJECT GUTENBERG EBOOK X\n\n{PROSE}",
        f"It ends so:\n\nEND OF THE PROJECT GUTENBERG EBOOK X\n\n{PROSE}\n\nThat is an eBook.",
    ],
    ids=range(7),
)
def test_a_title_or_a_quoted_marker_alone_loses_nothing(kind, text):
    assert body(parse_text(written_as(kind, text), kind)) == text.split()


def test_a_poem_with_numbered_lines_is_no_part_of_the_contents():
    poem = "".join(f"<p>And so the night went on, {line if line % 5 == 0 else ''}</p>" for line in range(1, 99))
    entries = "<p>Contents<p>Dusk, 1<p>Night, 2<p>Dawn, 3"
    document = parse_text(entries + poem, "html")
    assert outline(document)[0] == ("contents", "Contents|Dusk, 1|Night, 2|Dawn, 3")


@pytest.mark.parametrize("kind", ["plain", "markdown", "html"])
@pytest.mark.parametrize(
    ("start", "end"),
    [
        ("*** START OF THE PROJECT GUTENBERG EBOOK RAIN ***", "*** END OF THE PROJECT GUTENBERG EBOOK RAIN ***"),
        (
            "***START OF THIS PROJECT GUTENBERG EBOOK\nRAIN***\n\nProduced by Al and the Proofreading Team",
            "End of Project Gutenberg's Rain, by Ann Lee\n\n***END OF THIS PROJECT GUTENBERG EBOOK RAIN***",
        ),
        (
            "By Al\n*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*Ver.04.29.93*END*",
            "End of the Project Gutenberg Etext",
        ),
    ],
    ids=["new", "older", "oldest"],
)
def test_project_gutenbergs_header_and_licence_are_matter(kind, start, end):
    text = f"{HEADER}{start}\n\n{CHAPTERS}\n\n{end}\n\n{TERMS}"
    document = parse_text(written_as(kind, text), kind)
    assert [each.matter for each in document.chapters if each.matter] == ["licence", "licence"]
    assert (document.title, document.author) == ("Rain, and Other Tales", "Ann Lee")
    assert body(document) == CHAPTERS.split() and document.chapters[-1].text.endswith("new eBooks.")
    twice = parse_text(written_as(kind, f"My own words.\n\n{text}\n\n{text}\n\nAnd more."), kind)
    assert body(twice) == f"My own words. {CHAPTERS} {CHAPTERS} And more.".split()


def test_a_marker_line_needs_no_blank_lines():
    marker = "*** {} OF THE PROJECT GUTENBERG EBOOK 11 ***"
    assert body(parse_text(f"{marker.format('START')}\nIt rained.\n{marker.format('END')}")) == ["It", "rained."]


def test_every_word_of_a_text_is_in_one_chapter_and_prose_is_never_matter():
    chance = random.Random(0)
    blocks = ["Contents", "Index", "Copyright", "Chapter 1", "Chapter 2", "Ants, 3", "Bees, 9", "© Al", *[PROSE] * 3]
    for _ in range(60):
        text = "\n\n".join(chance.choices(blocks, k=25))
        document = parse_text(text)
        assert " ".join(each.text for each in document.chapters).split() == text.split()
        assert body(document).count("nobody") == text.count("nobody")


def test_a_page_outside_the_reading_order_comes_last_and_is_read_only_when_asked_for(tmp_path):
    pages = {"key": "<h1>Answers</h1>", "a": "<p>Story.</p>"}
    with zipfile.ZipFile(write_epub(tmp_path / "a.epub", 3, pages, {})) as archive:
        package = archive.read("book/package.opf").decode().replace('idref="p0"', 'idref="p0" linear="no"')
    assert book(tmp_path, pages, extra={"book/package.opf": package}) == [("", "Story."), ("supplement", "Answers")]
    assert book(tmp_path, pages, extra={"book/package.opf": package, "book/key": b"\xe9"}) == [("", "Story.")]


def marked(form):
    return f"<h1>One</h1><p>Open.{form.format(1)} Shut it{form.format(2)}.</p>"


LINKED_NOTES = "<p id=n1>1. Records.</p><p>More of them.</p><p id=n2>2. Letters.</p>"
NOTES = "1. Records.|More of them.|2. Letters."


@pytest.mark.parametrize(
    ("story", "notes", "read"),
    [
        (marked("<a href='n#n{0}'>{0}</a>"), LINKED_NOTES, NOTES),
        (marked(" <a href='n#n{0}'>({0})</a>"), f"<h1>Notes</h1>{LINKED_NOTES}", f"Notes|{NOTES}"),
        (marked("<sup>{}</sup>"), f"<h1>Notes</h1><h2>One</h2>{LINKED_NOTES}<p>Ibid.", f"Notes|One|{NOTES}|Ibid."),
        (marked("<sup>{}</sup>"), "<ol><li>Records.<li>Letters.</ol>", "1. Records.|2. Letters."),
        (marked("[{}]"), "<p>[1] Records.<p>[2] Letters.", "[1] Records.|[2] Letters."),
        (
            marked("<a epub:type=noteref href='n#n{0}'>{0}</a>"),
            "<section epub:type=endnotes><aside epub:type=footnote id=n1>Records.<a epub:type=backlink href=a>↩</a>",
            "Records.",
        ),
    ],
    ids=["links", "spaced links", "title", "numbers", "typed", "marked"],
)
def test_notes_on_another_page_are_endnotes_and_their_marks_are_not_said(story, notes, read, tmp_path):
    pages = {"a": story, "n": notes, "z": "<h1>Afterword</h1><p>1. Thanks.</p>"}
    assert book(tmp_path, pages) == [("", "One|Open. Shut it."), ("endnotes", read), ("", "Afterword|1. Thanks.")]


@pytest.mark.parametrize(
    "page",
    [
        "<h1>Steps</h1><ol><li>Mix.<li>Bake.</ol>",
        "<p>1. Dawn came.<p>We left.",
        f"<h1>Notes</h1><p>{PROSE}",
        "<p>[0] The court sat.<p>[1] It heard the case.<p>[2] It rose.",
    ],
)
def test_numbered_paragraphs_are_no_notes_for_that_alone(page, tmp_path):
    assert [matter for matter, _ in book(tmp_path, {"a": marked("<sup>{}</sup>"), "b": page})] == ["", ""]


def test_a_books_footnotes_are_gathered_after_its_last_chapter(tmp_path):
    pages = {name: f"<h1>{name}</h1><p>So.</p><p class=footnote>On {name}.</p><p>On.</p>" for name in "AB"}
    assert book(tmp_path, pages) == [("", "A|So.|On."), ("", "B|So.|On."), ("footnotes", "On A.|On B.")]


def test_the_notes_of_a_book_in_plain_text_are_found_and_a_short_text_is_left_whole():
    text = (
        "Chapter {0}\n\nHe was fond of[1] it [2] and x[7].\n\n[1] Records.\n\n[Footnote 2: Old\n\nletters.]\n\n{1}\n\n"
    )
    document = parse_text(text.format(1, PROSE * 15) + text.format(2, PROSE * 15))
    assert body(document) == "".join(f"Chapter {n} He was fond of it and x[7]. {PROSE * 15}" for n in "12").split()
    assert outline(document)[-1] == ("footnotes", "|".join(["[1] Records.|[Footnote 2: Old|letters.]"] * 2))
    short = text.format(1, PROSE) + text.format(2, PROSE)
    assert body(parse_text(short)) == short.split()


def test_the_text_between_two_notes_or_after_a_page_of_them_is_read(tmp_path):
    page = (
        marked("<a href=#n{0}>{0}</a>")
        + "<p id=n1 class=footnote>1. Records.<p>We left.<p id=n2 class=footnote>2. Ibid."
    )
    assert book(tmp_path, {"a": page}) == [("", "One|Open. Shut it.|We left."), ("footnotes", "1. Records.|2. Ibid.")]
    pages = {"a": marked("<a href=n#n{0}>{0}</a>"), "n": LINKED_NOTES, "z": "<p>Ann lives in York.</p>"}
    assert book(tmp_path, pages)[1:] == [("endnotes", NOTES), ("", "Ann lives in York.")]


def test_the_authors_own_section_of_notes_is_read_though_a_footnote_follows_it(tmp_path):
    page = f"<p>So.<sup>1</sup></p><h2>Notes</h2>{'<p>I woke early.</p>' * 4}<p class=footnote>1. Records.</p>"
    assert book(tmp_path, {"a": page}) == [("", "So.|Notes" + "|I woke early." * 4), ("footnotes", "1. Records.")]


def test_a_string_is_read_without_its_marked_notes_and_with_its_other_matter():
    page = '<p role="doc-colophon">Set in lead.</p><p>Rain.</p><section role="doc-endnotes"><p>A note.</p></section>'
    assert [each.text for each in parts_to_say(page, "html")] == ["Set in lead.", "Rain."]
