"""How each sound is made, as numbers. ARPAbet and IPA share them, so what a model learns of one serves the other."""

from collections.abc import Sequence

import numpy as np

from tf_tts.text.english.words import word_table
from tf_tts.text.symbols import PHONEME_MARK

# From close to open, and from front to back. Of a pair, the second is rounded.
_VOWELS = ("iy ɨʉ ɯu", "ɪʏ ᵻᵿ _ʊ", "eø ɘɵ ɤo", "__ ə_ __", "ɛœ ɜɞ ʌɔ", "æ_ ɐ_ __", "aɶ ä_ ɑɒ")
# By manner, and from the lips to the glottis. Of a pair, the second is voiced.
_CONSONANTS = (
    "pb __ __ td __ ʈɖ cɟ kɡ qɢ ʔ_",
    "_m _ɱ __ _n __ _ɳ _ɲ _ŋ _ɴ __",
    "ɸβ fv θð sz ʃʒ ʂʐ çʝ xɣ χʁ hɦ",
    "_ʙ _ⱱ __ _r __ _ɽ __ __ _ʀ __",
    "ʍw _ʋ __ _ɹ __ _ɻ _j _ɰ __ __",
    "__ __ __ ɬl __ _ɭ _ʎ _ʟ __ __",
)
_SONORANT_MANNERS, _PLACES = (1, 3, 4, 5), 10
_SPELLINGS = word_table(
    "AA: ɑ, AE: æ, AH: ʌ, AH0: ə, AO: ɔ, AW: aʊ, AY: aɪ, EH: ɛ, ER: ɜɹ, ER0: əɹ, EY: eɪ, IH: ɪ, IY: i, OH: ɒ, OW: oʊ, "
    "OY: ɔɪ, UH: ʊ, UW: u, CH: tʃ, DH: ð, G: ɡ, HH: h, JH: dʒ, NG: ŋ, R: ɹ, SH: ʃ, TH: θ, Y: j, ZH: ʒ, "
    "g: ɡ, ɚ: əɹ, ɝ: ɜɹ, ɾ: r, ɫ: l, ɕ: ʃç, ʑ: ʒʝ, ɥ: jw, ħ: h, ʕ: ɦ, ʧ: tʃ, ʤ: dʒ, ʦ: ts, ʣ: dz"
)
VOWEL, SONORANT, _VOICED, _HEIGHT, _BACKNESS, _ROUNDED, _MANNER = range(7)
_PLACE = _MANNER + len(_CONSONANTS)
_SIZE = _PLACE + _PLACES
MANNERS = slice(_MANNER, _PLACE)
STRESSED = 2 * _SIZE
FEATURES = STRESSED + 2


def _letters() -> dict[str, np.ndarray]:
    table = {}
    for is_vowel, rows in ((True, _VOWELS), (False, _CONSONANTS)):
        for row, pairs in enumerate(rows):
            for column, pair in enumerate(pairs.split()):
                for second, letter in enumerate(pair):
                    table[letter] = own = np.zeros(_SIZE, np.float32)
                    if is_vowel:
                        own[:_MANNER] = 1, 1, 1, 1 - row / 3, column - 1, second
                    else:
                        own[[SONORANT, _VOICED, _MANNER + row]] = second and row in _SONORANT_MANNERS, second, 1
                        own[_PLACE:] = np.maximum(1 - np.abs(np.arange(_PLACES) - column) / 2, 0)  # neighbours share
    del table["_"]
    return table


_TABLE = _letters()
LETTERS = frozenset(letter for letter in (*_TABLE, *_SPELLINGS) if len(letter) == 1 and not letter.isupper())


def features(symbols: Sequence[str]) -> np.ndarray:
    """[symbols, FEATURES]: how each starts, how it changes by its end, and its stress. Marks have zeros."""
    table = np.zeros((len(symbols), FEATURES), np.float32)
    for row, symbol in zip(table, symbols, strict=True):
        name = symbol.removeprefix(PHONEME_MARK)
        ipa = _SPELLINGS.get(name) or _SPELLINGS.get(name.rstrip("012")) or name.lower()
        if ipa and set(ipa) <= _TABLE.keys():
            first, last = _TABLE[ipa[0]], _TABLE[ipa[-1]]
            row[:] = *first, *(last - first), name.endswith("1"), name.endswith("2")
    return table
