"""Finding a poem's lines and line numbers in HTML."""

import itertools
import re

from turbohtml import Axis, Element, Node, Text

from tf_tts.text.documents.html_roles import attribute, short_text
from tf_tts.text.documents.html_tree import BLOCKS
from tf_tts.text.verse_lines import verse_breaks

_VERSE = re.compile(r"(?<![a-z])(?:poem|poetry|verse|stanza|line-?group|line-block|song|hymn|sonnet)s?(?![a-z])|^lg$")
_LINE = re.compile(r"(?:^|\s)(?:(?:verse-?|poem-?)?line\d*|l|i\d{1,2})(?:\s|$)")
_LINE_NUMBER = re.compile(r"(?<![a-z])(?:(?:line|verse|l|v)[-_]?(?:num(?:ber)?|no|nr)s?|ln)(?![a-z])")
_NUMBER_IN_MARGIN = re.compile(r"(?<!\s)[^\S\n]{2,200}\d{0,3}[05](?=\s*\Z)")
_NUMBER_ENDING_LINE = re.compile(r"(?<=\S)[^\S\n]{2,200}\d{0,3}[05](?=[^\S\n]*\n)")
_LONGEST_LINE, _MOST_NODES = 150, 40

LINE_END = "end-of-verse-line"


def _labels(element: Element) -> str:
    return f"{attribute(element, 'class')} {attribute(element, 'epub:type')}".strip().lower()


def is_verse(element: Element) -> bool:
    """Whether it is marked as a poem, or a part of one."""
    return (element.tag in BLOCKS or element.tag in ("td", "li", "dd")) and bool(_VERSE.search(_labels(element)))


def mark_line_ends(block: Element) -> None:
    """Gives its line breaks the class `LINE_END`, if it is plainly verse."""
    if not (breaks := block.find_all("br", axis=Axis.CHILDREN)) or any(
        getattr(each, "tag", "") in BLOCKS for each in block.children
    ):
        return
    lines = [""]
    for child in block.children:
        if isinstance(child, Element) and child.tag == "br":
            lines.append("")
        else:
            lines[-1] += short_text(child) if isinstance(child, Element) else getattr(child, "data", "")
    written = [index for index, line in enumerate(lines) if line.strip()]
    for index in verse_breaks([" ".join(lines[each].split()) for each in written]):
        breaks[written[index] - 1].attrs["class"] = LINE_END


def is_line(element: Element, *, in_verse: bool) -> bool:
    """Unlike a stanza, it is short and holds no lines of its own."""
    if element.tag == "span":
        return in_verse and bool(_LINE.search(_labels(element)))
    if element.tag not in ("p", "div") or "stanza" in (labels := _labels(element)):
        return False
    if not (in_verse or _LINE.search(labels)):
        return False
    inside = list(itertools.islice(element.descendants, _MOST_NODES))
    words = "".join(each.data for each in inside if isinstance(each, Text)).split()
    tags = (each for each in inside if isinstance(each, Element))
    has_lines = any(each.tag in BLOCKS or each.tag == "br" or _LINE.search(_labels(each)) for each in tags)
    return 0 < len(" ".join(words)) <= _LONGEST_LINE and not has_lines


def is_line_number(element: Element, *, in_verse: bool) -> bool:
    """By its class or, in a poem, by standing apart at an end of every fifth line."""
    is_named = _LINE_NUMBER.search(labels := _labels(element))
    if not (is_named or in_verse) or not re.fullmatch(r"[\[(]?\d[\d\s]*[a-z]?[.\])]?", text := short_text(element)):
        return False
    if is_named or element.tag not in ("span", "small", "sup", "td"):
        return bool(is_named)
    is_at_end = _ends_line(element.next_sibling) or _ends_line(element.previous_sibling)
    return is_at_end and ("num" in labels or bool(re.fullmatch(r"\D?\d{0,2}[05]\D?", text)))


def without_line_numbers(text: Text, *, preformatted: bool) -> str:
    """For numbers that only spaces push into the margin."""
    lines = _NUMBER_ENDING_LINE.sub("", text.data) if preformatted else text.data
    return _NUMBER_IN_MARGIN.sub("", lines) if _ends_line(text.next_sibling) else lines


def _ends_line(neighbor: Node | None) -> bool:
    return neighbor.tag == "br" if isinstance(neighbor, Element) else not getattr(neighbor, "data", "").strip()
