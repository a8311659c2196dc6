"""Markdown as a document, by way of HTML."""

import re

from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.tasklists import tasklists_plugin

from tf_tts.text.documents.form import Document, divided_at_headings
from tf_tts.text.documents.html import Page

# A story may open with a rule, so only lines that start with a key count as YAML.
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(?=[\w-]+:)((?:.*\n){1,200}?)(?:---|\.\.\.)[ \t]*(?:\n|$)")
_HEADING_ATTRIBUTES = re.compile(r"(?m)^(#.{1,200}) \{[#.-][^{}\n]{0,100}\}[ \t]*$")


def parse_markdown(text: str) -> Document:
    fields: dict[str, str] = {}
    if front := _FRONT_MATTER.match(text):
        fields = {key: value.strip().strip("\"'") for key, value in re.findall(r"(?m)^(\w+):(.*)", front[1])}
        text = text[front.end() :]
    parser = MarkdownIt("js-default", {"html": True}).use(footnote_plugin).use(tasklists_plugin)
    parser.validateLink = lambda url: True  # type: ignore[method-assign]  # or a file: link is left as its marks
    page = Page(parser.render(_HEADING_ATTRIBUTES.sub(r"\1", text)))
    return divided_at_headings(page.parts, fields.get("title", ""), fields.get("author", ""))
