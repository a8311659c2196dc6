"""From a page's bytes to its tree."""

import re
import warnings
from typing import Any

import bs4
from bs4.dammit import EncodingDetector

from tf_tts.errors import UserError
from tf_tts.text.english.words import word_set

HEADINGS = {f"h{level}": level for level in range(1, 7)}
BLOCKS = word_set(
    "p div section article main aside header footer blockquote pre figure figcaption address table caption ul ol dl "
    "details summary center hgroup form fieldset"
)
# The open elements that a start tag ends, in HTML that leaves out end tags.
_ENDS = {
    **dict.fromkeys((*BLOCKS, *HEADINGS, "hr"), ("p",)),
    "li": ("p", "li"),
    "tr": ("p", "td", "th", "tr"),
    **dict.fromkeys(("dt", "dd"), ("p", "dt", "dd")),
    **dict.fromkeys(("td", "th"), ("p", "td", "th")),
}
_CONTAINERS = {*BLOCKS, "li", "dd", "td", "th", "body", "[document]"}
_DEEPEST_INLINE = 20
_FRACTION = re.compile(r"<sup>(\d{1,4})</sup>\s?(?:[/⁄]|&frasl;)\s?<sub>(\d{1,4})</sub>")


def decode(content: bytes) -> str:
    """A page that is not UTF-8 says itself what it is. As in a browser, Latin-1 means Windows' superset of it."""
    content, marked = EncodingDetector.strip_byte_order_mark(content)
    try:
        return content.decode(marked or "utf-8")
    except UnicodeDecodeError as error:
        declared = EncodingDetector.find_declared_encoding(content, is_html=True) or ""
        try:
            return content.decode(re.sub(r"^(?:iso-8859-1|latin-?1|us-ascii)$", "cp1252", declared), "replace")
        except (LookupError, UnicodeError):
            raise UserError("A page is not UTF-8 text, and names no other encoding. Save it as UTF-8.") from error


class _Tree(bs4.BeautifulSoup):
    """Python's parser, unlike a browser's, reads XHTML's empty elements rightly, but it implies no end tags."""

    def handle_starttag(self, name: str, *rest: Any, **more: Any) -> bs4.Tag | None:
        ends = _ENDS.get(name, ())
        for element in self.tagStack[: -_DEEPEST_INLINE - 1 : -1] if ends else []:
            if element.name in ends:
                self.handle_endtag(element.name)
            elif element.name in _CONTAINERS:
                break
        return super().handle_starttag(name, *rest, **more)

    def handle_endtag(self, name: str, nsprefix: str | None = None) -> None:
        """Any heading's end tag ends the open one."""
        opened = (each.name for each in self.tagStack[: -_DEEPEST_INLINE - 1 : -1] if each.name in HEADINGS)
        super().handle_endtag(next(opened, name) if name in HEADINGS else name, nsprefix)


def parse_tree(markup: str) -> bs4.BeautifulSoup:
    # Some versions of the parser search to the end from each "<" that has no ">" after it.
    tags, closing, rest = _FRACTION.sub(r" \1/\2", markup).rpartition(">")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", bs4.UnusualUsageWarning)  # XHTML, and text that looks like a file's name
        try:
            return _Tree(tags + closing + rest.replace("<", "&lt;"), "html.parser")
        except bs4.ParserRejectedMarkup as error:
            raise UserError("The HTML is damaged. Open it in a browser, and save it again.") from error
