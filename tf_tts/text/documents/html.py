"""HTML as a document."""

import re
import warnings
from collections.abc import Iterator

import bs4

from tf_tts.errors import UserError
from tf_tts.text.blocks import HEADING_PAUSE, ITEM_PAUSE, PARAGRAPH_PAUSE
from tf_tts.text.documents.builder import ParagraphBuilder, as_shown
from tf_tts.text.documents.form import Document, TextSpan, divided_at_headings
from tf_tts.text.documents.html_roles import attribute, drop_capital, is_unread
from tf_tts.text.english.words import word_set
from tf_tts.text.lexicon import cmu_dictionary
from tf_tts.text.pauses import break_seconds

_LEVELS = {f"h{level}": level for level in range(1, 7)}
_PARAGRAPHS = word_set(
    "p div section article main aside header footer blockquote pre figure figcaption address table caption ul ol dl "
    "details summary center hgroup form fieldset"
)
_PAUSES = (
    dict.fromkeys(_PARAGRAPHS, PARAGRAPH_PAUSE)
    | dict.fromkeys(("li", "dt", "dd", "tr"), ITEM_PAUSE)
    | dict.fromkeys((*_LEVELS, "hr"), HEADING_PAUSE)
)
_RAISED = str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")


def decode(content: bytes) -> str:
    """A page that is not UTF-8 says itself what it is."""
    return bs4.UnicodeDammit(content, user_encodings=["utf-8"], is_html=True).unicode_markup or ""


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
        for anchor in filter(None, (attribute(element, "id"), attribute(element, "name"))):
            self.anchors.setdefault(anchor, len(builder.parts))
        if is_unread(element, builder.tail):
            return
        if not builder.tail.strip("\"'“‘« ") and not self._capital and (capital := drop_capital(element)):
            self._capital, self._spaced = capital, False
            return
        if pause:
            builder.heading = _LEVELS.get(name, builder.heading)
        self._open(element)
        self._in_code += name == "pre"
        yield from element.contents
        self._in_code -= name == "pre"
        if pause:
            builder.end_paragraph(pause)
            builder.heading = 0 if name in _LEVELS else builder.heading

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
            element.string = element.string.translate(_RAISED)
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
                self._builder.add(TextSpan(number + self._with_capital(text)))
                self._capital, self._item_number, self._after_line_break = "", "", False
            else:
                self._spaced = self._spaced or bool(text)
                self._builder.add(TextSpan(text))

    def _with_capital(self, text: str) -> str:
        """White space after a drop capital is only layout, unless the capital is a word and so is what follows."""
        if not self._capital:
            return text
        rest, is_spaced = text.lstrip(), self._spaced or text[0] == " "
        word = re.split(r"[^\w']", rest, maxsplit=1)[0].lower()
        if is_spaced and self._capital[-1] in "AIO":
            known = cmu_dictionary()
            if self._capital[-1].lower() + word not in known or (len(word) > 1 and word in known):
                return f"{self._capital} {rest}"
        return self._capital + rest


def parse_tree(markup: str) -> bs4.BeautifulSoup:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", bs4.UnusualUsageWarning)  # XHTML, and text that looks like a file's name
        try:
            return bs4.BeautifulSoup(markup, "html.parser")
        except bs4.ParserRejectedMarkup as error:
            raise UserError("The HTML is damaged. Open it in a browser, and save it again.") from error
