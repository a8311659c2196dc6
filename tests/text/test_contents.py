"""How deep in a book's contents its chapters lie."""

import pytest

from tests.books import write_epub
from tf_tts import load_document
from tf_tts.text.documents.contents import Entry, chapter_titles
from tf_tts.text.documents.form import Paragraph, TextSpan


def titles(outline, size):
    """A dash for each level, and brackets for an entry with no link. Each entry has `size` characters of its own."""
    lines = outline.split("|")
    entries = [
        Entry(line.lstrip("-"), len(line) - len(line.lstrip("-")), None if "(" in line else place)
        for place, line in enumerate(lines)
    ]
    return "|".join(chapter_titles(entries, [Paragraph((TextSpan("a" * size),))] * len(lines)).values())


OTHERS = "|".join("JKLMNOPQ")


@pytest.mark.parametrize(
    ("outline", "size", "expected"),
    [
        ("A|-B|--E|--F", 5_000, "A|B"),
        ("A|-B|--E|--F", 50_000, "A|B|E|F"),
        ("Tales|-(Ann)|--Fox|---Den|--Owl|-(Al)|--Elk", 5_000, "Tales|Fox|Owl|Elk"),
        ("Title|-Book One|--Dusk|---Rain|--Dawn", 100, "Title|Book One|Dusk|Dawn"),
        ("Title|-Youth|--Chapter 1|--Chapter 2", 100, "Title|Youth|Chapter 1|Chapter 2"),
        ("A Scandal|-I|-II", 5_000, "A Scandal"),
        ("Part One|-I|-II", 5_000, "Part One|Part One: I|Part One: II"),
        ("Contents|-I|-II", 5_000, "Contents|I|II"),
    ],
)
def test_the_depth_goes_by_the_entries_sizes_and_kinds(outline, size, expected):
    assert titles(f"{outline}|{OTHERS}", size) == f"{expected}|{OTHERS}"


def test_an_entry_that_holds_the_whole_book_is_divided():
    assert titles("Title|-By Ann|--1|--2|--3", 100) == "Title|By Ann|1|2|3"


def test_stories_under_unlinked_headings_are_chapters(tmp_path):
    names = ["Tales", "Intro", "Fox", "Den", "Owl", "Elk"]
    page = "".join(f"<h3 id={name}>{name}</h3><p>It was late.</p>" for name in names)
    tales, intro, fox, den, owl, elk = (f"<li><a href='a#{name}'>{name}</a>" for name in names)
    stories = f"<li><span>Ann</span><ol>{fox}<ol>{den}</ol>{owl}</ol><li><span>Al</span><ol>{elk}</ol>"
    nav = f"<nav epub:type=toc><ol>{tales}<ol>{intro}{stories}</ol></ol></nav>"
    book = load_document(write_epub(tmp_path / "a.epub", 3, {"a": page}, {}, {"book/toc": nav}))
    assert [chapter.title for chapter in book.chapters] == ["Tales", "Intro", "Fox", "Owl", "Elk"]
