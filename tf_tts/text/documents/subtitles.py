"""Subtitles as a document: the cues' words, joined into sentences again."""

import itertools
import re

from tf_tts.errors import UserError
from tf_tts.text.blocks import PARAGRAPH_PAUSE
from tf_tts.text.documents.builder import ParagraphBuilder, as_shown
from tf_tts.text.documents.form import Chapter, Document, TextSpan
from tf_tts.text.pauses import split_at_pauses
from tf_tts.text.subtitles import SUBVIEWER_TIMING, TIMING, read_subtitles, shown_text

_PARAGRAPH_GAP = 2.0  # seconds between two cues
_HEADER = re.compile(r"WEBVTT(?:\s.*)?|\[Script Info\]")
_UNSPOKEN = re.compile(r"\[[^\[\]]{0,200}\]|[♪♫♬]|^(?:[-–—](?!\d)|>>)")  # sounds, and the mark of another speaker
_SENTENCE_END = re.compile(r"[.!?…。？！][\"'”’»)]*$")
_OPENING_DOTS, _CLOSING_DOTS = re.compile(r"(?:\.\.\.|…) ?"), re.compile(r" ?(?:\.\.\.|…)$")


def opens_subtitles(text: str) -> bool:
    first, second, *_ = [*map(str.strip, text.lstrip("\ufeff \t\r\n")[:1000].splitlines()), "", ""]
    if timing := TIMING.fullmatch(second if first.isdecimal() else first):
        return bool(re.search(r"[.,]\d", timing[2]))  # "9:00 -> 10:30" starts a timetable
    return bool(_HEADER.fullmatch(first) or SUBVIEWER_TIMING.fullmatch(first))


def _spoken(line: str) -> str:
    line = re.sub(r"<(break\b[^<>]{0,100})>", r"&lt;\1&gt;", line)  # a pause is no markup to remove
    return as_shown(_UNSPOKEN.sub(" ", shown_text(line).strip())).strip()


def parse_subtitles(text: str, *, split: bool) -> Document:
    lines = [line.strip() for line in text.lstrip("\ufeff").splitlines()]
    cues = [cue for cue in read_subtitles(lines, _spoken) if cue.text]
    if not cues:
        raise UserError("It has no cue with times and words. If it is not subtitles, give --text_format=plain.")
    # Lyrics and automatic captions have few marks, so only their gaps can end a sentence.
    has_marks = 10 * sum(bool(re.search(r"[.!?。？！]", cue.text)) for cue in cues) > len(cues)
    builder, continues = ParagraphBuilder(), False
    for cue, following in itertools.pairwise([*cues, cues[-1]._replace(text="")]):
        words = _OPENING_DOTS.sub("", cue.text, count=1) if continues else cue.text
        # Dots on both sides of a cut only show that the sentence goes on.
        if continues := bool(_CLOSING_DOTS.search(words[-4:]) and _OPENING_DOTS.match(following.text)):
            words = _CLOSING_DOTS.sub("", words)
        for part in split_at_pauses(f"{words} "):
            if isinstance(part, float):
                builder.add_silence(part)
            else:
                builder.add(TextSpan(part))
        has_ended = _SENTENCE_END.search(words[-8:]) and not following.text[:1].islower()
        if split and following.start - cue.end >= _PARAGRAPH_GAP and (has_ended or not has_marks):
            builder.end_paragraph(PARAGRAPH_PAUSE if has_ended else 1.0)
    builder.end_paragraph(1.0)
    return Document((Chapter("", tuple(builder.parts)),))
