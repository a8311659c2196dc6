"""Saying a sound that a voice never heard as the nearest one that it knows."""

import unicodedata
from collections.abc import Sequence

import numpy as np

from tf_tts.text import articulation
from tf_tts.text.english.words import word_table
from tf_tts.text.ipa import NEAREST_ENGLISH

# Letters that colour or lengthen their neighbour, and the sound that each is most like. Some have none.
_MODIFIERS = {"ʲ": "j", "ʷ": "w", "ʰ": "h", "ʱ": "h", "˞": "ɹ", "ⁿ": "n", "ᵐ": "m", "ᵑ": "ŋ", "\u0303": "ŋ"}
# Those that sound otherwise than their places in the chart suggest.
_BY_EAR = word_table("ɛ: e, ɔ: o, χ: x, ŋ: n, ɲ: n, ɳ: n, ɭ: l, ʟ: l, ʀ: ʁ, ʁ: r, ʙ: b, ʣ: dz, ʤ: dʒ, ʦ: ts, ʧ: tʃ")
_SILENT = "ˈˌːˑˠˤʼᵝ" + "".join(map(chr, range(0x300, 0x370)))
_SAME_IN_ENGLISH, _VOWEL_WEIGHT, _MANNER_WEIGHT = 2.5, 3.0, 1.5  # what each counts for, beside one feature


def nearest_sounds(symbols: Sequence[str]) -> dict[str, str]:
    """For each letter of the IPA that is not among these symbols."""
    known = [each for each in symbols if each in articulation.LETTERS]
    if not known:
        return {}
    wanted = sorted(articulation.LETTERS - set(known))
    weights = np.ones(articulation.FEATURES)
    weights[articulation.VOWEL], weights[articulation.MANNERS] = _VOWEL_WEIGHT, _MANNER_WEIGHT
    distances = np.abs(articulation.features(wanted)[:, None] - articulation.features(known)) @ weights
    distances -= _SAME_IN_ENGLISH * np.array(
        [[NEAREST_ENGLISH.get(new, "") == NEAREST_ENGLISH.get(old) for old in known] for new in wanted]
    ).reshape(distances.shape)
    forms = dict(zip(wanted, (known[index] for index in distances.argmin(axis=1)), strict=True))
    forms |= {letter: sounds for letter, sounds in _BY_EAR.items() if letter in forms and set(sounds) <= set(known)}
    forms |= dict.fromkeys(_SILENT, "") | {mark: forms.get(sound, sound) for mark, sound in _MODIFIERS.items()}
    for letter in "ãẽĩõũäëïöüáéíóúàèìòù":  # which espeak-ng writes as one character in some languages
        plain = unicodedata.normalize("NFD", letter)[0]
        forms.setdefault(letter, forms.get(plain, plain))
    return {letter: form for letter, form in forms.items() if letter not in symbols}
