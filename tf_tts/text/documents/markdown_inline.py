"""Inline rules for Markdown's dialects. The parser never offers them code, or what is escaped."""

import re
from collections.abc import Callable, Sequence

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from tf_tts.text.documents.formulas import from_tex
from tf_tts.text.documents.markdown_blocks import CODE_SPAN
from tf_tts.text.lexicon import cmu_dictionary

_Action = Callable[[StateInline, re.Match[str]], None]
_ATTRIBUTE = r"""(?:[.#][^\W\d][\w:.-]*|[\w-]+=(?:"[^"\n]{0,200}"|'[^'\n]{0,200}'|[\w%.-]+))"""
_ATTRIBUTES = rf"\{{:? ?(?:-|{_ATTRIBUTE}(?: {_ATTRIBUTE}){{0,9}}) ?\}}"


def _until(mark: str) -> str:
    """A pattern for text up to the next `mark` that is outside code."""
    return rf"(?:(?=(?P<code>{CODE_SPAN}))(?P=code)|(?!{mark})[^`]){{1,2000}}"


def _unread(state: StateInline, found: re.Match[str]) -> None:
    pass


def _inside(state: StateInline, found: re.Match[str]) -> None:
    end = state.posMax
    state.pos, state.posMax = found.span("text")
    state.md.inline.tokenize(state)
    state.posMax = end


def _script(state: StateInline, found: re.Match[str]) -> None:
    tag = "sub" if found[0][0] == "~" else "sup"
    state.push(f"{tag}_open", tag, 1)
    _inside(state, found)
    state.push(f"{tag}_close", tag, -1)


def _wikilink(state: StateInline, found: re.Match[str]) -> None:
    """Its alias, or else the note and the heading that it names."""
    places = (place for place in re.split(r"#(?=\S)", found["target"]) if place and not place.startswith("^"))
    state.pending += found["alias"] or ", ".join(places)


def _formula(state: StateInline, found: re.Match[str]) -> None:
    state.pending += from_tex(found["text"])


# By the character that opens each. Every pattern has a bound, and leaves alone the same signs in prose.
_MARKS: dict[str, list[tuple[str, _Action]]] = {
    # A comment, but not "100%%", "x %% 2", or "%%time and %%bash".
    "%": [(rf"(?<![\d%])(?!(?<=\b\w )%% |(?<=\w )%% \d)%%{_until('%%')}(?:(?<![\s(\"'“‘])%%|%%(?!\w))", _unread)],
    "=": [(rf"(?<![\w=])==(?!\s)(?P<text>{_until('==')})==(?!=)", _inside)],  # highlighted
    "+": [(r"(?<![\w+])\+\+(?P<text>\w{1,20}(?:[+-]\w{1,20}){0,9})\+\+", _inside)],  # keys
    "~": [(r"(?<=[^\W\d])~(?P<text>[\w+-]{1,9})~(?!~)", _script)],
    "^": [
        (r"(?<![\w^])\^\^(?P<text>\w[^^`]{0,500})(?<!\s)\^\^", _inside),  # underlined
        (r"(?<=[\w)~])\^(?P<text>[\w+−.-]{1,9})\^(?!\w)", _script),
        # A footnote, but not "2^[n + 1]".
        (r"\^\[(?=[^\]]{0,200} )(?=[^\]]{0,200}\w{3})(?:[^\[\]]|\[[^\[\]]{0,200}\]){1,2000}\]", _unread),
        (r"(?<!\S)\^(?=[a-z]{0,60}[\d-])(?!-?\d{1,5}$)[a-z\d-]{4,60}$", _unread),  # a block's identifier
    ],
    "!": [
        (r"!\[\[[^\[\]\n]{1,200}\]\]", _unread),
        (r"!\[[^\[\]]{0,500}\]\([^()<>\"'\n]{1,200}\.\w{2,4}\)", _unread),  # a file's name with a space
    ],
    "[": [
        (r"\[\[(?!\s)(?P<target>[^\[\]|\n]{1,200}?)(?:\\?\|(?P<alias>[^\[\]|\n]{1,200}))?\]\]", _wikilink),
        (r"\[(?P<text>[^\[\]]{1,500})\]\([^()<>\"'\n]{1,200}\.[a-z]\w{1,3}\)", _inside),
    ],
    # Attributes follow an element or end a block, unlike the braces of "the set {x=1}".
    "{": [(rf"(?<=[)\]*_`:]){_ATTRIBUTES}|(?=\{{(?:[:-]| ?[.#])){_ATTRIBUTES}$", _unread)],
    ":": [(r":(?:material|octicons|fontawesome|simple)-[a-z\d-]{1,60}:", _unread)],  # MkDocs' icons
    "$": [
        (r"\$\$(?=[^$]{0,2000}[\\^_=])(?P<text>[^$`]{1,2000})\$\$", _formula),
        (
            r"(?<![\w$])\$(?=[A-Za-z]\$|[^$]{0,500}[\\^_=])"
            r"(?P<text>[^\s$][^$`\n]{0,500})(?<![\s/(\\])\$(?![\w({])",
            _formula,
        ),
    ],
}
_COMPILED = {sign: [(re.compile(pattern), act) for pattern, act in marks] for sign, marks in _MARKS.items()}


def inline_plugin(parser: MarkdownIt) -> None:
    parser.inline.ruler.push("dialects", _dialects)
    parser.core.ruler.after("inline", "literal_stars", _literal_stars)


def _dialects(state: StateInline, silent: bool) -> bool:
    """Not while the parser looks for the end of a link's text, where a bracket of ours would pass for a nested link."""
    for pattern, act in [] if silent else _COMPILED.get(state.src[state.pos], []):
        if found := pattern.match(state.src, state.pos, state.posMax):
            act(state, found)
            state.pos = found.end()
            return True
    return False


def _literal_stars(state: StateCore) -> None:
    """Puts back the stars of "2*3*4", which CommonMark takes for emphasis."""
    for block in state.tokens:
        tokens, opened = block.children or [], []
        for index, token in enumerate(tokens):
            if token.markup.startswith("*") and token.nesting == 1:
                opened.append(index)
            elif (
                token.markup.startswith("*")
                and token.nesting == -1
                and _are_signs(tokens, start := opened.pop(), index)
            ):
                for each in (tokens[start], token):
                    each.type, each.content, each.nesting = "text", each.markup, 0


def _are_signs(tokens: Sequence[Token], start: int, end: int) -> bool:
    """Emphasis that opens inside a word, as in "un*believ*able", leaves that one word."""
    before, inside, after = (
        tokens[index].content if 0 <= index < len(tokens) and tokens[index].type == "text" else ""
        for index in (start - 1, start + 1, end + 1)
    )
    if not (left := re.search(r"[A-Za-z]+$|[\d)]$", before[-40:])) or not re.match(r"[A-Za-z\d(.$]", inside):
        return False
    rest = re.split(r"\W", after, maxsplit=1)[0]
    if not (left[0] + inside + rest).isalpha():
        return bool(rest) or after.startswith(("(", "$", "."))
    if len(left[0]) == len(inside) == 1:
        return bool(rest)
    known = cmu_dictionary()
    return len(left[0]) > 2 and left[0].lower() in known and (left[0] + inside + rest).lower() not in known
