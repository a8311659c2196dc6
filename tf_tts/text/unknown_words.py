"""Words outside the dictionary: from the list of rare ones, from their stems, or else from their letters."""

import itertools
import re
from collections.abc import Callable, Mapping

from tf_tts.text.endings import CLITICS, PREFIXES, stems, without_clitic
from tf_tts.text.letter_to_sound import LetterToSound, WordKind, letter_to_sound
from tf_tts.text.rare_words import rare_words

_LONGEST_WORD = 30  # a longer one is said in stretches of this length
_SHORTEST_PART = 4  # shorter words turn up inside names by chance
_ENDINGS_OF_GRAMMAR = ("s", "ed", "ing")
_RESPELLINGS = (
    (r"(.)\1{2,}$", r"\1"), (r"(.)\1{2,}", r"\1\1"), (r"(.)\1{2,}", r"\1"),  # "sooo", "goood", "stooop"
    (r"(?<=...)our", "or"), (r"(?<=...[iy])s(?=e|ing|ation)", "z"), (r"(?<=..[tb])re(?=s?$)", "er"),  # British
)  # fmt: skip


def inflected(word: str, look_up: Callable[[str], str | None]) -> str:
    """The sounds of a listed word with an ending of grammar, or nothing."""
    if word.endswith(_ENDINGS_OF_GRAMMAR):
        for stem, with_ending in stems(word):
            if sounds := look_up(stem):
                return with_ending(sounds)
    return ""


class Guesser:
    def __init__(self, dictionary: Mapping[str, str], model: Callable[[], LetterToSound] = letter_to_sound) -> None:
        """The `model` is only called for when a word needs it."""
        self._dictionary, self._model = dictionary, model

    def __call__(self, word: str, kind: WordKind = WordKind.ANY) -> str:
        """ARPAbet for lower-case letters and apostrophes. A name's parts seldom sound as they do alone."""
        if sounds := self._listed(word):
            return sounds
        if len(word) > _LONGEST_WORD:
            stretches = (word[start : start + _LONGEST_WORD].strip("'") for start in range(0, len(word), _LONGEST_WORD))
            return " ".join(map(self, filter(None, stretches)))
        if (stem := without_clitic(word)) != word:
            return CLITICS[word[len(stem) :]](self(stem, kind))
        for pattern, replacement in _RESPELLINGS:
            if len(respelled := re.sub(pattern, replacement, word)) > 1 and respelled in self._dictionary:
                return self._dictionary[respelled]
        if not re.search("[aeiouy]", word):  # "pdf"
            return self._spelled(word)
        if sounds := inflected(word, self._listed):
            return sounds
        # Other parts are often there by chance, as in "harpo-oneer", so the model has the last word.
        by_parts = self._derived(word) or ("" if kind == WordKind.NAME else self._compound(word))
        return self._model()(word, kind, by_parts) or self._spelled(word)

    def knows(self, word: str, is_name: bool = False) -> bool:
        """Whether it is listed or, unless it is a name, is a listed word with an ending of grammar."""
        return bool(self._listed(word) or (not is_name and inflected(word, self._listed)))

    def _listed(self, word: str) -> str:
        return self._dictionary.get(word) or rare_words().get(word)

    def _spelled(self, word: str) -> str:
        return " ".join("EY1" if letter == "a" else self._dictionary[letter] for letter in word.replace("'", ""))

    def _derived(self, word: str, endings: int = 2) -> str:
        if sounds := self._listed(word):
            return sounds
        for fewer in range(endings):
            for stem, with_ending in stems(word):
                if sounds := self._derived(stem, fewer):
                    return with_ending(sounds)
        return ""

    def _compound(self, word: str) -> str:
        """The first part keeps the main stress, unless it is a prefix."""
        for prefix, sounds in PREFIXES.items():
            rest = word.removeprefix(prefix)
            if _SHORTEST_PART < len(rest) < len(word) and (stem := self._derived(rest, 1)):
                return f"{sounds} {stem}"
        middle = (len(word) - 0.5) / 2
        cuts = sorted(range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1), key=lambda cut: abs(cut - middle))
        for endings, cut in itertools.product((0, 1), cuts):
            if (first := self._dictionary.get(word[:cut])) and (second := self._derived(word[cut:], endings)):
                return f"{first} {second.replace('1', '2')}"
        return ""
