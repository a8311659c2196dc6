"""What a document's markup shows of its matter and notes. A place is an index in its parts."""

import dataclasses
from typing import NamedTuple

CONTENTS, FOOTNOTES, ENDNOTES = "contents", "footnotes", "endnotes"
NOTES = (FOOTNOTES, ENDNOTES)
SHORT_TEXT = 2_000  # characters, in which a title shows no matter


class NoteMark(NamedTuple):
    place: int
    label: str
    link: str = ""
    span: int | None = None  # its index in its paragraph, if it is a link that may be a word of the sentence
    target: int | None = None  # the place that `link` leads to


@dataclasses.dataclass
class Markup:
    kinds: dict[int, str] = dataclasses.field(default_factory=dict)  # of the parts that are marked as matter
    pointers: dict[int, str] = dataclasses.field(default_factory=dict)  # where matter is said to start, with no end
    pages: set[int] = dataclasses.field(default_factory=set)  # where each of an EPUB's files starts
    links: set[int] = dataclasses.field(default_factory=set)  # the paragraphs that are linked like entries of a list
    code: set[int] = dataclasses.field(default_factory=set)
    labels: dict[int, str] = dataclasses.field(default_factory=dict)  # raised or linked, that open paragraphs
    marks: list[NoteMark] = dataclasses.field(default_factory=list)

    def add_page(self, page: "Markup", start: int) -> None:
        """All but its marks, whose links only the book can follow."""
        self.pages.add(start)
        for whole, own in ((self.kinds, page.kinds), (self.pointers, page.pointers), (self.labels, page.labels)):
            whole.update((start + place, value) for place, value in own.items())
        self.links.update(start + place for place in page.links)
        self.code.update(start + place for place in page.code)
