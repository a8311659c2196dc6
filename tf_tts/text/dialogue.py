"""Giving what is in quotation marks to a second voice."""

import collections
import itertools
from collections.abc import Iterator, Sequence

from tf_tts.text.documents.form import PAUSE_WITHIN_SENTENCE, Paragraph, Part, TextSpan, ends_sentence, paragraphs_of
from tf_tts.text.quotations import find_quotations

Stretch = tuple[int, int]


def with_dialogue(parts: Sequence[Part], voice: str) -> list[Part]:
    """Divides the paragraphs where the voice changes. Headings, and what markup gives to a voice, stay as they are."""
    paragraphs = paragraphs_of(parts)
    quoted: dict[int, list[Stretch]] = collections.defaultdict(list)
    for start, end in find_quotations(paragraphs):
        for index in range(start.paragraph, end.paragraph + 1):
            last = end.offset if index == end.paragraph else sum(len(span.text) for span in paragraphs[index].spans)
            quoted[index].append((start.offset if index == start.paragraph else 0, last))
    divided: list[Part] = []
    numbers = itertools.count()
    for part in parts:
        if isinstance(part, Paragraph) and (own := quoted.get(next(numbers))) and not (part.heading or part.voice):
            divided += _pieces(part, own, voice)
        else:
            divided.append(part)
    return divided


def _pieces(paragraph: Paragraph, quoted: Sequence[Stretch], voice: str) -> Iterator[Paragraph]:
    text = "".join(span.text for span in paragraph.spans)
    starts = _changes(text, quoted)
    pause, runs = paragraph.pause, _cut(paragraph.spans, [start for start, _ in starts])
    for spans, (_, is_quoted), following in zip(runs, starts, [*starts[1:], None], strict=True):
        piece = paragraph._replace(spans=tuple(spans), pause=pause, voice=voice if is_quoted else None)
        if following:
            piece = piece._replace(runs_on=not ends_sentence(piece.text))
            goes_on = piece.runs_on or text[following[0] : following[0] + 9].lstrip(" —–-")[:1].islower()
            pause = PAUSE_WITHIN_SENTENCE if goes_on else 1.0
        if spans:
            yield piece


def _changes(text: str, quoted: Sequence[Stretch]) -> list[tuple[int, bool]]:
    """Where each voice starts, and whether it is the second. A stretch with no words joins its neighbour."""
    edges = [edge for start, end in quoted for edge in (start, end + _trailing(text[end : end + 9]))]
    changes: list[tuple[int, bool]] = []
    for index, (start, end) in enumerate(itertools.pairwise([0, *edges, len(text)])):
        if any(map(str.isalnum, text[start:end])) and (not changes or changes[-1][1] != index % 2):
            changes.append((start if changes else 0, bool(index % 2)))
    return changes or [(0, False)]


def _trailing(after: str) -> int:
    """The number of marks after a quotation, which shape how it ends."""
    return len(after) - len(after.lstrip(".,;:!?…)]*_"))


def _cut(spans: Sequence[TextSpan], starts: Sequence[int]) -> list[list[TextSpan]]:
    """The spans from each start to the next. One with a hint is never cut."""
    runs: list[list[TextSpan]] = [[] for _ in starts]
    run = offset = 0
    for span in spans:
        begin, end = offset, offset + len(span.text)
        while run + 1 < len(starts) and starts[run + 1] < (begin + 1 if span.hint else end):
            if (size := starts[run + 1] - offset) > 0:
                runs[run].append(span._replace(text=span.text[offset - begin :][:size]))
                offset += size
            run += 1
        runs[run].append(span._replace(text=span.text[offset - begin :]))
        offset = end
    return runs
