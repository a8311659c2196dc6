"""Markdown as a document, by way of HTML."""

import html
import re
from collections.abc import Sequence
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.attrs import attrs_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.tasklists import tasklists_plugin

from tf_tts.text.documents.form import Document, divided_at_headings
from tf_tts.text.documents.html import Page
from tf_tts.text.english.words import word_set

_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n((?:.*\n){1,200}?)(?:\1|\.\.\.)[ \t]*(?:\n|$)")
_FIELD, _OTHER_YAML = re.compile(r"([\w -]{1,40}?) ?[:=](.*)"), re.compile(r"$|[\s#\[\]-]")
# The marks of pandoc, GitHub and Obsidian, and what is read of each.
_DIALECTS = (
    (r"(?m)^(#.{1,200}) \{[#.-][^{}\n]{0,100}\}[ \t]*$", r"\1"),
    (r"(?m)^:{3,}.{0,100}$|!\[\[[^\[\]\n]{1,200}\]\]|%%[^%]{1,2000}%%", ""),
    (r"(?m)^(> ?)\[!(\w{1,20})\][+-]?", lambda alert: f"{alert[1]}{alert[2].capitalize()}:"),
    (r"\[\[(?:[^\[\]|\n]{1,200}\|)?([^\[\]|\n]{1,200})\]\](?!\()", r"\1"),
    (r"(?<![\w=])==([^\s=][^=\n]{0,500})==(?!=)", r"\1"),
    (r"\]\(([^\s()<>\"']{1,99} [^()<>\"'\n]{1,99}\.\w{2,4})\)", r"](<\1>)"),  # a file's name with a space
)
_INLINE_TAGS = word_set(
    "a abbr b big br break center cite code del details div em font i img input ins kbd li mark ol p picture q rp rt "
    "ruby s samp small source span strike strong sub summary sup tt u ul var wbr"
)


def _inline_html(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    """Any other tag in a sentence is one that the sentence speaks of, or a placeholder such as <your name>."""
    name = re.match(r"</?(\w*)", tag := tokens[index].content)
    return tag if not name or not name[1] or name[1].lower() in _INLINE_TAGS else html.escape(tag)


def _item(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    """A number is read as it was typed, unless it is the 1 that leaves counting to the reader."""
    typed = tokens[index].info
    return f'<li value="{int(typed)}">' if typed and int(typed) > 1 else "<li>"


def _split_front_matter(text: str) -> tuple[dict[str, str], str]:
    """A story may open with a rule, so every line must look like YAML or TOML."""
    front = _FRONT_MATTER.match(text)
    lines = [line for line in front[2].split("\n") if not _OTHER_YAML.match(line)] if front else []
    fields = [field for line in lines if (field := _FIELD.fullmatch(line))]
    if not front or not fields or len(fields) < len(lines):
        return {}, text
    return {field[1].lower(): field[2].strip(" \"'[]") for field in fields}, text[front.end() :]


def parse_markdown(text: str) -> Document:
    fields, text = _split_front_matter(text)
    for pattern, kept in _DIALECTS:
        text = re.sub(pattern, kept, text)
    parser = MarkdownIt("js-default", {"html": True}).use(tasklists_plugin).use(attrs_plugin, after=("image",))
    parser.use(footnote_plugin, inline=False)  # whose search takes quadratic time
    parser.validateLink = lambda url: True  # type: ignore[method-assign]  # or a file: link is left as its marks
    parser.add_render_rule("html_inline", _inline_html)
    parser.add_render_rule("list_item_open", _item)
    return divided_at_headings(Page(parser.render(text)).parts, fields.get("title", ""), fields.get("author", ""))
