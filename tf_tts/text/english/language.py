"""English: American, British, and as NVIDIA's voices read it."""

import dataclasses
import re
import string
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import ClassVar

from tf_tts.errors import UserError
from tf_tts.text.english import british, capitals, dialect, kinds, numbers
from tf_tts.text.english.say_as import SAY_AS
from tf_tts.text.english.words import FUNCTION_WORDS, SHARED_WORDS, word_set
from tf_tts.text.language import SAID_BY_CHARACTER, Language, Token
from tf_tts.text.lexicon import cmu_dictionary
from tf_tts.text.question_words import Questions
from tf_tts.text.settings import TextSettings
from tf_tts.text.spans import Candidate, Expansion, Replacer, Rule, rule
from tf_tts.text.symbols import (
    ARPABET,
    BRITISH_PHONEMES,
    ENGLISH,
    NOT_LETTERS,
    NVIDIA_SYMBOLS,
    PHONEMES,
    PUNCTUATION_FORMS,
    make_symbols,
    without_region,
)
from tf_tts.text.user_words import find_entries
from tf_tts.text.written import english_form

_DIGIT_FORMS = {str(digit): f" {word} " for digit, word in enumerate(numbers.DIGITS)}
# NVIDIA's spellings, which are the ones that its voice heard.
_NVIDIA_TITLES = {
    "capt": "captain", "co": "company", "col": "colonel", "dr": "doctor", "drs": "doctors", "esq": "esquire",
    "ft": "fort", "gen": "general", "hon": "honorable", "jr": "junior", "lt": "lieutenant", "ltd": "limited",
    "maj": "major", "mr": "mister", "mrs": "misess", "rev": "reverend", "sgt": "sergeant", "st": "saint",
}  # fmt: skip
_QUESTIONS = Questions(
    word_set(
        "what when where which who whom whose why how what's when's where's who's why's how's what're who're how're "
        "what'll who'll what'd where'd who'd why'd how'd what've where've who've whatever"
    ),
    word_set(
        "am is are was were do does did have has had can could will would shall should may might must isn't aren't "
        "wasn't weren't don't doesn't didn't haven't hasn't hadn't can't couldn't won't wouldn't shouldn't ain't"
    ),
    word_set(
        "and but or so then now well oh okay ok yet just exactly about at by during for from in of on since to under "
        "until with"
    ),
)


class English(Language):
    warm_up_texts = ("Dr. Zorblax read 12 pages on May 3.",)
    function_words, shared_words = FUNCTION_WORDS, SHARED_WORDS
    questions = _QUESTIONS
    _rules: ClassVar[Sequence[Rule]] = kinds.OTHERS

    def includes(self, tag: str) -> bool:
        return without_region(tag) == ENGLISH

    def known_words(self) -> Collection[str]:
        return cmu_dictionary()

    def is_emphatic(self, written: str) -> bool:
        return capitals.is_ordinary_word(written.lower())

    def _fold(self, word: str) -> str:
        return english_form(word)

    def _expand(self, replacer: Replacer) -> None:
        replacer.take(find_entries(replacer.options.pronunciations, replacer.free, inside_addresses=False))
        replacer.apply(kinds.ADDRESSES)
        replacer.take(find_entries(replacer.options.pronunciations, replacer.free, inside_addresses=True))
        replacer.apply(self._rules)

    def can_spell_digits(self) -> bool:
        return False  # normalising leaves none

    def say_as(self, kind: str, text: str, form: str) -> str:
        if kind in SAID_BY_CHARACTER:
            return self.character_names.spell(text)
        return say(text, form) if (say := SAY_AS[kind]) else text

    def character_forms(self, symbols: Sequence[str]) -> dict[str, str]:
        return super().character_forms(symbols) | _DIGIT_FORMS

    def tokens(
        self, texts: Sequence[str], braced: Iterator[Token], forms: dict[str, str], pronounce: Callable[[str], Token]
    ) -> list[Token]:
        marked = [dialect.marked(text) for text in texts]
        tokens = super().tokens(marked, braced, forms | dialect.MARK_FORMS, dialect.pronouncing(pronounce))
        return list(dialect.with_stammers(tokens))

    def check_letters(self, letters: Sequence[str]) -> None:
        if 2 * sum(map(str.isascii, letters)) < len(letters):
            raise UserError("has a transcript that is not in English letters; give its --language")

    def drops_accents_of(self, transcript: str) -> bool:
        return any(map(unicodedata.combining, unicodedata.normalize("NFD", transcript)))

    def unreadable_characters(self, text: str) -> list[str]:
        return [c for c in re.sub(ARPABET, "", text) if c not in NOT_LETTERS and c not in string.ascii_letters]

    def resolve(self, settings: TextSettings) -> TextSettings:
        return dataclasses.replace(settings, units="phonemes") if settings.units == "auto" else settings

    def symbols(self, settings: TextSettings, transcripts: Iterable[str]) -> tuple[str, ...]:
        settings.refuse_idle(alphabet=(False, "a --language other than English"))
        if settings.units != "phonemes":
            return make_symbols(string.ascii_lowercase)
        braced = (phonemes for text in transcripts for phonemes in re.findall(ARPABET, text))
        is_british = self.accent_phonemes or any("OH" in phonemes for phonemes in braced)
        return make_symbols(string.ascii_lowercase, (*PHONEMES, *(BRITISH_PHONEMES if is_british else ())))


class BritishEnglish(English):
    accent_phonemes = tuple(BRITISH_PHONEMES)

    def in_accent(self, word: str, phonemes: str) -> str:
        return british.exceptions().get(word) or british.by_rule(word, phonemes)


@rule(rf"(?ai)\b({'|'.join(_NVIDIA_TITLES)})\.", r"\.")
def _nvidia_titles(found: Candidate) -> Expansion:
    short = found[1].lower()
    # After a name or a number, these are a street and a length.
    if short in ("st", "dr", "ft") and not found.next[:1].isupper():
        return None
    return _NVIDIA_TITLES[short] + "." * (not found.after)


class NvidiaEnglish(English):
    """It has no dictionary, and takes marks as they come."""

    _rules = (_nvidia_titles, *kinds.OTHERS)

    def character_forms(self, symbols: Sequence[str]) -> dict[str, str]:
        forms = {symbol: symbol for symbol in symbols if len(symbol) == 1} | PUNCTUATION_FORMS
        return forms | dict.fromkeys('_"[]“”„«»', "") | dict.fromkeys(string.whitespace, " ") | _DIGIT_FORMS

    def tokens(
        self, texts: Sequence[str], braced: Iterator[Token], forms: dict[str, str], pronounce: Callable[[str], Token]
    ) -> list[Token]:
        first, *rest = (Token(re.sub(" +", " ", "".join(forms.get(each, "") for each in text))) for text in texts)
        return [first, *(token for pair in zip(braced, rest, strict=True) for token in pair)]

    def resolve(self, settings: TextSettings) -> TextSettings:
        return dataclasses.replace(settings, units="letters")

    def symbols(self, settings: TextSettings, transcripts: Iterable[str]) -> tuple[str, ...]:
        return NVIDIA_SYMBOLS
