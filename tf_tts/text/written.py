"""Tracing spoken words back to the written ones, so that "$5" is one word in a subtitle, and not "five dollars"."""

import difflib
import itertools
import re
from collections.abc import Callable, Iterator, Sequence

from tf_tts.text.symbols import ARPABET

_WORD = re.compile(rf"(?:{ARPABET}|\S)+")
_SLACK = 8  # words by which a sentence may differ from its words normalised one by one


def pair_words(written: str, pieces: Sequence[str], normalize: Callable[[str], str]) -> Iterator[list[tuple[str, str]]]:
    """For each piece of the normalised form of `written`, its (written, spoken) words. No written word is lost."""
    tokens = [" ".join(token.split()) for token in _WORD.findall(written)]
    alone = [(index, word) for index, token in enumerate(tokens) for word in _WORD.findall(normalize(token))]
    groups, cursor = [], 0
    for piece in pieces:
        spoken = _WORD.findall(piece)
        near = [word.lower() for _, word in alone[cursor : cursor + len(spoken) + _SLACK]]
        places = [min(cursor + place, len(alone) - 1) for place in _match(near, [word.lower() for word in spoken])]
        owned = itertools.groupby(zip(places, spoken, strict=True), lambda pair: alone[pair[0]][0])
        groups.append([(owner, " ".join(word for _, word in run)) for owner, run in owned])
        cursor = places[-1] + 1 if places else cursor
    # A token that owns no spoken word joins the one before it.
    owners = sorted({owner for group in groups for owner, _ in group})
    bounds = itertools.pairwise([0, *owners[1:], len(tokens)])
    labels = {owner: " ".join(tokens[start:end]) for owner, (start, end) in zip(owners, bounds, strict=False)}
    return ([(labels[owner], words) for owner, words in group] for group in groups)


def _match(near: list[str], spoken: list[str]) -> list[int]:
    """For each spoken word, a place in `near`. The places never go back."""
    places = []
    for _, start, end, first, last in difflib.SequenceMatcher(None, near, spoken, autojunk=False).get_opcodes():
        end = min(end, start + last - first)  # what is left over belongs to later words
        places += [max(start + index, 0) if start + index < end else max(end - 1, 0) for index in range(last - first)]
    return places
