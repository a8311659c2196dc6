"""The text of an SVG drawing, and the choice among a switch's branches."""

import re

from turbohtml import Axis, Element, Node, Text

from tf_tts.text.documents.html_roles import attribute

_READ_NAMESPACES = (
    "http://www.w3.org/1998/Math/MathML",
    "http://www.w3.org/1999/xhtml",
    "http://www.idpf.org/2007/ops",
)
_TEXTS = ("text", "flowroot", "foreignobject")
_PHRASE_WORDS = 3


def has_own_text(page: Node) -> bool:
    """Whether a page has words outside its drawings."""
    waiting = [page]
    while waiting:
        for child in waiting.pop().children:
            if isinstance(child, Text) and child.data.strip():
                return True
            if isinstance(child, Element) and child.tag not in ("svg", "title", "script", "style"):
                waiting.append(child)
    return False


def has_phrases(drawing: Element) -> bool:
    """Unlike an icon, or a chart with its labels."""
    return any(len(" ".join(each.strings).split()) >= _PHRASE_WORDS for each in drawing.iter_elements(_TEXTS))


def baseline(element: Element) -> str | None:
    """What tells one line of a drawing's text from the next. None for a `tspan` that stays on its line."""
    if element.tag != "tspan" or attribute(element, "dy").strip("0.emxp "):
        return str(hash(element))
    return attribute(element, "y") or None


def chosen_branch(switch: Element) -> list[Element]:
    """EPUB's switch has cases and a default. Of SVG's, the first branch whose conditions hold is shown."""
    branches = switch.find_all(True, axis=Axis.CHILDREN)
    known = (each for each in branches if attribute(each, "required-namespace") in _READ_NAMESPACES)
    defaults = (each for each in branches if each.tag == "default")
    return [*known, *defaults, *filter(_holds, branches), *branches][:1]


def _holds(branch: Element) -> bool:
    needs = attribute(branch, "requiredextensions").split()
    languages = attribute(branch, "systemlanguage") or "en"
    return all(each in _READ_NAMESPACES for each in needs) and bool(re.search(r"\ben\b", languages))
