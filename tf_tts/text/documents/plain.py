"""Plain text as a document."""

from tf_tts.text.blocks import TextBlock, split_blocks
from tf_tts.text.documents.builder import ParagraphBuilder
from tf_tts.text.documents.form import Document, TextSpan, divided_at_headings
from tf_tts.text.escapes import unescaped
from tf_tts.text.pauses import split_at_pauses


def parse_plain(text: str, *, split: bool = True) -> Document:
    builder = ParagraphBuilder()
    for part in split_at_pauses(text):
        if isinstance(part, float):
            builder.add_silence(part)
            continue
        words = unescaped(part)
        for block in split_blocks(words) if split else [TextBlock(words, 1.0)]:
            builder.end_paragraph(block.pause)
            builder.heading = block.level
            builder.add(TextSpan(block.text))
            builder.end_paragraph(block.pause)
    return divided_at_headings(builder.parts)
