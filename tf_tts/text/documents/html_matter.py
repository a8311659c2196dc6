"""What an HTML element's roles and classes say of front matter, back matter and notes."""

import re

from turbohtml import Element

from tf_tts.text.documents.html_roles import attribute, roles_of, short_text
from tf_tts.text.documents.html_tree import BLOCKS
from tf_tts.text.documents.markup import ENDNOTES, FOOTNOTES, NOTES
from tf_tts.text.documents.matter import CONTENTS, KINDS, LICENCE
from tf_tts.text.english.words import word_set

_HOLDERS = BLOCKS | word_set("body nav li dd dt")
_AUTHORS_OWN = word_set(
    "bodymatter volume part chapter titlepage dedication epigraph foreword preface introduction prologue epilogue "
    "afterword appendix"
)
_NOTE_ROLES = word_set("footnote footnotes endnote rearnote")
_NOTE_CLASSES = word_set("footnote footnotes")
_GUTENBERG_CLASSES = word_set("pg-boilerplate pgheader pgfooter")
_NUMBERING = re.compile(r"(?i)\W*(?:(?:chap(?:ter)?\.?|part|book|act|scene) )?(?:[\d.]+|[ivxlc]+\b)?\W*")
_PAGE_NUMBER = re.compile(r"(?i)\W*(?:\d+(?:[–-]\d+)?|[ivxlc]+)\W*")
_POINTING_CLASSES = {"toc": CONTENTS, "contents": CONTENTS, "copyright": "copyright", "endnotes": ENDNOTES}


def kind_of(element: Element, outer: str) -> str:
    """The kind of matter that it holds, or none for the body of the text. `outer` is that of what holds it."""
    if element.tag not in _HOLDERS or outer in NOTES:
        return outer
    roles, classes = roles_of(element), attribute(element, "class").lower().split()
    kind = next((KINDS[role] for role in roles if role in KINDS), "")
    if kind == ENDNOTES:
        return kind
    if not (_NOTE_ROLES.isdisjoint(roles) and _NOTE_CLASSES.isdisjoint(classes)):
        return FOOTNOTES
    if not _GUTENBERG_CLASSES.isdisjoint(classes):
        return LICENCE
    return "" if outer != CONTENTS and not _AUTHORS_OWN.isdisjoint(roles) else kind or outer


def is_matter(element: Element, kind: str, *, in_book: bool) -> bool:
    """Whether it is a block of the `kind`. A web page's menu is none, even where it lists the page's own headings."""
    return bool(kind) and element.tag in _HOLDERS and (in_book or element.tag != "nav")


def is_entry_link(link: Element, before: str) -> bool:
    """Whether it opens its paragraph or is a page's number, as in a list of contents, and unlike a link in prose."""
    text = short_text(link)
    return bool(_PAGE_NUMBER.fullmatch(text) or (_NUMBERING.fullmatch(before) and re.search(r"\w", text)))


def pointer_of(element: Element) -> str:
    """The kind of matter that its class, or a heading's role, suggests."""
    if element.tag not in _HOLDERS:
        return next((KINDS[role] for role in roles_of(element) if role in KINDS and element.tag[0] == "h"), "")
    classes = attribute(element, "class").lower().split()
    return next((_POINTING_CLASSES[each] for each in classes if each in _POINTING_CLASSES), "")
