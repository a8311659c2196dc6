"""HTML as a document."""

import collections
import dataclasses
import itertools
import re
from collections.abc import Iterator, Sequence

from turbohtml import Axis, Element, Node, Text

from tf_tts.text.blocks import HEADING_PAUSE, ITEM_PAUSE, LINE_PAUSE, LONE_NUMERALS, PARAGRAPH_PAUSE
from tf_tts.text.documents import html_matter, svg, verse
from tf_tts.text.documents.builder import ParagraphBuilder, as_shown
from tf_tts.text.documents.chapters import document_of
from tf_tts.text.documents.footnotes import NoteFinder
from tf_tts.text.documents.form import Document, Hint, Paragraph, Part, TextSpan, ends_sentence
from tf_tts.text.documents.formulas import math_contents, script_contents
from tf_tts.text.documents.html_phonemes import lexicon_links, phoneme_hint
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
from tf_tts.text.documents.markup import FOOTNOTES, Markup, NoteMark
from tf_tts.text.english.words import FUNCTION_WORDS
from tf_tts.text.lexicon import cmu_dictionary
from tf_tts.text.pauses import break_seconds
from tf_tts.text.spans import Prosody
from tf_tts.text.tags import stated_language

_PAUSES = (
    dict.fromkeys((*BLOCKS, "nav"), PARAGRAPH_PAUSE)
    | dict.fromkeys(("li", "dt", "dd", "tr"), ITEM_PAUSE)
    | dict.fromkeys((*HEADINGS, "hr"), HEADING_PAUSE)
)
_SHORT_LINK = re.compile(r"[\[({]?(\d{1,4}[a-z]?|[a-z]|[ivx]{2,5})[\])}.]?")  # which may be a note's mark


def _language(element: Element) -> str:
    """Code often has its own language in this attribute, such as "js"."""
    is_code = element.tag in ("pre", "code")
    return "" if is_code else stated_language(attribute(element, "xml:lang") or attribute(element, "lang"))


def parse_html(text: str) -> Document:
    page = Page(text)
    return page.document(page.language, page.title, page.author)


class Page:
    """A place is an index in `parts`. `anchors` has that of each id, and `pictures` those that follow a picture."""

    def __init__(self, text: str, *, in_book: bool = False) -> None:
        tree = parse_tree(text)
        title, author = tree.find("title"), tree.find("meta", attrs={"name": re.compile("(?i)^author$")})
        self.title = as_shown(title.text).strip() if title else ""
        self.author = attribute(author, "content") if author else ""
        self.language = next(filter(None, map(_language, [*tree.find_all("body"), *tree.find_all("html")])), "")
        self.anchors: dict[str, int] = {}
        self.pictures: set[int] = set()
        self.markup, self.lexicons = Markup(), lexicon_links(tree)
        self._builder, self._notes = ParagraphBuilder(), NoteFinder(self.markup)
        self._in_book, self._matter, self._matter_start = in_book, "", 0
        self._alphabet, self._warned = "ipa", set[str]()
        self._programs: set[int] = set()  # the places of lines of code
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
        self.parts, notes = self._notes.find(self._with_run_ons(self._builder.parts), self.anchors)
        self.markup.kinds |= dict.fromkeys(notes, FOOTNOTES)

    def document(self, language: str, title: str, author: str) -> Document:
        """For a page that stands alone."""
        marks = [each._replace(target=self.anchors.get(each.link.partition("#")[2])) for each in self.markup.marks]
        return document_of(
            in_language(self.parts, language), dataclasses.replace(self.markup, marks=marks), title, author
        )

    def _with_run_ons(self, parts: Sequence[Part]) -> list[Part]:
        """A line that leaves its sentence to the next must not sound like its end."""
        marked = list(parts)
        for place, (line, following) in enumerate(itertools.pairwise(parts)):
            is_line = isinstance(following, Paragraph) and following.pause == LINE_PAUSE and place not in self._programs
            if is_line and isinstance(line, Paragraph):
                marked[place] = line._replace(runs_on=not ends_sentence(line.text))
        return marked

    def _set_matter(self, kind: str) -> None:
        """For the parts from here on."""
        if kind != self._matter:
            self._builder.end_paragraph(0)
            places = range(self._matter_start, len(self._builder.parts))
            self.markup.kinds |= dict.fromkeys(places if self._matter else (), self._matter)
            self._matter, self._matter_start = kind, len(self._builder.parts)

    def _element(self, element: Element) -> Iterator[Node | str]:
        if script := styled_script(element):
            element.tag = script
        elif attribute(element, "class") == "pg_body_wrapper":  # which Project Gutenberg puts around every loose line
            element.tag = "span"
        builder, name = self._builder, element.tag
        kinds = [name, "verse"] if verse.is_verse(element) else [name]
        in_verse = bool(self._inside["verse"] or "verse" in kinds) and not builder.heading
        pause = LINE_PAUSE if verse.is_line(element, in_verse=in_verse) else _PAUSES.get(name)
        if pause:
            builder.end_paragraph(pause)
        is_line_number = not builder.heading and verse.is_line_number(element, in_verse=in_verse)
        matter = html_matter.kind_of(element, self._matter)
        is_matter = html_matter.is_matter(element, matter, in_book=self._in_book)
        unread = (
            is_line_number or is_unread(element, builder.tail, is_matter=is_matter) or self._is_illustration(element)
        )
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
        language, alphabet, outer_matter = builder.language, self._alphabet, self._matter
        builder.language = language if name in ("html", "body") else _language(element) or language
        self._alphabet = attribute(element, "ssml:alphabet") or alphabet
        self._set_matter(matter)
        place = len(builder.parts)
        if hint := phoneme_hint(element, self._alphabet, self._warned):
            self._text(as_shown(element.text), hint)
        else:
            yield from self._contents(element)
        if (pointer := html_matter.pointer_of(element)) and (builder.tail or len(builder.parts) > place):
            self.markup.pointers[place] = pointer
        self._set_matter(outer_matter)
        builder.language, self._alphabet = language, alphabet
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
        """The places of anchors, pictures, rules, links and notes' marks."""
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
        elif name == "a" and (address := attribute(element, "href")) and not re.match(r"\w+:|//", address):
            if html_matter.is_entry_link(element, before):
                self.markup.links.add(place)
            if before.strip() and (short := _SHORT_LINK.fullmatch(short_text(element))):
                self.markup.marks.append(NoteMark(place, short[1], address, builder.span_count))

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
        if name in _PAUSES and not self._inside["verse"]:
            verse.mark_line_ends(element)
        if name == "break":
            builder.add_silence(break_seconds({key: attribute(element, key) for key in element.attrs}))
        elif name == "br" and builder.heading:
            self._separate(":")
        elif name == "br":
            if self._after_line_break or self._inside["verse"] or attribute(element, "class") == verse.LINE_END:
                builder.end_paragraph(PARAGRAPH_PAUSE if self._after_line_break else LINE_PAUSE)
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

    def _text(self, raw: str, hint: Hint | None = None) -> None:
        lines = raw.split("\n") if self._inside["pre"] else [raw]
        for index, line in enumerate(lines):
            if index or (self._after_line_break and self._starts_line(line)):
                is_gap = index > 1 and not (lines[index - 1].strip() or self._inside["code"])
                self._builder.end_paragraph(PARAGRAPH_PAUSE if is_gap else LINE_PAUSE)
            if (text := as_shown(line)).strip():
                if self._inside["pre"]:
                    self.markup.code.add(len(self._builder.parts))
                if self._inside["pre"] and self._inside["code"]:
                    self._programs.add(len(self._builder.parts))
                number = f"{self._item_number}. " if self._item_number else ""
                alone = self._builder.heading and not self._builder.tail and LONE_NUMERALS.get(text.strip(" ."))
                said = hint or (Hint("sub", alone) if alone else None)
                prosody = Prosody(emphasis=float(self._inside["emphasis"] > 0))
                if number:
                    self._builder.add(TextSpan(number))
                self._builder.add(TextSpan(self._with_capital(text), said, prosody))
                self._capital, self._item_number, self._after_line_break = "", "", False
            else:
                self._spaced = self._spaced or bool(text)
                self._builder.add(TextSpan(text))

    def _starts_line(self, text: str) -> bool:
        """After a line break, a capital shows a line of verse or of an address, which no full stop parts."""
        last = "".join(self._builder.tail.split()[-1:])
        ends_line = last.endswith((",", ";", ":", "—")) or (last[-1:].isalnum() and last.lower() not in FUNCTION_WORDS)
        return ends_line and text.lstrip(' \n"“‘')[:1].isupper()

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
