import itertools
import random

import pytest

from tests.support import finish, python_without, require_modules, run
from tests.text.pdfs import in_groups, lines, picture, prose, text, wrapped, write_pdf
from tf_tts import UserError, load_document
from tf_tts.text.documents.form import paragraphs_of, parts_of


@pytest.fixture
def load(tmp_path):
    require_modules("pypdfium2")
    return lambda pages, **options: load_document(write_pdf(tmp_path / "book.pdf", pages, **options))


def texts(document):
    return [each.text for each in paragraphs_of(parts_of(document))]


def titles(document):
    return [each.title for each in document.chapters]


def body_pages(paragraphs, rows=20, **options):
    return [lines(72, 100, own, **options) for own in in_groups(wrapped(paragraphs), rows)]


@pytest.mark.parametrize("turned", [False, True])
@pytest.mark.parametrize("drawn", ["by column", "by row", "backwards"])
@pytest.mark.parametrize("count", [1, 2, 3])
def test_paragraphs_run_on_across_columns_figures_and_pages(load, count, drawn, turned):
    paragraphs, pages = prose(count, 40), []
    columns = in_groups(wrapped(paragraphs, 78 // count - 2), 12)
    for number, own in enumerate(in_groups(columns, 2 * count), 1):
        page = [picture(72, 250, 468, 100), text(300, 750, str(number))]
        for top, band in zip((100, 380), in_groups(own, count), strict=False):
            band = [lines(72 + 468 // count * at, top, column) for at, column in enumerate(band)]
            by_row = [each for row in itertools.zip_longest(*band) for each in row if each]
            page += {"by column": sum(band, []), "by row": by_row, "backwards": sum(band[::-1], [])}[drawn]
        pages.append(page)
    pages[0].append(text(100, 70, title := "A Title That Is As Wide As The Page", 18))
    assert texts(load(pages, turned=turned)) == [title, *paragraphs]


def test_a_table_is_read_by_rows_and_a_justified_line_is_no_table(load):
    rows = [("Name of the ship", "Port of departure", "Tons"), *[("The Flying Cloud", "New York Harbour", "1782")] * 3]
    table = [text(72 + 150 * at, 200 + 14 * y, cell) for y, row in enumerate(rows) for at, cell in enumerate(row)]
    loose = ["Some lines are spread so far", "apart that their gaps line up", "under one another like a table", "does."]
    assert texts(load([lines(72, 100, loose, word_gap=30) + table])) == [" ".join(loose), *map(", ".join, rows)]


def test_a_caption_waits_for_the_end_of_the_paragraph(load):
    paragraph = "It went " + "on and on " * 30 + "to the end."
    rows, caption = wrapped([paragraph]), "Figure 1: A bridge."
    pages = [lines(72, 600, rows[:3]), [picture(72, 72, 400, 200), text(200, 290, caption), *lines(72, 330, rows[3:])]]
    assert texts(load(pages)) == [paragraph, caption]


def test_items_and_lines_of_verse_stay_apart(load):
    verse = ["The wind was in the willow", "And the rain was on the hill"]
    page = lines(72, 100, [*wrapped(prose(1, 1)), "• eggs", "• flour", "1. Mix them", "2. Bake them", "", *verse])
    assert texts(load([page]))[1:] == ["eggs", "flour", "1. Mix them", "2. Bake them", *verse]


@pytest.mark.parametrize(
    ("start", "rest", "joined"),
    [
        ("extra-", "ordinary", "extraordinary"),
        ("some-", "thing", "something"),
        ("photosyn-", "thesising", "photosynthesising"),
        ("PRESI-", "DENT", "PRESIDENT"),
        ("well-", "known", "well-known"),
        ("storm-", "tossed", "storm-tossed"),
        ("mother-in-", "law", "mother-in-law"),
        ("peer-", "to-peer", "peer-to-peer"),
        ("self-impor-", "tant", "self-important"),
        ("Anglo-", "Zorbian", "Anglo-Zorbian"),
        ("zorb-", "laxed or zorb-laxed", "zorb-laxed or zorb-laxed"),
        ("moon-", "cart or mooncart", "mooncart or mooncart"),
        ("pre-", "and post-war", "pre- and post-war"),
        ("1914-", "1918", "1914-1918"),
        ("then—", "nothing", "then—nothing"),
        ("this -", "that", "this - that"),
    ],
)
def test_a_hyphen_at_the_end_of_a_line_or_a_page(load, start, rest, joined):
    first, second = f"They all said that it was the {start}", f"{rest} of the time."
    for pages in ([lines(72, 100, [first, second])], [[text(72, 700, first)], [text(72, 100, second)]]):
        assert texts(load(pages)) == [f"They all said that it was the {joined} of the time."]


def test_ligatures_accents_shadows_and_spaced_out_letters(load):
    page = [text(72, 100, "The @rst Aoor.", font="ligatures")]
    page += [text(72, 140, "A caf"), text(102, 140, "´"), text(102, 140, "e.")]
    page += [text(72, 180, "Once only."), text(72, 220, "THE END", letter_gap=4), text(72.4, 180.4, "Once only.")]
    assert texts(load([page])) == ["The first floor.", "A café.", "Once only.", "THE END"]


def test_text_that_looks_like_markup_stays_text(load):
    assert texts(load([[text(72, 100, said := 'Type <del> &amp; <break time="9s"/> here.')]])) == [said]


@pytest.mark.parametrize(("letter", "rest", "joined"), [("T", "HE sea", "The sea"), ("A", "storm", "A storm")])
def test_a_drop_capital_is_read_with_its_word(load, letter, rest, joined):
    rows = [f"    {rest} lay over all of the land that", "    we had known when we were young and", "    lived by"]
    rows[2] += " the shore of the great bay"
    page = [*lines(72, 100, [*rows, "with our parents."]), text(72, 124, letter, 38)]
    assert texts(load([page])) == [
        " ".join([joined, *" ".join(rows).split()[len(rest.split()) :], "with our parents."])
    ]


ROMAN = "i ii iii iv v vi vii viii ix x xi xii".split()


@pytest.mark.parametrize(
    "margins",
    [
        lambda page: [text(300, 750, f"- {page + 17} -")],
        lambda page: [text(300, 70, ROMAN[page] if page < 4 else str(page - 3))],
        lambda page: [text(72, 40, "Annual Report"), text(72, 760, f"Page {page + 1} of 9"), text(400, 760, "Draft")],
        lambda page: [text(72, 70, f"{page + 2}    JANE DOE" if page % 2 else f"THE LONG ROAD    {page + 2}")],
        lambda page: [text(200, 70, "Jane Doe" if page % 2 else ["Spring", "Summer", "Autumn"][page % 3], 9)],
        lambda page: [text(72, 36, "Acme Limited"), text(72, 48, "Secret"), text(72, 760, "All rights reserved.")],
        lambda page: [text(30, 600, "arXiv:2101.00001v2 [cs.CL] 4 Jan 2021", 20, angle=90)],
        lambda page: [text(150, 500, "CONFIDENTIAL", 50, angle=45), text(700, 300, "Cropped off")],
        lambda page: [text(530, 100, "The Road", 12), text(530, 150, str(page + 40), 12)],
        lambda page: lines(40, 100, [str(20 * page + at + 1) for at in range(20)]),
    ],
)
def test_running_heads_page_numbers_stamps_and_line_numbers_are_left_out(load, margins):
    pages = body_pages(paragraphs := prose(3, 44))
    assert 8 <= len(pages) <= 12
    assert texts(load([page + margins(at) for at, page in enumerate(pages)])) == paragraphs


@pytest.mark.parametrize(
    ("opening", "options"),
    [
        ("Chapter {}", {"size": 18}),
        ("Chapter {}", {"font": "bold"}),
        ("Exercise {}", {}),
        ("{}", {"size": 20}),
        ("And still the rain came down.", {}),
    ],
)
def test_a_heading_or_a_refrain_that_opens_every_page_is_kept(load, opening, options):
    pages, expected = [], []
    for number in range(1, 6):
        own = [opening.format(number), *prose(number, 2)]
        pages.append([text(72, 90, own[0], **options), *lines(72, 130, wrapped(own[1:])), text(300, 750, str(number))])
        expected += own
    assert texts(load(pages)) == expected


def test_the_speakers_of_a_play_are_kept(load):
    names = ["ANNA", "BORIS"] * 3
    pages = [
        lines(72, 100, [name, f"Line {'abcdef'[at]} is said.", "", "CARL", "No."]) for at, name in enumerate(names)
    ]
    assert [each for each in " ".join(texts(load(pages))).split() if each in names] == names


def test_a_chapters_title_is_kept_where_the_running_head_repeats_it(load):
    first, second = prose(1, 12), prose(2, 12)
    pages, starts = [], []
    for title, paragraphs in (("The Sea", first), ("The Land", second)):
        starts.append((title, len(pages), None))
        pages += [[text(250, 60, title), *page] for page in body_pages(paragraphs, 12)]
    assert texts(load(pages, outline=starts)) == ["The Sea", *first, "The Land", *second]


def test_footnotes_and_their_marks_are_left_out_but_not_a_power(load):
    opening = "The field was sold in 1850"
    first = [
        text(72, 100, opening),
        text(228, 96, "1", 6),
        text(238, 100, "and it measured 90 m"),
        text(358, 96, "2", 6),
    ]
    first += [text(72, 112, "or so, as far as anyone could tell from the old")]
    first += [text(72, 697, "1", 5), text(76, 700, "See the deeds, which are kept in the vestry of the parish", 8)]
    second = [text(72, 100, "maps of the time."), *lines(72, 112, wrapped(prose(1, 1))), text(72, 700, "church.", 8)]
    book = load([first, second])
    sentence = f"{opening} and it measured 90 m² or so, as far as anyone could tell from the old maps of the time."
    assert texts(book) == [sentence, *prose(1, 1)]
    (notes,) = book.left_out
    assert notes.matter == "footnotes" and notes.text.endswith("vestry of the parish church.")


def test_small_type_that_no_mark_refers_to_is_read(load):
    page = [*lines(72, 100, wrapped(prose(1, 2))), text(72, 600, small := "1 cup of flour is enough.", 8)]
    assert texts(load([page])) == [*prose(1, 2), small]


def test_text_under_a_small_numbered_heading_is_no_footnote(load):
    page = [text(72, 80, "The Title", 18), text(170, 72, "1", 10), text(72, 120, "1. First steps", 9)]
    assert texts(load([page + lines(72, 140, wrapped(prose(1, 3)))]))[1:] == ["1. First steps", *prose(1, 3)]


def sections(names, per_page, size=10):
    """Pages, and each section's entry for an outline."""
    pages, entries = [], []
    for at, name in enumerate(names):
        pages += [] if at % per_page else [[]]
        y = 100 + 200 * (at % per_page)
        pages[-1] += [text(72, y, name, size), *lines(72, y + 24, wrapped(prose(at, 2)))]
        entries.append((name, len(pages) - 1, y - 12))
    return pages, entries


@pytest.mark.parametrize("with_points", [True, False])
def test_the_outline_gives_chapters_though_several_share_a_page(load, with_points):
    pages, entries = sections(names := ["Spring", "Summer", "Autumn", "Winter", "Spring again"], 3)
    outline = [(title, page, y if with_points else None) for title, page, y in entries]
    book = load(pages, outline=[*outline, ("Leads nowhere", None, None)])
    assert titles(book) == names
    assert [each.text for each in book.chapters] == [
        "\n\n".join([name, *prose(at, 2)]) for at, name in enumerate(names)
    ]
    assert [each.text for each in paragraphs_of(parts_of(book)) if each.heading] == names


def test_parts_are_divided_into_chapters_but_chapters_not_into_sections(load):
    pages, own = sections(["Part One", "Ships", "Sails", "Ropes", "Part Two", "Carts", "Cars", "Trams"], 2)
    book = load(pages, outline=[(*own[0], (*own[1], own[2], own[3])), (*own[4], *own[5:])])
    assert titles(book) == ["Part One", "Ships", "Part Two", "Carts", "Cars", "Trams"]
    assert [each.heading for each in paragraphs_of(parts_of(book)) if each.heading] == [1, 2, 3, 3, 1, 2, 2, 2]


def test_a_part_and_its_first_chapter_on_one_page(load):
    pages, own = sections(["Ships", "Carts"], 1)
    pages[0].append(text(72, 70, "Part One"))
    assert titles(load(pages, outline=[("Part One", 0, None, *own)])) == ["Part One", "Ships", "Carts"]


def test_an_entry_with_another_title_than_the_page_starts_at_its_point_or_the_next_paragraph(load):
    pages, entries = sections(["Spring", "Summer"], 2)
    book = load(pages, outline=[("One", *entries[0][1:]), ("Two", *entries[1][1:])])
    assert [(each.title, each.text[:6]) for each in book.chapters] == [("One", "Spring"), ("Two", "Summer")]
    pages = body_pages(paragraphs := prose(5, 20))
    assert texts(load(pages, outline=[(f"Page {at}", at, None) for at in range(len(pages))])) == paragraphs


def test_without_an_outline_larger_type_gives_the_title_and_the_chapters(load):
    pages = [[text(150, 200, "The Long Road", 30), text(150, 260, "Jane Doe", 22), text(150, 600, "Acme Press", 22)]]
    for number, name in enumerate(["Leaving", "Arriving"], 1):
        pages.append([text(72, 120, f"Chapter {number}", 14), text(72, 160, name, 20)])
        pages[-1] += [*lines(72, 200, wrapped(prose(1, 3))), text(72, 500, f"On {name}", 14)]
    book = load(pages, info={"Title": "Microsoft Word - road3.doc"})
    assert [book.title, *titles(book)] == ["The Long Road"] * 2 + ["Chapter 1: Leaving", "Chapter 2: Arriving"]


def test_the_contents_and_the_index_are_matter_but_an_unlisted_preface_is_not(load):
    names = ["Spring", "Summer", "Autumn", "Winter"]
    pages, entries = sections(names, 1, 16)
    contents = [
        text(72, 100, "Contents", 16),
        *lines(72, 130, [f"{name} {'. ' * 25}{at}" for at, name in enumerate(names, 3)]),
    ]
    index = [text(72, 100, "Concept index", 16), *lines(72, 130, ["apples, 3", "bread, 4, 6", "cheese, 5", "dates, 3"])]
    outline = [*((title, page + 2, y) for title, page, y in entries), ("Concept index", 6, None)]
    book = load([contents, lines(72, 100, wrapped(preface := prose(9, 3))), *pages, index], outline=outline)
    assert [each.matter for each in book.left_out] == ["contents", "index"]
    assert texts(book)[:4] == [*preface, "Spring"] and titles(book)[1:] == names


def test_title_author_and_language(load):
    german = "Es ist nicht so, dass wir die Stadt und den Fluss nicht mit der Zeit auch sehen."
    book = load([[text(20, 100, german)]], info={"Title": "Die Brücke", "Author": "Zoë"}, language="de-DE")
    assert (book.title, book.author, parts_of(book)[0].language) == ("Die Brücke", "Zoë", "de-DE")
    assert parts_of(load([[text(20, 100, german)]], language="en-US"))[0].language == "de"
    assert load([[text(20, 100, german)]], info={"Title": "untitled"}).title == "book"


def test_a_scan_is_read_by_its_skewed_ocr_layer(load, caplog):
    paragraphs, chance = prose(4, 6), random.Random(0)
    layer = [
        text(72 + 12 * row.startswith(" "), 100 + 13 * at, row.strip(), chance.uniform(9.4, 10), mode=3, angle=0.4)
        for at, row in enumerate(wrapped(paragraphs))
    ]
    assert " ".join(texts(load([[picture(), *layer]]))) == " ".join(paragraphs) and not caplog.text


def test_pages_that_are_lost_are_named(load, caplog):
    page, garbled = lines(72, 100, wrapped(prose(1, 2))), [text(72, 100, "\1\3\4\5" * 9, font="unmapped")]
    page.append(text(72, 400, "\1\3\4\5" * 30, 4, font="unmapped"))
    book = load([page, [picture()], [picture()], [], garbled, [picture(), text(300, 750, "6")]])
    assert texts(book) == prose(1, 2)
    assert "with no text: 2-3, 6." in caplog.text and "they draw: 5." in caplog.text and "they draw: 1." in caplog.text


def test_a_picture_book_is_no_scan(load):
    said = ["The little bear went down to the water.", "There he found a boat with a red sail."]
    assert texts(load([[picture(), text(72, 700, each)] for each in said])) == said


@pytest.mark.parametrize(
    ("pages", "options", "message"),
    [
        ([[picture()]] * 2, {}, "only scans.*OCR"),
        ([[picture(), text(72, 770, "Digitised by the Town Library, for private study only")]] * 3, {}, "only scans"),
        ([[]], {}, "no text"),
        ([[text(72, 100, "\1\3\4\5" * 9, font="unmapped")]], {}, "which characters.*OCR"),
        ([[text(72, 100, "Secret.")]], {"locked": True}, "password"),
        ([[]] * 5001, {}, "over 5,000 pages"),
        ([lines(1, 1, [f"{at:04}" * 125 for at in range(201)], 2)], {}, "Page 1 has over 100,000 characters"),
    ],
    ids=range(7),
)
def test_what_cannot_be_read_is_refused(load, pages, options, message):
    with pytest.raises(UserError, match=f"book.pdf: .*{message}"):
        load(pages, **options)


@pytest.mark.parametrize("limit", ["file.MAX_BYTES", "file.MAX_CHARACTERS"])
def test_the_limits_on_size(load, monkeypatch, limit):
    monkeypatch.setattr(f"tf_tts.text.documents.pdf.{limit}", 1000)
    with pytest.raises(UserError, match="over .*1,000"):
        load(body_pages(prose(1, 10)))


def test_damage_gives_text_or_a_refusal(load, tmp_path):
    pages, entries = sections(["Spring", "Summer"], 1)
    whole, chance, refusals = write_pdf(tmp_path / "a.pdf", pages, outline=entries).read_bytes(), random.Random(0), 0
    for _ in range(100):
        at = chance.randrange(len(whole))
        (tmp_path / "a.pdf").write_bytes(whole[:at] + chance.choice([b"", chance.randbytes(9) + whole[at + 9 :]]))
        try:
            assert texts(load_document(tmp_path / "a.pdf"))
        except UserError:
            refusals += 1
    assert 10 < refusals < 90


def test_the_command_speaks_a_file_for_each_chapter(load, tmp_path):
    pages = [[text(72, 100, name, 18), text(72, 130, "It was a long day.")] for name in ("Spring", "Summer")]
    run("synthesize", f"--text_file={write_pdf(tmp_path / 'a.PDF', pages)}", f"--output_dir={tmp_path / 'out'}")
    assert len(list((tmp_path / "out").glob("*.wav"))) == 2


@pytest.mark.parametrize("extra", ["pdf", "docx"])
def test_a_missing_extra_is_named(tmp_path, extra):
    (path := tmp_path / f"a.{extra}").touch()
    code = "import tf_tts; tf_tts.load_document(sys.argv[1])"
    assert f"Install the {extra} extra" in finish(python_without(("pypdfium2", "docx"), code, str(path)), status=1)
