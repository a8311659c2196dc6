"""Plain text as a document."""

from tf_tts.text.blocks import split_paragraphs
from tf_tts.text.documents.builder import ParagraphBuilder
from tf_tts.text.documents.form import Document, Paragraph, TextSpan, divided_at_headings
from tf_tts.text.escapes import unescaped
from tf_tts.text.pauses import split_at_pauses


def parse_plain(text: str, *, split: bool) -> Document:
    builder = ParagraphBuilder()
    for part in split_at_pauses(text):
        if isinstance(part, float):
            builder.add_silence(part)
            continue
        words = unescaped(part)
        for paragraph in split_paragraphs(words) if split else [Paragraph((TextSpan(words),))]:
            builder.end_paragraph(paragraph.pause)
            builder.heading = paragraph.heading
            builder.add(paragraph.spans[0])
            builder.end_paragraph(paragraph.pause)
    return divided_at_headings(builder.parts)
