"""From espeak-ng's English to the ARPAbet of our dictionary."""

import itertools
from collections.abc import Iterator

from tf_tts.text.articulation import LETTERS
from tf_tts.text.english.words import word_table
from tf_tts.text.ipa import NEAREST_ENGLISH
from tf_tts.text.nearest_sounds import nearest_sounds

# A vowel has the stress of the mark before it. Without one it has the digit here, or else 0.
# Any two letters that are neighbours in an entry are always read as one sound, so each such run needs an entry too.
_SHARED = word_table(
    "aɪ: AY2, aʊ: AW2, ɔɪ: OY2, eɪ: EY2, oʊ: OW, əʊ: OW, ɜ: ER, ɚɹ: ER, ɒ: OH2, ɑ: AA2, ʌ: AH2, ɐ: AH, ᵻ: IH, o: AO, "
    "a: AE, u: UW, tʃ: CH, dʒ: JH, ɹɹ: R, ɾ: T, ʔ: T, n̩: AH0 N, l̩: AH0 L, m̩: AH0 M, ɬ: L, x: K, ʍ: W, ʧ: CH, ʤ: JH, "
    "ʦ: T S, ʣ: D Z"
)
_AMERICAN = _SHARED | word_table("ɜɹ: ER, əɹ: ER, iə: IY AH0, iəɹ: IH R")
_BRITISH = _SHARED | word_table("eə: EH AH0, iə: IH AH0, iəʊ: IY OW0")
_STRESSES = {"ˈ": "1", "ˌ": "2"}


def sounds(breaks: str, *, british: bool) -> Iterator[tuple[str, list[str]]]:
    """Each sound, alone and after each stress mark, with its phonemes. `breaks` end a word. Length marks are gone."""
    nearest = {letter: symbol[1:].rstrip("012") for letter, symbol in NEAREST_ENGLISH.items()}
    nearest |= {
        rare: nearest[like]
        for rare, like in nearest_sounds(list(nearest)).items()
        if like in nearest and rare in LETTERS
    }
    table = nearest | (_BRITISH if british else _AMERICAN)
    for (written, phonemes), mark in itertools.product(table.items(), ("", *_STRESSES)):
        first, *rest = phonemes.split()
        if first[0] in "AEIOU":
            yield mark + written, (said := [first[:2] + _STRESSES.get(mark, first[2:] or "0"), *rest])
            for end in breaks if british and written.endswith("ɪ") else "":  # the last vowel of "happy"
                yield mark + written + end, [*(["IY0"] if said == ["IH0"] else said), end]
        elif not mark:
            yield written, [first, *rest]
