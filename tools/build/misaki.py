"""The pronouncing dictionaries in misaki's wheel, as ARPAbet."""

import collections
import json
import re
import zipfile
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from tf_tts.text.analogies import PairScores, align_letters
from tf_tts.text.english.words import word_table

CONSONANTS = word_table("ʧ: CH, ð: DH, ɡ: G, h: HH, ʤ: JH, ŋ: NG, ɹ: R, ʃ: SH, θ: TH, j: Y, ʒ: ZH, ɾ: T, ʔ: T")
STRESSES = {"ˈ": "1", "ˌ": "2", "": "0"}
_AMERICAN_VOWELS = word_table(
    "ɑ: AA, æ: AE, ʌ: AH, ə: AH, ᵊ: AH, ɔ: AO, W: AW, I: AY, ɛ: EH, ɜ: ER, A: EY, ɪ: IH, ᵻ: IH, i: IY, O: OW, Y: OY, "
    "ʊ: UH, u: UW"
)
_VOWEL = f"[{''.join(_AMERICAN_VOWELS)}]"
_WEAK = ("AH0", "IH0")
_CONTEXTS = ((3, 3), (2, 3), (2, 2), (1, 2), (1, 1), (0, 1))  # letters before and after


class Entry(NamedTuple):
    phonemes: str
    is_name: bool
    is_checked: bool  # in the gold dictionary, and not only in the silver one


def entries(wheel: str, name: str) -> dict[str, str]:
    """Of the dictionary with that name, such as "us_gold", in misaki's own alphabet."""
    stored = json.loads(zipfile.ZipFile(wheel).read(f"misaki/data/{name}.json"))
    return {word: entry if isinstance(entry, str) else entry["DEFAULT"] for word, entry in stored.items()}


def _american_arpabet(sounds: str) -> str:
    sounds = re.sub(rf"(?<=[^ˈˌɹl])(?<!{_VOWEL})([nl])(?![ˈˌ]?(?:{_VOWEL}|j))", r"ə\1", sounds)  # as in "button"
    sounds = re.sub("[ɜəᵊ]ɹ", "ɜ", sounds.replace("jəwə", "juə").replace("ʧəw", "ʧu").replace("ʤəw", "ʤu"))
    return " ".join(
        _AMERICAN_VOWELS[sound] + STRESSES[mark] if sound in _AMERICAN_VOWELS else CONSONANTS.get(sound, sound.upper())
        for mark, sound in re.findall("([ˈˌ]?)([^ˈˌ])", sounds)
    )


def _contexts(word: str, index: int) -> Iterator[str]:
    padded, at = f"^^^{word}$$$", index + 3
    return (
        f"{padded[at - before : at]}[{word[index]}]{padded[at + 1 : at + 1 + after]}" for before, after in _CONTEXTS
    )


class _WeakVowels:
    """misaki writes most weak vowels as one. Voices learned the CMU dictionary's two, which go by the spelling."""

    def __init__(self, dictionary: Mapping[str, str], scores: PairScores) -> None:
        self._scores, self._lead = scores, collections.Counter[str]()  # of IH0 over AH0
        for word, sounds in dictionary.items():
            for index, label in enumerate(align_letters(word, sounds, scores)):
                for context in _contexts(word, index) if label in _WEAK else ():
                    self._lead[context] += 1 if label == "IH0" else -1

    def __call__(self, word: str, sounds: str) -> str:
        labels = align_letters(word, sounds, self._scores)
        for index, label in enumerate(labels):
            if label == "AH0":
                leads = (lead for context in _contexts(word, index) if abs(lead := self._lead[context]) > 1)
                labels[index] = _WEAK[next(leads, 0) > 0]
        return " ".join(filter(None, labels)) or sounds


def american_entries(wheel: str, dictionary: Mapping[str, str], scores: PairScores) -> dict[str, Entry]:
    """Of words and names of three letters or more, in lower case, with weak vowels as the `dictionary` has them."""
    weak_vowels, found = _WeakVowels(dictionary, scores), {}
    for name in ("us_silver", "us_gold"):
        for word, sounds in sorted(entries(wheel, name).items()):  # a word in lower case comes last, and wins
            if re.fullmatch("[A-Za-z][a-z]{2,}", word):
                phonemes = weak_vowels(word.lower(), _american_arpabet(sounds))
                found[word.lower()] = Entry(phonemes, word[0].isupper(), name == "us_gold")
    return found
