"""Choosing how deep in a nested list of contents the chapters lie."""

import collections
import itertools
import re
from collections.abc import Sequence
from typing import NamedTuple

from tf_tts.text.documents.form import Part, characters_in

_LONG_CHAPTER, _SHORT_CHAPTER = 60_000, 1_000  # characters: about an hour of speech, and a minute
_MOST_OF_BOOK = 0.8
_DIVISION = re.compile(r"(?:part|book|volume|vol\.) ", re.IGNORECASE)
_CHAPTER = re.compile(r"(?:chapter|canto|stave) ", re.IGNORECASE)
_NUMBER = re.compile(r"(?:\d+|[IVXLC]+)\.?")


class Entry(NamedTuple):
    title: str
    level: int  # greater than that of the entry that holds it
    place: int | None  # an index in the document's parts, or None if it links to none


class _Node(NamedTuple):
    title: str
    place: int
    level: int
    children: list["_Node"]


def chapter_titles(entries: Sequence[Entry], parts: Sequence[Part]) -> dict[int, str]:
    """By the places at which chapters start. `entries` are in the list's order.

    The first two levels start chapters, and deeper ones do under an entry that is too long to be one.
    """
    sizes = [0, *itertools.accumulate(characters_in([part]) for part in parts)]
    chosen: dict[int, tuple[str, str]] = {}  # a title, and that of the entry that holds it
    waiting = [(_Node("", 0, 0, _tree(entries)), len(parts), 0)]
    while waiting:
        parent, end, depth = waiting.pop()
        starts = sorted({child.place for child in parent.children})
        ends = dict(itertools.pairwise([*starts, end]))
        for child in reversed(parent.children):  # of siblings at one place, the first names it
            chosen[child.place] = child.title, parent.title
            if _is_divided(child, sizes[ends[child.place]] - sizes[child.place], sizes[-1], is_top=not depth):
                waiting.append((child, ends[child.place], depth + 1))
    uses = collections.Counter(title for title, _ in chosen.values())
    return {
        place: f"{parent}: {title}" if parent and uses[title] > 1 and _NUMBER.fullmatch(title) else title
        for place, (title, parent) in sorted(chosen.items())
    }


def _tree(entries: Sequence[Entry]) -> list[_Node]:
    """An entry with no link only groups others, which take its place."""
    top: list[_Node] = []
    opened: list[_Node] = []
    for title, level, place in entries:
        while opened and opened[-1].level >= level:
            opened.pop()
        if place is not None:
            (opened[-1].children if opened else top).append(node := _Node(title, place, level, []))
            opened.append(node)
    return top


def _is_divided(node: _Node, size: int, whole: int, *, is_top: bool) -> bool:
    titles = [child.title for child in node.children]
    if _DIVISION.match(node.title) or any(map(_CHAPTER.match, titles)) or size >= _MOST_OF_BOOK * whole:
        return True
    if size > _LONG_CHAPTER and size >= _SHORT_CHAPTER * len(titles):
        return True
    return is_top and not all(map(_NUMBER.fullmatch, titles))  # which are the sections of a story
