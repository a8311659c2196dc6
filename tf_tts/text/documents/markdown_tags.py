"""Telling Markdown's HTML from the angle brackets of its prose: <Del>, <your name>, or "the <style> tag"."""

import bisect
import collections
import html
import re

from markdown_it import MarkdownIt, rules_block
from markdown_it.common.html_re import close_tag, open_tag
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from tf_tts.text.documents.html_roles import UNREAD_TAGS
from tf_tts.text.documents.html_tree import BLOCKS, HEADINGS
from tf_tts.text.documents.markdown_blocks import line_at
from tf_tts.text.english.words import word_set

_TAG, _NAME = re.compile(f"({open_tag}|{close_tag})"), re.compile(r"<(/?)([A-Za-z][\w-]*)")
_EMPTY = word_set("br BR hr HR wbr break")
_STRUCTURE = {*BLOCKS, *HEADINGS, *word_set("html head body li dt dd tr td th thead tbody tfoot col colgroup")}
_HIDING_INLINE = word_set("del s strike rt rp annotation")  # the unread elements that belong in a sentence


def tags_plugin(parser: MarkdownIt) -> None:
    parser.block.ruler.at("html_block", _html_block, {"alt": ["paragraph", "reference", "blockquote"]})
    parser.core.ruler.after("inline", "literal_tags", _literal_tags)


def _next_mark(state: StateBlock, name: str, line: int) -> str:
    """The next opening or closing mark of an element or a comment, after the one that starts the line."""
    if "tag_places" not in state.env:
        state.env["tag_places"] = collections.defaultdict(list)
        for mark in re.finditer(r"(?<!`)</?([A-Za-z][\w-]*)|<!--|-->", state.src):
            state.env["tag_places"][mark[1] or "--"].append((mark.start(), mark[0]))
    places = state.env["tag_places"][name]
    index = bisect.bisect(places, (state.bMarks[line] + state.tShift[line] + 1,))
    return places[index][1] if index < len(places) else ""


def _html_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """What is never closed would take the paragraph with it, or all the rest of the file."""
    line = line_at(state, start)
    if line.startswith("<!--"):
        is_html = bool(_next_mark(state, "--", start))
    elif tag := _NAME.match(line):
        rest = line[tag.end() :]
        is_bare = re.match(r"[^=>]*(?<!/)>", rest) and not tag[1] and tag[2] not in _EMPTY
        is_layout = tag[2].lower() in _STRUCTURE and not re.match(r"> [a-z]", rest)
        is_html = not is_bare or is_layout or _next_mark(state, tag[2], start).startswith("</")
    else:
        is_html = line.lower().startswith(("<!doctype", "<?xml")) and line.endswith(">")
    return is_html and rules_block.html_block(state, start, end, silent)


def _literal_tags(state: StateCore) -> None:
    """A tag is HTML if it has a partner, has attributes, or needs neither. Any other is escaped, and so is read."""
    blocks = [_tags_in(token) for token in state.tokens]
    opened: dict[str, list[tuple[Token, int]]] = collections.defaultdict(list)
    markup: set[int] = set()  # by id
    for index, tags in enumerate(blocks):
        in_prose = state.tokens[index].type == "inline"
        for tag in tags:
            if not (found := _NAME.match(tag.content)):
                markup.update([id(tag)] if tag.content.startswith("<!--") else [])
                continue
            is_closing, name = found[1], found[2].lower()
            if is_closing and opened[name]:
                partner, place = opened[name].pop()
                # "From <title> to </title>" speaks of its tags, and so does a <del> that is closed paragraphs later.
                is_inline_pair = name in _HIDING_INLINE and place == index
                if id(partner) in markup or name not in UNREAD_TAGS or is_inline_pair or partner.meta.get("in_block"):
                    markup |= {id(partner), id(tag)}
            elif not is_closing and not tag.content.endswith("/>"):
                opened[name].append((tag, index))
            has_attributes = re.search(r"=\s*[\"']|^<\w+ [\w-]+=|/>$", tag.content)
            is_layout = name in _STRUCTURE and (is_closing or not in_prose or found[2] in ("p", "li"))
            if has_attributes or is_layout or found[2] in _EMPTY:
                markup.add(id(tag))
    for token, tags in zip(state.tokens, blocks, strict=True):
        for tag in tags:
            tag.content = _with_title(tag.content) if id(tag) in markup else html.escape(tag.content)
        if token.type == "html_block":
            token.content = "".join(each.content for each in token.children or [])


def _with_title(tag: str) -> str:
    """An MDX component, such as an admonition or a tab, shows its title or label."""
    found = re.match(r'<[A-Z][a-z][^>]*?\s(?:title|label)="([^"]*)"', tag)
    return f"{tag}<p>{found[1].replace('<', '&lt;')}</p>" if found else tag


def _tags_in(token: Token) -> list[Token]:
    """A block of HTML is first divided into children, as a paragraph is."""
    if token.type == "html_block":
        token.children = [
            Token("html_inline" if index % 2 else "text", "", 0, content=piece, meta={"in_block": True})
            for index, piece in enumerate(_TAG.split(token.content))
        ]
    return [each for each in token.children or [] if each.type == "html_inline"]
