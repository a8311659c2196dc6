"""Choosing how deep in a nested list of contents the chapters lie."""

import itertools
import re
from collections.abc import Sequence
from typing import NamedTuple

from tf_tts.text.documents.form import Part, characters_in
from tf_tts.text.documents.markup import CONTENTS
from tf_tts.text.documents.matter import kind_of_title

_LONG_CHAPTER, _SHORT_CHAPTER = 100_000, 1_000  # characters: nearly two hours of speech, and a minute
_MOST_OF_BOOK = 0.5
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
    titles: dict[int, str] = {}
    waiting = [(_Node("", 0, 0, _tree(entries)), len(parts), True)]
    while waiting:
        parent, end, is_top = waiting.pop()
        ends = dict(itertools.pairwise([*sorted({child.place for child in parent.children}), end]))
        is_whole = sizes[end] - sizes[parent.place] >= _MOST_OF_BOOK * sizes[-1]
        for child in parent.children:
            needs_parent = parent.title and not is_whole and _NUMBER.fullmatch(child.title)
            titles[child.place] = f"{parent.title}: {child.title}" if needs_parent else child.title
            if _is_divided(child, sizes[ends[child.place]] - sizes[child.place], sizes[-1], is_top=is_top):
                waiting.append((child, ends[child.place], False))
    return dict(sorted(titles.items()))


def _tree(entries: Sequence[Entry]) -> list[_Node]:
    """An entry with no link only groups others, which take its place. So do those that are put under "Contents"."""
    top: list[_Node] = []
    opened: list[_Node] = []
    for title, level, place in entries:
        while opened and opened[-1].level >= level:
            opened.pop()
        if place is not None:
            (opened[-1].children if opened else top).append(node := _Node(title, place, level, []))
            opened += [] if kind_of_title(title) == CONTENTS else [node]
    return top


def _is_divided(node: _Node, size: int, whole: int, *, is_top: bool) -> bool:
    titles = [child.title for child in node.children]
    if _DIVISION.match(node.title) or any(map(_CHAPTER.match, titles)) or size >= _MOST_OF_BOOK * whole:
        return True
    if size > _LONG_CHAPTER and size >= _SHORT_CHAPTER * len(titles):
        return True
    return is_top and not all(map(_NUMBER.fullmatch, titles))  # which are the sections of a story
