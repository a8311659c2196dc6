"""HTML as a document."""

import bisect
import collections
import re
from collections.abc import Iterator, Sequence

from turbohtml import Axis, Element, Node, Text

from tf_tts.text.blocks import HEADING_PAUSE, ITEM_PAUSE, PARAGRAPH_PAUSE
from tf_tts.text.documents import svg, verse
from tf_tts.text.documents.builder import ParagraphBuilder, as_shown
from tf_tts.text.documents.footnotes import NoteFinder
from tf_tts.text.documents.form import Document, Hint, TextSpan, divided_at_headings
from tf_tts.text.documents.formulas import math_contents, script_contents
from tf_tts.text.documents.html_roles import (
    attribute,
    drop_capital,
    is_emphasis,
    is_placeholder,
    is_unread,
    short_text,
    styled_script,
)
from tf_tts.text.documents.html_tree import BLOCKS, HEADINGS, parse_tree
from tf_tts.text.documents.languages import in_language
from tf_tts.text.english.words import FUNCTION_WORDS
from tf_tts.text.lexicon import cmu_dictionary
from tf_tts.text.pauses import break_seconds
from tf_tts.text.spans import Prosody
from tf_tts.text.tags import stated_language

_LINE_PAUSE = 1.0  # between two lines of verse or code
_PAUSES = (
    dict.fromkeys(BLOCKS, PARAGRAPH_PAUSE)
    | dict.fromkeys(("li", "dt", "dd", "tr"), ITEM_PAUSE)
    | dict.fromkeys((*HEADINGS, "hr"), HEADING_PAUSE)
)
_LONE_NUMERALS = {"I": "1", "V": "5", "X": "10"}  # which are letters anywhere but as a heading


def _language(element: Element) -> str:
    """Code often has its own language in this attribute, such as "js"."""
    is_code = element.tag in ("pre", "code")
    return "" if is_code else stated_language(attribute(element, "xml:lang") or attribute(element, "lang"))


def parse_html(text: str) -> Document:
    page = Page(text)
    return divided_at_headings(in_language(page.parts, page.language), page.title, page.author)


class Page:
    """`anchors` has, for each id, the index in `parts` at which it lies. `pictures` has those that follow one."""

    def __init__(self, markup: str) -> None:
        tree = parse_tree(markup)
        title, author = tree.find("title"), tree.find("meta", attrs={"name": re.compile("(?i)^author$")})
        self.title = as_shown(title.text).strip() if title else ""
        self.author = attribute(author, "content") if author else ""
        self.language = next(filter(None, map(_language, [*tree.find_all("body"), *tree.find_all("html")])), "")
        self.anchors: dict[str, int] = {}
        self.pictures: set[int] = set()
        self._builder, self._notes = ParagraphBuilder(), NoteFinder()
        self._is_drawn, self._baseline = not svg.has_own_text(tree), ""
        self._capital, self._spaced = "", False  # a drop capital that waits for the rest of its word
        self._item_number, self._after_line_break, self._heading_has_words = "", False, False
        self._inside: collections.Counter[str] = collections.Counter()  # the open elements by name, and by role
        # Each open element is a generator, so that deep nesting needs no recursion.
        stack: list[Iterator[Node | str]] = [iter(tree.children)]
        while stack:
            if (node := next(stack[-1], None)) is None:
                stack.pop()
            elif isinstance(node, Element):
                stack.append(self._element(node))
            elif isinstance(node, Text) and self._inside["verse"]:
                self._text(verse.without_line_numbers(node, preformatted=bool(self._inside["pre"])))
            elif isinstance(node, str | Text):
                self._text(node if isinstance(node, str) else node.data)
        self._builder.add(TextSpan(self._capital))
        self._builder.end_paragraph(0)
        kept = self._notes.without_notes(self._builder.parts, self.anchors)
        self.parts = list(kept.values())
        self._close_gaps(set(range(len(self._builder.parts))) - kept.keys())

    def _close_gaps(self, places: set[int]) -> None:
        """Moves the anchors and pictures that follow parts which were taken out."""
        ordered = sorted(places)
        self.anchors = {key: at - bisect.bisect(ordered, at) for key, at in self.anchors.items() if at not in places}
        self.pictures = {at - bisect.bisect(ordered, at) for at in self.pictures - places}

    def _element(self, element: Element) -> Iterator[Node | str]:
        if script := styled_script(element):
            element.tag = script
        builder, name = self._builder, element.tag
        kinds = [name, "verse"] if verse.is_verse(element) else [name]
        in_verse = bool(self._inside["verse"] or "verse" in kinds) and not builder.heading
        pause = _LINE_PAUSE if verse.is_line(element, in_verse=in_verse) else _PAUSES.get(name)
        if pause:
            builder.end_paragraph(pause)
        is_line_number = not builder.heading and verse.is_line_number(element, in_verse=in_verse)
        unread = is_line_number or is_unread(element, builder.tail) or self._is_illustration(element)
        self._record(element, unread=unread)
        if unread:
            return
        opens = not (builder.tail.strip("\"'“‘« ") or builder.heading or self._capital)
        if opens and (capital := drop_capital(element)):
            self._capital, self._spaced = capital, False
            return
        if pause:
            builder.heading = HEADINGS.get(name, builder.heading)
        if is_emphasis(element) and not builder.heading:
            kinds.append("emphasis")
        self._open(element)
        self._inside.update(kinds)
        outer = builder.language
        builder.language = outer if name in ("html", "body") else _language(element) or outer
        yield from self._contents(element)
        builder.language = outer
        self._inside.subtract(kinds)
        if name == "li":
            self._add_item_number()
        if pause:
            builder.end_paragraph(pause)
            builder.heading = 0 if name in HEADINGS else builder.heading

    def _is_illustration(self, element: Element) -> bool:
        is_drawing = element.tag == "svg" and not self._inside["svg"]
        return is_drawing and not (self._is_drawn or self._builder.heading or svg.has_phrases(element))

    def _record(self, element: Element, *, unread: bool) -> None:
        """The places of anchors, pictures, rules and notes' marks."""
        builder, name = self._builder, element.tag
        place, before = len(builder.parts), builder.tail
        # An empty anchor at a paragraph's end marks what follows.
        follows = bool(before) and not (builder.heading or len(element) or element.next_sibling)
        for marked in [element, *element.find_all(attrs={"id": True})] if unread else [element]:
            for anchor in filter(None, (attribute(marked, "id"), attribute(marked, "name"))):
                self.anchors.setdefault(anchor, place + follows)
        if (name in ("img", "image") or (name == "svg" and unread)) and not before and not drop_capital(element):
            self.pictures.add(place)
        elif name == "hr":
            self._notes.rules.add(place)
        elif name in HEADINGS:
            self._notes.headings.add(place)
        elif (name == "sup" or (name == "a" and unread)) and (label := short_text(element)):
            link = element if name == "a" else element.find("a")
            self._notes.add_mark(label, attribute(link, "href") if link else "", place, before)

    def _contents(self, element: Element) -> Sequence[Node | str]:
        if element.tag == "switch":
            return svg.chosen_branch(element)
        if element.tag in ("sub", "sup"):
            return script_contents(element, self._builder.tail)
        if self._inside["math"] or element.tag == "mfrac":
            return math_contents(element)
        return element.children

    def _open(self, element: Element) -> None:
        builder, name = self._builder, element.tag
        if name == "break":
            builder.add_silence(break_seconds({key: attribute(element, key) for key in element.attrs}))
        elif name == "br" and builder.heading:
            self._separate(":")
        elif name == "br":
            if self._after_line_break or self._inside["verse"]:
                builder.end_paragraph(PARAGRAPH_PAUSE if self._after_line_break else _LINE_PAUSE)
            builder.add(TextSpan(" "))
            self._after_line_break = True
        elif name in ("td", "th"):
            self._separate(",")
        elif name == "ol":
            start = attribute(element, "start")
            first = int(start) if re.fullmatch(r"\d{1,9}", start) else 1
            for number, item in enumerate(element.find_all("li", axis=Axis.CHILDREN), first):
                item.attrs.setdefault("value", str(number))
        elif name == "li":
            self._add_item_number()
            self._item_number = attribute(element, "value")
        elif name in ("text", "tspan", "flowpara") and self._inside["svg"]:
            self._start_drawn_line(svg.baseline(element))
        elif name in HEADINGS:
            self._heading_has_words = any(element.stripped_strings)
        elif name == "img" and builder.heading and not self._heading_has_words:
            self._text("" if is_placeholder(alternative := attribute(element, "alt")) else alternative)

    def _add_item_number(self) -> None:
        """For an item with no words of its own, such as the line "1984." in Markdown."""
        if self._item_number:
            self._builder.add(TextSpan(f"{self._item_number}."))
            self._builder.end_paragraph(ITEM_PAUSE)
            self._item_number = ""

    def _start_drawn_line(self, baseline: str | None) -> None:
        if baseline not in (None, self._baseline):
            self._builder.add(TextSpan(" "))
            self._baseline, self._after_line_break = baseline or "", True

    def _separate(self, mark: str) -> None:
        """Between a row's cells, or a heading's lines."""
        self._builder.close_with(mark)
        self._builder.add(TextSpan(" "))

    def _text(self, raw: str) -> None:
        for index, line in enumerate(raw.split("\n") if self._inside["pre"] else [raw]):
            if index or (self._after_line_break and self._starts_line(line)):
                self._builder.end_paragraph(_LINE_PAUSE)
            if (text := as_shown(line)).strip():
                if self._inside["pre"]:
                    self._notes.code.add(len(self._builder.parts))
                number = f"{self._item_number}. " if self._item_number else ""
                alone = self._builder.heading and not self._builder.tail and _LONE_NUMERALS.get(text.strip(" ."))
                hint = Hint("sub", alone) if alone else None
                prosody = Prosody(emphasis=float(self._inside["emphasis"] > 0))
                self._builder.add(TextSpan(number + self._with_capital(text), hint, prosody))
                self._capital, self._item_number, self._after_line_break = "", "", False
            else:
                self._spaced = self._spaced or bool(text)
                self._builder.add(TextSpan(text))

    def _starts_line(self, text: str) -> bool:
        """After a line break, a capital shows a line of verse or of an address, with no mark to give a pause."""
        last = "".join(self._builder.tail.split()[-1:])
        return text.lstrip()[:1].isupper() and last[-1:].isalnum() and last.lower() not in FUNCTION_WORDS

    def _with_capital(self, text: str) -> str:
        """White space after a drop capital may be only layout, and a picture's letter may be in the text too."""
        if not self._capital:
            return text
        rest, letter, known = text.lstrip(), self._capital[-1].lower(), cmu_dictionary()
        word = re.split(r"[^\w']", rest, maxsplit=1)[0]
        is_word, joins = len(word) > 1 and word.lower() in known, letter + word.lower() in known
        if is_word and not joins and word[0] == self._capital[-1]:
            return self._capital[:-1] + rest
        if (self._spaced or text[0] == " ") and is_word + (not joins) + (letter in "aio") > 1:
            return f"{self._capital} {rest}"
        return self._capital + (word.lower() if word.isupper() else word) + rest[len(word) :]  # small capitals
