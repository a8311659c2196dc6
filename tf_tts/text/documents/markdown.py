"""Markdown as a document, by way of HTML."""

import html
import itertools
import re
from collections.abc import Sequence
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.tasklists import tasklists_plugin

from tf_tts.text.documents.form import Document
from tf_tts.text.documents.front_matter import split_front_matter
from tf_tts.text.documents.html import Page
from tf_tts.text.documents.markdown_blocks import blocks_plugin
from tf_tts.text.documents.markdown_inline import inline_plugin
from tf_tts.text.documents.markdown_tags import tags_plugin
from tf_tts.text.documents.verse import LINE_END
from tf_tts.text.reasoning import without_reasoning
from tf_tts.text.tags import stated_language
from tf_tts.text.verse_lines import verse_breaks

# A code block's title, that of a MyST directive, or a sentence that was typed where the language belongs.
_CAPTION = re.compile(r'\btitle="([^"]*)"|^\{[\w-]+\} (.+)|^([A-Z][\w\']*,?(?: [\w\',.:!?]+)+)$')


def _item(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    """A number is read as it was typed, unless it is the 1 that leaves counting to the reader."""
    typed = tokens[index].info
    return f'<li value="{int(typed)}">' if typed and int(typed) != 1 else "<li>"


def _tight_items(state: StateCore) -> None:
    """An item's pause must not depend on whether a blank line comes later in its list, which a stream cannot know."""
    for before, opening, closing in zip(state.tokens, state.tokens[1:], state.tokens[3:], strict=False):
        if opening.type == "paragraph_open":
            opening.hidden = closing.hidden = before.type == "list_item_open"


def _verse(state: StateCore) -> None:
    """Keeps the line breaks of a paragraph that is plainly verse."""
    for opening, token in itertools.pairwise(state.tokens):
        breaks = [each for each in token.children or () if each.type in ("softbreak", "hardbreak")]
        lines = [line.strip(" \\") for line in token.content.split("\n")]
        if opening.type == "paragraph_open" and len(breaks) == len(lines) - 1:
            for index in verse_breaks(lines):
                breaks[index - 1].type, breaks[index - 1].content = "html_inline", f'<br class="{LINE_END}">'


def _fence(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    found = _CAPTION.search(tokens[index].info.strip())
    caption = "".join(filter(None, found.groups())) if found else ""
    return f"<p>{html.escape(caption)}</p><pre><code>{html.escape(tokens[index].content)}</code></pre>"


def parse_markdown(text: str) -> Document:
    fields, text = split_front_matter(without_reasoning(re.sub(r"\r\n?", "\n", text)))
    parser = MarkdownIt("js-default", {"html": True}).use(tasklists_plugin)
    parser.use(footnote_plugin, inline=False)  # whose search takes quadratic time
    parser.use(blocks_plugin).use(inline_plugin).use(tags_plugin)
    parser.validateLink = lambda url: True  # type: ignore[method-assign]  # or a file: link is left as its marks
    parser.core.ruler.push("tight_items", _tight_items)
    parser.core.ruler.push("verse", _verse)
    parser.add_render_rule("list_item_open", _item)
    parser.add_render_rule("fence", _fence)
    language = stated_language(fields.get("lang", ""))
    return Page(parser.render(text)).document(language, fields.get("title", ""), fields.get("author", ""))
