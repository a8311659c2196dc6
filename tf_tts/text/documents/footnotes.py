"""Finding the footnotes that no markup names, by the marks that refer to them."""

import dataclasses
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence

from tf_tts.text.documents.form import Paragraph, Part
from tf_tts.text.documents.markup import Markup, NoteMark
from tf_tts.text.english.amounts import SUPERSCRIPT

_RAISED = f"[{SUPERSCRIPT}]{{1,4}}"
_LABEL = re.compile(
    rf"[\[{{](\w{{1,4}})[\]}}]|({_RAISED})|\(?(\d{{1,4}})(?:[.):]\s?|\s)(?!\d\b)|([*†‡§]{{1,3}})(?!\s?\*)"
)
_TYPED_MARK = re.compile(rf"(?:(?<=[a-z]{{3}})|(?<=[.,;:!?”’\"\]]))(?:\[(\d{{1,4}})\]|({_RAISED}))")
_HEADING = re.compile(r"(?:(?:foot|end)?[ -]?notes?|references|sources)\W*", re.IGNORECASE)
_CITATION = re.compile(r"https?://|www\.|\b(?:ibid|op\. cit|cf\.|pp?\. ?\d|vol\. )", re.IGNORECASE)
_LONGEST_NOTE = 4  # paragraphs


@dataclasses.dataclass
class NoteFinder:
    """Gathers what a page shows of its notes. A place is an index in the page's parts."""

    markup: Markup
    rules: set[int] = dataclasses.field(default_factory=set)  # the places that follow an <hr>
    headings: set[int] = dataclasses.field(default_factory=set)  # which may be pictures, with no part of their own
    _first_marks: dict[str, int] = dataclasses.field(default_factory=dict)  # places, by label

    def add_mark(self, text: str, link: str, place: int, before: str) -> None:
        """For what is raised, or is a note's link. After a space, a bare number is rather that of a Bible's verse."""
        labels = re.findall(r"\w+|[*†‡§]+", text)
        if labels and not before.strip():
            self.markup.labels.setdefault(place, labels[0])
        elif not (before.endswith(" ") and text.isdecimal()):
            for label in labels:
                self.markup.marks.append(NoteMark(place, label, link))
                self._first_marks.setdefault(label, place)

    def find(self, parts: Sequence[Part], anchors: Mapping[str, int]) -> tuple[list[Part], list[int]]:
        """The parts and the notes' places. A mark that was typed, as in "So.[1]", goes only if its note is found."""
        skipped = self.markup.code | self.markup.kinds.keys()
        prose = {at: part for at, part in enumerate(parts) if isinstance(part, Paragraph) and at not in skipped}
        for place, paragraph in prose.items():
            for mark in _TYPED_MARK.finditer(paragraph.text):
                self._first_marks.setdefault(_label_in(mark), place)
        notes = dict(self._notes(parts, anchors)) if self._first_marks else {}
        labels = set(notes.values())
        unmarked = {place: _without_marks(prose[place], labels) for place in prose.keys() - notes.keys() if labels}
        return [unmarked.get(place, part) for place, part in enumerate(parts)], list(notes)

    def _notes(self, parts: Sequence[Part], anchors: Mapping[str, int]) -> Iterator[tuple[int, str]]:
        """The places and labels of the notes, and of a heading that has only notes under it."""
        linked = {anchors.get(mark.link.partition("#")[2]) for mark in self.markup.marks if mark.span is None}
        for run in self._runs(parts):
            first, end = min(run), max(run) + 1
            if not all(self._first_marks.get(label, first) < first for label in run.values()):
                continue  # a numbered list
            before, opening = _text(parts[first - 1]), _text(parts[first])
            is_last = end == len(parts) or end in self.rules or end in self.headings
            is_headed = bool(_HEADING.fullmatch(before))
            is_set_apart = first in self.rules or first in self.markup.labels or not opening[0].isdecimal()
            cites = any(_CITATION.search(_text(parts[place])) for place in run)
            is_introduced = before.endswith(":") or first - 1 in self.headings  # as steps are
            is_prose = is_introduced or (not cites and re.match(r"(?:\[\w+\] )?[a-z]", opening))  # "[1] showed that"
            if is_headed or first in linked or (is_last + is_set_apart + cites > 1 and not is_prose):
                yield from ((place, run.get(place, "")) for place in range(first - (is_headed and is_last), end))

    def _runs(self, parts: Sequence[Part]) -> Iterator[dict[int, str]]:
        """Labelled paragraphs that follow one another, with their labels. A note may run to a few paragraphs."""
        run: dict[int, str] = {}
        last = 0
        for place, part in enumerate(parts):
            label = self.markup.labels.get(place) or label_of(_text(part))
            is_next = run and label and label.isdecimal() and run[last].isdecimal() and int(label) == int(run[last]) + 1
            has_gap = place - last > (_LONGEST_NOTE if is_next and next(iter(run)) in self.rules else 1)
            if run and (place in self.headings or place in self.rules or (label and has_gap)):
                yield run
                run = {}
            is_prose = place not in self.markup.code and place not in self.markup.kinds
            if label and isinstance(part, Paragraph) and part.text and is_prose and not part.heading:
                run[last := place] = label
        if run:
            yield run


def label_of(text: str) -> str:
    """The number or sign with which it opens, as a note does."""
    return _label_in(typed) if (typed := _LABEL.match(text)) else ""


def _label_in(found: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", "".join(filter(None, found.groups())))


def _without_marks(paragraph: Paragraph, labels: set[str]) -> Paragraph:
    def kept(mark: re.Match[str]) -> str:
        return "" if _label_in(mark) in labels else mark[0]

    return paragraph._replace(
        spans=tuple(span._replace(text=_TYPED_MARK.sub(kept, span.text)) for span in paragraph.spans)
    )


def _text(part: Part) -> str:
    return part.text if isinstance(part, Paragraph) else ""
