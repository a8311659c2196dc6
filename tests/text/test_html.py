"""Formulas, verse, notes, drawings and alternatives in HTML and EPUB."""

import pytest

from tests.books import picture, write_epub
from tests.text.documents import spoken
from tf_tts import UserError, load_document
from tf_tts.text.documents.form import paragraphs_of, parts_of
from tf_tts.text.documents.formats import parse_text

SQUARE = "<msup><mi>r</mi><mn>2</mn></msup>"
SVG = '<?xml version="1.0"?><!DOCTYPE svg [<!ENTITY a "b">]><svg><title>No</title><desc>No</desc>{}</svg>'


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("CO<sub>2</sub>, s<sup>2</sup>, v<sub>0</sub> in", "C O two, s squared, v zero in"),
        ("a<sub>1</sub> or x<sub><i>i</i></sub> or V<sub>max</sub>", "ay one or x i or V max"),
        ("x<sub>1</sub><sup>2</sup> or x<sub>i</sub><sup>3</sup>", "x one squared or x i cubed"),
        ("x<sup>n</sup> or 2<sup>n+1</sup>", "x to the N or two to the power of (n plus one)"),
        ("sin<sup>2</sup> x, area = side<sup>2</sup>", "sin squared x, area equals side squared"),
        ("the n<sup>th</sup> or 2<sup>nd</sup> mol<sup>-1</sup>", "the nth or second mol to the minus one"),
        ("Ca<sup>2+</sup> ions<sup>a</sup> <sub>in small print</sub>", "Ca two plus ions in small print"),
        (
            "x<sub>n-1</sub> is 10<sup>–9</sup> or 2<sup>5</sup>-1",
            "x n minus one is ten to the minus nine or two to the fifth minus one",
        ),
        ("So.<span style='vertical-align: super'>2</span> v<span class=subscript>0</span>", "So. v zero"),
        ("<math><mtable><mtr><mtd/><mtd><mn>1</mn> <mn>5</mn></mtd><mtd><mn>2</mn></mtd></mtr></math>", "fifteen, two"),
        ("<svg><switch><g requiredExtensions=x /><text systemLanguage=fr>Non</text><text>Yes</text></switch>", "Yes"),
        ("<svg><flowRoot><flowPara>Once upon</flowPara><flowPara>a time</flowPara>", "Once upon a time"),
        (f'So <math alttext="pi r squared"><mi>no</mi>{SQUARE}</math>.', "So pi r squared."),
        (f'<math alttext="Alternative text not available">{SQUARE}</math>', "r squared"),
        (f'<math alttext="r^{{2}}"><semantics>{SQUARE}<annotation>no</annotation></semantics></math>', "r squared"),
        (
            "<m:math><m:msqrt><m:msub><m:mi>v</m:mi> <m:mn>0</m:mn></m:msub></m:msqrt></m:math>",
            "the square root of v zero",
        ),
        (
            "<math><mfrac><mrow><mi>x</mi><mo>-</mo><mn>1</mn></mrow><mrow><mn>2</mn></mrow></mfrac></math>",
            "x minus one over two",
        ),
        (
            "<math><munderover><mo>∑</mo><mn>1</mn><mi>n</mi></munderover><mi>k</mi></math>",
            "the sum from one to n of k",
        ),
        (f'<span class=mwe-math-mathml-inline style="display: none"><math>{SQUARE}</math></span>', "r squared"),
        (f"<math>{SQUARE}</math><span class=katex-html>r2</span>", "r squared"),
        (
            "<epub:switch><epub:case required-namespace=x>No</epub:case><epub:default>Yes</epub:default></epub:switch>",
            "Yes",
        ),
        (
            f'<switch><case required-namespace="http://www.w3.org/1998/Math/MathML"><math>{SQUARE}</math></case><default>No',
            "r squared",
        ),
        (
            SVG.format(
                "<text><tspan y=0>It w</tspan><tspan y=0>as</tspan><tspan y=9>late</tspan></text><text>Go</text>"
            ),
            "It was late|Go",
        ),
        (
            "<p>See.</p><svg><text>x</text></svg><svg><text><![CDATA[Once upon a time]]></text></svg>",
            "See.|Once upon a time",
        ),
    ],
    ids=lambda text: text[:20],
)
def test_formulas_drawings_and_switches_are_spoken(written, expected):
    assert spoken(written, "html") == expected


@pytest.mark.parametrize(
    "poem",
    [
        "<div class=stanza><p>A b,<span class=lnum>20</span></p><p>c d.</p></div><div class=stanza><p>E f</p></div>",
        "<div class=linegroup><div>A b,<span>5</span>\n</div><div>c d.</div></div><div class=linegroup><div>E f",
        "<div epub:type=z3998:poem><p><span>A b,</span> &nbsp; 10<br/>\n<span>c d.</span></p><p>E f</p></div>",
        "<div class=poem><p><span class=i0><span class=linenum>7</span>A b,</span><span class=i2>c d.</span><p>E f",
        "<p class=verse>A b,</p><p class=verse>c d.</p><p class=verse>&nbsp;</p><p class=verse>E f</p>",
    ],
)
def test_verse_has_short_pauses_and_no_line_numbers(poem):
    paragraphs = paragraphs_of(parts_of(parse_text(f"<p>So.</p>{poem}", "html")))
    assert [each.text for each in paragraphs] == ["So.", "A b,", "c d.", "E f"]
    assert [each.pause for each in paragraphs[1:]] == [3, 1, 3]


def test_preformatted_verse_has_no_line_numbers():
    assert (
        spoken("<pre class=poem>Up the hill,    20\nat 10\nand still.  25</pre>", "html")
        == "Up the hill,|at ten|and still."
    )


def test_a_number_that_belongs_to_its_line_is_spoken():
    assert spoken("<p class=verse>Take <span>5</span> or 10</p>", "html") == "Take five or ten"
    assert spoken("Red rose<br>Blue sky, to<br>London<br>and on", "html") == "Red rose|Blue sky, to London and on"


MARKED = "<p>Open.<sup>1</sup> Shut.<sup>2</sup></p>"


@pytest.mark.parametrize(
    ("written", "rest"),
    [
        (f"{MARKED}<hr><p>1. Records, https://example.org.<p>2. Ibid., p. 14.", ""),
        (f"{MARKED}<hr><p>1 Records.<p>And more.<p>2 Letters.<h3>On</h3>", "|On"),
        (f"{MARKED}<h3>Notes</h3><ol><li>Records.<li>Letters.</ol>", ""),
        (f"{MARKED}<p><sup>1</sup> Records.<p><sup>2</sup>Letters.", ""),
        ("<p>Open.<a href=#n>[1]</a><p id=n><a href=#m>[1]</a> Records.<p>Shut.", None),
        ("<p>Open. Shut.<sup>*</sup><hr><p>* Records.", ""),
        (f"{MARKED}<ol><li>Mix.<li>Bake.</ol>", "|1. Mix.|2. Bake."),
        (f"{MARKED}<hr><p>1. Mix.<p>2. Bake.<p>3. Eat.", "|1. Mix.|2. Bake.|3. Eat."),
        (f"{MARKED}<hr><p>1. Dawn came.<p>We left.", "|1. Dawn came.|We left."),
        ("<p>Open.[1] Shut.[2]<hr><p>[1] Records.<p>[2] Letters.", ""),
        ("<p>Open.¹ Shut.²<p>¹ Records.<p>² Letters.", ""),
        (f"{MARKED}<p>Do so:<ol><li>Open www.example.org.</ol>", "|Do so:|1. Open www.example.org."),
        (f"{MARKED}<h3>Steps</h3><p>1. Read p. 4.", "|Steps|1. Read p. 4."),
        (f"{MARKED}<p><a href=refs#1>[1]</a> showed it.", "|showed it."),
        ("<p>Open. Shut.<hr><p>1. Records, p. 4.", "|1. Records, p. 4."),
    ],
)
def test_notes_are_known_by_their_marks_and_lists_are_kept(written, rest):
    text = parse_text(written, "html").chapters[0].text
    assert text.replace("\n\n", "|") == ("Open.|Shut." if rest is None else f"Open. Shut.{rest}")


def texts(path):
    return [(chapter.title, chapter.text.replace("\n\n", "|")) for chapter in load_document(path).chapters]


def test_a_title_that_is_a_picture_is_said_from_the_contents(tmp_path):
    pages = {
        "cover": "<img src=c>",
        "legal": "<p>Mine.</p>",
        "part": "<svg><image href=p /></svg>",
        "a": '<div><img alt="heading"/></div><p>The lamp went out.<sup>1</sup></p><hr><p>1. Note.</p>'
        "<h1 id=b><img alt=b.png></h1><p>Rain.</p>",
        "c": "<img src=flower><h2>Three</h2><p>Sun.</p>",
        "d": "<img src=flower><p>CHAPTER FOUR</p>",
        "e": "<img src=e>",
        "f": "<p>End.</p>",
    }
    contents = {
        "cover": "Cover",
        "part": "Part 1",
        "a": "The Lamp",
        "a#b": "Storm",
        "c": "3",
        "d": "Chapter 4",
        "e": "Last",
    }
    assert texts(write_epub(tmp_path / "a.epub", 3, pages, contents)) == [
        ("Cover", "Mine."),
        ("The Lamp", "Part 1|The Lamp|The lamp went out."),
        ("Storm", "Storm|Rain."),
        ("3", "Three|Sun."),
        ("Chapter 4", "CHAPTER FOUR"),
        ("Last", "Last|End."),
    ]


def test_what_is_not_a_page_is_read_by_its_fallback(tmp_path, caplog):
    manifest = """
        <item id="p0" href="a.json" media-type="application/json" fallback="x"/>
        <item id="x" href="a.xml" media-type="application/xml" fallback="a"/><item id="a" href="a"/>
        <item id="p1" href="b.svg" media-type="image/svg+xml"/>
        <item id="p2" href="cover" media-type="image/png" fallback="c"/><item id="c" href="c"/>
        <item id="p3" href="d.png" media-type="image/png" fallback="no"/><item id="no" href="no"/>
        <item id="p4" href="d.png" media-type="image/png" fallback="no"/>
        <item id="p5" href="a.json" media-type="application/json" fallback="p5"/>"""
    extra = {"book/a.json": '{"a": 1}', "book/a.xml": "<a>No</a>", "book/b.svg": SVG.format("<text>Two.</text>")}
    pages, contents = {"a": "One.", "c": "Three.", "no": "No pictures here."}, {"a.json": "A", "b.svg": "B"}
    book = write_epub(tmp_path / "a.epub", 3, pages, contents, extra | {"book/d.png": picture()}, manifest=manifest)
    assert texts(book) == [("A", "One."), ("B", "Two.|Three.")]
    assert caplog.text.count("The book lists") == caplog.text.count("lists a.json, in a form that is not text") == 1


def test_a_dtbook_page_is_read_by_its_paragraphs(tmp_path):
    page = (
        "<dtbook><book><level1><h1>One</h1><p>So<noteref>1</noteref> on.</p><pagenum>7</pagenum><note><p>No</p></note>"
    )
    manifest = '<item id="p0" href="a.xml" media-type="application/x-dtbook+xml"/>'
    book = write_epub(tmp_path / "a.epub", 2, {}, {}, {"book/a.xml": page}, manifest=manifest)
    assert texts(book) == [("One", "One|So on.")]


@pytest.mark.parametrize("content", [b"", b"\xef\xbb\xbf", b"\n"])
def test_an_empty_page_does_not_stop_its_book(content, tmp_path):
    book = write_epub(tmp_path / "a.epub", 3, {"a": "", "b": "On."}, {}, {"book/a": content})
    assert [text for _, text in texts(book)] == ["On."]


def test_a_page_is_decoded_as_it_says_and_never_by_a_guess(tmp_path):
    path = tmp_path / "a.html"
    for name in ("iso-8859-1", "latin1", "Windows-1252"):
        path.write_bytes(f"<meta charset={name}>“Café’s”—€5".encode("cp1252"))
        assert load_document(path).chapters[0].text == "“Café’s”—€5"
    path.write_bytes("<p>Café".encode("cp1252"))
    with pytest.raises(UserError, match=r"a\.html: .*Save it as UTF-8"):
        load_document(path)
