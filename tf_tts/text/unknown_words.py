"""Words outside the dictionary: from their stems, from their parts, or else from their letters.

Names skip the search for parts, as the letter-to-sound model reads them better.
"""

import itertools
import re
from collections.abc import Mapping

from tf_tts.text.endings import CLITICS, PREFIXES, stems, without_clitic
from tf_tts.text.letter_to_sound import letter_to_sound

_LONGEST_WORD = 30  # a longer one is said in stretches of this length
_SHORTEST_PART = 4  # shorter words turn up inside names by chance
_RESPELLINGS = (
    (r"(.)\1{2,}$", r"\1"), (r"(.)\1{2,}", r"\1\1"), (r"(.)\1{2,}", r"\1"),  # "sooo", "goood", "stooop"
    (r"(?<=...)our", "or"), (r"(?<=...[iy])s(?=e|ing|ation)", "z"), (r"(?<=..[tb])re(?=s?$)", "er"),  # British
)  # fmt: skip


class Guesser:
    def __init__(self, dictionary: Mapping[str, str]) -> None:
        self._dictionary = dictionary

    def __call__(self, word: str, is_name: bool = False) -> str:
        """ARPAbet for lower-case letters and apostrophes. A name's parts seldom sound as they do alone."""
        if word in self._dictionary:
            return self._dictionary[word]
        if len(word) > _LONGEST_WORD:
            stretches = (word[start : start + _LONGEST_WORD].strip("'") for start in range(0, len(word), _LONGEST_WORD))
            return " ".join(map(self, filter(None, stretches)))
        if (stem := without_clitic(word)) != word:
            return CLITICS[word[len(stem) :]](self(stem, is_name))
        for pattern, replacement in _RESPELLINGS:
            if len(respelled := re.sub(pattern, replacement, word)) > 1 and respelled in self._dictionary:
                return self._dictionary[respelled]
        if not re.search("[aeiouy]", word):  # "pdf"
            return self._spelled(word)
        by_parts = self._inflected(word) or ("" if is_name else self._compound(word))
        return by_parts or letter_to_sound()(word) or self._spelled(word)

    def knows(self, word: str, is_name: bool = False) -> bool:
        """Whether it is listed or, unless it is a name, is a listed word with an ending of grammar."""
        stems_of_grammar = (stem for stem, _ in stems(word) if word.endswith(("s", "ed", "ing")) and not is_name)
        return any(each in self._dictionary for each in itertools.chain([word], stems_of_grammar))

    def _spelled(self, word: str) -> str:
        return " ".join("EY1" if letter == "a" else self._dictionary[letter] for letter in word.replace("'", ""))

    def _inflected(self, word: str, endings: int = 2) -> str:
        if word in self._dictionary:
            return self._dictionary[word]
        for fewer in range(endings):
            for stem, with_ending in stems(word):
                if sounds := self._inflected(stem, fewer):
                    return with_ending(sounds)
        return ""

    def _compound(self, word: str) -> str:
        """The first part keeps the main stress, unless it is a prefix."""
        for prefix, sounds in PREFIXES.items():
            rest = word.removeprefix(prefix)
            if _SHORTEST_PART < len(rest) < len(word) and (stem := self._inflected(rest, 1)):
                return f"{sounds} {stem}"
        middle = (len(word) - 0.5) / 2
        cuts = sorted(range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1), key=lambda cut: abs(cut - middle))
        for endings, cut in itertools.product((0, 1), cuts):
            if (first := self._dictionary.get(word[:cut])) and (second := self._inflected(word[cut:], endings)):
                return f"{first} {second.replace('1', '2')}"
        return ""
