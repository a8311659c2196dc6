"""From a page's bytes to its tree."""

import codecs
import collections
import contextlib
import html
import re

import turbohtml
import webencodings

from tf_tts.errors import UserError
from tf_tts.text.english.words import word_set

HEADINGS = {f"h{level}": level for level in range(1, 7)}
BLOCKS = word_set(
    "p div section article main aside header footer blockquote pre figure figcaption address table caption ul ol dl "
    "details summary center hgroup form fieldset"
)
# HTML5 reopens these in each later paragraph if they are left open, which takes quadratic time and can hide all the
# rest; or it drops or misreads what they hold. Under other names they are ordinary elements.
_RENAMED = word_set(
    "a b big code em font i nobr s small strike strong tt u "
    "head title body frameset noframes noembed noscript iframe xmp plaintext select textarea span"
)
_TABLE_PARTS = word_set("caption tr td th")  # whose tags HTML5 drops outside a table
_MOST_OPEN = 100  # of one name. Past a depth of 512, the parser puts an element's text outside it.
_TAG = re.compile(
    r"<(/?)(?:(?:m|mml|math|mathml|svg|epub|ops|x?html):)?([a-z][^\s/<>]*)"  # but Word's <o:p> is no paragraph
    r"""((?:[^<>=]+|=\s*"[^"]*"|=\s*'[^']*'|=(?!\s*["'])[^\s<>]*)*)(>?)""",
    re.IGNORECASE,
)
_CDATA = re.compile(r"<!\[CDATA\[((?:(?!<!\[CDATA\[).)*?)\]\]>", re.DOTALL)
_DECLARED = re.compile(rb"""(?i)<(?:\?xml[^<>]+encoding|meta[^<>]+charset)\s*=\s*["']?([\w.:-]+)""")
_MARKS = {codecs.BOM_UTF32_LE: "utf-32", codecs.BOM_UTF32_BE: "utf-32", b"\xff\xfe": "utf-16", b"\xfe\xff": "utf-16"}
_DOCTYPE_WITH_ENTITIES = re.compile(r"\A(.{0,2000}?)<!DOCTYPE[^<>\[]{0,500}\[[^\]]{0,20000}\]\s*>", re.DOTALL)
_FRACTION = re.compile(r"<sup>(\d{1,4})</sup>\s?(?:[/⁄]|&frasl;)\s?<sub>(\d{1,4})</sub>")


def decode(content: bytes, name: str = "The page") -> str:
    """A page is Unicode, or names its encoding. One that could only be guessed at is refused."""
    encodings = [*(encoding for mark, encoding in _MARKS.items() if content.startswith(mark)), "utf-8-sig"]
    if declared := _DECLARED.search(content):
        label = declared[1].decode()
        encodings += [label, known.codec_info.name] if (known := webencodings.lookup(label)) else [label]
    for encoding in encodings:
        with contextlib.suppress(ValueError, LookupError):
            return content.decode(encoding)
    raise UserError(f"{name} is neither UTF-8 text nor in an encoding that it names. Save it as UTF-8.")


def parse_tree(markup: str) -> turbohtml.Document:
    """Reads XHTML too, by writing its prefixes, empty elements and CDATA as HTML. Keeps text that a browser drops."""
    opened: dict[str, list[int]] = collections.defaultdict(list)  # the places of start tags with no end tag yet

    def rewritten(tag: re.Match[str]) -> str:
        slash, name, attributes, end = tag[1], tag[2].lower(), tag[3], tag[4]
        if not end:  # it would take the text that follows for attributes
            return f"&lt;{tag[0][1:]}"
        name = f"x-{name}" if name in _RENAMED or (name in _TABLE_PARTS and not opened["table"]) else name
        if name == "br":  # "</br>" would be a second line break
            return "" if slash else f"<br{attributes}>"
        if attributes.endswith("/"):
            return f"<{slash}{name}{attributes[:-1]}></{name}>"
        if not slash:
            closing = f"</{name}>" if len(opened[name]) == _MOST_OPEN else ""
            opened[name] = [*opened[name][: _MOST_OPEN - 1], tag.start()]
            return f"{closing}<{name}{attributes}>"
        # HTML5 ignores "</video>" while a block in it is open, so all the rest would go unread.
        start = opened[name].pop() if opened[name] else tag.start()
        inside = [block for block in ("p", "div") if opened[block] and opened[block][-1] > start]
        for block in inside:
            opened[block] = [place for place in opened[block] if place < start]
        return "".join(f"</{each}>" for each in (*inside, name))

    markup = _DOCTYPE_WITH_ENTITIES.sub(r"\1", markup)  # whose end the parser would leave as text
    markup = _CDATA.sub(lambda data: html.escape(data[1]), _FRACTION.sub(r" \1/\2", markup))
    markup = _TAG.sub(rewritten, markup)
    for opening, closing in (("<!--", "-->"), ("<", ">")):  # what is never closed is text
        start, mark, rest = markup.rpartition(closing)
        markup = start + mark + rest.replace(opening, html.escape(opening))
    tree = turbohtml.parse(markup, positions=False)
    for element in list(tree.iter_elements()):
        if (name := element.tag.removeprefix("x-")).isalnum():
            element.tag = name.lower()  # SVG's names come in camel case
    return tree
