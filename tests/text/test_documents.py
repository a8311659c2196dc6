"""What is read of Markdown, HTML and EPUB."""

import random
import zipfile

import pytest

from tests.books import CONTAINER, PAGES, picture, write_epub
from tf_tts import UserError, load_document
from tf_tts.text.documents import archive, builder
from tf_tts.text.documents.form import paragraphs_of, parts_of
from tf_tts.text.documents.formats import parse_text


def read(text, kind):
    return "|".join(" ".join(each.text.split()) for each in paragraphs_of(parts_of(parse_text(text, kind))))


def outline(document):
    return [(chapter.title, chapter.text.replace("\n\n", "|")) for chapter in document.chapters]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("A **bold**, *un*even ~~old~~ `x_y` &amp; \\*so\\*", "A bold, uneven x_y & *so*"),
        ("See [the map](https://example.org/a_b 'Map') and [this][1].\n\n[1]: file:///x", "See the map and this."),
        ("![A badge](b.svg)Text<!-- hidden --> <b>here</b>", "Text here"),
        ("Title {#top}\n=====\n\n## Part {#p}\n> Quoted\n> on.\n\n---", "Title|Part|Quoted on."),
        ("- [x] Milk\n  - Oat\n\n3. Go\n1. Stop", "Milk|Oat|3. Go|4. Stop"),
        ("| Name | Age |\n|---|--:|\n| Al | 3 |", "Name, Age|Al, 3"),
        ("So.[^a] On.\n\n[^a]: A note.", "So. On."),
        ("```sh\nmake all\nmake test\n```", "make all|make test"),
        ("---\n\nA story.\n\n---\nThe end.", "A story.|The end."),
        ("---\nNote: a story.\n\nIt was dark.\n\n---\n\nEnd.", "Note: a story.|It was dark.|End."),
        ("+++\n# Mine\ndate created = 1\n+++\nA <style> tag, List<T>.\n\nMore.", "A <style> tag, List<T>.|More."),
        ("[[Note|Words]] ![[a.png]]==in== %%no%%[it](my file.md)![x](a){width=5}", "Words in it"),
        ("> [!NOTE]\n> Go.\n\n::: {.aside}\n1. A\n1. B\n7. C\n:::", "Note: Go.|1. A|2. B|7. C"),
    ],
)
def test_markdown_is_read_without_its_marks(written, expected):
    assert read(written, "markdown") == expected


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("<title>T</title><style>p{}</style><script>x()</script><nav>Home</nav><p>One<p>Two", "One|Two"),
        ("<p hidden>No</p><div style='DISPLAY: none'>No</div>un<i>tidy</i>\n &lt;b&gt;", "untidy <b>"),
        ("<h1>Chapter 1<br>The Sea</h1>Roses,<br>violets.<br>\n<br>Next", "Chapter 1: The Sea|Roses, violets.|Next"),
        ("<p>ex&shy;tra\u00adordinary\u200b days</p>", "extraordinary days"),
        ("<p><span class=dropcap>T</span>he end</p><p><span class=drop-cap>“W</span>\n hen?”", "The end|“When?”"),
        ("<div class=dropcap>S</div><p>he ran.</p><p><img alt=O src=o.png>nce</p>", "She ran.|Once"),
        (
            "<p><b class=initial>A</b> way</p><p><b class=initial>A</b>way</p><p><b class=initial>I</b> t is",
            "A way|Away|It is",
        ),
        ("War.<sup>1</sup> Peace<sup><a href=#n>b</a></sup> came<a href='n.html#2'>[2]</a>.", "War. Peace came."),
        (
            "In 1984<sup>12</sup> he<a href=#n>3</a> left<a epub:type=noteref href=x>iv</a><sup>*</sup>",
            "In 1984 he left",
        ),
        ("10<sup>-3</sup> m<sup>2</sup>, 1<sup>st</sup>, page <a href=#p>3</a>", "10⁻³ m², 1st, page 3"),
        ("On<span epub:type=pagebreak>7</span> we go<aside role=doc-footnote>Note</aside>", "On we go"),
        ("<p>One<p class=footnote>No<p>Two<ol><li>A<li hidden>No<li>C<ul><li>D</ul></ol>", "One|Two|1. A|3. C|D"),
        ("<table><tr><td>A<td><img alt=X><tr><td hidden>No<td>B<td>C</table>", "A,|B, C"),
        ("1<sup>1</sup>/<sub>2</sub> <sup>14</sup>C 9 feet<sup>2</sup> $9<sup>99</sup>", "1 1/2 14 C 9 feet² $9.99"),
        ("he<sup>2</sup> §<a href=#s>1</a> 3:<a href=#v>16</a> pp.<a href=#p>45</a>", "he §1 3:16 pp.45"),
        ("<img alt=W><p>WHEN so<p><b class=drop>X</b> marks<p><b class=drop>I</b>T was", "WHEN so|X marks|It was"),
        ("<del>ten</del>five <button>Go</button> <mfrac><mn>1</mn><mn>2</mn></mfrac> <a <a", "five Go 1 over 2 <a <a"),
        ("<title/><script src='a'/><p>A<span hidden/> b<br/>c<br></br>d <![CDATA[<e>]]>", "A b c d <e>"),
        ("<p>One<s>No<p>Two<a class=footnote>No</p><noscript><p>No</noscript>Three", "One|Two|Three"),
        ("<video><p>No</video><span hidden><div>No</span><p>One<iframe></p>Two<x-\x01>", "One|Two"),
        ("<head><title>No</head><frameset><noframes><p>One</noframes><td>A<td>B", "One|A, B"),
        ('One <!-- two <b>three</b> <a href="x>four', 'One <!-- two three <a href="x>four'),
        ("<a name=n><div>" * 3000 + "<script>x()</script><b hidden>No</b>One", "One"),
        ("".join(f"<p><b id={number}>a" for number in range(3000)), "|".join("a" * 3000)),
        ("<i>a" * 3000, "a" * 3000),
        ("<p>a" * 3000, "|".join("a" * 3000)),
    ],
    ids=lambda text: text[:20],
)
def test_html_is_read_as_a_listener_wants_it(written, expected):
    assert read(written, "html") == expected


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.MD", "\ufeff---\r\ntitle: 'Café'\r\nauthor: Al\r\n---\r\n## A\r\nOne.\r\n### a\r\n## B\r\nTwo.".encode()),
        ("a.htm", "<meta charset=ISO-8859-1><meta name=Author content=Al><title>Café</title>".encode("cp1252")),
        ("a.html", "<meta name=author content=Al><title>Café</title>".encode("utf-16")),
    ],
)
def test_chapters_follow_the_headings(name, content, tmp_path):
    body = "" if name == "a.MD" else "<h2>A</h3>One.<h3>a</h3><h2>B</h2>Two."
    (tmp_path / name).write_bytes(content + body.encode("utf-16-le" if name == "a.html" else "ascii"))
    document = load_document(tmp_path / name)
    assert (document.title, document.author) == ("Café", "Al")
    assert outline(document) == [("A", "A|One.|a"), ("B", "B|Two.")]


def test_plain_text_has_chapters_too():
    text = "Preface.\n\nCHAPTER I.\n\nPart 2 was worse.\n\nChapter 2: Home\n\nEnd."
    assert [chapter.title for chapter in parse_text(text).chapters] == ["", "CHAPTER I.", "Chapter 2: Home"]
    assert parse_text("# Book\n\n## A\n\n## B", "markdown").title == "Book"


def test_an_endless_paragraph_is_cut_and_loses_nothing(monkeypatch):
    monkeypatch.setattr(builder, "SECTION_CHARACTERS", 20)
    chance = random.Random(0)
    for kind in ("plain", "html") * 50:
        text = "".join(chance.choices(["word ", "Stops here. ", "x" * 50, "<i>"], k=30)) + "."
        paragraphs = read(text, kind).split("|")
        assert max(map(len, paragraphs)) <= 4 * 20
        assert "".join(paragraphs).replace(" ", "") == text.replace("<i>" * (kind == "html"), "").replace(" ", "")


@pytest.mark.parametrize(("version", "folder"), [(2, ""), (3, ""), (3, "My Book/")])
def test_an_epub_goes_in_spine_order_with_the_titles_of_its_contents(version, folder, tmp_path):
    book = load_document(write_epub(tmp_path / "a.epub", version, folder=folder))
    assert (book.title, book.author, book.cover) == ("Pets", "Zoë", picture())
    assert outline(book) == [
        ("The Cat", "One|The cat sat.|It slept."),
        ("The Dog", "Two|The dog ran."),
        ("Last & least", "Three|The end."),
    ]


def test_an_epub_with_no_contents_goes_by_its_headings(tmp_path):
    def titles(pages):
        return [chapter.title for chapter in load_document(write_epub(tmp_path / "a.epub", 2, pages, {})).chapters]

    assert titles(PAGES) == ["One", "", "Two"]
    assert titles({"all.html": "".join(PAGES.values())}) == ["One", "Two", "Three"]


def test_a_chapter_starts_where_its_anchor_points_and_a_lost_anchor_starts_none(tmp_path):
    pages = {
        "a": "<p>One.<a id=b /></p><p>Two.</p><p><span class=pagenum><a id=c>9</a></span>Three.",
        "b": "<h4>On</h4>",
    }
    book = write_epub(tmp_path / "a.epub", 3, pages, {"a": "A", "a#b": "B", "a#gone": "No", "a#c": "C"})
    assert outline(load_document(book)) == [("A", "One."), ("B", "Two."), ("C", "Three.|On")]


def encrypted(path):
    return {"META-INF/encryption.xml": f'<encryption xmlns="x"><CipherReference URI="{path}"/></encryption>'}


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        (encrypted("book/text/z%20one.xhtml"), "protected by DRM"),
        ({"rights.xml": "<kdrm/>", "book/text/rest.xhtml": bytes(range(256))}, "protected by DRM"),
        ({"book/package.opf": "<package>"}, r"package.opf is not well-formed XML \(.*line 1"),
        ({"META-INF/container.xml": CONTAINER.replace("book/", "../")}, "package file is missing"),
        ({"book/package.opf": '<!DOCTYPE a [<!ENTITY e SYSTEM "secret.txt">]><a>&e;</a>'}, "declares XML entities"),
        ({"book/text/rest.xhtml": " " * (archive.MAX_FILE_BYTES + 1)}, "rest.xhtml unpacks to over 20,000,000"),
    ],
    ids=["drm", "scrambled", "broken", "outside", "entity", "bomb"],
)
def test_an_epub_that_cannot_be_read_says_why(extra, message, tmp_path):
    with pytest.raises(UserError, match=f"a.epub: .*{message}"):
        load_document(write_epub(tmp_path / "a.epub", extra=extra))


def test_a_scrambled_font_is_no_drm_and_any_damage_is_named(tmp_path):
    path = write_epub(tmp_path / "a.epub", extra=encrypted("book/font.otf"))
    assert len(load_document(path).chapters) == 3
    whole, chance, refused = path.read_bytes(), random.Random(0), 0
    for _ in range(300):
        place = chance.randrange(len(whole))
        path.write_bytes(whole[:place] + chance.randbytes(2) + whole[place + 2 :] * chance.choice([0, 1, 1, 1]))
        try:
            load_document(path)
        except UserError:
            refused += 1
    assert refused > 100
    with zipfile.ZipFile(path, "w") as other:
        other.writestr("a.txt", "Hello")
    with pytest.raises(UserError, match="not an EPUB"):
        load_document(path)
