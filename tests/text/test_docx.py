import random

import pytest

from tests import support
from tests.text.docxs import FIELD_END, MAIN, element, field_start, paragraph, run, setting, style, write_docx
from tf_tts import UserError, load_document
from tf_tts.text.documents.form import paragraphs_of, parts_of
from tf_tts.text.normalize import normalize

STYLES = "".join(
    [
        style("berschrift1", "heading 1"),
        style("Titel", "Title"),
        style("Own", "My Chapter", element("pPr", setting("outlineLvl", 0))),
        style("Derived", "My Other Chapter", setting("basedOn", "Own")),
        style("Sub", "heading 2"),
        style("NoHeading", "Aside", setting("basedOn", "Own"), element("pPr", setting("outlineLvl", 9))),
        style("Loop", "Loop", setting("basedOn", "Loop")),
        style("Secret", "Secret", element("rPr", setting("vanish"))),
        style("Verzeichnis1", "toc 1"),
    ]
)


@pytest.fixture
def load(tmp_path):
    support.require_modules("docx")
    return lambda *body, **options: load_document(write_docx(tmp_path / "book.docx", body, styles=STYLES, **options))


def texts(document):
    return [each.text for each in paragraphs_of(parts_of(document))]


def test_a_file_that_python_docx_saves(load, tmp_path):
    import docx

    written = docx.Document()
    written.add_heading("The Road", 0)
    for name in ("Spring", "Summer"):
        written.add_heading(name)
        written.add_paragraph("One step.", "List Number")
        written.add_paragraph("A point.", "List Bullet")
    written.sections[0].header.paragraphs[0].text = written.sections[0].footer.paragraphs[0].text = "Draft"
    written.add_comment(written.paragraphs[-1].runs, "Is it?")
    written.save(tmp_path / "a.docx")
    book = load_document(tmp_path / "a.docx")
    assert (book.title, book.author) == ("The Road", "")
    assert texts(book) == ["The Road", "Spring", "1. One step.", "A point.", "Summer", "2. One step.", "A point."]
    assert [each.title for each in book.chapters] == ["The Road", "Spring", "Summer"]


def test_any_style_with_an_outline_level_gives_chapters(load):
    book = load(
        paragraph("One", style="berschrift1"),
        paragraph("A section", style="Sub"),
        paragraph("Two", style="Own"),
        paragraph("An aside", style="NoHeading"),
        paragraph(style="Own"),
        paragraph("Three", style="Derived"),
        paragraph("Prose that was left in that style. " * 10, style="Own"),
        paragraph("Four", own=setting("outlineLvl", 0)),
        paragraph("Plain", style="Loop"),
        properties="<title>The Road</title><creator>Jane Doe</creator>",
    )
    assert (book.title, book.author) == ("The Road", "Jane Doe")
    assert [each.title for each in book.chapters] == ["One", "Two", "Three", "Four"]
    assert [each.heading for each in paragraphs_of(parts_of(book))] == [1, 2, 1, 0, 1, 0, 1, 0]


def test_without_styles_a_line_such_as_chapter_4_starts_one(load):
    book = load(*map(paragraph, ["Chapter 1", "Part 2 was worse.", "Chapter 2", "It ended."]))
    assert [each.title for each in book.chapters] == ["Chapter 1", "Chapter 2"]


BOX = element("txbxContent", paragraph("In a box."))
SHAPE = f"<mc:AlternateContent><mc:Choice>{BOX}</mc:Choice><mc:Fallback>{BOX}</mc:Fallback></mc:AlternateContent>"
RAISED = setting("vertAlign", "superscript")


@pytest.mark.parametrize(
    ("inside", "said"),
    [
        (element("ins", run("new ")) + element("del", element("r", element("delText", "old "))), "new "),
        (element("moveFrom", run("moved ")) + element("moveTo", run("here ")), "here "),
        (element("hyperlink", run("a link ")) + element("smartTag", run("in Paris ")), "a link in Paris "),
        (element("sdt", element("sdtPr"), element("sdtContent", run("filled "))), "filled "),
        (element("sdt", element("sdtPr", setting("showingPlcHdr")), element("sdtContent", run("Click here "))), ""),
        (run("hidden ", setting("vanish")) + run("shown ", setting("vanish", 0)), "shown "),
        (run("hidden ", setting("rStyle", "Secret")) + run("struck ", setting("strike")), ""),
        (field_start("DATE \\@ yyyy") + run("2020 ") + FIELD_END, "2020 "),
        (field_start("NOTEREF _Ref1") + run("7") + FIELD_END, ""),
        (f'<w:fldSimple w:instr="REF a">{run("Table 1 ")}</w:fldSimple>', "Table 1 "),
        (run("co") + element("r", setting("noBreakHyphen")) + run("op") + element("r", setting("tab")), "co-op "),
        (run("won") + element("r", setting("softHyphen")) + run("der", setting("b")) + run("ful "), "wonderful "),
        (run("9 m") + run("2", RAISED) + run(" on the 4") + run("t", RAISED) + run("h ", RAISED), "9 m² on the 4th"),
        (element("r", '<w:sym w:font="Symbol" w:char="F061"/><w:sym w:font="Wingdings" w:char="F04A"/>'), "α "),
        (run('<del> &amp; <break time="9s"/> '), '<del> &amp; <break time="9s"/> '),
    ],
    ids=range(15),
)
def test_what_is_read_within_a_paragraph(load, inside, said):
    assert texts(load(paragraph("Before ", inside, "after."))) == [f"Before {said.rstrip()} after.".replace("  ", " ")]


def test_a_text_box_is_read_once_after_its_paragraph(load):
    book = load(paragraph("Before ", element("r", SHAPE), "after."), paragraph("Next."))
    assert texts(book) == ["Before after.", "In a box.", "Next."]


def test_a_drop_capital_and_a_deleted_paragraph_mark_run_on(load):
    capital = paragraph("T", own='<w:framePr w:dropCap="drop"/>')
    joined = paragraph("It was ", own=element("rPr", setting("del")))
    assert texts(load(capital, paragraph("he sea."), joined, paragraph("calm."))) == ["The sea.", "It was calm."]


def test_a_field_that_is_left_open_hides_nothing_after_its_paragraph(load):
    book = load(paragraph("One.", element("r", '<w:fldChar w:fldCharType="begin"/>')), paragraph("Two."))
    assert texts(book) == ["One.", "Two."]


def test_a_table_is_read_by_rows(load):
    def row(*cells, own=""):
        return element("tr", element("trPr", own), *(element("tc", each) for each in cells))

    inner = element("tbl", row(paragraph("x"), paragraph("y")))
    rows = (
        row(paragraph("Ship"), paragraph(), paragraph("Tons")),
        row(paragraph("Gone"), own=setting("del")),
        row(inner),
    )
    assert texts(load(element("sdt", element("sdtContent", element("tbl", *rows))))) == ["Ship, Tons", "x, y"]


def test_items_and_headings_have_their_numbers(load):
    def definition(number, *levels):
        inside = (
            f'<w:lvl w:ilvl="{at}">{setting("start", 1)}{setting("numFmt", kind)}{setting("lvlText", label)}</w:lvl>'
            for at, (kind, label) in enumerate(levels)
        )
        return f'<w:abstractNum w:abstractNumId="{number}">{"".join(inside)}</w:abstractNum>'

    def item(text, listed, level=0, **options):
        return paragraph(text, own=element("numPr", setting("ilvl", level), setting("numId", listed)), **options)

    restart = f'<w:lvlOverride w:ilvl="0">{setting("startOverride", 7)}</w:lvlOverride>'
    numbering = definition(0, ("decimal", "%1."), ("lowerLetter", "%1%2)"), ("bullet", "o"))
    numbering += definition(1, ("upperRoman", "Chapter %1"))
    for number, (used, own) in enumerate([(0, ""), (0, restart), (1, "")], 1):
        numbering += f'<w:num w:numId="{number}">{setting("abstractNumId", used)}{own}</w:num>'
    items = [("A", 1), ("B", 1, 1), ("C", 1, 2), ("D", 1, 1), ("E", 1), ("F", 1, 1), ("G", 2), ("H", 2), ("I", 0)]
    body = [item("Spring", 3, style="Own"), *(item(*each) for each in items), item("", 3, style="Own")]
    said = ["Chapter 1: Spring", "1. A", "1a) B", "C", "1b) D", "2. E", "2a) F", "7. G", "8. H", "I", "Chapter 2"]
    assert texts(load(*body, numbering=numbering)) == said


def test_an_equation_is_said(load):
    def math(name, *children):
        return f"<m:{name}>{''.join(children)}</m:{name}>"

    x, two, equals = (math("r", math("t", each)) for each in ("x", "2", "y="))
    square = math("sSup", math("sSupPr"), math("e", x), math("sup", two))
    fraction = math("f", math("num", square), math("den", math("rad", math("deg"), math("e", two))))
    (said,) = texts(load(paragraph("So ", math("oMath", equals, fraction), ".")))
    assert normalize(said).lower() == "so y equals x squared over the square root of two."


def test_notes_contents_and_an_index_are_matter(load):
    mark = element("r", element("rPr", RAISED), setting("footnoteReference"))
    book = load(
        paragraph("Contents", style="Own"),
        paragraph(field_start("TOC \\o"), "Spring 1"),
        paragraph("Summer ", field_start("PAGEREF a"), "2", FIELD_END),
        paragraph(FIELD_END, "Spring", style="Own"),
        paragraph("It rained.", mark, " It stopped."),
        paragraph("Summer", style="Own"),
        paragraph(field_start("INDEX"), "rain, 1", FIELD_END),
        paragraph("Autumn 3", style="Verzeichnis1"),
        footnotes=element("footnote", paragraph("Or so they say.")),
    )
    assert texts(book) == ["Spring", "It rained. It stopped.", "Summer"]
    assert [each.matter for each in book.left_out] == ["contents", "footnotes", "index", "contents"]
    assert book.left_out[1].text == "Or so they say."


def test_the_words_must_bear_out_a_stated_language(load):
    english = "It is not that we will be there with all of the others, and that is the end of it."
    german = "Es ist nicht so, dass wir die Stadt und den Fluss nicht auch sehen."
    runs = [(english * 3, "en-GB"), (german, "de-DE"), (english, "fr-FR")]
    parts = parts_of(load(*(paragraph(run(text, setting("lang", tag))) for text, tag in runs)))
    assert [(each.language, each.spans[0].language) for each in parts] == [("en-GB", tag) for tag in ("", "de-DE", "")]
    assert parts_of(load(paragraph(run(german, setting("lang", "en-US")))))[0].language == "de"


def test_strict_files_and_large_pictures_are_read(load):
    strict = "http://purl.oclc.org/ooxml/wordprocessingml/main"
    document = f'<w:document xmlns:w="{strict}">{element("body", paragraph("Hello."))}</w:document>'
    assert texts(load(files={"word/document.xml": document, "word/media/a.bmp": bytes(21_000_000)})) == ["Hello."]


def test_no_other_file_is_opened(load, tmp_path, caplog):
    (other := tmp_path / "other.xml").write_text(f'<w:footnotes xmlns:w="{MAIN}">{paragraph("Private.")}</w:footnotes>')
    link = f'<Relationships><Relationship Type="a/footnotes" Target="{other}" TargetMode="External"/></Relationships>'
    book = load(paragraph("Hello."), setting("altChunk"), files={"word/_rels/document.xml.rels": link})
    assert texts(book) == ["Hello."] and not book.left_out and "another file's text" in caplog.text
    entity = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{other.as_uri()}">]><w:document xmlns:w="{MAIN}">&e;</w:document>'
    with pytest.raises(UserError, match="entities"):
        load(files={"word/document.xml": entity})


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (lambda: {"word/document.xml": "<w:document"}, "not well-formed"),
        (lambda: {"word/document.xml": "<a>" * 9999 + "</a>" * 9999}, "nested too deeply"),
        (lambda: {"word/document.xml": "<workbook/>"}, "another kind of Office file"),
        (lambda: {"_rels/.rels": "<Relationships/>"}, "no Word document"),
        (lambda: {"word/document.xml": " " * 20_000_001}, "unpacks to over 20,000,000 bytes"),
        (lambda: {"word/document.xml": "<w:p/>" * 500_001}, "over 500,000 paragraphs"),
        (lambda: dict.fromkeys(map(str, range(20_000)), ""), "over 20,000 files"),
    ],
)
def test_what_cannot_be_read_is_refused(load, files, message):
    with pytest.raises(UserError, match=f"book.docx: .*{message}"):
        load(paragraph("Hello."), files=files())


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.docx", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "password, or is an old .doc"),
        ("a.doc", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "Save it as EPUB, DOCX"),
        ("a.docx", b"", "damaged, or not a DOCX"),
    ],
)
def test_a_file_that_is_no_archive_is_refused(load, tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(UserError, match=message):
        load_document(tmp_path / name)


def test_damage_gives_the_same_text_or_a_refusal(load, tmp_path):
    path, chance, refusals = write_docx(tmp_path / "a.docx", [paragraph("Hello.")]), random.Random(0), 0
    whole = path.read_bytes()
    for _ in range(300):
        at = chance.randrange(len(whole))
        path.write_bytes(whole[:at] + chance.randbytes(1) + whole[at + 1 :])
        try:
            assert texts(load_document(path)) == ["Hello."]
        except UserError:
            refusals += 1
    assert refusals > 50


def test_the_command_speaks_a_file_for_each_chapter(load, tmp_path):
    path = write_docx(tmp_path / "a.docx", [paragraph(name, style="Heading1") for name in ("Spring", "Summer")])
    support.run("synthesize", f"--text_file={path}", f"--output_dir={tmp_path / 'out'}")
    assert len(list((tmp_path / "out").glob("*.wav"))) == 2
