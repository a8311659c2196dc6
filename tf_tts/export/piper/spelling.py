"""The tables by which the graph turns what Piper sends into a voice's own symbols."""

import itertools
import string
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from tf_tts.export.piper import english
from tf_tts.text import articulation, espeak, rules
from tf_tts.text.config import TextConfig
from tf_tts.text.english.words import FUNCTION_WORDS, word_set
from tf_tts.text.front_end import TextFrontEnd
from tf_tts.text.symbols import BRITISH_PHONEMES, END, PHONEME_MARK, PUNCTUATION

PAD, START, STOP = "_^$"  # which Piper puts around and between its symbols
WORD_BREAKS = " !,.:;?"
_ACCENTS = "".join(map(chr, range(0x300, 0x370)))  # which Piper sends apart from their letters
_LATIN = "".join(map(chr, range(0xC0, 0x180)))  # which sherpa-onnx sends whole
_MODIFIERS = 'ˈˌːˑʰʱʲʷˠˤ˞ⁿᵐᵑᵝʼ"()'
_ENGLISH_SILENT = "ːˑʰʲʷ\"()-'\u0303\u032a"
# A word sounds otherwise before a consonant, a vowel and a pause, and at a clause's start.
_BEFORE, _AFTER = ("", "keep "), (" tom", " ed", "")
_PRONOUNS, _ENDINGS = word_set("I you he she it we they that there"), word_set("'s 'm 're 've 'll 'd")


class Spelling(NamedTuple):
    """The graph looks for `words` first, then for `sounds`, and takes what is left from `characters`."""

    espeak_voice: str  # empty for a voice that reads letters
    characters: dict[str, list[int]]  # all that Piper may send, with their symbols; a key's place is its id
    silent: str = ""  # left out before all else
    words: Mapping[str, Sequence[int]] = {}
    sounds: Mapping[str, Sequence[int]] = {}  # of several characters
    question_words: Sequence[Collection[str]] = ((), (), ())  # as `Questions` has them

    def sent_for(self, text: str, language: str) -> str:
        """What Piper makes of a plain sentence."""
        return unicodedata.normalize("NFD", espeak.to_ipa(text, language) if self.espeak_voice else text)

    def ids(self, sent: str) -> list[int]:
        """As Piper numbers it."""
        places = {character: index for index, character in enumerate(self.characters)}
        known = [START, *filter(places.__contains__, sent)]
        return [places[character] for character in PAD.join([*known, STOP])]


def espeak_language(text: TextConfig) -> str:
    """An English voice has the accent of the phonemes that it learned, whatever its region."""
    return text.language if text.settings.units == "espeak" else "en-GB-x-rp" if text.has_accent else "en-US"


def spelling_for(text: TextConfig) -> Spelling:
    ids = rules.symbol_ids(text.symbols)
    if text.settings.units == "phonemes":
        return _english(text, ids)
    forms = {character: [ids[each] for each in form if each in ids] for character, form in text.character_forms.items()}
    forms["-"] = [ids[" "]]
    if text.settings.units == "letters":
        forms |= {character.upper(): own for character, own in forms.items() if len(character.upper()) == 1}
        forms |= {each: forms.get(unicodedata.normalize("NFD", each)[0], []) for each in _LATIN if each not in forms}
    parts = {unicodedata.normalize("NFD", character): own for character, own in forms.items()}
    characters = {each: forms.get(each, []) for each in _alphabet([*forms, *"".join(parts)])}
    composed = {written: own for written, own in parts.items() if len(written) > 1}
    if text.settings.units == "letters" or text.language_rules.written_in_ipa:
        cased = [[form for word in each for form in (word, word.capitalize())] for each in _questions(text)]
        written = [{*each, *(unicodedata.normalize("NFD", word) for word in each)} for each in cased]
        return Spelling("", characters, sounds=composed, question_words=written)
    spoken = [{form for word in each for form in _forms(word, text.language)} for each in _questions(text)]
    return Spelling(espeak.voice_name(text.language), characters, sounds=composed, question_words=spoken)


def _alphabet(characters: Iterable[str]) -> list[str]:
    """sherpa-onnx cannot list white space other than the space."""
    others = {each for each in (*characters, *_ACCENTS) if each.isprintable() and not each.isspace()}
    return [PAD, START, STOP, " ", *sorted(others - {PAD, START, STOP})]


def _questions(text: TextConfig) -> Sequence[Collection[str]]:
    return text.language_rules.questions or ((), (), ())


def _forms(words: str, language: str, contexts: bool = True) -> set[str]:
    """The ways in which espeak-ng writes them as one word."""
    forms = set()
    for before, after in itertools.product(_BEFORE, _AFTER) if contexts else [("", _AFTER[0])]:
        said = unicodedata.normalize("NFD", espeak.to_ipa(before + words + after, language)).split()
        if len(own := said[bool(before) : len(said) - bool(after)]) == 1:
            forms.add(own[0])
    return forms


def _english(text: TextConfig, ids: Mapping[str, int]) -> Spelling:
    language, front_end = espeak_language(text), TextFrontEnd(text)

    def symbols(phonemes: Iterable[str]) -> list[int]:
        known = (each if PHONEME_MARK + each in ids else BRITISH_PHONEMES.get(each, each) for each in phonemes)
        return [ids[each if each in WORD_BREAKS else PHONEME_MARK + each] for each in known]

    def forms(words: str, contexts: bool = True) -> set[str]:
        return {form.translate(dict.fromkeys(map(ord, _ENGLISH_SILENT))) for form in _forms(words, language, contexts)}

    def said(words: str) -> list[int]:
        """Before a pronoun, since "does" alone might be deer."""
        own = [index for index in front_end.ids(f"{words} he").tolist() if index != ids.get(END)]
        return own[: len(own) - own[::-1].index(ids[" "]) - 1]

    sounds = {written: symbols(phonemes) for written, phonemes in english.sounds(WORD_BREAKS, british=text.has_accent)}
    alphabet = _alphabet([*articulation.LETTERS, *string.ascii_lowercase, *"".join(sounds), *_MODIFIERS, *PUNCTUATION])
    characters = {each: [ids[each]] if each in WORD_BREAKS else sounds.get(each, []) for each in alphabet}
    # espeak-ng weakens small words and joins some pairs of them, and the dictionary does neither.
    joined = {pair: found for pair in _pairs() if (found := forms(pair, False) and forms(pair))}
    small = {word: forms(word) for word in sorted(_small_words(text), key=len, reverse=True)}
    weak = {word: {form for form in found if "ˈ" not in form} for word, found in small.items()}
    own = {word: forms(word) for word in text.pronunciations if word == word.lower()}  # phonemes show no case
    words = {form: said(word) for word, found in (joined | weak | own).items() for form in found}
    questions = [
        {form for word, found in (joined | small).items() if word.split()[0] in each for form in found}
        for each in _questions(text)
    ]
    several = {written: phonemes for written, phonemes in sounds.items() if len(written) > 1}
    return Spelling(espeak.voice_name(language), characters, _ENGLISH_SILENT, words, several, questions)


def _small_words(text: TextConfig) -> list[str]:
    contractions = map("".join, itertools.product(_PRONOUNS, _ENDINGS))
    contracted = (each for each in contractions if each.lower() in text.dictionary)
    return sorted(
        {*FUNCTION_WORDS, *contracted, *itertools.chain(*_questions(text)), *_PRONOUNS, "him", "them", "going"}
    )


def _pairs() -> Iterator[str]:
    return map(" ".join, itertools.product(sorted(FUNCTION_WORDS), repeat=2))
