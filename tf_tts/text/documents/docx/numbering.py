"""The numbers that Word puts before items and headings, which are not in their text."""

import re

from tf_tts.text.documents.docx.package import Element, W, number_of, value_of

_LEVELS = 9


class Numbering:
    def __init__(self, root: Element | None) -> None:
        definitions = [] if root is None else root.findall(f"{W}abstractNum")
        lists = [] if root is None else root.findall(f"{W}num")
        self._definitions = {each.get(f"{W}abstractNumId"): each for each in definitions}
        self._by_style = {value_of(each, "styleLink"): each for each in definitions}
        self._lists = {each.get(f"{W}numId"): each for each in lists}
        self._counts: dict[Element, dict[int, int]] = {}  # by definition, which lists share, and then by level
        self._started: set[tuple[str, int]] = set()

    def next_label(self, paragraph: dict[str, str]) -> str | None:
        """Empty for a bullet, and None for a paragraph that is in no list."""
        listed = self._lists.get(name := paragraph.get("numId", ""))
        if listed is None or (definition := self._definitions.get(value_of(listed, "abstractNumId") or "")) is None:
            return None
        definition = self._by_style.get(value_of(definition, "numStyleLink") or "", definition)
        levels = {number_of(each.get(f"{W}ilvl"), 0): each for each in definition.findall(f"{W}lvl")[:_LEVELS]}
        styled = (at for at, each in levels.items() if value_of(each, "pStyle") == paragraph["pStyle"])
        depth = number_of(paragraph.get("ilvl"), next(styled, 0))
        override = listed.find(f"{W}lvlOverride[@{W}ilvl='{depth}']")
        if override is not None and (own := override.find(f"{W}lvl")) is not None:
            levels[depth] = own
        counts = {at: count for at, count in self._counts.get(definition, {}).items() if at <= depth}
        counts[depth] = counts[depth] + 1 if depth in counts else number_of(value_of(levels.get(depth), "start"), 1)
        if (name, depth) not in self._started:
            counts[depth] = number_of(value_of(override, "startOverride"), counts[depth])
        self._started.add((name, depth))
        self._counts[definition] = counts

        def number(found: re.Match[str]) -> str:
            level = levels.get(at := int(found[1]) - 1)
            return _written(counts.get(at, number_of(value_of(level, "start"), 1)), value_of(level, "numFmt"))

        is_bullet = value_of(levels.get(depth), "numFmt") == "bullet"
        return "" if is_bullet else re.sub(r"%(\d)", number, (value_of(levels.get(depth), "lvlText") or "")[:100])


def _written(number: int, kind: str | None) -> str:
    """Roman numerals and numbers in words are said as digits are."""
    if kind in ("lowerLetter", "upperLetter"):
        return chr(ord("a" if kind == "lowerLetter" else "A") + (number - 1) % 26)
    return "" if kind in ("none", "bullet") else str(number)
