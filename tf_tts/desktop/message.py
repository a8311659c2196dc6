"""A message from the daemon, as a document's parts and its index marks."""

import contextlib
import html
import re
from typing import NamedTuple

from tf_tts.errors import UserError
from tf_tts.text.blocks import PARAGRAPH_PAUSE
from tf_tts.text.characters import characters_of
from tf_tts.text.documents.builder import ParagraphBuilder, as_shown
from tf_tts.text.documents.form import Part, TextSpan, paragraphs_of, parts_of
from tf_tts.text.documents.ssml import parse_ssml

_MARK = re.compile(r"""<mark\s+name\s*=\s*("[^"<]*"|'[^'<]*')\s*(?:/>|>\s*</mark>)""")
_TAG = re.compile(r"<[/?!]?[A-Za-z-][^<>]*>")
_WITHOUT_MARKUP = re.compile(r"</?speak>")
_SAYS_HOW = re.compile(r"<(?:sub|phoneme|break)\b")


class PlacedMark(NamedTuple):
    name: str
    offset: int  # in its message's `written`
    before_pause: bool  # whether it is due as the last word ends, and not as the next one starts


class Message(NamedTuple):
    parts: list[Part]
    marks: list[PlacedMark]
    written: str  # the text without markup and spaces
    character: str  # if that is all of the text

    @property
    def language(self) -> str:
        """The one that its markup states, if any."""
        return next((paragraph.language for paragraph in paragraphs_of(self.parts)), "")


def parse_message(ssml: str) -> Message:
    """Takes any string. The daemon passes on a client's broken SSML, and breaks sound SSML when it resumes."""
    pieces = _MARK.split(ssml)
    texts, names = [html.unescape(_TAG.sub("", piece)) for piece in pieces[::2]], pieces[1::2]
    shown = ["".join(as_shown(text).split()) for text in texts]
    marks, offset = [], 0
    for before, name, after, text in zip(pieces[::2], names, pieces[2::2], shown, strict=False):
        offset += len(text)
        before_pause = bool(before[-1:].strip(" \t\n>") or re.match(r"\s*<break\b", after))
        marks.append(PlacedMark(" ".join(html.unescape(name[1:-1]).splitlines()), offset, before_pause))
    markup, text = "".join(pieces[::2]), "".join(texts)
    core = text.strip() or text
    is_lone = len(characters_of(core[:40])) == 1 and not _SAYS_HOW.search(markup)
    return Message(_parts(markup, text), marks, "".join(shown), core if is_lone else "")


def _parts(markup: str, text: str) -> list[Part]:
    if _TAG.search(_WITHOUT_MARKUP.sub("", markup)):
        with contextlib.suppress(UserError):
            return parts_of(parse_ssml(markup))
        text = html.unescape(_TAG.sub(" ", markup))
    builder = ParagraphBuilder()
    for paragraph in re.split(r"\n\s*\n", text):
        builder.add(TextSpan(as_shown(paragraph)))
        builder.end_paragraph(PARAGRAPH_PAUSE)
    return builder.parts
