"""Applies the shared rules with one language's grammar."""

import functools
import re

from tf_tts.dependencies import is_installed
from tf_tts.text.european.abbreviations import Abbreviations
from tf_tts.text.european.amounts import Amounts
from tf_tts.text.european.dates import Dates
from tf_tts.text.european.fractions import fraction_rule
from tf_tts.text.european.grammar import Grammar
from tf_tts.text.european.ordinals import ordinal_rules
from tf_tts.text.european.signs import Signs
from tf_tts.text.european.units import Units
from tf_tts.text.language import SAID_BY_CHARACTER
from tf_tts.text.spans import Replacer, Rule, RuleOptions, SpokenWord
from tf_tts.text.symbols import PUNCTUATION_FORMS, without_region
from tf_tts.text.written import written_words

_FORMS = str.maketrans(
    {sign: form for sign, form in PUNCTUATION_FORMS.items() if len(form) < 2}
    | dict(zip("ᵉʳᵈⁿˢᵃᵒᵐˡ⁄", "erdnsªºml/", strict=True))
    | {"№": "nº", "㎡": "m²"}
)
_CLOSING = re.compile(r"[?!;:»”][?!;:»”.,)]*")


class European(Grammar):
    warm_up_texts = ("3/4/2025, 1,5 km.",)

    @functools.cached_property
    def _has_cldr(self) -> bool:
        return is_installed("babel") and is_installed("unicode_rbnf")

    @functools.cached_property
    def _word_rules(self) -> list[Rule]:
        """Those that need no extra."""
        return [Abbreviations(self).before_numbers(), *Abbreviations(self).others()]

    @functools.cached_property
    def _rules(self) -> list[Rule]:
        """In order, as each hides what it takes from the later ones."""
        units, signs, abbreviations = Units(self), Signs(self), Abbreviations(self)
        return [
            signs.address_rule(),
            *Dates(self, units).rules(),
            abbreviations.before_numbers(),
            *signs.code_rules(),
            *self.own_rules(),
            *ordinal_rules(self),
            fraction_rule(self, units),
            *Amounts(self, units).rules(),
            *abbreviations.others(),
            *signs.last_rules(),
        ]

    def includes(self, tag: str) -> bool:
        return without_region(tag) == without_region(self.tag)

    def words(self, text: str, options: RuleOptions) -> list[SpokenWord]:
        """A number that ends in an apostrophe, as in "un'ora", is one word with its noun."""
        words: list[SpokenWord] = []
        for word in super().words(text, options):
            if words and words[-1].spoken.endswith("'") and words[-1].written[-1].isdecimal():
                words[-1] = SpokenWord(f"{words[-1].written} {word.written}", words[-1].spoken + word.spoken)
            else:
                words.append(word)
        return words

    def _written(self, text: str) -> list[str]:
        """French puts a space before some marks, and inside quotation marks. Those stay with their word."""
        words: list[list[str]] = []
        for word in written_words(text):
            if words and (_CLOSING.fullmatch(word) or words[-1] == ["«"]):
                words[-1].append(word)
            else:
                words.append([word])
        return list(map(" ".join, words))

    def _fold(self, word: str) -> str:
        plain = re.sub(r"\d", lambda digit: str(int(digit[0])), super()._fold(word))
        return (plain if "{" in plain else plain.replace(" ", "")).translate(_FORMS)

    def _expand(self, replacer: Replacer) -> None:
        if self._has_cldr or (replacer.options.spell_digits and re.search(r"\d", replacer.free)):
            replacer.apply(self._rules)
        else:
            replacer.apply(self._word_rules)

    def can_spell_digits(self) -> bool:
        return self._has_cldr

    def say_as(self, kind: str, text: str, form: str) -> str:
        return self.character_names.spell(text) if kind in SAID_BY_CHARACTER else super().say_as(kind, text, form)
