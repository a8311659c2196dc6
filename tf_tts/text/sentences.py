"""Cutting text into pieces that the decoder can hold its place in."""

import itertools
import re
from collections.abc import Iterator, Sequence

from tf_tts.text.english.words import word_set
from tf_tts.text.spans import SpokenWord, spoken_text
from tf_tts.text.symbols import ARPABET

MAX_PIECE_CHARACTERS = 160
_ENDING = re.compile(r"(?P<mark>[.!?]|\.\.\.)(?P<closing>[\"')\]*_]{0,4})$")
_ITEM_NUMBER = re.compile(r"(?:\d{1,3}|[A-Za-z]|[IVXL]+|[ivx]+)\.")
_BREAKS = tuple(map(re.compile, (r"[.!?][\"')]? ", r"[,;:][\"')]? ", " ")))
# In braces, all but each phoneme's first letter. The opening brace stands for the first phoneme.
_NOT_COUNTED = re.compile(r"[^A-Z]|(?<=[A-Z{])[A-Z]")
_OPENS, _CLOSES = re.compile(r"[(\[*_]*[\"'“‘«„»]|[(\[]"), re.compile(r"[\"'”’»«“)\]][.,;:!?)*_]{0,4}$")
_REPORTING = word_set(
    "said says asked asks cried shouted yelled replied answered whispered called exclaimed screamed muttered "
    "demanded added wondered thought snapped"
)


def split_sentences(words: Sequence[SpokenWord]) -> Iterator[list[SpokenWord]]:
    """Splits at sentences, and a long one at clauses or else words. Nothing is dropped."""
    start, quoted = 0, _quoted(words)
    for index in range(len(words)):
        if index + 1 == len(words) or (index not in quoted and _ends_sentence(words, start, index)):
            yield from _shorten(words[start : index + 1])
            start = index + 1


def _quoted(words: Sequence[SpokenWord]) -> set[int]:
    """The words inside a quotation or brackets that close soon enough to be said in one piece."""
    inside: set[int] = set()
    opened, size = None, 0
    for index, word in enumerate(words):
        if _OPENS.match(word.written) and (opened is None or size > MAX_PIECE_CHARACTERS):
            opened, size = index, 0
        size += len(_counted_places(word.spoken)) + 1
        if opened is not None and _CLOSES.search(word.written[-8:]):
            inside.update(range(opened, index) if size <= MAX_PIECE_CHARACTERS else ())
            opened = None
    return inside


def _initial(word: SpokenWord) -> str:
    return word.written.lstrip("\"'“‘«»„([*_¿¡ ")[:1]


def _ends_sentence(words: Sequence[SpokenWord], start: int, index: int) -> bool:
    """English abbreviations have lost their dots by now, unless these end a sentence too."""
    word, following = words[index], words[index + 1 : index + 4]
    if not (ending := _ENDING.search(word.spoken[-8:])):
        return False
    if index == start and _ITEM_NUMBER.fullmatch(word.written):
        return False
    if _initial(following[0]).islower() and following[0].written[:3].islower():
        # Only someone who types without capitals starts a sentence so.
        return _initial(words[start]).islower() and not ending["closing"] and ending["mark"] != "..."
    if ending["closing"] and ending["mark"] in "!?":  # "Who is it?" Tom asked.
        speaker = itertools.takewhile(lambda each: not _OPENS.match(each.written), following)
        return not any(each.spoken.rstrip(".,") in _REPORTING for each in speaker)
    return following[0].spoken[:1] not in ".,;:"


def _shorten(sentence: Sequence[SpokenWord]) -> Iterator[list[SpokenWord]]:
    """If a word is cut, its first part keeps what was written."""
    text = spoken_text(sentence)
    cuts = _cuts(text)
    end, place = next(cuts), 0
    piece: list[SpokenWord] = []
    for written, spoken, prosody in sentence:
        stop = place + len(spoken)
        while place < stop:
            if place >= end:
                yield piece
                piece, end = [], next(cuts)
            if part := text[place : min(stop, end)].strip():
                piece.append(SpokenWord(written, part, prosody))
                written = ""
            place = min(stop, max(end, place))
        place = stop + 1
    yield piece


def is_unfinished(piece: Sequence[SpokenWord], *, is_last: bool) -> bool:
    """Whether a piece of a paragraph stops at a comma, or was cut where there is no mark."""
    end = piece[-1].spoken.rstrip(" \"')]*_")[-1:]
    return end == "," or (not is_last and end not in ".!?;:")


def halves(words: Sequence[SpokenWord]) -> tuple[Sequence[SpokenWord], Sequence[SpokenWord]]:
    """Of two words or more: cut near the middle, and at a clause if one ends in the middle half."""
    count = len(words)
    cut = min(range(1, count), key=lambda at: abs(at - count / 2) - count / 4 * (words[at - 1].spoken[-1:] in ",;:.!?"))
    return words[:cut], words[cut:]


def _counted_places(text: str) -> Sequence[int]:
    """A phoneme in braces counts as one letter, so that a lexicon's entry does not make its sentence too long."""
    if "{" not in text:
        return range(len(text))
    places = dict.fromkeys(range(len(text)))
    for braced in re.finditer(ARPABET, text):
        for extra in _NOT_COUNTED.finditer(text, braced.start() + 1, braced.end()):
            del places[extra.start()]
    return list(places)


def _cuts(text: str) -> Iterator[int]:
    """Where each piece ends."""
    places = _counted_places(text)
    counted = text if len(places) == len(text) else "".join(text[place] for place in places)
    end = 0
    while (end := _next_cut(counted, end)) < len(counted):
        yield places[end]
    yield len(text)


def _next_cut(text: str, start: int) -> int:
    """The last good break that leaves neither side a stub."""
    if len(text) - start <= MAX_PIECE_CHARACTERS:
        return len(text)
    end = start + min(MAX_PIECE_CHARACTERS, len(text) - start - MAX_PIECE_CHARACTERS // 8)
    window = text[start : end + MAX_PIECE_CHARACTERS]
    for pattern in _BREAKS:
        breaks = [match.end() for match in pattern.finditer(window, MAX_PIECE_CHARACTERS // 8)]
        if fitting := [place for place in breaks if start + place <= end]:
            return start + fitting[-1]
    return end
