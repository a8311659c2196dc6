"""One voice's language, symbols and dictionary."""

import collections
import dataclasses
import functools
import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from tf_tts.errors import UserError
from tf_tts.text import rules
from tf_tts.text.espeak import to_voice_ipa
from tf_tts.text.language import Language
from tf_tts.text.languages import language_for
from tf_tts.text.lexicon import CMUDICT_ID, corrections, parse_lexicon
from tf_tts.text.nearest_sounds import nearest_sounds
from tf_tts.text.settings import TextSettings
from tf_tts.text.spans import RuleOptions, SpokenWord
from tf_tts.text.symbols import PHONEME_MARK

if TYPE_CHECKING:
    from tf_tts.text.user_lexicon.respelling import Respeller


@dataclasses.dataclass(frozen=True)
class TextConfig:
    settings: TextSettings
    language: str  # its tag
    symbols: tuple[str, ...]
    lexicon: bytes = dataclasses.field(repr=False)  # gzipped; empty for a voice that reads letters
    pronunciations: Mapping[str, str] = dataclasses.field(default_factory=dict)  # a user's, over the lexicon
    dictionary_id: str | None = None  # of the lexicon, if it is one that the package has

    @property
    def language_rules(self) -> Language:
        return language_for(self.language, self.settings.style)

    @property
    def character_forms(self) -> dict[str, str]:
        """What each readable lower-case character becomes."""
        forms = self.language_rules.character_forms(self.symbols)
        return nearest_sounds(self.symbols) | forms if self.settings.units == "espeak" else forms

    @property
    def reads_arpabet(self) -> bool:
        return rules.reads_arpabet(self.symbols)

    @property
    def has_cmu_dictionary(self) -> bool:
        """The corrections, the homographs and the guesses at unknown words all build on that one."""
        return self.dictionary_id == CMUDICT_ID

    @functools.cached_property
    def dictionary(self) -> Mapping[str, str]:
        """Each known word's phonemes, before any accent. Voices share the bulk of it."""
        own = {**(corrections() if self.has_cmu_dictionary else {}), **self.pronunciations}
        return collections.ChainMap(own, parse_lexicon(self.lexicon))

    @functools.cached_property
    def has_accent(self) -> bool:
        """A voice that lacks an accent's phonemes learned from American ones, whatever its language's region."""
        wanted = {PHONEME_MARK + phoneme for phoneme in self.language_rules.accent_phonemes}
        return self.has_cmu_dictionary and bool(wanted) and wanted <= set(self.symbols)

    def in_accent(self, word: str, phonemes: str) -> str:
        """A user's pronunciations stay as they were given."""
        changes = self.has_accent and phonemes and word not in self.pronunciations
        return self.language_rules.in_accent(word, phonemes) if changes else phonemes

    def with_lexicon(self, path: str | os.PathLike[str] | None) -> "TextConfig":
        """With the pronunciations in a user's file, if one is given, over all others."""
        if path is None:
            return self
        if not self.reads_arpabet:
            raise UserError("This voice did not learn ARPAbet, so it cannot use --lexicon. Respell words.")
        from tf_tts.text.user_lexicon.files import read_pronunciations  # only now, as most runs have none

        given = read_pronunciations(os.fspath(path), self.respeller())
        return dataclasses.replace(self, pronunciations={**self.pronunciations, **given})

    def respeller(self) -> "Respeller":
        """A respelling is said in the voice's accent."""
        from tf_tts.text.user_lexicon.respelling import Respeller

        return Respeller(self.language_rules.in_accent, rounds_lot=True) if self.has_accent else Respeller()

    def with_book_lexicon(self, entries: Mapping[str, str]) -> "TextConfig":
        """For normalising a book's text. The user's entries win."""
        if not (entries and self.reads_arpabet):
            return self
        others = {entry: sounds for entry, sounds in entries.items() if entry.lower() not in self.pronunciations}
        return dataclasses.replace(self, pronunciations={**others, **self.pronunciations})

    def in_region(self, tag: str) -> "TextConfig":
        """For reading the written forms of a text with that tag, such as Mexico's decimal point."""
        return dataclasses.replace(self, language=tag) if "-" in tag and self.language_rules.includes(tag) else self

    def words(self, text: str, date_order: str) -> list[SpokenWord]:
        """The words of one paragraph, as they are said."""
        options = RuleOptions(date_order, self.pronunciations, spell_digits=self.settings.units != "espeak")
        return self.language_rules.words(text, options)

    def spell(self, normalized: str) -> str:
        """Normalised text in the voice's alphabet, which for espeak-ng's voices is IPA."""
        if self.settings.units == "espeak":
            return to_voice_ipa(normalized, self.language)
        # A run that began without the extra goes on as it did, and reports the digits.
        return self.language_rules.spell_digits(normalized) if self.language_rules.can_spell_digits() else normalized

    def to_json(self) -> dict[str, Any]:
        """All but the lexicon, which is a file of its own."""
        stored = {name: getattr(self, name) for name in ("language", "symbols", "pronunciations")}
        return {"settings": self.settings.to_json(), "dictionary": self.dictionary_id, **stored}
