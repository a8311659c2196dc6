"""Block rules for Markdown's dialects, and for the places where CommonMark itself drops words."""

import re

from markdown_it import MarkdownIt, rules_block
from markdown_it.parser_block import RuleFuncBlockType
from markdown_it.ruler import RuleOptionsType
from markdown_it.rules_block import StateBlock
from markdown_it.rules_block.table import escapedSplit
from markdown_it.rules_core import StateCore

from tf_tts.text.english.words import word_set

_INTERRUPTING: RuleOptionsType = {"alt": ["paragraph", "reference", "blockquote", "list"]}
CODE_SPAN = r"``[^\n]{1,500}?``|`[^`]{1,500}`"
_KINDS = word_set(
    "note abstract summary info todo tip hint important success question faq help warning caution attention failure "
    "danger error bug example quote"
)
_LAYOUTS = word_set("details tab admonition caption")  # kinds that say nothing of their content
_FENCED = re.compile(
    r"(?::{3,}|/{3,}(?= |$)) *(?:\{(?P<options>[^{}]*)\}|(?P<kind>[\w-]+(?![^\s\[{|:])))?(?P<title>.*)"
)
_INDENTED = re.compile(
    r'(?:!!!|\?\?\?\+?|===[!+]?(?= "))(?: ?(?P<kind>[\w-]+)(?: inline(?: end)?)?)?(?: "(?P<title>.*)")?'
)
_CALLOUT = re.compile(r"\[!([\w-]{1,40})(?:\|[^\]\n]{0,40})?\][+-]?(?!\()(.*)")
_DEFINITION = re.compile(r"\[([^\[\]]{1,999})\]:\s*(\S*)")
_ADDRESS = re.compile(r"^[#<]|/|\w[.:]\w")


def blocks_plugin(parser: MarkdownIt) -> None:
    ruler = parser.block.ruler
    rules: list[RuleFuncBlockType] = [_comment, _fenced_admonition, _indented_admonition]
    for rule in rules:
        ruler.before("fence", rule.__name__, rule, _INTERRUPTING)
    ruler.at("fence", _fence, _INTERRUPTING)
    ruler.at("table", _table, {"alt": ["paragraph", "reference"]})
    ruler.at("reference", _reference)
    parser.core.ruler.after("block", "callouts", _callouts)


def line_at(state: StateBlock, line: int) -> str:
    """Without the marks of the quotations and lists that hold it. Nothing for a line of indented code."""
    return "" if state.is_code_block(line) else _content(state, line)


def _content(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]].rstrip()


def _comment(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Obsidian's, over several lines. The next %% outside code must end a line, which that of "%%time" does not."""
    opening = line_at(state, start)
    if not opening.startswith("%%") or "%%" in opening[2:]:
        return False
    in_fence = False
    for line in range(start + 1, end):
        text = _content(state, line)
        in_fence ^= text.startswith(("```", "~~~"))
        before, mark, after = re.sub(CODE_SPAN, "code", text).partition("%%")
        if mark and not in_fence:
            is_closed = not (after or before[-1:].isdigit() or (opening[2:3].isalpha() and before.endswith(" ")))
            if is_closed and not silent:
                state.line = line + 1
            return is_closed
    return False


def _titled(kind: str, title: str) -> str:
    """An unknown kind, alone and in lower case, is a style's name. Any other may be a title's first word."""
    if kind.lower() in _KINDS:
        return f"{kind.capitalize()}: {title}" if title and title.lower() != kind.lower() else kind.capitalize()
    return f"{kind} {title}" if (title or kind.istitle()) and kind not in _LAYOUTS else title


def _push_paragraph(state: StateBlock, text: str, line: int) -> None:
    state.push("paragraph_open", "p", 1)
    token = state.push("inline", "", 0)
    token.content, token.children, token.map = text.strip(), [], [line, line + 1]
    state.push("paragraph_close", "p", -1)
    state.line = line + 1


def _fenced_admonition(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A line of ":::" or "///", as pandoc, Docusaurus, MyST and MkDocs write them. The body needs no rule."""
    found = _FENCED.fullmatch(line_at(state, start))
    if found and not silent:
        options, title = found["options"] or "", found["title"].strip(" :|")
        kind = found["kind"] or next((word for word in re.findall(r"\w+", options) if word in _KINDS), "")
        if named := re.search(r'\btitle="([^"]*)"', options or title):
            title = named[1]
        elif bracketed := re.fullmatch(r"(?:\[([^\]]*)\])?(?:\{[^{}]*\})?", title):
            title = bracketed[1] or ""
        _push_paragraph(state, _titled(kind, title), start)
    return bool(found)


def _indented_admonition(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """MkDocs' admonitions and tabs, whose indented body would pass for code."""
    found = _INDENTED.fullmatch(line_at(state, start))
    if not found or not (found["kind"] or found["title"]):
        return False
    if not silent:
        state.push("admonition_open", "div", 1)
        _push_paragraph(state, _titled(found["kind"] or "", found["title"] or "") or found["kind"], start)
        outer, state.blkIndent = state.blkIndent, state.sCount[start] + 4
        state.md.block.tokenize(state, start + 1, end)
        state.blkIndent = outer
        state.push("admonition_close", "div", -1)
    return True


def _callouts(state: StateCore) -> None:
    """GitHub's and Obsidian's: a quotation that opens with "[!kind] Title"."""
    for quotation, token in zip(state.tokens, state.tokens[2:], strict=False):
        if quotation.type == "blockquote_open" and token.type == "inline" and (found := _CALLOUT.match(token.content)):
            title, body = found[2].strip(), token.content[found.end() :]
            token.content = f"{found[1].capitalize()}: {title}{'<br><br>' * bool(title)}{body}"


def _fence(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    is_ornament = re.fullmatch(r"~{3,}[^~]+~+", line_at(state, start))  # ~~~ The End ~~~
    return not is_ornament and rules_block.fence(state, start, end, silent)


def _table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Keeps the cells that a row has beyond those of the header."""
    first = len(state.tokens)
    if not rules_block.table(state, start, end, silent):
        return False
    cells: list[str] = []
    for token in state.tokens[first:]:
        if token.type == "tr_open" and token.map:
            cells = escapedSplit(_content(state, token.map[0]).removeprefix("|"))
        elif token.type == "inline":
            last, cells = token, cells[1:]
        elif token.type == "tr_close":
            last.content = ", ".join(filter(None, map(str.strip, [last.content, *cells])))
    return True


def _reference(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A transcript's "[Ann]: Yes." has the form of a link's definition, but no address, and no link uses it."""
    found = _DEFINITION.match(line_at(state, start))
    if found and not _ADDRESS.search(found[2] or _content(state, start + 1)):
        if "link_labels" not in state.env:
            state.env["link_labels"] = set(re.findall(r"\[([^\[\]]{1,999})\](?!:)", state.src.lower()))
        if found[1].lower() not in state.env["link_labels"]:
            return False
    return rules_block.reference(state, start, end, silent)
