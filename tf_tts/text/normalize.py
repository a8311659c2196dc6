"""From text as people write it to the words that they would say."""

import re
import unicodedata
from collections.abc import Iterable

from tf_tts.text.english import kinds
from tf_tts.text.lexicon import cmu_dictionary
from tf_tts.text.spans import Candidate, Expansion, Replacer, Rule, RuleOptions, SpokenWord, rule, spoken_words
from tf_tts.text.symbols import ARPABET, ENGLISH, is_english
from tf_tts.text.user_words import find_entries
from tf_tts.text.written import english_form, written_words

UNSPACED = r"\u0e01-\u0eff\u3041-\u30fa\u3400-\u9fff"  # Thai, Lao, kana and Chinese characters
_BROKEN_WORD = re.compile(r"(?<![^\W\d])([^\W\d]{1,40})([-‐\u00ad])[^\S\n]{0,9}\n[^\S\n]{0,40}([^\W\d]{1,40})")


@rule(ARPABET, r"\{")
def _phonemes(found: Candidate) -> Expansion:
    return found[0]


class Normalizer:
    """Tidies Unicode and spaces and, for English, says in words all that is not written as words."""

    def __init__(self, options: RuleOptions, first_rules: Iterable[Rule] = ()) -> None:
        self._options, self._english = options, is_english(options.language)
        self._first_rules = tuple(first_rules)

    def __call__(self, text: str) -> list[SpokenWord]:
        written = written_words(_BROKEN_WORD.sub(self._join, text) if "\n" in text else text)
        forms = [english_form(word) if self._english else unicodedata.normalize("NFC", word) for word in written]
        finder = Replacer(" ".join(forms), self._options)
        finder.apply([_phonemes])
        if self._english:
            finder.take(find_entries(self._options.pronunciations, finder.free, inside_addresses=False))
            finder.apply(kinds.ADDRESSES)
            finder.take(find_entries(self._options.pronunciations, finder.free, inside_addresses=True))
        finder.apply(self._first_rules + (kinds.OTHERS if self._english else ()))
        return spoken_words(written, forms, finder.replacements)

    def _join(self, match: re.Match[str]) -> str:
        """Mends a word that was hyphenated over a line's end. A compound keeps its hyphen."""
        first, hyphen, second = match.groups()
        known = cmu_dictionary() if self._english else {}
        is_compound = first.lower() in known and second.lower() in known and (first + second).lower() not in known
        is_name = second[0].isupper() and not first.isupper()
        return f"{first}-{second}" if hyphen != "\u00ad" and (is_compound or is_name) else first + second


def spoken_text(words: Iterable[SpokenWord]) -> str:
    return " ".join(word.spoken for word in words)


def normalize(text: str, language: str = ENGLISH, date_order: str = "mdy") -> str:
    return spoken_text(Normalizer(RuleOptions(language, date_order))(text))


def plain_words(text: str, language: str) -> list[str]:
    """As they are said, without case or marks, for comparing two texts. Where there are no spaces, each character."""
    return re.findall(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+", re.sub("['’]", "", normalize(text, language).lower()))
