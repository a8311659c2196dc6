"""How a language is read, unless it has rules of its own. `languages.py` lists those that differ."""

import dataclasses
import functools
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from tf_tts.text import digits, rules
from tf_tts.text.question_words import Questions
from tf_tts.text.sentences import split_sentences
from tf_tts.text.settings import TextSettings
from tf_tts.text.spans import Replacer, Rule, RuleOptions, SpokenWord, spoken_text, spoken_words
from tf_tts.text.symbols import ARPABET, NOT_LETTERS, alphabet_of, is_letter, make_symbols, without_region
from tf_tts.text.written import written_words

if TYPE_CHECKING:
    from tf_tts.text.characters import CharacterNames

_BROKEN_WORD = re.compile(r"(?<![^\W\d])([^\W\d]{1,40})([-‐\u00ad])[^\S\n]{0,9}\n[^\S\n]{0,40}([^\W\d]{1,40})")
_HAN = "[\u3005-\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]"
_BRACED_PHONEMES = Rule(ARPABET, lambda found: found[0], r"\{")
# SSML's interpret-as values that need no rules of a language.
SAID_BY_CHARACTER = ("characters", "spell-out", "verbatim", "letters")
SAID_BY_DIGIT = ("digits", "number_digit", "telephone")


class Token(NamedTuple):
    """A word, or the spaces and marks between two words."""

    letters: str  # empty for phonemes that were written in braces
    phonemes: tuple[str, ...] = ()  # none if the letters are all that is known


@dataclasses.dataclass(frozen=True)
class Language:
    tag: str  # as the user gave it, such as "de_AT"
    decimal_mark: str = ","
    word_list: str = ""  # its row in data/common_words.tsv, if that has another code
    espeak_voice: str = ""  # where espeak-ng lacks the tag, or the tag has no region
    written_in_ipa: bool = False
    espeak_unread: str = _HAN  # a pattern for the characters that it would only describe, as by "Chinese letter"
    han_refusal: str = ""  # why Han characters that espeak-ng cannot read stop training; {} takes examples

    warm_up_texts: ClassVar[Sequence[str]] = ()  # reading these loads all the language's models
    function_words: ClassVar[frozenset[str]] = frozenset()  # beyond its row of common words
    shared_words: ClassVar[frozenset[str]] = frozenset()  # its own, though they are commoner in another language
    accent_phonemes: ClassVar[Sequence[str]] = ()  # those that `in_accent` uses, beyond the dictionary's
    questions: ClassVar[Questions | None] = None  # without these, a voice's intonation is left as it learned it

    @functools.cached_property
    def character_names(self) -> "CharacterNames":
        from tf_tts.text.characters import CharacterNames  # only now, as few texts need them

        return CharacterNames(without_region(self.tag))

    def includes(self, tag: str) -> bool:
        """Whether text with that tag is read just as this language's is."""
        return tag == self.tag

    def known_words(self) -> Collection[str]:
        return ()

    def in_accent(self, word: str, phonemes: str) -> str:
        """From the CMU dictionary's ARPAbet."""
        return phonemes

    def is_emphatic(self, written: str) -> bool:
        """Whether a lone word in capitals is written so for emphasis, and is no acronym."""
        return False

    def words(self, text: str, options: RuleOptions) -> list[SpokenWord]:
        """Normalises one paragraph."""
        written = self._written(_BROKEN_WORD.sub(self._join, text) if "\n" in text else text)
        forms = list(map(self._fold, written))
        replacer = Replacer(" ".join(forms), options)
        replacer.apply([_BRACED_PHONEMES])
        self._expand(replacer)
        return spoken_words(written, forms, replacer.replacements)

    def _join(self, match: re.Match[str]) -> str:
        """Mends a word that was hyphenated over a line's end. A compound keeps its hyphen."""
        (first, hyphen, second), known = match.groups(), self.known_words()
        is_compound = first.lower() in known and second.lower() in known and (first + second).lower() not in known
        is_name = second[0].isupper() and not first.isupper()
        return f"{first}-{second}" if hyphen != "\u00ad" and (is_compound or is_name) else first + second

    def _written(self, text: str) -> list[str]:
        return written_words(text)

    def _fold(self, word: str) -> str:
        return unicodedata.normalize("NFC", word)

    def _expand(self, replacer: Replacer) -> None:
        if replacer.options.spell_digits:
            replacer.apply([digits.number_rule(self.tag, self.decimal_mark)])

    def can_spell_digits(self) -> bool:
        """Those that normalising left."""
        return digits.can_spell(self.tag)

    def spell_digits(self, text: str) -> str:
        """Raises `UserError`, with the remedy, if the text has digits that cannot be spelled."""
        return spoken_text(self.words(text, RuleOptions(spell_digits=True))) if re.search(r"\d", text) else text

    def say_as(self, kind: str, text: str, form: str) -> str:
        """The text to normalise for SSML's `say-as` with that `interpret-as` and `format`."""
        return " ".join(text) if kind in (*SAID_BY_CHARACTER, *SAID_BY_DIGIT) else text

    def sentences(self, words: Sequence[SpokenWord]) -> Iterator[list[SpokenWord]]:
        return split_sentences(words)

    def character_forms(self, symbols: Sequence[str]) -> dict[str, str]:
        """What each readable lower-case character becomes."""
        return rules.word_forms(symbols)

    def tokens(
        self, texts: Sequence[str], braced: Iterator[Token], forms: dict[str, str], pronounce: Callable[[str], Token]
    ) -> list[Token]:
        """`texts` are normalised and in lower case, and one of the `braced` phonemes stands between each two."""
        clean = "".join(forms.get(character, " ") for character in f" {rules.BRACED} ".join(texts))
        for pattern, replacement in rules.TIDYING:
            clean = re.sub(pattern, replacement, clean)
        words = re.split(f"({rules.WORD})", clean)
        return [next(braced) if word == rules.BRACED else pronounce(word) for word in words]

    def check_letters(self, letters: Sequence[str]) -> None:
        """Raises `UserError` if a normalised transcript with these letters is plainly in another language."""

    def drops_accents_of(self, transcript: str) -> bool:
        return False

    def unreadable_characters(self, text: str) -> list[str]:
        """What a voice that learns its letters from this normalised text would skip. Training spells the digits."""
        return [c for c in text if c not in NOT_LETTERS and not is_letter(c) and not c.isdecimal()]

    def resolve(self, settings: TextSettings) -> TextSettings:
        """A new voice's settings with their units chosen. Refuses those that the language cannot have."""
        needs = f"needs English, and the data has --language={self.tag}"
        if settings.style != "native":
            settings.refuse("style", needs)
        if settings.units == "phonemes":
            settings.refuse("units", f"{needs}; use letters")
        return dataclasses.replace(settings, units="letters") if settings.units == "auto" else settings

    def symbols(self, settings: TextSettings, transcripts: Iterable[str]) -> tuple[str, ...]:
        """Of a new voice that does not read through espeak-ng."""
        spelled = list(map(self.spell_digits, transcripts))
        given = spoken_text(self.words(settings.alphabet, RuleOptions()))
        return make_symbols(alphabet_of([given] if settings.alphabet else spelled))
