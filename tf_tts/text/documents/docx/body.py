"""A Word file's paragraphs and tables as HTML."""

import collections
import dataclasses
import html
import re
from collections.abc import Iterator

from tf_tts.text.documents.docx.equations import as_mathml
from tf_tts.text.documents.docx.numbering import Numbering
from tf_tts.text.documents.docx.package import Element, W, name_of, value_of
from tf_tts.text.documents.docx.styles import Styles, is_hidden, outline_level
from tf_tts.text.documents.matter import KINDS
from tf_tts.text.language_id import common_words_in
from tf_tts.text.tags import closeness, stated_language

_LONGEST_HEADING = 300  # characters. Paragraphs of prose are often left with an outline level.
_UNREAD = ("del", "moveFrom", "rt", "pPr", "rPr", "sdtPr", "sdtEndPr", "tblPr", "trPr", "tcPr", "sectPr")
_SIGNS = {"tab": " ", "ptab": " ", "cr": "<br>", "noBreakHyphen": "-"}
_TAGS = {"superscript": "sup", "subscript": "sub", "emphasis": "em", "strong": "strong"}  # by alignment or style
_REOPENED = re.compile(r"</(sup|sub|em|strong)>( ?)<\1>")  # Word divides runs anywhere
_GREEK = dict(zip("abcdefghiklmnopqrstuwxyz", "αβχδεφγηικλμνοπθρστυωξψζ", strict=True))  # in the Symbol font
_LISTED = re.compile(r"(toc|index)(?: ?[1-9]| ?heading)|(table of figures)|contents heading")  # styles' names


@dataclasses.dataclass
class _Field:
    code: str = ""
    has_result: bool = False

    @property
    def name(self) -> str:
        return "".join(self.code.split()[:1]).lower()


@dataclasses.dataclass
class _Paragraph:
    style: str = ""
    markup: list[str] = dataclasses.field(default_factory=list)
    text: list[str] = dataclasses.field(default_factory=list)
    boxes: list[Element] = dataclasses.field(default_factory=list)
    languages: collections.Counter[str] = dataclasses.field(default_factory=collections.Counter)
    kind: str = ""  # of matter


def _children(parent: Element) -> Iterator[Element]:
    """Without what is deleted, or a form's prompt. Of a shape that is stored in two ways, only one."""
    if name_of(parent) == "AlternateContent":
        yield from sorted(parent, key=lambda each: each.find(".//{*}t") is None)[:1]
    elif value_of(parent, "sdtPr/showingPlcHdr") is None and value_of(parent, "trPr/del") is None:
        yield from (each for each in parent if name_of(each) and name_of(each) not in _UNREAD)


def _within(parent: Element, *names: str) -> Iterator[Element]:
    """Its outermost descendants with those names, through content controls and whatever else wraps them."""
    waiting = [_children(parent)]
    while waiting:
        if (element := next(waiting[-1], None)) is None:
            waiting.pop()
        elif name_of(element) in names:
            yield element
        else:
            waiting.append(_children(element))


def main_language(body: Element, styles: Styles) -> str:
    sizes = collections.Counter[str]()
    for paragraph in body.iter(f"{W}p"):
        style = styles.of_paragraph(paragraph)["pStyle"]
        for run in paragraph.iterfind(f"{W}r"):
            sizes[styles.of_run(run, style).get("lang", "")] += len(run.text)
    return stated_language(max(sizes, key=sizes.__getitem__, default=""))


class BodyWriter:
    """`matter` has the ids at which a kind of matter, or the text itself, starts."""

    def __init__(self, styles: Styles, numbering: Numbering, language: str, *, has_title: bool) -> None:
        self._styles, self._numbering, self._language, self._has_title = styles, numbering, language, has_title
        self._fields: list[_Field] = []  # the open ones
        self._carried = _Paragraph()  # what runs on into the next paragraph
        self.matter: list[tuple[str, str]] = []
        self.has_attachments = False

    def blocks(self, parent: Element) -> str:
        written = []
        for element in _within(parent, "p", "tbl", "altChunk"):
            self.has_attachments |= name_of(element) == "altChunk"
            written.append(self._paragraph(element) if name_of(element) == "p" else self._table(element))
        carried, self._carried = self._carried, _Paragraph()
        return "".join(written) + (f"<p>{''.join(carried.markup)}</p>" if carried.markup else "")

    def _table(self, table: Element) -> str:
        rows = []
        for row in _within(table, "tr"):
            cells = [self.blocks(cell) for cell in _within(row, "tc")]
            lines = (
                re.sub(r"^<p>((?:(?!</p>).)*)</p>$", r"\1", cell) for cell in cells
            )  # one paragraph needs no pause
            rows.append(f"<tr>{''.join(f'<td>{line}</td>' for line in lines)}</tr>")
        return f"<table>{''.join(rows)}</table>"

    def _paragraph(self, element: Element) -> str:
        properties = self._styles.of_paragraph(element)
        paragraph, self._carried = self._carried, _Paragraph()
        paragraph.style = properties["pStyle"]
        self._inline(element, paragraph)
        self._fields = [each for each in self._fields if each.has_result]  # or one left open would hide the rest
        text = "".join(paragraph.text).strip()
        frame = element.find(f"{W}pPr/{W}framePr")
        is_capital = frame is not None and frame.get(f"{W}dropCap") in ("drop", "margin")
        if is_capital or any(value_of(element, f"pPr/rPr/{name}") for name in ("del", "moveFrom")):
            self._carried = paragraph
            return ""
        level = self._level(properties) if len(text) <= _LONGEST_HEADING else 0
        label = self._numbering.next_label(properties)
        markup = _REOPENED.sub(r"\2", "".join(paragraph.markup))
        if label and (text or (level and re.search(r"[^\W\d]{3}", label))):
            markup = (
                f"{html.escape(label)}{':' * bool(level and text and ' ' in label and label[-1].isalnum())} {markup}"
            )
        if listed := _LISTED.fullmatch(properties["name"]):
            paragraph.kind = KINDS[listed[1] or ("loi" if listed[2] else "toc")]
        tag = f"h{min(level, 6)}" if level else "p" if label is None else "dd"
        own = f"<{tag}{self._attributes(paragraph, text)}>{markup}</{tag}>" if markup.strip() else ""
        return own + "".join([self.blocks(box) for box in paragraph.boxes])

    def _level(self, properties: dict[str, str]) -> int:
        level = outline_level(properties)
        return 1 if properties["name"] == "title" else level + self._has_title if level else 0

    def _attributes(self, paragraph: _Paragraph, text: str) -> str:
        """Word takes a run's language from the keyboard, so the words must bear it out."""
        attributes = ""
        if text and paragraph.kind != (self.matter[-1][1] if self.matter else ""):
            self.matter.append((str(len(self.matter)), paragraph.kind))
            attributes = f' id="{self.matter[-1][0]}"'
        own = stated_language(max(paragraph.languages, key=paragraph.languages.__getitem__, default=""))
        is_other = own and not closeness(own, self._language)
        if is_other and common_words_in(text, own) > common_words_in(text, self._language):
            attributes += f' lang="{own}"'
        return attributes

    def _inline(self, parent: Element, paragraph: _Paragraph) -> None:
        for element in _within(parent, "r", "oMath", "fldSimple"):
            if name_of(element) == "r":
                self._run(element, paragraph)
            elif name_of(element) == "oMath":
                paragraph.markup.append(f" {as_mathml(element)}")
            else:
                outer, self._fields = self._fields, [*self._fields, _Field(element.get(f"{W}instr", ""), True)]
                self._inline(element, paragraph)
                self._fields = outer

    def _run(self, run: Element, paragraph: _Paragraph) -> None:
        properties = self._styles.of_run(run, paragraph.style)
        tag = _TAGS.get(properties.get("vertAlign", "")) or _TAGS.get(properties["name"])
        is_mark = run.find(f"{W}footnoteReference") is not None or run.find(f"{W}endnoteReference") is not None
        for element in _within(run, "t", "br", "sym", "fldChar", "instrText", "txbxContent", *_SIGNS):
            name = name_of(element)
            if name in ("fldChar", "instrText"):
                self._follow_field(element)
            elif is_hidden(properties) or any(not each.has_result or each.name == "noteref" for each in self._fields):
                continue
            elif name == "txbxContent":
                paragraph.boxes.append(element)
            elif name not in ("t", "sym"):
                paragraph.markup.append(_SIGNS.get(name) or (" " if element.get(f"{W}type") == "page" else "<br>"))
            elif not (is_mark and tag):
                text = (element.text or "") if name == "t" else _symbol(element)
                paragraph.text.append(text)
                paragraph.markup.append(_enclosed(text, tag))
                paragraph.languages[properties.get("lang", "")] += len(text)
                lists = (KINDS[each.name] for each in self._fields if each.name in ("toc", "index"))
                paragraph.kind = next(lists, "") if text.strip() else paragraph.kind

    def _follow_field(self, element: Element) -> None:
        """A field is its code, and then the result that is shown. It may span paragraphs, and hold others."""
        step = element.get(f"{W}fldCharType")
        if step == "begin":
            self._fields = [*self._fields[-20:], _Field()]
        elif step == "end":
            self._fields = self._fields[:-1]
        elif self._fields:
            self._fields[-1].has_result |= step == "separate"
            self._fields[-1].code = (self._fields[-1].code + (element.text or ""))[:100]


def _enclosed(text: str, tag: str | None) -> str:
    """With its outer spaces outside the tag."""
    if not tag or not (inside := text.strip()):
        return html.escape(text)
    return f"{' ' * text[0].isspace()}<{tag}>{html.escape(inside)}</{tag}>{' ' * text[-1].isspace()}"


def _symbol(element: Element) -> str:
    """Only the Symbol font's letters are read, since the rest are mostly pictures."""
    code = element.get(f"{W}char", "")
    is_letter = element.get(f"{W}font") == "Symbol" and re.fullmatch(r"(?:[Ff]0|00)[4-7][0-9A-Fa-f]", code)
    letter = chr(int(code[2:], 16)) if is_letter else ""
    return _GREEK.get(letter) or _GREEK.get(letter.lower(), " ").upper()
