"""Plain text as a document."""

import itertools

from tf_tts.text.blocks import LINE_PAUSE, PARAGRAPH_PAUSE, split_paragraphs
from tf_tts.text.documents.builder import ParagraphBuilder
from tf_tts.text.documents.chapters import document_of
from tf_tts.text.documents.form import Document, Paragraph, TextSpan
from tf_tts.text.documents.markup import Markup
from tf_tts.text.escapes import unescaped
from tf_tts.text.pauses import split_at_pauses


def parse_plain(text: str, *, split: bool) -> Document:
    builder = ParagraphBuilder()
    for part in split_at_pauses(text):
        if isinstance(part, float):
            builder.add_silence(part)
            continue
        words = unescaped(part)
        paragraphs = list(split_paragraphs(words)) if split else [Paragraph((TextSpan(words),))]
        for paragraph, following in itertools.zip_longest(paragraphs, paragraphs[1:]):
            builder.end_paragraph(paragraph.pause)
            builder.heading = paragraph.heading
            builder.add(paragraph.spans[0])
            is_line = following is not None and following.pause == LINE_PAUSE
            after = (
                LINE_PAUSE
                if is_line
                else PARAGRAPH_PAUSE
                if split and paragraph.pause == LINE_PAUSE
                else paragraph.pause
            )
            builder.end_paragraph(after, runs_on=paragraph.runs_on)
    return document_of(builder.parts, Markup())
