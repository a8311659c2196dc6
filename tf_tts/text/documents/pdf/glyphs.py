"""Gathering a page's glyphs into fragments of lines."""

import collections
import itertools
import re
import statistics
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from tf_tts.text.documents.pdf.file import Glyph, PdfPage
from tf_tts.text.documents.pdf.layout import CAPITAL, END, LOWERED, RAISED, Line, Page, usual_size

_WIDEST_SPACE, _NARROWEST_SPACE = 0.75, 0.17  # of the type's size. A wider gap may be the one between two columns.
_BOLD = re.compile(r"bold|black|heavy|demi|medi(?!um)|bx|T?B$", re.IGNORECASE)
_ACCENTS = dict(
    zip("`´ˆ˜¯˘˙¨˚˝ˇ¸˛", "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328", strict=True)
)
# TeX's fonts keep these among the control codes, and older files give no other meaning for them.
_TEX_CHARACTERS = {
    **dict(zip("\x0b\x0c\r\x0e\x0f\x1b\x1c\x1d\x1e\x1f", ["ff", "fi", "fl", "ffi", "ffl"] * 2, strict=True)),
    **dict(zip("\x10\x11\x15\x16", "“”–—", strict=True)),
}
_CHARACTERS = {chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)} | dict.fromkeys(
    "\uf0b7\uf0a7\uf0d8\uf076\uf0fc",  # Word's bullets, from the Symbol and Wingdings fonts
    "•",
)
_UNREADABLE = re.compile("[\x00-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd-\uffff]")
_WORD = re.compile(r"\W{0,2}(?:[A-Z]?[a-z]*[aeiouy][a-z]*|[AI])\W{0,3}")
_DROP_CAPITAL = re.compile(r"[\"'“‘«]?[^\W\d_]['’]?")
_WITHIN_WORD = re.compile(f"(?<=[A-Z]){RAISED}([Ac]){END}(?=[A-Z])")  # LaTeX, McCOY
_LEAST_PASSAGE = 3  # long fragments. Less text on its side is a stamp in the margin, or the label of an axis.


def unreadable_share(glyphs: Sequence[Glyph]) -> float:
    """Of those that stand for no character."""
    characters = (_CHARACTERS.get(each.character, each.character) for each in glyphs)
    return len(_UNREADABLE.findall("".join(characters))) / max(len(glyphs), 1)


def is_garbled(glyphs: Sequence[Glyph]) -> bool:
    """A font that maps no characters often has them in the order of ASCII all the same."""
    text = "".join(" " * each.follows_space + each.character for each in glyphs)
    words = text.split()
    is_unmapped = sum(not each.is_mapped for each in glyphs) > 0.5 * len(glyphs)
    has_words = sum(len(each) for each in words if _WORD.fullmatch(each)) >= 0.2 * len(glyphs)
    return unreadable_share(glyphs) > 0.5 or (is_unmapped and not has_words)


def main_turns(glyphs: Sequence[Glyph]) -> int:
    counts = collections.Counter(each.turns for each in glyphs)
    return max(counts, key=counts.__getitem__, default=0)


def lay_out(page: PdfPage, glyphs: Sequence[Glyph], index: int) -> Page:
    main = main_turns(glyphs)
    by_turns = [_fragments(page, [each for each in glyphs if each.turns == turns], index) for turns in range(4)]
    passages = (own for turns, own in enumerate(by_turns) if turns != main)
    sideways = max(passages, key=len)
    if sum(len(each.text) > 20 for each in sideways) < _LEAST_PASSAGE and main == 0:
        sideways = []
    _, top, _, bottom = page.corners(main)
    return Page(by_turns[main], bottom - top, sideways)


def _fragments(page: PdfPage, glyphs: Sequence[Glyph], index: int) -> list[Line]:
    if not glyphs:
        return []
    left, top, _, _ = page.corners(glyphs[0].turns)
    is_scan = page.is_invisible(glyphs[len(glyphs) // 2])
    drawn: dict[tuple[str, int], list[Line]] = {}
    fragments: list[Line] = []
    for run in _with_justified_lines(_runs(glyphs)):
        size = statistics.median_high(each.size for each in run)
        size = max((each.size for each in run if each.size < 1.6 * size), default=size) if len(run) < 8 else size
        baseline = statistics.median_high(each.baseline for each in run if each.size >= size)
        if not (text := _text(run, baseline, 0 if is_scan else size)):
            continue
        is_bold = all(_BOLD.search(page.font_of(each)) for each in (run[0], run[len(run) // 2], run[-1]))
        ends = min(each.left for each in run) - left, max(each.right for each in run) - left
        line = Line(text, *ends, baseline - top, round(size, 1), is_bold, len(fragments), index)
        twins = drawn.setdefault((text, round(line.left / size)), [])[-4:]  # drawn twice, for a shadow or for boldness
        if all(abs(each.baseline - line.baseline) > 0.3 * size for each in twins):
            drawn[text, round(line.left / size)].append(line)
            fragments.append(line)
    if is_scan:  # OCR guesses each line's size
        usual = usual_size(fragments)
        for line in fragments:
            line.size = usual if 0.7 < line.size / usual < 1.4 else line.size
    return _with_drop_capitals(fragments)


def _runs(glyphs: Sequence[Glyph]) -> Iterator[list[Glyph]]:
    run = [glyphs[0]]
    for glyph in glyphs[1:]:
        last = run[-1]
        size = max(glyph.size, last.size)
        is_beside = last.left - size < glyph.left < last.right + _WIDEST_SPACE * size
        follows_capital = len(run) < 3 and last.size > 1.7 * glyph.size and last.character.isupper()
        if not is_beside or abs(glyph.baseline - last.baseline) > 0.65 * size or follows_capital:
            yield run
            run = []
        run.append(glyph)
    yield run


def _with_justified_lines(runs: Iterable[list[Glyph]]) -> Iterator[list[Glyph]]:
    """Joins the words of a line whose spaces are as wide as a gutter. Unlike a table's gaps, they are all alike."""
    for _, grouped in itertools.groupby(runs, lambda run: round(run[0].baseline)):
        row = list(grouped)
        gaps = [(after[0].left - before[-1].right) / after[0].size for before, after in itertools.pairwise(row)]
        are_words = not any(each.follows_space for run in row for each in run[1:])
        is_even = bool(gaps) and 0 < min(gaps) > max(gaps) - 0.2
        if are_words and is_even and any(run[0].character.islower() for run in row[1:]):
            row = [[each for run in row for each in run]]
        yield from row


def _spaces(run: Sequence[Glyph]) -> list[bool]:
    """Whether one comes before each glyph. The gaps between the letters of a spaced-out title are not spaces."""
    gaps = [(glyph.left - last.right) / glyph.size for last, glyph in zip(run, run[1:], strict=False)]
    letters = [each.character for each in run if each.character.isalpha()]
    is_title = len(letters) > max(0.7 * len(run), 2 if "".join(letters).isupper() else 4)
    if is_title and (usual := statistics.median_low(gaps)) > 0.08:
        return [False, *(gap > usual + _NARROWEST_SPACE for gap in gaps)]
    return [False, *(glyph.follows_space or gap > _NARROWEST_SPACE for glyph, gap in zip(run[1:], gaps, strict=True))]


def _text(run: Sequence[Glyph], baseline: float, size: float) -> str:
    """A glyph that is smaller than `size`, and off the `baseline`, is raised or lowered."""
    pieces: list[str] = []
    script = accent = ""
    characters = _TEX_CHARACTERS if not any(each.is_mapped for each in run) else _CHARACTERS
    for place, (glyph, is_spaced) in enumerate(zip(run, _spaces(run), strict=True)):
        character = characters.get(glyph.character, glyph.character)
        if character in _ACCENTS:  # TeX draws an accent apart from its letter
            middle = (glyph.left + glyph.right) / 2
            if place + 1 < len(run) and run[place + 1].left < middle:
                accent = _ACCENTS[character]
                pieces.append(" " * is_spaced)
                continue
            if place and run[place - 1].right > middle:
                pieces.append(_ACCENTS[character])
                continue
        rise = (baseline - glyph.baseline) / size if glyph.size < 0.9 * size else 0
        own = RAISED if rise > 0.2 else LOWERED if rise < -0.08 else ""
        pieces.append((END if script and own != script else "") + " " * (is_spaced and not accent))
        pieces.append((own if own != script else "") + (character.replace("ı", "i") + accent if accent else ""))
        if not accent and not _UNREADABLE.match(character):
            pieces.append(character)
        script, accent = own, ""
    text = ("".join(pieces) + END * bool(script)).encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    return unicodedata.normalize("NFC", _WITHIN_WORD.sub(r"\1", text)).strip()


def _with_drop_capitals(fragments: list[Line]) -> list[Line]:
    """Each is put before the top line beside it, and the lines that make room for it are no longer indented."""
    usual = usual_size(fragments)
    large = [each for each in fragments if each.size > 1.7 * usual and _DROP_CAPITAL.fullmatch(each.text)]
    for capital in large[:20]:
        beside = [
            each
            for each in fragments
            if each.size < capital.size / 1.7
            and capital.left < each.left < capital.right + 1.5 * each.size
            and capital.top - 0.2 * each.size < each.baseline < capital.baseline + 0.5 * each.size
        ]
        if beside and capital.text.isupper():
            first = min(beside, key=lambda each: each.baseline)
            space = " " * (capital.text[-1] in "AIO")  # which the HTML reader takes out unless that is a word
            is_letter = first.text[0].isalpha() or first.text[0] in "'’"
            first.text = (f"{CAPITAL}{capital.text}{END}{space}" if is_letter else f"{capital.text} ") + first.text
            fragments.remove(capital)
            for each in beside:
                each.left = capital.left
    return fragments
