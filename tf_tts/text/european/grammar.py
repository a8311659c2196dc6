"""What the shared rules ask of each language. The defaults suit the Romance languages."""

import functools
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import ClassVar

from tf_tts.text.european.cldr import Cldr
from tf_tts.text.european.gender import FEMININE, MASCULINE, Genders
from tf_tts.text.language import Language
from tf_tts.text.spans import Candidate, Rule

LETTER = r"[^\W\d_]"
WORD_END = r"(?![\w'])"
_WORDS_AFTER = re.compile(rf"(?: {LETTER}+(?:-{LETTER}+)*){{1,3}}")


def any_of(words: Iterable[str]) -> str:
    """A pattern that tries the longest first. A space after a dot may be there or not."""
    escaped = (re.escape(word) for word in sorted(words, key=lambda word: (-len(word), word)))
    return "(?:" + "|".join(re.sub(r"\\\.(?:\\ )?(?=.)", r"\\. ?", word) for word in escaped) + ")"


def key_of(written: str) -> str:
    """The same for all that `any_of` matches for one word."""
    return written.replace(". ", ".")


def is_millions(number: int) -> bool:
    """Such a number takes "of" before its noun."""
    return number > 0 and number % 10**6 == 0


class Grammar(Language):
    terms: ClassVar[Mapping[str, str]]  # the words for signs, and those that join numbers, by their English names
    genders: ClassVar[Genders]
    not_nouns: ClassVar[frozenset[str]]  # what may follow a number and not be counted by it
    genderless: ClassVar[frozenset[str]] = frozenset()  # adjectives that may come first, and show no gender
    labels: ClassVar[frozenset[str]]  # a number after one of these counts nothing, as in "chapter 1"
    hour_cues: ClassVar[frozenset[str]] = frozenset()  # words before an hour of the day
    clock_words: ClassVar[frozenset[str]] = frozenset()  # those that stand beside nothing else
    date_cues: ClassVar[frozenset[str]] = frozenset()  # words before a date
    degree_cues: ClassVar[frozenset[str]] = frozenset()  # before a temperature or an angle
    ordinal_cues: ClassVar[frozenset[str]] = frozenset()
    score_cues: ClassVar[frozenset[str]]
    telephone_cues: ClassVar[frozenset[str]]
    rulers: ClassVar[frozenset[str]]  # names that take a Roman numeral
    ordinal_endings: ClassVar[Mapping[str, str]] = {}  # the set of rules that each stands for
    day_ending: ClassVar[str] = r"(?:\.?[º°]|er)?"  # a pattern for what follows a day's digits
    hour_mark: ClassVar[str] = "h"  # and one for what may stand between hours and minutes, beside a colon

    # Abbreviations: those before a name, those before a number, and the rest, which may end a sentence.
    titles: ClassVar[Mapping[str, str]]
    numbered: ClassVar[Mapping[str, str]]
    abbreviations: ClassVar[Mapping[str, str]]
    units: ClassVar[Mapping[str, str]] = {}  # beyond the international ones: CLDR's name, or "singular/plural"
    scales: ClassVar[Mapping[str, int]]  # the exponent of each way to write thousands, millions and billions
    cents: ClassVar[Mapping[str, str]]  # by currency, as "singular/plural"; "other" for the rest

    @functools.cached_property
    def cldr(self) -> Cldr:
        return Cldr(self.tag)

    def own_rules(self) -> Sequence[Rule]:
        """For numbers, before the shared ones."""
        return ()

    def opens_sentence(self, word: str) -> bool:
        return word[:1].isupper()

    def is_noun(self, word: str) -> bool:
        """Or an adjective before one."""
        return word.islower() and word not in self.not_nouns and not re.search(r"...mente$", word)

    def is_plural(self, noun: str) -> bool:
        return noun.endswith("s")

    def words_after(self, text: str) -> list[str]:
        return found[0].split() if (found := _WORDS_AFTER.match(text)) else []

    def noun_in(self, text: str) -> str:
        """The word that shows the gender, in the text that follows a number; none if no noun follows."""
        words = self.words_after(text)
        noun = next((word for word in words if word not in self.genderless), "")
        return noun if self.is_noun(noun) else words[0] if words and words[0] in self.genderless else ""

    def counted_noun(self, number: int, found: Candidate, text: str) -> str:
        noun = self.noun_in(text)
        is_label = found.previous.lower() in self.labels and number == 1
        return "" if is_label or (number > 1 and not self.is_plural(noun)) else noun

    def cardinal(self, number: int, found: Candidate, noun: str = "") -> str:
        """Before that `noun`, or as in counting if there is none."""
        if not noun:
            return self.cldr.spell(number, f"cardinal-{FEMININE}" if found.follows(self.hour_cues) else "numbering")
        return self.cldr.spell(number, f"cardinal-{self.genders(noun)}")

    def of(self, noun: str) -> str:
        """A noun as it follows "millions" or "a quarter"."""
        return f"{self.terms['of']} {noun}".strip()

    def range_start(self, number: int, found: Candidate, noun: str) -> str:
        """The first of two numbers that share a noun."""
        return self.cardinal(number, found, noun)

    def per(self, name: str) -> str:
        return f"{self.terms['per']} {name}"

    def counted(self, number: int, found: Candidate, name: str) -> str:
        """A whole number with its unit."""
        first = name.split()[0]
        said = self.cardinal(number, found, first if self.is_noun(first) else "")
        return f"{said} {self.of(name) if is_millions(number) else name}"

    def digit_by_digit(self, digits: str) -> str:
        return " ".join(self.cldr.spell(int(digit)) for digit in digits)

    def group(self, digits: str) -> str:
        """A few digits as one number after its zeros, and more one by one."""
        zeros = len(digits) - len(rest := digits.lstrip("0"))
        if len(digits) > 3 or not rest:
            return self.digit_by_digit(digits)
        return f"{self.digit_by_digit('0' * zeros)} {self.cldr.spell(int(rest))}".strip()

    def decimals(self, digits: str) -> str:
        return self.group(digits)

    def telephone_group(self, digits: str) -> str:
        return self.digit_by_digit(digits)

    def ordinal(self, number: int, kind: str, noun: str = "") -> str:
        """`kind` is a gender, perhaps with "-plural"."""
        return self.cldr.spell(number, f"ordinal-{kind}")

    def is_ordinal(self, found: Candidate) -> bool:
        """Whether the dot after a number makes it one."""
        return False

    def ruler(self, number: int, name: str, found: Candidate) -> str:
        return self.ordinal(number, self.genders(name)) if number <= 10 else self.cldr.spell(number)

    def labelled(self, number: int, label: str) -> str:
        """A Roman numeral after such a word as "century"."""
        return self.cldr.spell(number)

    def half(self, noun: str) -> str:
        return self.terms["half"].split("/")[self.genders(noun) == FEMININE]

    def fraction(self, count: int, parts: int, found: Candidate, noun: str) -> str:
        """With its noun, if it has one."""
        if (count, parts) == (1, 2) and noun:
            return f"{self.half(noun.split()[0])} {noun}"
        said = f"{self.cldr.spell(count, f'cardinal-{MASCULINE}')} {self.parts(parts, plural=count > 1)}"
        return f"{said} {self.of(noun)}" if noun else said

    def parts(self, number: int, *, plural: bool) -> str:
        """The name of a half, a third and so on."""
        name = {2: self.half(""), 3: self.terms["third"]}.get(number) or self.ordinal(number, MASCULINE)
        return name + "s" * (plural and not name.endswith("s"))

    def mixed(self, whole: int, count: int, parts: int, found: Candidate, noun: str) -> str:
        """A whole number and a fraction, with their noun."""
        rest = self.half(noun.partition(" ")[0]) if parts == 2 else self.fraction(count, parts, found, "")
        if not noun or (whole == 1 and self.is_plural(noun)):
            return f"{self.cardinal(whole, found, noun)} {self.terms['and']} {rest} {noun}".strip()
        return f"{self.counted(whole, found, noun)} {self.terms['and']} {rest}"

    def currency(self, name: str) -> str:
        """CLDR's name without its country."""
        return name.split()[0].lower()

    def price(self, whole: str, cents: int, found: Candidate, name: str) -> str:
        """From the words for the whole part, and the `name` of the cents."""
        return f"{whole} {self.terms['and']} {self.counted(cents, found, name)}"

    def day(self, number: int, found: Candidate) -> str:
        return self.ordinal(1, MASCULINE) if number == 1 else self.cldr.spell(number)

    def year(self, number: int) -> str:
        return self.cldr.spell(number)

    def is_year(self, number: int, found: Candidate) -> bool:
        """For four digits with no separator or unit."""
        return 1000 < number < 2100 and (found.follows(self.date_cues) or found.follows(self.cldr.months))

    def time(self, hour: int, minute: int, found: Candidate, *, has_unit: bool) -> str:
        """`has_unit` if "h" or the like was written."""
        raise NotImplementedError
