"""Finding the entries of a user's lexicon in a text."""

import re
from collections.abc import Iterator, Mapping

from tf_tts.text.endings import with_s
from tf_tts.text.spans import Replacement

# A word, a whole number or one sign, with the space before it.
_ATOM = re.compile(r" ?(?:\d+(?:[.,]\d+)+|[^\W_]+|\S)")
_MOST_ATOMS = 32


def entry_fault(entry: str) -> str:
    """Why it could never be found, if so."""
    if not entry:
        return "the entry is empty"
    return f"the entry has over {_MOST_ATOMS} words and signs" if len(_ATOM.findall(entry)) > _MOST_ATOMS else ""


def find_entries(entries: Mapping[str, str], text: str, *, inside_addresses: bool) -> Iterator[Replacement]:
    """The longest entry at each place, with its possessive. One in lower case is found in any case."""
    atoms = list(_ATOM.finditer(text)) if entries else []
    first = 0
    while first < len(atoms):
        start, taken = atoms[first].end() - len(atoms[first][0].lstrip()), 1
        for count in range(min(_MOST_ATOMS, len(atoms) - first), 0, -1):
            end = atoms[first + count - 1].end()
            if (sounds := entries.get(text[start:end]) or entries.get(text[start:end].lower())) is None:
                continue
            before, after = text[max(start - 2, 0) : start], text[end : end + 4]
            in_word = re.fullmatch(r"\w'", before) or re.match(r"'(?![sS]\b)\w", after)
            in_address = re.fullmatch(r".[./@]", before) or re.match(r"[.@]\w|://", after)
            if in_word or (in_address and not inside_addresses):
                continue
            owns = bool(re.match(r"'[sS]\b", after))
            yield Replacement(start, end + 2 * owns, [(start, f"{{{with_s(sounds) if owns else sounds}}}")])
            taken = count + 2 * owns
            break
        first += taken
