"""The sounds of a respelling: other words ("sequel"), letters ("S-Q-L") or syllables ("her-MY-oh-nee")."""

import re
import unicodedata
from collections import ChainMap
from collections.abc import Callable, Mapping
from typing import cast

from tf_tts.text.english.words import FUNCTION_WORDS
from tf_tts.text.languages import language_for
from tf_tts.text.lexicon import cmu_dictionary, corrections
from tf_tts.text.spans import RuleOptions, spoken_text
from tf_tts.text.symbols import ARPABET, ENGLISH
from tf_tts.text.unknown_words import Guesser
from tf_tts.text.user_lexicon.syllables import respell, syllable_sounds
from tf_tts.text.written import english_form

Accent = Callable[[str, str], str]  # from a word and its American phonemes

# A syllable that is a word and has one of these is said as that word, and not by the key.
_IRREGULAR = re.compile(
    r"ow|ou|ue|ea|ie|ei|ey|gh|^kn|^wr|mb$|g[eiy]|al[lk]|oo[dkt]|i[nl]d|ol[dlt]|ost|wa|wor|[^aeiou]e$"
)
_RUN_OF_SYLLABLES = re.compile(r"([^aeiouə]*(?:[aeiou]h|ə))([^aeiouə]+[aeiouyə].*)")  # as in "uhnee"
_ACUTE = "\u0301"


def american(word: str, sounds: str) -> str:
    return sounds


class Respeller:
    def __init__(self, accent: Accent = american, *, rounds_lot: bool = False) -> None:
        """With `rounds_lot`, the "o" of "lot" is the British vowel."""
        self._accent, self._lot = accent, "OH" if rounds_lot else "AA"
        self._dictionary: Mapping[str, str] = ChainMap(corrections(), cast(dict[str, str], cmu_dictionary()))
        self._guess = Guesser(self._dictionary)

    def __call__(self, written: str, entry: str = "") -> str:
        """Nothing if it has signs that cannot be said. If it marks no stress, that of the `entry` is guessed."""
        written = re.sub(_ACUTE + r"|(?<=\w)['’′ˈ](?![a-z])", "!", unicodedata.normalize("NFD", written))
        written = re.sub(r"[‐‑–—·•]|(?<=\b[A-Za-z])\.(?=[A-Za-z]\b)", "-", written).strip(' ."')
        words = [self._pieces(word) for word in english_form(written).split()]
        marks_stress = any(_stress(piece) == "1" for word in words for piece in word) and not written.isupper()
        said = [self._word(word, entry if len(words) == 1 else "", marks_stress=marks_stress) for word in words]
        return " ".join(said) if all(said) else ""

    def words(self, text: str, own: Mapping[str, str]) -> str:
        """Of ordinary text, with its numbers and abbreviations. `own` has pronunciations that come first."""
        spoken = spoken_text(language_for(ENGLISH).words(text, RuleOptions(pronunciations=own)))
        found = re.findall(rf"{ARPABET}|[^\W_]+(?:'\w+)*", spoken)
        if not all(map(str.isascii, found)):
            return ""
        return " ".join(each.strip("{}") if each[0] == "{" else self._said(each.lower()) for each in found)

    def written(self, entry: str, sounds: str) -> str:
        """A respelling that gives exactly these sounds or, if there is none, their ARPAbet."""
        # A lone syllable in capitals, such as "OW", might be taken for ARPAbet.
        syllables = respell(sounds) if "-" in respell(sounds) else respell(sounds).lower()
        return next((each for each in ("-".join(entry.upper()), syllables) if self(each, entry) == sounds), sounds)

    def _said(self, word: str) -> str:
        return self._accent(word, self._guess(word))

    def _pieces(self, word: str) -> list[str]:
        """A word with no hyphens may show its stress by capitals alone, as in "herMYohnee"."""
        if "-" not in word and re.search("[a-z][A-Z]{2}|^[A-Z]{2,}[a-z]{2}", word):
            word = re.sub("[A-Z]{2,}", r"-\g<0>-", word)
        return [piece for piece in re.split("[-_]", word.strip(",.()")) if piece]

    def _word(self, pieces: list[str], entry: str, *, marks_stress: bool) -> str:
        letters = [piece.replace("!", "").strip("'").lower() for piece in pieces]
        if not all(re.fullmatch("[a-zə][a-zə']*", each) for each in letters):
            return self.words("-".join(pieces), {})
        if all(len(each) == 1 and each != "ə" for each in letters) and (len(pieces) > 1 or not marks_stress):
            return " ".join("EY1" if each == "a" else self._said(each) for each in letters)
        if len(pieces) == 1 and not (marks_stress or pieces[0].isupper()) and letters[0] in self._dictionary:
            return self._said(letters[0])
        stresses = list(map(_stress, pieces)) if marks_stress else self._guessed_stresses(letters, entry)
        if len(pieces) > 1 and stresses[-1] == "0":
            letters[-1] = re.sub("^([^aeiou]+)y$", r"\1ee", letters[-1])  # as in "LAY-dy"
        said = (self._piece(each, stress) for each, stress in zip(letters, stresses, strict=True))
        return _one_main_stress(" ".join(said))

    def _guessed_stresses(self, letters: list[str], entry: str) -> list[str]:
        """The entry's, if that has as many syllables. Failing that, as in most names, on the last but one."""
        plain = re.sub("[^a-z]", "", english_form(entry).lower())
        stresses = re.findall(r"\d", self._guess(plain)) if plain else []
        if len(stresses) == len(letters) and "1" in stresses:
            return stresses
        main = max(len(letters) - 2, 0)
        return ["1" if index == main else "2" if len(each) > 3 else "0" for index, each in enumerate(letters)]

    def _piece(self, letters: str, stress: str) -> str:
        is_small_word = letters in FUNCTION_WORDS and len(letters) > 1 and not re.search("^th|s$|^a|^i", letters)
        is_word = letters in self._dictionary and (is_small_word or _IRREGULAR.search(letters))
        if not is_word and (sounds := syllable_sounds(letters.replace("'", ""), stress)):
            return self._accent("", sounds.replace("OH", self._lot))
        if letters not in self._dictionary and stress == "0" and (run := _RUN_OF_SYLLABLES.fullmatch(letters)):
            return f"{self._piece(run[1], stress)} {self._piece(run[2], stress)}"
        return self._said(letters.replace("ə", "uh")).replace("1", stress)


def _stress(piece: str) -> str:
    return "1" if piece.isupper() or "!" in piece else "2" if piece[0].isupper() else "0"


def _one_main_stress(sounds: str) -> str:
    """Of several, the last."""
    return sounds.replace("1", "2", max(sounds.count("1") - 1, 0))
