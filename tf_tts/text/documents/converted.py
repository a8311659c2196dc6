"""A document from the HTML that a PDF or a DOCX was converted to."""

import dataclasses
import itertools
import re
from collections.abc import Iterator, Mapping, Sequence

from tf_tts.text.blocks import HEADING_PAUSE, split_paragraphs
from tf_tts.text.documents.chapters import chapters_of, titles_at_headings
from tf_tts.text.documents.contents import Entry, chapter_titles
from tf_tts.text.documents.endnotes import with_notes_found
from tf_tts.text.documents.form import Document, Paragraph, Part, paragraphs_of, title_in
from tf_tts.text.documents.html import Page
from tf_tts.text.documents.languages import in_language, language_of_page
from tf_tts.text.documents.matter import KINDS, find_matter, kind_of_title, texts_of
from tf_tts.text.language_id import likeliest_language
from tf_tts.text.tags import stated_language

# What programs and templates leave in a file's properties.
_NO_TITLE = re.compile(
    r"untitled.{0,12}|unknown|none|title|(?:word )?document ?\d*|microsoft \w+ - .*|about:blank|(?:https?|file):.*"
    r"|.*\.(?:docx?|dvi|tex|pdf|ps|indd|qx[dp]|odt|rtf|txt|html?|md)",
    re.IGNORECASE,
)
_NO_AUTHOR = re.compile(
    r"unknown|anonymous|none|author|admin(?:istrator)?|owner|python-docx|(?:microsoft office |windows )?user",
    re.IGNORECASE,
)
_LONGEST_TITLE, _SAMPLED_PARAGRAPHS = 70, 50


@dataclasses.dataclass(frozen=True)
class Converted:
    body: str
    notes: Mapping[str, str]  # the HTML of each kind
    outline: Sequence[tuple[str, int, str]] = ()  # titles, with their depths and the ids that they lead to
    matter: Sequence[tuple[str, str]] = ()  # the ids at which a kind of matter starts, or "" for the text itself


def as_document(converted: Converted, title: str, author: str, language: str) -> Document:
    title, author = ("" if _NO_TITLE.fullmatch(title) else title), ("" if _NO_AUTHOR.fullmatch(author) else author)
    page = Page(converted.body)
    parts = _with_headings(page.parts)
    entries = [Entry(name, depth, page.anchors.get(anchor)) for name, depth, anchor in converted.outline]
    markup = page.markup
    markup.pointers |= {
        at: kind for name, _, at in entries if at is not None and at < len(parts) and (kind := _kind(name))
    }
    markup.kinds |= dict(_marked_matter(converted, page))
    kinds = find_matter(parts, markup)
    titles, title = titles_at_headings(parts, kinds, title)
    # Under one entry for the whole, an outline's second level is read as sections, unless it plainly lists chapters.
    if len(listed := chapter_titles([Entry("", 0, 0), *entries], parts)) > 1:
        titles = listed | {0: listed[0] or title_in(parts) or title}
    parts, kinds = with_notes_found(parts, markup, kinds)
    for kind, notes in converted.notes.items():
        start = len(parts)
        parts += Page(notes).parts
        kinds |= dict.fromkeys(range(start, len(parts)), kind)
    return Document(chapters_of(in_language(parts, _language(parts, language)), titles, kinds, title), title, author)


def _kind(listed: str) -> str:
    """Of matter that an outline's entry may lead to. A manual has several indexes, and numbers them."""
    return kind_of_title(listed) or (KINDS["index"] if listed.lower().endswith(" index") else "")


def _marked_matter(converted: Converted, page: Page) -> Iterator[tuple[int, str]]:
    """Places and their kinds. The title over a list of contents is often typed outside it."""
    edges = [(page.anchors[anchor], kind) for anchor, kind in converted.matter if anchor in page.anchors]
    for (start, kind), (end, _) in itertools.pairwise([*edges, (len(page.parts), "")]):
        has_title = start and kind_of_title(texts_of(page.parts[start - 1 : start])[0]) == kind
        yield from ((place, kind) for place in range(start - has_title, end) if kind)


def _with_headings(parts: Sequence[Part]) -> list[Part]:
    """Where nothing marks them, lines such as "Chapter 4" are headings, as in plain text."""
    if sum(each.heading > 0 for each in paragraphs_of(parts)) > 1:
        return list(parts)

    def marked(part: Paragraph) -> Paragraph:
        is_short = len(part.text) <= _LONGEST_TITLE and not part.heading and part.text[:1].isalpha()
        is_heading = is_short and any(each.heading for each in split_paragraphs(part.text))
        return part._replace(heading=2, pause=HEADING_PAUSE) if is_heading else part

    return [marked(part) if isinstance(part, Paragraph) else part for part in parts]


def _language(parts: Sequence[Part], written: str) -> str:
    """A word processor states its own language, whatever is typed. So the words must bear it out."""
    if not (stated := stated_language(written)):
        return ""
    sample = paragraphs_of(parts)[:: len(parts) // _SAMPLED_PARAGRAPHS + 1]
    return language_of_page(sample, likeliest_language(" ".join(each.text for each in sample)) or "", stated)
