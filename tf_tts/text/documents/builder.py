"""Gathering a parser's runs of text into paragraphs."""

import re

from tf_tts.text.documents.form import SECTION_CHARACTERS, Paragraph, Part, TextSpan

_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u2060\ufeff"))
# Browsers show Latin-1's control codes as Windows' quotation marks and dashes.
_SHOWN = {code: bytes([code]).decode("cp1252", "ignore") for code in range(0x80, 0xA0)} | _INVISIBLE
# Where a paragraph that never ends is cut: after what is surely a sentence, or else anywhere between words.
_CUTS = (re.compile(r"[a-z]{4}[.!?][\"”]?\s(?=\s*[A-Z\"“])"), re.compile(r"\s"), re.compile("."))


def as_shown(text: str) -> str:
    """Marked-up text as a browser shows it: without soft hyphens, and with each run of white space as one space."""
    return re.sub(r"\s+", " ", text.translate(_SHOWN))


class ParagraphBuilder:
    def __init__(self) -> None:
        self.parts: list[Part] = []
        self.heading = 0
        self.voice: str | None = None
        self.language = ""  # of the spans that are added from now on
        self._spans: list[TextSpan] = []
        self._pause, self._size = 1.0, 0

    @property
    def tail(self) -> str:
        """The last few characters of the open paragraph."""
        return "".join(span.text[-20:] for span in self._spans[-4:])

    @property
    def span_count(self) -> int:
        """Of the open paragraph."""
        return len(self._spans)

    def add(self, span: TextSpan) -> None:
        text, span = span.text, span._replace(language=self.language)
        if not span.hint and (not self._spans or self.tail.endswith(" ")):
            text = text.lstrip(" ")
        start = 0
        while not span.hint and self._size + len(text) - start > 2 * SECTION_CHARACTERS:
            window = start + max(SECTION_CHARACTERS - self._size, 0), start + SECTION_CHARACTERS * 2
            if not (cut := next(filter(None, (pattern.search(text, *window) for pattern in _CUTS)), None)):
                break
            self._spans.append(span._replace(text=text[start : cut.end()]))
            self.end_paragraph(1.0)
            start = cut.end()
        if text[start:] or span.hint:
            self._spans.append(span._replace(text=text[start:]))
            self._size += len(text) - start

    def end_paragraph(self, pause: float, *, runs_on: bool = False) -> None:
        """Of several pauses that meet, the longest holds."""
        if any(span.text.strip() or span.hint for span in self._spans):
            self.parts.append(Paragraph(tuple(self._spans), self._pause, self.heading, self.voice, runs_on=runs_on))
            self._pause = 0.0
        self._spans, self._size, self._pause = [], 0, max(self._pause, pause)

    def add_silence(self, seconds: float) -> None:
        self.end_paragraph(1.0)
        self.parts.append(seconds)

    def close_with(self, mark: str) -> None:
        """Adds a mark to the open paragraph, unless it is empty or has one."""
        if (tail := self.tail.rstrip()) and tail[-1] not in ".,;:!?":
            self._spans[-1] = self._spans[-1]._replace(text=self._spans[-1].text.rstrip() + mark)
