"""From a request's text to the segments that a voice decodes, one at a time."""

import difflib
import functools
import itertools
import logging
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tf_tts.errors import UserError
from tf_tts.text.config import TextConfig
from tf_tts.text.documents.form import Paragraph, Part
from tf_tts.text.documents.hints import words_of
from tf_tts.text.emphasis import with_typed_emphasis
from tf_tts.text.ipa import STRESS_MARKS
from tf_tts.text.language_id import LanguageCheck, language_name
from tf_tts.text.pronunciation import Pronouncer
from tf_tts.text.rules import MAX_TEXT_BYTES
from tf_tts.text.sentences import halves, is_unfinished
from tf_tts.text.spans import Prosody, SpokenWord, spoken_text
from tf_tts.text.symbol_ids import SymbolTable
from tf_tts.text.symbols import ARPABET, END, PHONEME_MARK, is_sound, printable

if TYPE_CHECKING:
    from tf_tts.text.user_lexicon.respelling import Respeller

log = logging.getLogger(__name__)

_WORDS_CACHED = 20_000
_OTHER_LANGUAGE = "other language"  # among the characters that have been reported


class Segment(NamedTuple):
    """A sentence, or a part of a long one."""

    text: str  # normalised, in the voice's alphabet
    ids: np.ndarray  # int32 [symbols]
    words: Sequence[SpokenWord] = ()
    pause: float = 1.0  # before it, as a multiple of the usual one
    voice: str | None = None  # the one that markup asks for
    unfinished: bool = False  # whether its sentence goes on after it

    @property
    def in_words(self) -> str:
        """For people to read, where `text` may be in IPA."""
        return spoken_text(self.words) or self.text


class Cues(NamedTuple):
    """What a segment's ids do not show of how to say it."""

    emphasis: np.ndarray | None = None  # float32 [symbols], as `Prosody` has it
    unfinished: bool = False


NO_CUES = Cues()


class WordSpan(NamedTuple):
    """A word's place in a segment's ids."""

    written: str
    first: int
    last: int
    prosody: Prosody = Prosody()


class ParsedText(NamedTuple):
    parts: list[Segment | float]  # a number is a pause, in seconds
    unreadable: str  # the characters that were left out, for a message
    other_language: str = ""  # a warning, if the text is plainly not in the voice's language; it quotes no text
    missing_languages: Mapping[str, str] = {}  # of passages that no voice speaks, with the remedy for each

    @property
    def segments(self) -> list[Segment]:
        return [part for part in self.parts if isinstance(part, Segment)]

    def warn(self, reported: set[str] | None = None) -> None:
        """Of what is not yet among the `reported`, to which it adds."""
        reported = set() if reported is None else reported
        if new := [sign for sign in self.unreadable.split() if sign not in reported]:
            log.warning("Left out characters that this voice cannot read: %s", " ".join(new))
            reported.update(new)
        for language in self.missing_languages.keys() - reported:
            message = "A passage is in %s, which no voice here speaks, so the main voice reads it. %s"
            log.warning(message, language_name(language), self.missing_languages[language])
            reported.add(language)
        if self.other_language and _OTHER_LANGUAGE not in reported:
            log.warning("%s", self.other_language)
            reported.add(_OTHER_LANGUAGE)


def with_pauses(parts: Iterable[Segment | float], usual: float) -> Iterator[Segment | float]:
    """Puts a pause between each two segments that have none."""
    after_segment = False
    for part in parts:
        if after_segment and isinstance(part, Segment):
            yield usual * part.pause
        yield part
        after_segment = isinstance(part, Segment)


def _moved(bounds: np.ndarray, alone: Sequence[int], together: Sequence[int]) -> np.ndarray:
    """From places among the sounds of words `alone` to those in their sentence. A liaison goes with its word."""
    places = np.full(len(alone) + 1, len(together))
    for _, start, end, first, last in difflib.SequenceMatcher(None, alone, together, autojunk=False).get_opcodes():
        places[start:end] = first + np.arange(end - start) * (last - first) // max(end - start, 1)
    places[0] = 0
    return places[bounds]


class TextFrontEnd:
    def __init__(self, config: TextConfig) -> None:
        self._config, self._pronounce, self._symbol_ids = config, Pronouncer(config), SymbolTable(config)
        self.language, self.guesses_words = config.language, config.has_cmu_dictionary
        self._is_sound = np.array([is_sound(symbol) for symbol in config.symbols])
        self._is_stress = np.array([symbol in STRESS_MARKS for symbol in config.symbols])
        self._units_of_word = functools.lru_cache(_WORDS_CACHED)(self._first_ids)

    def read(
        self,
        parts: Iterable[Part],
        *,
        split: bool,
        date_order: str,
        for_voice: "Callable[[str], TextFrontEnd] | None" = None,
    ) -> ParsedText:
        """A document's parts. `for_voice` gives the front end of a voice that its markup names."""
        read: list[Segment | float] = []
        unknown: set[str] = set()
        sentences: dict[TextFrontEnd, list[Sequence[SpokenWord]]] = {}
        configs: dict[tuple[TextFrontEnd, int], TextConfig] = {}  # a book's paragraphs share their lexicon
        pause = 0.0
        for part in parts:
            if not isinstance(part, Paragraph):
                read.append(part)
                continue
            front_end = for_voice(part.voice) if for_voice and part.voice else self
            if (key := (front_end, id(part.lexicon))) not in configs:
                configs[key] = front_end._config.with_book_lexicon(part.lexicon)
            words = words_of(part.spans, configs[key].in_region(part.language), date_order)
            pause = max(pause, part.pause)
            language = front_end._config.language_rules
            words = with_typed_emphasis(words, language)
            pieces = list(language.sentences(words)) if split else [words]
            for sentence in pieces:
                sentences.setdefault(front_end, []).append(sentence)
                if segment := front_end._segment(sentence, unknown):
                    unfinished = is_unfinished(sentence, is_last=sentence is pieces[-1] and not part.runs_on)
                    read.append(segment._replace(pause=pause, voice=part.voice, unfinished=unfinished))
                    pause = 0.0 if sentence is pieces[-1] else 1.0
        warnings = (front_end._language_check.warning(own, unknown) for front_end, own in sentences.items())
        unreadable = " ".join(map(printable, sorted(unknown)))
        return ParsedText(read, unreadable, next(filter(None, warnings), ""))

    @functools.cached_property
    def _language_check(self) -> LanguageCheck:
        config, language = self._config, self._config.language_rules
        return LanguageCheck(language, config.dictionary if config.has_cmu_dictionary else language.known_words())

    def require_speech(self, parsed: ParsedText, text: str) -> None:
        if not parsed.segments:
            cause = f"this voice cannot read {parsed.unreadable}" if parsed.unreadable else "it has no words"
            raise UserError(f"Nothing to say for {text[:40]!r}: {cause}. Give text in {language_name(self.language)}.")

    def halves(self, segment: Segment) -> list[Segment]:
        """Two shorter segments with the same words, or none."""
        pieces = [self._segment(words, set()) for words in halves(segment.words)] if len(segment.words) > 1 else []
        return [piece for piece in pieces if piece] if all(pieces) else []

    def ids(self, normalized: str) -> np.ndarray:
        """The int32 [symbols] of text that needs no normalising or splitting, such as a clip's."""
        return self.spelled(self._config.spell(normalized)).ids

    def spelled(self, text: str) -> Segment:
        """From normalised text that is already in the voice's alphabet."""
        tokens, _ = self._pronounce(text)
        return Segment(text, np.array(self._symbol_ids(tokens), np.int32))

    def sample_ids(self) -> np.ndarray:
        """Some of the voice's sounds, in any language."""
        return np.array([*np.flatnonzero(self._is_sound)[::-5][:8], *self._symbol_ids.ending], np.int32)

    def sounds_in(self, ids: np.ndarray) -> int:
        return int(self._is_sound[ids].sum())

    def symbols(self, segment: Segment) -> str:
        """What the model gets, with phonemes in braces."""
        names = [self._config.symbols[index] for index in segment.ids]
        braced = (f"{{{name[1:]}}}" if name.startswith(PHONEME_MARK) and name[1:] else name for name in names)
        return "".join(name for name in braced if name != END).replace("}{", " ")

    def guessed_words(self, segment: Segment) -> Iterator[tuple[str, str]]:
        """Each as it is written, with its phonemes."""
        return self._pronounce.guessed_words(segment.text)

    def respelled(self, word: str, phonemes: str) -> str:
        """For a lexicon of this voice's."""
        return self._respeller.written(word, phonemes)

    @functools.cached_property
    def _respeller(self) -> "Respeller":
        return self._config.respeller()

    def cues(self, segment: Segment) -> Cues:
        emphasis = np.zeros(len(segment.ids), np.float32)
        for span in self.spans(segment) if any(word.prosody.emphasis for word in segment.words) else ():
            emphasis[span.first : span.last + 1] = span.prosody.emphasis
        return Cues(emphasis, segment.unfinished)

    def spans(self, segment: Segment) -> list[WordSpan]:
        """Each word takes as many of the segment's units as it has alone. A mark that has none joins a neighbour."""
        units = self._units(segment.ids)
        alone = [self._units_of_word(word.spoken) for word in segment.words]
        bounds = np.cumsum([0, *map(len, alone)])
        if self._config.settings.units == "espeak":  # which may say a word otherwise in a sentence
            bounds = _moved(bounds, [*itertools.chain(*alone)], segment.ids[units[:, 0]].tolist())
        else:
            bounds = bounds * len(units) // max(bounds[-1], 1)
        spans: list[WordSpan] = []
        opening = ""
        for (written, _, prosody), start, end in zip(segment.words, bounds, bounds[1:], strict=False):
            if not written:  # the rest of a word that began in the last segment
                continue
            if start < end:
                spans.append(WordSpan(opening + written, int(units[start, 0]), int(units[end - 1, 1]), prosody))
                opening = ""
            elif spans:
                spans[-1] = spans[-1]._replace(written=f"{spans[-1].written} {written}")
            else:
                opening += f"{written} "
        return spans

    def _first_ids(self, word: str) -> list[int]:
        """Of each of its units."""
        return (ids := self.ids(word))[self._units(ids)[:, 0]].tolist()

    def _units(self, ids: np.ndarray) -> np.ndarray:
        """[units, 2]: the first and last place of each run of sounds or, as espeak-ng joins words, of each sound."""
        sounds = self._is_sound[ids]
        if self._config.settings.units == "espeak":
            return np.flatnonzero(sounds & ~self._is_stress[ids])[:, None].repeat(2, axis=1)
        return np.flatnonzero(np.diff(sounds, prepend=False, append=False)).reshape(-1, 2) - [0, 1]

    def _segment(self, words: Sequence[SpokenWord], unknown: set[str]) -> Segment | None:
        """None if it has no sound. Adds to `unknown`."""
        spelled = self._checked(self._config.spell(spoken_text(words)))
        tokens, unreadable = self._pronounce(spelled)
        unknown.update(unreadable)
        ids = np.array(self._symbol_ids(tokens), np.int32)
        return Segment(spelled, ids, words) if self.sounds_in(ids) else None

    def _checked(self, spelled: str) -> str:
        if (size := len(spelled.encode())) > MAX_TEXT_BYTES:
            raise UserError(
                f"The text comes to {size:,} bytes, and {MAX_TEXT_BYTES:,} can go unsplit. Let it be split."
            )
        if not self._config.reads_arpabet and (braced := re.search(ARPABET, spelled)):
            raise UserError(f"This voice did not learn ARPAbet, so it cannot say {braced[0]}. Respell the word.")
        return spelled
