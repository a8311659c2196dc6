"""Finding what is in quotation marks, which may span paragraphs, and telling the marks from apostrophes."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tf_tts.text.blocks import PARAGRAPH_PAUSE
from tf_tts.text.documents.form import Paragraph
from tf_tts.text.english.words import FUNCTION_WORDS, word_set
from tf_tts.text.lexicon import cmu_dictionary

# Within a family, a mark's place tells whether it opens, since languages turn the same marks either way.
_SINGLE = "'‘’‚‛"
_FAMILIES = {mark: family for family in ('"“”„‟＂', _SINGLE, "«»", "‹›", "「」", "『』") for mark in family}
_MARK = re.compile(f"[{''.join(_FAMILIES)}]")
# Typesetters put a space between two marks that open, or close, together.
_BETWEEN_MARKS = re.compile(
    r"""(?<=["'“‘])(?<![^\s—(].)\s(?=["'“‘]\w)|(?<=\S["'”’])\s(?=["'”’](?!\S))|(?<=[“‘])\s(?=’\w)"""
)
_OPENS_IF_SPACED, _ALWAYS_OPENS, _ALWAYS_CLOSES = "“«‹", "„「『", "」』"
_BEFORE_OPENING = "([{*_/—–-" + "".join(_FAMILIES)
_STARTS_ELIDED = word_set(
    "tis twas twere twill twould taint tain't tisn't twasn't twon't em til till cause cos bout n un uns neath tween "
    "twixt gainst mongst mid midst scuse spose splain cept nuff kay pon fore e im er appen"
)
_ENDS_ELIDED = re.compile(r"(?i)(?:s|in|\d|\b(?:o|th|t|an|wi|ha|d|y|i|n|ol|fo|mo|po|jus|tho|thro|a|gi|de|di|l))$")
_LONGEST_TITLE = 60
_MOST_MARKS, _MOST_PARAGRAPHS = 200, 60  # that are searched for a closing mark


class Place(NamedTuple):
    paragraph: int
    offset: int  # in its spans' text


class _Mark(NamedTuple):
    place: Place
    sign: str
    opens: bool
    closes: bool
    is_sure: bool  # or it may be an apostrophe, or stand for inches
    is_likely: bool  # of one that is not sure: whether its word gives no reason for that
    is_first: bool  # in its paragraph


def find_quotations(paragraphs: Sequence[Paragraph]) -> Iterator[tuple[Place, Place]]:
    """The start and end of each outermost one, with its marks."""
    texts = ["".join(span.text for span in paragraph.spans) for paragraph in paragraphs]
    marks = [mark for index, text in enumerate(texts) for mark in _marks(index, text)]
    end = Place(0, 0)
    for index, mark in enumerate(marks):
        if mark.place < end or not (mark.opens or (mark.is_first and mark.sign == "»" and end.offset < 0)):
            continue
        later = [each for each in marks[index + 1 : index + _MOST_MARKS] if each.sign in _FAMILIES[mark.sign]]
        if closing := _closing(mark, later, paragraphs):
            yield mark.place, (end := Place(closing.place.paragraph, closing.place.offset + 1))
        elif _goes_on(mark, later, last := _end_of_block(mark.place.paragraph, paragraphs), texts):
            yield mark.place, Place(last, len(texts[last]))
            end = Place(last + 1, -1)  # where French and Spanish take it up again with a closing mark


def _marks(paragraph: int, text: str) -> Iterator[_Mark]:
    first, text = len(text) - len(text.lstrip()), _BETWEEN_MARKS.sub("*", text)
    for found in _MARK.finditer(text):
        at, sign = found.start(), found[0]
        before, after = text[at - 1 : at] or " ", text[at + 1 : at + 2] or " "
        if sign in _ALWAYS_OPENS + _ALWAYS_CLOSES:
            opens, closes = sign in _ALWAYS_OPENS, sign in _ALWAYS_CLOSES
        elif before.isspace() and after.isspace():
            opens = sign in _OPENS_IF_SPACED or (sign == '"' and at == first)
            closes = not opens and sign not in _SINGLE
        elif sign in _SINGLE:
            opens = sign != "’" and (before.isspace() or before in _BEFORE_OPENING + ":") and not after.isspace()
            closes = not before.isspace() and not after.isalnum()
        elif before.isspace() and sign in "»›" and not after.isalnum() and after in ".,;:!?)":  # « so », in French
            opens, closes = False, True
        else:
            opens = not after.isspace() and (before.isspace() or before in _BEFORE_OPENING or after.isalnum())
            closes = not before.isspace() and not (before in "([" or (after.isalnum() and before in _BEFORE_OPENING))
        if sign not in _SINGLE:
            is_sure, is_likely = not before.isdecimal(), True
        elif closes:
            is_likely = not _ENDS_ELIDED.search(text[max(at - 5, 0) : at])
            is_sure = not before.isalnum() or (is_likely and not after.isspace())
        else:
            is_sure = is_likely = not _starts_elided(
                text[at + 1 : at + 20], before=text[max(at - 2, 0) : at], is_curled=sign != "'"
            )
        if opens or closes:
            yield _Mark(Place(paragraph, at), sign, opens, closes, is_sure, is_likely, at == first)


def _starts_elided(text: str, *, before: str, is_curled: bool) -> bool:
    """As in 'tis, '90s and 'ouse. A word processor curls the first two the wrong way."""
    word = re.split(r"[^\w']", text.lower().replace("’", "'"))[0].rstrip("'")
    if word in _STARTS_ELIDED or re.fullmatch(r"\d\ds?", word):
        return True
    opens_clause = text[:1].isupper() or not before[:1].isalnum()
    is_common = (word in FUNCTION_WORDS and opens_clause) or word in ("oh", "ah", "eh", "aye")
    return not (is_curled or is_common) and word.startswith((*"aeiou",)) and f"h{word}" in cmu_dictionary()


def _closing(opening: _Mark, later: Sequence[_Mark], paragraphs: Sequence[Paragraph]) -> _Mark | None:
    """The first sure one. Only if none comes before the next quotation is a doubtful one taken."""
    doubtful: list[_Mark] = []
    depth, start = 0, opening.place.paragraph
    for mark in later:
        is_beyond = mark.place.paragraph > start
        has_likely = any(each.is_likely for each in doubtful)
        if is_beyond and (has_likely or mark.is_first or not _is_within_reach(start, mark.place.paragraph, paragraphs)):
            break
        if mark.closes and depth:
            depth -= mark.is_sure or mark.is_likely
            # What seemed to open a quotation within this one may have been an apostrophe.
            doubtful += [mark._replace(is_likely=False)] if mark.is_sure and mark.sign in _SINGLE else []
        elif mark.closes and mark.is_sure:
            return mark
        elif mark.closes:
            doubtful += [] if is_beyond and mark.sign in _SINGLE else [mark]
        elif mark.is_sure:
            if has_likely or is_beyond or any(_is_near(opening, each) for each in doubtful):
                break
            depth += 1
    likely = [each for each in doubtful if each.is_likely]
    if not opening.is_sure:  # 'ear' is a quotation, and the 'n' of rock 'n' roll is not
        return next((each for each in likely if 3 < each.place.offset - opening.place.offset < 12), None)
    sure = [each for each in doubtful if each.is_sure]
    if _is_taken_up(opening.place.paragraph, later):  # such a speech has no closing mark, so a possessive is only that
        doubtful = [each for each in doubtful if not opening.is_first and _is_near(opening, each)]
    return next(iter(likely or sure or doubtful), None)


def _is_near(opening: _Mark, mark: _Mark) -> bool:
    """As a word or a title in quotation marks is."""
    return mark.place < (opening.place.paragraph, opening.place.offset + _LONGEST_TITLE)


def _is_within_reach(start: int, end: int, paragraphs: Sequence[Paragraph]) -> bool:
    return end - start <= _MOST_PARAGRAPHS and not any(each.heading for each in paragraphs[start + 1 : end + 1])


def _is_taken_up(paragraph: int, later: Sequence[_Mark]) -> bool:
    """Whether the next paragraph opens with a mark."""
    return any(each.is_first and each.place.paragraph == paragraph + 1 for each in later)


def _end_of_block(index: int, paragraphs: Sequence[Paragraph]) -> int:
    """A stanza's lines are paragraphs of their own."""
    last = min(index + _MOST_PARAGRAPHS, len(paragraphs) - 1)
    return next((at for at in range(index, last) if paragraphs[at + 1].pause >= PARAGRAPH_PAUSE), last)


def _goes_on(opening: _Mark, later: Sequence[_Mark], last: int, texts: Sequence[str]) -> bool:
    """For one that is not closed. A single mark needs a reason, as it may be an apostrophe."""
    if opening.sign not in _SINGLE:
        return True
    before = texts[opening.place.paragraph][max(opening.place.offset - 4, 0) : opening.place.offset].rstrip()
    return opening.is_sure and not before[-1:].isalnum() and (_is_taken_up(last, later) or opening.sign != "'")
