"""Choosing who says each passage, where markup names a voice, a gender or a language."""

import dataclasses
import itertools
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import Generic, NamedTuple, TypeVar

from tf_tts.errors import UserError
from tf_tts.text.documents.form import PAUSE_WITHIN_SENTENCE, Paragraph, Part, TextSpan, ends_sentence
from tf_tts.text.language_id import language_name
from tf_tts.text.tags import canonical, closeness

T = TypeVar("T")
GENDERS = ("female", "male")


class ListedVoice(NamedTuple):
    name: str | None  # None for the main one
    language: str
    gender: str = ""


def best_voice(voices: Iterable[ListedVoice], language: str, gender: str = "") -> ListedVoice | None:
    """The first of that language, unless a later one has the gender or the region too."""
    own = [voice for voice in voices if closeness(language, voice.language)]
    return max(
        own,
        key=lambda voice: (bool(gender) and voice.gender == gender, closeness(language, voice.language)),
        default=None,
    )


@dataclasses.dataclass(frozen=True)
class OtherVoices(Generic[T]):
    listed: Callable[[], Sequence[ListedVoice]]
    load: Callable[[str], T]  # by a listed name, or by what the user gave for the dialogue
    remedy: Callable[[str], str]  # for a language that none of them speaks


class Casting:
    """Gives each paragraph's `voice` as a speaker of the main voice, a listed name or None, and its own `language`."""

    def __init__(
        self,
        main: ListedVoice,
        speakers: Collection[str],
        others: OtherVoices | None,
        *,
        main_was_chosen: bool,
        dialogue_voice: str | None = None,
    ) -> None:
        """A voice that the user chose reads a document in any language. Only the user's may be a path."""
        self._dialogue_voice = dialogue_voice
        self._main, self._speakers, self._others, self._main_was_chosen = main, speakers, others, main_was_chosen
        self.unknown_names: set[str] = set()
        self.missing_languages: dict[str, str] = {}  # with the remedy for each

    def __call__(self, parts: Iterable[Part]) -> Iterator[Part]:
        for part in parts:
            if isinstance(part, Paragraph) and (part.voice or part.language or any(s.language for s in part.spans)):
                yield from self._divided(part)
            else:
                yield part._replace(language=self._main.language) if isinstance(part, Paragraph) else part

    def _divided(self, paragraph: Paragraph) -> Iterator[Paragraph]:
        """Only where the voice changes. Marks and spaces stay with the words before them."""
        cast: list[tuple[str | None, TextSpan]] = []
        usual = self._asked_for(paragraph)
        for span in paragraph.spans:
            has_words = span.hint or any(map(str.isalnum, span.text))
            cast.append((self._choose(paragraph, usual, span.language) if has_words or not cast else cast[-1][0], span))
        runs = [(voice, tuple(span for _, span in run)) for voice, run in itertools.groupby(cast, lambda pair: pair[0])]
        pause = paragraph.pause
        for number, (voice, spans) in enumerate(runs, start=1):
            piece = paragraph._replace(spans=spans, voice=voice, pause=pause, language=self._language(paragraph, spans))
            runs_on = not ends_sentence(piece.text) if number < len(runs) else paragraph.runs_on
            yield piece._replace(runs_on=runs_on)
            pause = PAUSE_WITHIN_SENTENCE if runs_on else 1.0

    def _language(self, paragraph: Paragraph, spans: Sequence[TextSpan]) -> str:
        """Its region decides how numbers are written."""
        return spans[0].language or paragraph.language or self._main.language

    def _listed(self) -> Sequence[ListedVoice]:
        return self._others.listed() if self._others else ()

    def _remedy(self, language: str) -> str:
        return self._others.remedy(language) if self._others else ""

    def _choose(self, paragraph: Paragraph, voice: ListedVoice, language: str) -> str | None:
        """`voice` reads the paragraph's own language."""
        if not language or closeness(language, voice.language):
            return voice.name
        gender = paragraph.voice if paragraph.voice in GENDERS else voice.gender
        voices = [self._main] if closeness(language, self._main.language) else self._listed()
        if found := best_voice(voices, language, gender):
            return found.name
        self.missing_languages[language] = self._remedy(language)
        return voice.name

    def _asked_for(self, paragraph: Paragraph) -> ListedVoice:
        if not (wanted := paragraph.voice):
            return self._for_document(paragraph.language)
        if wanted in self._speakers:
            return self._main._replace(name=wanted)
        if named := next((each for each in self._listed() if each.name in (wanted, wanted.lower())), None):
            return named
        if self._others and wanted == self._dialogue_voice and wanted.lower() not in GENDERS:
            return ListedVoice(wanted, paragraph.language or self._main.language)
        usual = self._for_document(paragraph.language)
        if (found := best_voice(self._listed(), usual.language, wanted.lower())) and found.gender == wanted.lower():
            return found
        self.unknown_names.add(wanted)
        return usual

    def _for_document(self, language: str) -> ListedVoice:
        """The other voices are listed only if one of them might suit it better."""
        if self._main_was_chosen or not language:
            return self._main
        both_have_regions = "-" in language and "-" in canonical(self._main.language)
        if closeness(language, self._main.language) > both_have_regions:
            return self._main
        if found := best_voice([self._main, *self._listed()], language, self._main.gender):
            return found
        name = language_name(language)
        raise UserError(f"The text says that it is in {name}, which no voice here speaks. {self._remedy(language)}")
