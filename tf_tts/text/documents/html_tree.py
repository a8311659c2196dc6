"""From a page's bytes to its tree."""

import re
import warnings
from typing import Any

import bs4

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
_DEEPEST_INLINE, _DEEPEST = 20, 200
_UNICODE = ("utf-8", "utf-16le", "utf-16be", "utf-32le", "utf-32be")
_PREFIX = re.compile(r"^(?:m|mml|math|mathml|svg|epub|ops|x?html):")  # but Word's <o:p> is no paragraph
_DOCTYPE_WITH_ENTITIES = re.compile(r"\A(.{0,2000}?)<!DOCTYPE[^<>\[]{0,500}\[[^\]]{0,20000}\]\s*>", re.DOTALL)
_FRACTION = re.compile(r"<sup>(\d{1,4})</sup>\s?(?:[/⁄]|&frasl;)\s?<sub>(\d{1,4})</sub>")


def decode(content: bytes, name: str = "The page") -> str:
    """A page is Unicode, or names its encoding. One that the library could only guess at is refused."""
    page = bs4.UnicodeDammit(content, user_encodings=["utf-8"], is_html=True)
    is_known = page.original_encoding in (*_UNICODE, page.declared_html_encoding)
    if page.unicode_markup and (not is_known or page.contains_replacement_characters):
        raise UserError(f"{name} is neither UTF-8 text nor in an encoding that it names. Save it as UTF-8.")
    return page.unicode_markup or ""


class _Tree(bs4.BeautifulSoup):
    """Python's parser, unlike a browser's, reads XHTML's empty elements rightly, but it implies no end tags."""

    def handle_starttag(self, name: str, *rest: Any, **more: Any) -> bs4.Tag | None:
        name = _PREFIX.sub("", name)
        if len(self.tagStack) > _DEEPEST:  # tags that are never closed would make each search of the tree slow
            for _ in range(_DEEPEST // 2):
                self.popTag()
        ends = _ENDS.get(name, ())
        for element in self.tagStack[: -_DEEPEST_INLINE - 1 : -1] if ends else []:
            if element.name in ends:
                self.handle_endtag(element.name)
            elif element.name in _CONTAINERS:
                break
        return super().handle_starttag(name, *rest, **more)

    def handle_endtag(self, name: str, nsprefix: str | None = None) -> None:
        """Any heading's end tag ends the open one."""
        name = _PREFIX.sub("", name)
        opened = (each.name for each in self.tagStack[: -_DEEPEST_INLINE - 1 : -1] if each.name in HEADINGS)
        super().handle_endtag(next(opened, name) if name in HEADINGS else name, nsprefix)


def parse_tree(markup: str) -> bs4.BeautifulSoup:
    markup = _DOCTYPE_WITH_ENTITIES.sub(r"\1", markup)  # whose end the parser would leave as text
    # Some versions of the parser search to the end from each "<" that has no ">" after it.
    tags, closing, rest = _FRACTION.sub(r" \1/\2", markup).rpartition(">")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", bs4.UnusualUsageWarning)  # XHTML, and text that looks like a file's name
        try:
            return _Tree(tags + closing + rest.replace("<", "&lt;"), "html.parser")
        except bs4.ParserRejectedMarkup as error:
            raise UserError("The HTML is damaged. Open it in a browser, and save it again.") from error
