"""Words that an address writes with no spaces, such as "myfavoritebooks" and "nytimes"."""

import functools
import re

from tf_tts.text.english.capitals import is_word
from tf_tts.text.english.words import FUNCTION_WORDS, word_set
from tf_tts.text.lexicon import cmu_dictionary

_LONGEST = 40
_TWO_LETTERS = word_set("my go to of in on up we by me it is do no us at be")
_THREE_LETTERS = word_set("web app hub lab doe api faq")
_NEVER_LAST = word_set("of in on to we by is do no at be my")
_STARTS_WORDS = re.compile(r"[^aeiouy]?[aeiouy]|[bcfgkp][lr]|[dt][rw]|s[chklmnpqtvw]|[bcdgkptwz]h|kn|wr|ts|mc|ng")


def _cost(letters: str) -> float | None:
    """How unlikely a part is. The dictionary's short entries are mostly names, which turn up in any word by chance."""
    if len(letters) < 4:
        is_common = letters in _TWO_LETTERS or letters in _THREE_LETTERS or (len(letters) == 3 and is_word(letters))
        return 1 + 1 / len(letters) ** 2 if is_common else None
    known = cmu_dictionary()
    if letters not in known:
        return None
    is_inflected = letters.endswith(("s", "ed", "ing")) or any(
        letters + ending in known for ending in ("s", "'s", "ed")
    )
    return (1.0 if is_inflected or letters in FUNCTION_WORDS else 1.4) + 1 / len(letters) ** 2


def _likeliest_words(text: str) -> list[str]:
    """Empty if it is not all words."""
    best: dict[int, tuple[float, list[str]]] = {0: (0.0, [])}
    for end in range(2, len(text) + 1):
        costs = ((start, _cost(text[start:end])) for start in best)
        if ways := [(best[start][0] + cost, [*best[start][1], text[start:end]]) for start, cost in costs if cost]:
            best[end] = min(ways)
    parts = best.get(len(text), (0.0, []))[1]
    is_chance = len(parts) > 2 and len(text) < 3 * len(parts) or (len(parts) > 1 and parts[-1] in _NEVER_LAST)
    return [] if is_chance else parts


@functools.lru_cache(1024)
def split_joined(text: str) -> tuple[str, ...]:
    """For lower case. Initials may come first. What does not split well stays whole."""
    if not 5 <= len(text) <= _LONGEST or text in cmu_dictionary():
        return (text,)
    ways = [parts] if (parts := _likeliest_words(text)) else []
    for size in range(1, 5):
        initials, rest = text[:size], text[size:]
        is_initials = not re.search("[aeiou]", initials) and (size > 1 or not _STARTS_WORDS.match(text))
        if (
            (is_initials or initials in ("us", "uk", "la", "usa", "abc", "ap"))
            and len(rest) > 3
            and (parts := _likeliest_words(rest))
        ):
            ways.append([initials, *parts])
    return tuple(sorted(ways, key=len)[0]) if ways else (text,)
