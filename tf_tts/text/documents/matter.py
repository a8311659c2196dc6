"""Finding front and back matter. `chapters.py` makes chapters of it.

An element that markup names as matter is believed. A title, or a pointer from a book's landmarks, gives no end and may
be wrong, so it takes only the paragraphs that bear it out.
"""

import enum
import functools
import itertools
import re
from collections.abc import Collection, Iterator, Sequence

from tf_tts.text.documents.form import Paragraph, Part
from tf_tts.text.documents.gutenberg import licence_places
from tf_tts.text.documents.markup import CONTENTS, ENDNOTES, NOTES, SHORT_TEXT, Markup

LICENCE = "licence"
_ILLUSTRATIONS, _TABLES, _INDEX = "list of illustrations", "list of tables", "index"
_LISTS = (CONTENTS, _ILLUSTRATIONS, _TABLES, _INDEX)
_NOTICES = ("copyright", "imprint", "colophon")
# By their names in epub:type, in DPUB-ARIA's roles and in EPUB 2's guide.
KINDS = {
    **dict.fromkeys(("toc", "toc-brief"), CONTENTS),
    **dict.fromkeys(("endnotes", "rearnotes"), ENDNOTES),
    **dict.fromkeys(("copyright-page", "copyright"), "copyright"),
    **dict.fromkeys(("imprint", "imprimatur"), "imprint"),
    "colophon": "colophon",
    "loi": _ILLUSTRATIONS,
    "lot": _TABLES,
    "index": _INDEX,
}
_TITLES = {
    CONTENTS: r"(?:table of |brief |detailed )?contents(?: (?:of vol\w*\.? \w+|and illustrations))?"
    r"|inhalt(?:sverzeichnis)?|table des matières|sommaire|inhoud(?:sopgave)?",
    _ILLUSTRATIONS: r"(?:list of )?(?:illustrations|figures|plates)",
    _TABLES: r"list of tables",
    _INDEX: r"(?:general |subject )?index(?: (?:of|to) [a-z ]{1,30})?",
    ENDNOTES: r"(?:foot|end)?[ -]?notes(?: (?:to|on) (?:chapter|part|book) \w+)?|footnote|references",
    "copyright": r"copyright(?: page| notice)?",
    "imprint": r"imprint|impressum",
    "colophon": r"colophon",
}
_LONGEST_TITLE, _LONGEST_ENTRY, _LONGEST_GAP, _LONGEST_NOTICE = 50, 200, 300, 30_000  # characters
_CROSS_REFERENCE_GAP = 20  # what one counts for, as an index may have many in a row
_LONGEST_NOTICE_LINE = 100
_FEWEST_ENTRIES, _IN_ORDER = 3, 0.7
_MOST_MISSES = 3  # paragraphs between two entries: fewer than lie between the numbered lines of a poem
_NUMERAL = r"(?:\d{1,4}|[ivxlc]{1,8})\b"
_NUMBERING = re.compile(rf"(?:(?:chapter|chap|part|book|act|scene|section|letter) )?{_NUMERAL} ?")
_PAGE_NUMBER = re.compile(r"(?:(?:[\s,…]|\.\.|\d[–-])(\d{1,4})(?:n|f+)?|(?:\s\s|\.\.|,) ?[ivxl]{1,6})[\W_]{0,3}$")
_CROSS_REFERENCE = re.compile(r".{1,80}[,.(] ?_?[Ss]ee\b")
_NOTICE_SIGN = re.compile(
    r"©|https?://|www\.|\b(?:copyright|rights reserved|isbn|publish(?:ed|ers?|ing)|printed|printing|edition|licen[cs]e"
    r"|typeset|typeface|library of congress|british library|work of fiction|public domain|trademarks?|reproduced"
    r"|permission|coincidental|warrant(?:y|ies)|cover (?:design|art|image))\b|^[\d\s]{9,}$",
    re.IGNORECASE,
)


class _Sign(enum.IntEnum):
    """What shows that a line is an entry of a list, from the least sure."""

    HEADING = 0  # a later heading repeats it
    PAGE_NUMBER = 1
    LINK = 2


def kind_of_title(title: str) -> str:
    """The kind of matter that has exactly this title, if any has."""
    if len(title) > _LONGEST_TITLE or not (found := _title_pattern().fullmatch(" ".join(title.split()))):
        return ""
    return list(_TITLES)[(found.lastindex or 1) - 1]


@functools.cache
def _title_pattern() -> re.Pattern[str]:
    return re.compile(rf"[\W_]*(?:{'|'.join(f'({each})' for each in _TITLES.values())})[\W_]*", re.IGNORECASE)


def texts_of(parts: Sequence[Part]) -> list[str]:
    return [part.text if isinstance(part, Paragraph) else "" for part in parts]


def find_matter(parts: Sequence[Part], markup: Markup) -> dict[int, str]:
    """The kind of each part that is matter, by its place. Of notes, only those that `markup` has."""
    return _Finder(parts, markup).kinds()


class _Finder:
    def __init__(self, parts: Sequence[Part], markup: Markup) -> None:
        self._texts, self._markup = texts_of(parts), markup
        self._headings = {place for place, part in enumerate(parts) if isinstance(part, Paragraph) and part.heading}

    def kinds(self) -> dict[int, str]:
        kinds, pointers = dict(self._markup.kinds), dict(self._markup.pointers)
        for kind, places in self._marked_runs():
            if self._holds_the_story(kind, places):
                pointers[places[0]] = kind
                for place in places:
                    del kinds[place]
        kinds |= dict.fromkeys(licence_places(self._texts), LICENCE)
        if self._markup.pages or sum(map(len, self._texts)) > SHORT_TEXT:
            titles = ((place, kind_of_title(text)) for place, text in enumerate(self._texts))
            pointers |= {place: kind for place, kind in titles if kind and place not in self._markup.code}
        searched = 0
        for start, kind in sorted(pointers.items()):
            if start >= searched and start not in kinds and kind not in NOTES:
                onward = self._places_from(start, kinds)
                end, searched = self._list(onward, kind) if kind in _LISTS else self._notice(onward)
                kinds |= dict.fromkeys(range(start, end), kind)
        return kinds

    def _marked_runs(self) -> Iterator[tuple[str, list[int]]]:
        for kind, places in itertools.groupby(range(len(self._texts)), self._markup.kinds.get):
            if kind:
                yield kind, list(places)

    def _holds_the_story(self, kind: str, places: Sequence[int]) -> bool:
        """As an element that was never closed does, or the body of a book that is all one page."""
        texts = [self._texts[place] for place in places]
        prose = sum(len(text) for text in texts if len(text) > _LONGEST_ENTRY and not _PAGE_NUMBER.search(text[-20:]))
        size = sum(map(len, texts))
        return prose > size / 2 if kind in _LISTS else kind in _NOTICES and size > _LONGEST_NOTICE

    def _places_from(self, start: int, kinds: dict[int, str]) -> Iterator[int]:
        """Up to the page's end, or to other matter or its title."""
        yield start
        for place in range(start + 1, len(self._texts)):
            is_title = place > start + 1 and kind_of_title(self._texts[place]) not in ("", ENDNOTES)
            if place in self._markup.pages or place in kinds or (is_title and not self._is_listed(place)):
                return
            yield place

    def _is_listed(self, place: int) -> bool:
        """Unlike the title of an index, its entry in the contents."""
        key = _key(self._texts[place])
        return (place in self._markup.links and place not in self._headings) or self._last_places[key] > place

    def _notice(self, places: Iterator[int]) -> tuple[int, int]:
        """Where it ends, which is after its last paragraph on rights or printing, and where the search did."""
        end = gap = 0
        for index, place in enumerate(places):
            if end and place in self._headings:
                break
            signs = len(_NOTICE_SIGN.findall(text := self._texts[place]))
            # A story may speak of printing too, so a paragraph needs two signs where a line needs one.
            if signs > (len(text) > _LONGEST_NOTICE_LINE) and (index or not kind_of_title(text)):
                end, gap = place + 1, 0
            elif (gap := gap + len(text)) > _LONGEST_GAP:
                break
        return end, max(end, place)

    def _list(self, places: Iterator[int], kind: str) -> tuple[int, int]:
        """Where it ends, which is after its last entry, and where the search did."""
        found: dict[int, list[str]] = {}  # the entries in each paragraph
        listed: set[str] = set()
        sign, gap, misses = _Sign.HEADING if kind == CONTENTS else _Sign.PAGE_NUMBER, 0, 0
        for index, place in enumerate(places):
            if not index and kind_of_title(self._texts[place]):
                continue
            lines = self._texts[place].splitlines()
            if kind != _INDEX and self._starts_the_text(place, listed, sign):
                break
            if len(found) < _FEWEST_ENTRIES:  # the surest sign among the first holds for the rest
                sign = max([sign, *(each for each in _Sign if self._entries(place, each, found))])
            if (entries := self._entries(place, sign, found)) and 2 * len(entries) >= len(lines):
                found[place], gap, misses = entries, 0, 0
                listed.update(map(_key, entries))
                continue
            is_cross_reference = kind == _INDEX and _CROSS_REFERENCE.match(self._texts[place])
            gap += _CROSS_REFERENCE_GAP if is_cross_reference else len(self._texts[place])
            misses += bool(found) and kind != _INDEX
            if gap > _LONGEST_GAP or misses > _MOST_MISSES:
                break
        entries, end = [*itertools.chain(*found.values())], max(found, default=-1) + 1
        is_enough = len(entries) >= _FEWEST_ENTRIES - (sign == _Sign.LINK)
        needs_order = sign == _Sign.PAGE_NUMBER or kind == _INDEX
        return (end, place) if is_enough and (not needs_order or _is_in_order(entries, kind)) else (0, end)

    def _entries(self, place: int, sign: _Sign, earlier: Collection[int]) -> list[str]:
        """Those of the paragraph's lines that have the sign."""
        lines = self._texts[place].splitlines()
        if sign == _Sign.HEADING:
            return [line for line in lines if self._last_places.get(_key(line), 0) > place]
        if place in self._headings and len(lines) <= 1 and next(iter(earlier), place) not in self._headings:
            return []
        if sign == _Sign.LINK:
            is_short = len(self._texts[place]) <= _LONGEST_ENTRY or _PAGE_NUMBER.search(self._texts[place][-20:])
            return lines if place in self._markup.links and is_short else []
        return [line for line in lines if _PAGE_NUMBER.search(line[-20:]) and not _NUMBERING.fullmatch(_words(line))]

    def _starts_the_text(self, place: int, listed: set[str], sign: _Sign) -> bool:
        """Whether it is the heading that an entry named or, where entries are like headings, one that prose follows."""
        lines, following = self._texts[place].splitlines(), "".join(self._texts[place + 1 : place + 2])
        if not 0 < len(lines) <= 2 or (sign != _Sign.HEADING and place not in self._headings):
            return False
        key = _key(lines[0])
        is_named = key in listed and (self._last_places.get(key, 0) <= place or not _NUMBERING.fullmatch(key))
        is_prose = len(following) > _LONGEST_ENTRY and following.count("\n") * _LONGEST_TITLE < len(following)
        return is_named or (is_prose and sign == _Sign.HEADING and bool(listed))

    @functools.cached_property
    def _last_places(self) -> dict[str, int]:
        """Of the lines that could be headings."""
        short = ((place, text) for place, text in enumerate(self._texts) if len(text) <= _LONGEST_ENTRY)
        return {key: place for place, text in short for line in (text, *text.splitlines()) if (key := _key(line))}


def _words(line: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", line.lower()))


def _key(line: str) -> str:
    """What an entry and its heading share: their words or, if they have only that, their number."""
    words = _words(line)
    return words[number.end() :] or words if (number := _NUMBERING.match(words)) else words


def _is_in_order(entries: Sequence[str], kind: str) -> bool:
    """By its letters or its pages, unlike a table of amounts. Only mostly, for subentries and further volumes."""
    if kind == _INDEX:
        keys = [ord(f"{_words(entry)} "[0]) for entry in entries]
    else:
        keys = [int(page[1]) for entry in entries if (page := _PAGE_NUMBER.search(entry[-20:])) and page[1]]
    return sum(first <= second for first, second in itertools.pairwise(keys)) >= _IN_ORDER * (len(keys) - 1)
