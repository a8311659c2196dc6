"""Guessing a noun's gender, which the number before it takes."""

import functools
import re
from collections.abc import Sequence

from tf_tts.text.written import plain_letters

MASCULINE, FEMININE, NEUTER = "masculine", "feminine", "neuter"


class Genders:
    def __init__(
        self, *classes: tuple[str, str], plurals: Sequence[tuple[str, str]] = (), head_first: bool = True
    ) -> None:
        """Each class is a gender, and its words and "-endings". The first that fits holds, and else the masculine.

        `plurals` pairs the ending of a plural with that of its singular. Accents count only within endings.
        `head_first` if a compound has the gender of its first noun.
        """
        self._classes, self._plurals, self._head_first = classes, plurals, head_first

    @functools.cached_property
    def _tables(self) -> list[tuple[str, frozenset[str], tuple[str, ...]]]:
        return [
            (gender, frozenset(plain_letters(entries).split()), tuple(re.findall(r"(?<!\S)-(\S+)", entries)))
            for gender, entries in self._classes
        ]

    def __call__(self, noun: str) -> str:
        word = noun.lower()
        word = re.sub(r"(?<=\w\w)-.*", "", word) if self._head_first else word
        forms = [word, *(word.removesuffix(plural) + one for plural, one in self._plurals if word.endswith(plural))]
        for gender, words, endings in self._tables:
            if any(plain_letters(form) in words or form.endswith(endings) for form in forms):
                return gender
        return MASCULINE
