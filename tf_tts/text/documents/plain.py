"""Plain text as a document."""

from tf_tts.text.blocks import LINE_PAUSE, split_paragraphs
from tf_tts.text.documents.builder import ParagraphBuilder
from tf_tts.text.documents.form import Document, Paragraph, TextSpan, divided_at_headings
from tf_tts.text.documents.markup import SHORT_TEXT, Markup
from tf_tts.text.escapes import unescaped
from tf_tts.text.pauses import split_at_pauses


def parse_plain(text: str, *, split: bool) -> Document:
    builder = ParagraphBuilder()
    for part in split_at_pauses(text):
        if isinstance(part, float):
            builder.add_silence(part)
            continue
        words = unescaped(part)
        after = 0.0  # the pause after the open paragraph, which for a poem's line depends on what follows
        for paragraph in split_paragraphs(words) if split else [Paragraph((TextSpan(words),))]:
            is_next_line = split and paragraph.pause == LINE_PAUSE
            builder.end_paragraph(paragraph.pause if is_next_line else max(after, paragraph.pause))
            after = after if is_next_line else paragraph.pause
            builder.heading = paragraph.heading
            builder.add(paragraph.spans[0])
            builder.end_paragraph(0.0, runs_on=paragraph.runs_on)
        builder.end_paragraph(after)
    if len(text) <= SHORT_TEXT and "gutenberg" not in text.lower():  # as most are, which then start sooner
        return divided_at_headings(builder.parts)
    from tf_tts.text.documents.chapters import document_of

    return document_of(builder.parts, Markup())
