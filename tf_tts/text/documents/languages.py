"""The languages that a document states: one for the whole, and others for its passages."""

import dataclasses
from collections.abc import Iterable, Sequence

from tf_tts.text.documents.form import Document, Paragraph, Part, paragraphs_of
from tf_tts.text.language_id import common_words_in
from tf_tts.text.tags import closeness


def in_language(parts: Iterable[Part], language: str) -> list[Part]:
    """With that as the language of the whole. A span then keeps its own only if it is another."""

    def marked(part: Paragraph) -> Paragraph:
        spans = (span._replace(language="") if closeness(span.language, language) else span for span in part.spans)
        return part._replace(spans=tuple(spans), language=language)

    return [marked(part) if language and isinstance(part, Paragraph) else part for part in parts]


def with_language(document: Document, language: str) -> Document:
    chapters = (dataclasses.replace(each, _parts=in_language(each._parts, language)) for each in document.chapters)
    return dataclasses.replace(document, chapters=tuple(chapters))


def language_of_page(parts: Sequence[Part], own: str, book: str) -> str:
    """Editors' templates leave "en" on a page, or on a book. So where the two differ, the words decide."""
    if not own or not book or closeness(own, book):
        return book or own
    text = " ".join(span.text for each in paragraphs_of(parts) for span in each.spans if not span.language)
    return own if common_words_in(text, own) > common_words_in(text, book) else book


def as_passage(parts: Iterable[Part], language: str) -> list[Part]:
    """With that language on each span that states none."""

    def marked(part: Paragraph) -> Paragraph:
        return part._replace(spans=tuple(span._replace(language=span.language or language) for span in part.spans))

    return [marked(part) if isinstance(part, Paragraph) else part for part in parts]
