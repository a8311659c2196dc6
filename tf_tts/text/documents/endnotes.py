"""Finding the notes that no markup names anywhere in a book, by the links and the numbers of their marks."""

import collections
import re
from collections.abc import Mapping, Sequence

from tf_tts.text.documents.footnotes import label_of
from tf_tts.text.documents.form import Paragraph, Part
from tf_tts.text.documents.markup import ENDNOTES, FOOTNOTES, NOTES, Markup, NoteMark
from tf_tts.text.documents.matter import kind_of_title, texts_of

_TYPED_MARK = re.compile(r"(?<=\S) ?[\[{](\d{1,4}[a-z]?|[A-Z])[\]}](?![a-z])")
_BRACKETED = re.compile(r"[\[{](?:\d{1,4}[a-z]?|[A-Z])[\]}]\s+[^a-z\s]")  # but not "[1] showed that"
_NAMED = re.compile(r"\[?Footnote(?: (\w{1,4}))?:")  # as Project Gutenberg writes them
_REFERS = re.compile(r"(?i)\b(?:notes?|see|page|pp?\.|no\.) $")
_LONGEST_NOTE, _LONGEST_LAST_NOTE, _LONGEST_PREAMBLE = 20, 4, 3  # paragraphs
_LONGEST_HEADING, _LOWEST_MAIN_HEADING = 80, 2


def with_notes_found(
    parts: Sequence[Part], markup: Markup, kinds: Mapping[int, str]
) -> tuple[list[Part], dict[int, str]]:
    """The parts without the notes' marks, and `kinds` with the notes' places too."""
    search = _Search(parts, markup, kinds)
    search.run()
    return search.without_marks(), search.kinds


class _Search:
    """A note must answer a mark that lies before it, and that no other note has answered."""

    def __init__(self, parts: Sequence[Part], markup: Markup, kinds: Mapping[int, str]) -> None:
        self.kinds = dict(kinds)
        self._parts, self._texts, self._markup = parts, texts_of(parts), markup
        self._marks: dict[int, list[NoteMark]] = collections.defaultdict(list)  # by their own places
        for mark in markup.marks:
            self._marks[mark.place].append(mark)
        self._links = {(each.target, each.label) for each in markup.marks if each.span is None}
        self._targets = {each.target: each.label for each in markup.marks if (each.target or 0) > each.place}
        self._waiting: dict[str, list[int]] = collections.defaultdict(list)  # the places of marks, by their labels
        self._answered: set[tuple[int, str]] = set()
        self._last: int | None = None  # the last note or title of notes, while more of them may follow
        self._label = ""  # of that note
        self._opening = 0  # where the latest run of notes starts
        self._numbered = ""  # the label of the last paragraph that had one and was no note

    def run(self) -> None:
        for place, text in enumerate(self._texts):
            label = self._label_at(place)
            if place in self._markup.pages:
                self._end_page(place)
            if self.kinds.get(place) in NOTES or (place not in self.kinds and self._is_note(place, label)):
                self._add(place, label)
            elif kind_of_title(text) == ENDNOTES or self._markup.pointers.get(place) == ENDNOTES:
                self._last, self._label, self._opening = place, "", place
                self._wait(place)
            else:
                self._numbered = label or self._numbered
                if self._wait(place) or place in self.kinds or place - (self._last or 0) > _LONGEST_NOTE:
                    self._last = None
        self._end_page(len(self._texts))

    def _label_at(self, place: int) -> str:
        if self._level(place) or place in self._markup.code:
            return ""
        named = _NAMED.match(text := self._texts[place])
        return (named[1] or "") if named else (self._markup.labels.get(place) or label_of(text))

    def _level(self, place: int) -> int:
        """Of a heading, or else 0."""
        return part.heading if isinstance(part := self._parts[place], Paragraph) else 0

    def _wait(self, place: int) -> bool:
        """Whether the paragraph has marks, as a note's later paragraphs hardly do."""
        typed = [] if place in self._markup.code else _TYPED_MARK.findall(self._texts[place])
        for label in (labels := typed + [mark.label for mark in self._marks.get(place, ()) if mark.span is None]):
            self._waiting[label].append(place)
        return bool(labels)

    def _is_note(self, place: int, label: str) -> bool:
        text = self._texts[place]
        if text.startswith("[") and _NAMED.match(text):
            return True
        if self._level(place):
            return False
        if self._is_under_title() and place in self._targets and self._is_near(place):
            return True
        if not self._waiting.get(label):  # its mark may have been lost
            return self._last == place - 1 and _follows(label, self._label) and self._is_under_title()
        if (place, label) in self._links or _NAMED.match(text):
            return True
        if self._is_near(place) and (_follows(label, self._label) or (label == "1" and self._is_title(place - 1))):
            return True
        if _follows(label, self._numbered):  # as the paragraphs of a judgment do
            return False
        return bool(_BRACKETED.match(text)) or self._opens_page_of_notes(place)

    def _is_under_title(self) -> bool:
        opening = self._opening
        return kind_of_title(self._texts[opening]) == ENDNOTES or self._markup.pointers.get(opening) == ENDNOTES

    def _is_title(self, place: int) -> bool:
        text = self._texts[place]
        return self._level(place) > 0 or (len(text) <= _LONGEST_HEADING and not text.endswith(":"))

    def _is_near(self, place: int) -> bool:
        """Whether what lies since the last note belongs to the notes.

        In a section of notes that is the rest of the last one, and then at most the subheadings of further notes.
        """
        if self._last is None or not (self._is_under_title() or self._opening in self._markup.pages):
            return self._last == place - 1
        between, level = range(self._last + 1, place), self._level(self._opening)
        ends_section = any(0 < self._level(each) <= (level or _LOWEST_MAIN_HEADING) for each in between)
        is_authors_own = self._last not in self.kinds and len(between) > _LONGEST_PREAMBLE  # and only titled "Notes"
        if is_authors_own or (ends_section and place not in self._targets):
            return False
        breaks = (each for each in between if self._level(each) or each in self._markup.pages)
        return all(map(self._is_title, range(next(breaks, place), place)))

    def _opens_page_of_notes(self, place: int) -> bool:
        """Every paragraph on it answers a mark."""
        if place not in self._markup.pages:
            return False
        end = place + 1
        while end < len(self._texts) and end not in self._markup.pages:
            if not self._waiting.get(self._label_at(end)):
                return False
            end += 1
        return end - place > 1

    def _add(self, place: int, label: str) -> None:
        """With what lies between it and the last note or title, if that belongs to the notes."""
        if not label and place in self._targets:
            label = self._targets[place]
        if marks := self._waiting.get(label):
            self._answered.add((marks.pop(), label))
        goes_on = self._is_near(place)
        first = self._last if goes_on and self._last is not None else place
        self._opening = self._opening if goes_on else place
        kind = ENDNOTES if self._is_under_title() or self._opening in self._markup.pages else FOOTNOTES
        for each in range(first, self._bracket_end(place)):
            self.kinds[each] = ENDNOTES if self.kinds.get(each) == ENDNOTES else kind
        self._last, self._label = place, label or (self._label if goes_on else "")

    def _bracket_end(self, place: int) -> int:
        """A note in brackets may run to several paragraphs."""
        depth = 0
        for each in range(place, min(place + _LONGEST_NOTE, len(self._texts))):
            depth += self._texts[each].count("[") - self._texts[each].count("]")
            if depth <= 0 or not _NAMED.match(self._texts[place]):
                return each + 1
        return place + 1

    def _end_page(self, end: int) -> None:
        """On a page of nothing but notes, the last has its later paragraphs too."""
        if self._last is not None and self._last in self.kinds and self._opening in self._markup.pages:
            rest = range(self._last + 1, end)
            if len(rest) < _LONGEST_LAST_NOTE and not any(self._level(at) or at in self._markup.pages for at in rest):
                self.kinds |= dict.fromkeys(rest, ENDNOTES)

    def without_marks(self) -> list[Part]:
        marked = ({place for place, _ in self._answered} | self._marks.keys()) - self.kinds.keys()
        return [
            self._cleaned(place, part) if place in marked and isinstance(part, Paragraph) else part
            for place, part in enumerate(self._parts)
        ]

    def _cleaned(self, place: int, paragraph: Paragraph) -> Paragraph:
        """Without the typed marks that notes answer, and the short links that lead to notes."""

        def kept(mark: re.Match[str]) -> str:
            return "" if (place, mark[1]) in self._answered else mark[0]

        # A mark may open a span, so each gets a character to follow.
        spans = [span._replace(text=_TYPED_MARK.sub(kept, f"_{span.text}")[1:]) for span in paragraph.spans]
        for mark in self._marks.get(place, ()):
            leads_to_note = mark.target is not None and self.kinds.get(mark.target) in NOTES
            if leads_to_note and mark.span and mark.span < len(spans) and not _REFERS.search(spans[mark.span - 1].text):
                spans[mark.span - 1] = spans[mark.span - 1]._replace(text=spans[mark.span - 1].text.rstrip())
                spans[mark.span] = spans[mark.span]._replace(text="")
        return paragraph._replace(spans=tuple(spans))


def _follows(label: str, last: str) -> bool:
    return label.isdecimal() and last.isdecimal() and int(label) == int(last) + 1
