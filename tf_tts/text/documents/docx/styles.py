"""A paragraph's or a run's properties: its own, or else those that its style inherits."""

import functools
import re
from collections.abc import Iterable

from tf_tts.text.documents.docx.package import Element, W, name_of, number_of, value_of

_LONGEST_CHAIN, _BODY_LEVEL = 20, 9
_OFF = (None, "0", "false", "off")


def _properties(holder: Element | None) -> dict[str, str]:
    """By their names, with those of a numbering among them."""
    own = [] if holder is None else [*holder, *holder.iterfind(f"{W}numPr/*")]
    return {name_of(each): each.get(f"{W}val", "" if name_of(each) == "lang" else "1") for each in own if name_of(each)}


class Styles:
    def __init__(self, root: Element | None) -> None:
        styles = [] if root is None else root.findall(f"{W}style")
        self._styles = {each.get(f"{W}styleId"): each for each in styles}
        defaults = (each for each in styles if each.get(f"{W}default") not in _OFF)
        self._default = next((each.get(f"{W}styleId") for each in defaults if each.get(f"{W}type") == "paragraph"), "")
        self._run_defaults = _properties(None if root is None else root.find(f"{W}docDefaults/{W}rPrDefault/{W}rPr"))
        self._inherited = functools.cache(self._inherit)

    def _chain(self, style: str | None) -> Iterable[Element]:
        for _ in range(_LONGEST_CHAIN):
            if (element := self._styles.get(style)) is None or not style:
                return
            yield element
            style = value_of(element, "basedOn")

    def _inherit(self, style: str, holder: str) -> dict[str, str]:
        """With the style's name, which for Word's own is in English whatever its language."""
        properties: dict[str, str] = {}
        for element in self._chain(style):
            own = _properties(element.find(W + holder))
            if level := re.fullmatch(r"heading ([1-9])", value_of(element, "name") or "", re.IGNORECASE):
                own.setdefault("outlineLvl", str(int(level[1]) - 1))
            properties = own | properties
        if style not in self._styles and (level := re.fullmatch(r"Heading ?([1-9])", style)):
            properties["outlineLvl"] = str(int(level[1]) - 1)
        return properties | {"name": (value_of(self._styles.get(style), "name") or style).lower()}

    def of_paragraph(self, paragraph: Element) -> dict[str, str]:
        own = _properties(paragraph.find(f"{W}pPr"))
        return self._inherited(own.setdefault("pStyle", self._default), "pPr") | own

    def of_run(self, run: Element, paragraph_style: str) -> dict[str, str]:
        own = _properties(run.find(f"{W}rPr"))
        layers = self._inherited(paragraph_style, "rPr"), self._inherited(own.get("rStyle", ""), "rPr"), own
        return (
            self._run_defaults
            | {name: value for layer in layers for name, value in layer.items() if value}
            | {"name": layers[1]["name"]}
        )


def outline_level(paragraph: dict[str, str]) -> int:
    """From 1, or 0 for body text."""
    level = number_of(paragraph.get("outlineLvl"), _BODY_LEVEL)
    return level + 1 if level < _BODY_LEVEL else 0


def is_hidden(run: dict[str, str]) -> bool:
    """Or struck out."""
    return any(run.get(name) not in _OFF for name in ("vanish", "strike", "dstrike"))
