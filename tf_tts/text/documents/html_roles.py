"""What an HTML element is to a listener: hidden, a footnote's mark, a power, emphasis, or a drop capital."""

import itertools
import re

from turbohtml import Element, Text

from tf_tts.text.emphasis import MOST_WORDS
from tf_tts.text.english.words import FUNCTION_WORDS, word_set

UNREAD_TAGS = word_set(
    "title script style template noscript nav iframe audio video canvas select textarea del s strike rt rp "
    "annotation annotation-xml mphantom desc metadata defs"  # of MathML and SVG
)
_UNREAD_DTBOOK_TAGS = word_set("note noteref pagenum linenum")
_UNREAD_ROLES = word_set("noteref backlink page-list landmarks")
_UNREAD_CLASSES = word_set(
    "footnote-ref footnote-backref fnanchor noteref pagenum pageno headerlink mw-editsection "
    "katex-html"  # which repeats its MathML
)
_NOTE_LABELS = word_set("footnote footnotes")  # as a role or a class
_PLACEHOLDER = re.compile(
    r"(?:heading|header|title|image|img|picture|graphic|art|logo|ornament|math|equation|formula)?[\W_]*"
    r"|(?:image|img|equation|eq)[\W_]*\d+|\S+\.(?:png|jpe?g|gif|svg)"
    r"|.{0,30}\b(?:not available|unavailable)\W*|no alt.*",
    re.IGNORECASE,
)
_SCRIPT = re.compile(r"(?:^|\s|vertical-align:)(su[bp])(?:er)?(?:script)?(?![\w-])", re.IGNORECASE)
_NOTE_SIGN = re.compile(r"\[[^\]]{1,20}\]|[*†‡§¶#↩\ufe0e]{1,3}")
_NOTE_NUMBER = re.compile(r"[\[({]?\d{1,4}(?:[,–-] ?\d{1,4}){0,5}[\])}]?")
_BASE_OF_POWER = re.compile(
    r"(?:(?<![^\W\d])(?:[^\W\d]{1,2}|sin|cos|tan|sec|feet|inch(?:es)?|miles?|met(?:er|re)s?)"
    r"|(?<!\d)(?!1[1-9]\d\d$|20[0-4][1-9]$)\d+|(?<![a-z]{2})[)\]]"  # a number, but not a year
    r"|[₀-₉]|=(?: ?[\w()]+ ?[-+−×·*/]){0,4} ?[\w()]+)$"  # or a term of an equation
)
_WORDS_END = re.compile(r"(?<!\bp\.)(?<!\bpp\.)(?<!\d:)(?<=[\w.,;:!?”’\")\]…])$")
_DROP_CAPITAL = re.compile(r"drop|initial|lettrine|first-?(?:letter|char)", re.IGNORECASE)


def attribute(element: Element, name: str) -> str:
    return element.attr(name) or ""


def short_text(element: Element) -> str:
    """Its text, or none if it has many children. A tag that was never closed can hold all the rest of a page."""
    inside = list(itertools.islice(element.descendants, 12))
    return "".join(each.data for each in inside if isinstance(each, Text)).strip() if len(inside) < 12 else ""


def roles_of(element: Element) -> list[str]:
    """From epub:type and role."""
    return f"{attribute(element, 'epub:type')} {attribute(element, 'role')}".replace("doc-", "").split()


def is_unread(element: Element, before: str, *, is_matter: bool) -> bool:
    """`before` is the text that leads up to it. A menu or a note that `is_matter` is read, for those who ask."""
    roles, classes = roles_of(element), attribute(element, "class").lower().split()
    style = attribute(element, "style").replace(" ", "").lower()
    return (
        (element.tag in UNREAD_TAGS and not (is_matter and element.tag == "nav"))
        or (not is_matter and ("navigation" in roles or not _NOTE_LABELS.isdisjoint(roles + classes)))
        or (element.tag in _UNREAD_DTBOOK_TAGS and element.closest("dtbook") is not None)
        or element.attr("hidden") not in (None, "until-found")
        or ("display:none" in style and "mwe-math" not in attribute(element, "class"))  # Wikipedia's formulas
        or ("mso-list:ignore" in style and not re.search(r"\w[.)]", short_text(element)))  # Word's bullets
        or not _UNREAD_ROLES.isdisjoint(roles)
        or ("pagebreak" in roles and 0 < len(short_text(element).split()) <= 2)  # some wrap the page's text
        or not _UNREAD_CLASSES.isdisjoint(classes)
        or _is_note_mark(element, before)
    )


def is_emphasis(element: Element) -> bool:
    return element.tag in ("em", "strong") and 0 < len(short_text(element).split()) <= MOST_WORDS


def styled_script(element: Element) -> str | None:
    """Either "sub" or "sup" for a span that is one by its style or class, as word processors write them."""
    found = element.tag == "span" and _SCRIPT.search(f"{attribute(element, 'class')} {attribute(element, 'style')}")
    return found[1].lower() if found else None


def is_placeholder(alternative: str) -> bool:
    """Whether the text that stands in for a picture or a formula says nothing of it."""
    return bool(_PLACEHOLDER.fullmatch(alternative.strip()))


def is_power(before: str) -> bool:
    """Whether a raised number after this text is one."""
    base = _BASE_OF_POWER.search(before)
    return base is not None and base[0].lower() not in FUNCTION_WORDS - {"a", "in"}


def _may_take_note(before: str) -> bool:
    """A note's mark comes right after a word or its punctuation."""
    return bool(_WORDS_END.search(before)) and not is_power(before)


def _is_note_mark(element: Element, before: str) -> bool:
    if element.tag not in ("a", "sup") or not (text := short_text(element)):
        return False
    is_number = bool(_NOTE_NUMBER.fullmatch(text))
    if element.tag == "sup":
        is_link = (element.find("a") is not None and len(text) <= 3) or "reference" in attribute(element, "class")
        is_letter = re.fullmatch("[a-h]", text) and re.search(r"(?:\b[a-z]{3,}|[.,;:!?”])$", before)
        return is_link or bool(_NOTE_SIGN.fullmatch(text)) or (bool(is_number or is_letter) and _may_take_note(before))
    if "#" not in attribute(element, "href"):
        return False
    is_raised = (raised := element.find("sup")) is not None and short_text(raised) == text
    return is_raised or (len(text) <= 6 and bool(_NOTE_SIGN.fullmatch(text))) or (is_number and _may_take_note(before))


def drop_capital(element: Element) -> str:
    """The letter, with any opening mark, if the element is a large first letter or a picture of one."""
    if element.tag == "img" and getattr(element.parent, "tag", "") not in ("td", "li"):
        text = attribute(element, "alt").strip()
    else:
        text = short_text(element) if _DROP_CAPITAL.search(attribute(element, "class")) else ""
    return text if re.fullmatch(r"[\"'“‘«]?[^\W\d]", text) and text.isupper() else ""
