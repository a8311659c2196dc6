"""HTML as a document."""

import re
from collections.abc import Iterator

import bs4

from tf_tts.text.blocks import HEADING_PAUSE, ITEM_PAUSE, PARAGRAPH_PAUSE
from tf_tts.text.documents.builder import ParagraphBuilder, as_shown
from tf_tts.text.documents.form import Document, Hint, TextSpan, divided_at_headings
from tf_tts.text.documents.html_roles import attribute, drop_capital, is_power, is_unread
from tf_tts.text.documents.html_tree import BLOCKS, HEADINGS, parse_tree
from tf_tts.text.lexicon import cmu_dictionary
from tf_tts.text.pauses import break_seconds

_PAUSES = (
    dict.fromkeys(BLOCKS, PARAGRAPH_PAUSE)
    | dict.fromkeys(("li", "dt", "dd", "tr"), ITEM_PAUSE)
    | dict.fromkeys((*HEADINGS, "hr"), HEADING_PAUSE)
)
_RAISED = str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")
_LONE_NUMERALS = {"I": "1", "V": "5", "X": "10"}  # which are letters anywhere but as a heading


def parse_html(text: str) -> Document:
    page = Page(text)
    return divided_at_headings(page.parts, page.title, page.author)


class Page:
    """`anchors` has, for each id, the index in `parts` at which it lies."""

    def __init__(self, markup: str) -> None:
        soup = parse_tree(markup)
        title, author = soup.find("title"), soup.find("meta", attrs={"name": re.compile("(?i)^author$")})
        self.title = as_shown(title.get_text()).strip() if title else ""
        self.author = attribute(author, "content") if author else ""
        self.anchors: dict[str, int] = {}
        self._builder = ParagraphBuilder()
        self._capital, self._spaced = "", False  # a drop capital that waits for the rest of its word
        self._item_number, self._after_line_break, self._in_code = "", False, 0
        # Each open element is a generator, since unclosed tags nest deeper than Python can recurse.
        stack = [iter(soup.contents)]
        while stack:
            if (node := next(stack[-1], None)) is None:
                stack.pop()
            elif isinstance(node, bs4.Tag):
                stack.append(self._element(node))
            elif type(node) is bs4.NavigableString:
                self._text(node)
        self._builder.add(TextSpan(self._capital))
        self._builder.end_paragraph(0)
        self.parts = self._builder.parts
        soup.decompose()

    def _element(self, element: bs4.Tag) -> Iterator[bs4.PageElement]:
        builder, name = self._builder, element.name
        if pause := _PAUSES.get(name):
            builder.end_paragraph(pause)
        unread = is_unread(element, builder.tail)
        # An empty anchor at a paragraph's end marks what follows.
        follows = bool(builder.tail) and not (builder.heading or element.contents or element.next_sibling)
        for marked in [element, *element.find_all(id=True)] if unread else [element]:
            for anchor in filter(None, (attribute(marked, "id"), attribute(marked, "name"))):
                self.anchors.setdefault(anchor, len(builder.parts) + follows)
        if unread:
            return
        opens = not (builder.tail.strip("\"'“‘« ") or builder.heading or self._capital)
        if opens and (capital := drop_capital(element)):
            self._capital, self._spaced = capital, False
            return
        if pause:
            builder.heading = HEADINGS.get(name, builder.heading)
        self._open(element)
        self._in_code += name == "pre"
        yield from element.contents
        self._in_code -= name == "pre"
        self._item_number = "" if name == "li" else self._item_number
        if pause:
            builder.end_paragraph(pause)
            builder.heading = 0 if name in HEADINGS else builder.heading

    def _open(self, element: bs4.Tag) -> None:
        builder, name = self._builder, element.name
        if name == "break":
            builder.add_silence(break_seconds({key: attribute(element, key) for key in element.attrs}))
        elif name == "br" and builder.heading:
            self._separate(":")
        elif name == "br":
            if self._after_line_break:
                builder.end_paragraph(PARAGRAPH_PAUSE)
            builder.add(TextSpan(" "))
            self._after_line_break = True
        elif name in ("td", "th"):
            self._separate(",")
        elif name == "ol":
            start = attribute(element, "start")
            first = int(start) if re.fullmatch(r"\d{1,9}", start) else 1
            for number, item in enumerate(element.find_all("li", recursive=False), first):
                item.attrs.setdefault("value", str(number))
        elif name == "li":
            self._item_number = attribute(element, "value")
        elif name == "sup" and element.string and re.fullmatch(r"[-−]?\d+", element.string):
            is_cents = len(element.string) == 2 and re.search(r"[$£€]\d+$", builder.tail)
            power = element.string.translate(_RAISED) if is_power(builder.tail) else f"{element.string} "
            element.string = f".{element.string}" if is_cents else power
        elif name in ("mn", "mi", "mo"):
            is_denominator = element.parent and element.parent.name == "mfrac" and element.find_previous_sibling(True)
            builder.add(TextSpan(" over " if is_denominator else " "))
        elif name == "img" and builder.heading and element.parent and not element.parent.get_text().strip():
            self._text(attribute(element, "alt"))

    def _separate(self, mark: str) -> None:
        """Between a row's cells, or a heading's lines."""
        self._builder.close_with(mark)
        self._builder.add(TextSpan(" "))

    def _text(self, raw: str) -> None:
        for index, line in enumerate(raw.split("\n") if self._in_code else [raw]):
            if index:
                self._builder.end_paragraph(1.0)
            if (text := as_shown(line)).strip():
                number = f"{self._item_number}. " if self._item_number else ""
                alone = self._builder.heading and not self._builder.tail and _LONE_NUMERALS.get(text.strip(" ."))
                hint = Hint("sub", alone) if alone else None
                self._builder.add(TextSpan(number + self._with_capital(text), hint))
                self._capital, self._item_number, self._after_line_break = "", "", False
            else:
                self._spaced = self._spaced or bool(text)
                self._builder.add(TextSpan(text))

    def _with_capital(self, text: str) -> str:
        """White space after a drop capital may be only layout, and a picture's letter may be in the text too."""
        if not self._capital:
            return text
        rest, letter, known = text.lstrip(), self._capital[-1].lower(), cmu_dictionary()
        word = re.split(r"[^\w']", rest, maxsplit=1)[0]
        is_word, joins = len(word) > 1 and word.lower() in known, letter + word.lower() in known
        if is_word and not joins and word[0] == self._capital[-1]:
            return self._capital[:-1] + rest
        if (self._spaced or text[0] == " ") and is_word + (not joins) + (letter in "aio") > 1:
            return f"{self._capital} {rest}"
        return self._capital + (word.lower() if word.isupper() else word) + rest[len(word) :]  # small capitals
