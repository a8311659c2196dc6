"""Project Gutenberg's header and licence, which are found by their marker lines."""

import re
from collections.abc import Iterable, Iterator, Sequence

_OF_BOOK = r"OF (?:THE|THIS) (?:COPYRIGHTED )?PROJECT GUTENBERG"
START = re.compile(rf"\**\s?START {_OF_BOOK}")
END = re.compile(
    rf"\**\s?(?:END {_OF_BOOK}|(?i:(?:the )?end of (?:the |this )?project gutenberg(?:['’]s| e-?(?:book|text))))"
)
_SMALL_PRINT_END = re.compile(r"END\W{0,3}THE SMALL PRINT[^\n]{0,80}\Z")  # which ends the oldest headers
_MENTION = re.compile(r"gutenberg|\be-?(?:book|text)s?\b", re.IGNORECASE)
_TERMS = re.compile(
    r"use\s+of\s+anyone\s+anywhere|copyright\s+laws\s+are\s+changing|small\s+print!|updated\s+editions\s+will"
    r"|gutenberg(?:-tm|™)|should\s+be\s+named",
    re.IGNORECASE,
)
_CREDIT = re.compile(
    r"(?:Produced|Transcribed|Scanned|(?:This )?e-?(?:book|text) (?:was )?(?:produced|prepared)) by ", re.IGNORECASE
)
_CREDIT_GOES_ON = re.compile(r"Proofread|https?://|Internet Archive|from (?:images|scans)|made available")
_LONGEST_GAP, _LONGEST_HEADER, _LONGEST_MARKER, _LONGEST_CREDIT, _LONGEST_LINE = (
    4_000,
    20_000,
    250,
    300,
    80,
)  # characters


def licence_places(texts: Sequence[str]) -> Iterator[int]:
    """Among a document's paragraphs. One that only quotes a marker line has none."""
    done = 0  # what lies before it has been searched
    for place, text in enumerate(texts):
        if place < done:
            continue
        if _ends_header(text):
            first = _reach(texts, place, range(place - 1, done - 1, -1))
            is_header = _has_terms(texts[first : place + 1]) and sum(map(len, texts[first:place])) < _LONGEST_HEADER
            done = _header_end(texts, place) if is_header or not place else place + 1
            yield from range(first, done) if is_header or not place else ()
        elif END.match(text):
            last = _reach(texts, place, range(place + 1, len(texts)))
            done = _header_end(texts, last) if _ends_header(texts[last]) else last + 1
            is_last = done == len(texts) and done - place <= 2 and END.match(texts[last])
            yield from range(place, done) if is_last or _has_terms(texts[place:done]) else ()


def _ends_header(text: str) -> bool:
    return bool((START.match(text) and len(text) <= _LONGEST_MARKER) or _SMALL_PRINT_END.search(text[-100:]))


def header_field(header: Iterable[str], name: str) -> str:
    """Such as its "Title", which may be wrapped."""
    found = (re.search(rf"(?ms)^{name}: (.{{1,300}}?)(?=\n[A-Z][\w ]{{1,20}}: |\Z)", text) for text in header)
    return next((" ".join(each[1].split()) for each in found if each), "")


def _has_terms(texts: Sequence[str]) -> bool:
    return bool(_TERMS.search(" ".join(texts)))


def _reach(texts: Sequence[str], marker: int, places: Iterable[int]) -> int:
    """The furthest place that still speaks of the project, so that text which someone has added is kept."""
    reached, gap = marker, 0
    for place in places:
        if place > marker and _ends_header(texts[place]):  # that of the next book in the same file
            return place
        if _MENTION.search(texts[place]) or texts[place].startswith(("Language:", "Character set", "Credits:")):
            reached, gap = place, 0
        elif (gap := gap + len(texts[place])) > _LONGEST_GAP:
            break
    return reached


def _header_end(texts: Sequence[str], marker: int) -> int:
    """After the rest of a marker line that was wrapped, and the transcribers' credit."""
    end = marker + 1
    if end < len(texts) and texts[end].endswith("***") and not texts[marker].endswith("*"):
        end += 1
    if end < len(texts) and _CREDIT.match(texts[end]) and len(texts[end]) <= _LONGEST_CREDIT:
        end += 1
        while end < len(texts) and _CREDIT_GOES_ON.search(texts[end]) and len(texts[end]) <= _LONGEST_LINE:
            end += 1
    return end
