"""What a voice needs to know about the phonetic alphabet's letters."""

import re
import unicodedata

from tf_tts.text.symbols import PHONEME_MARK

STRESS_MARKS = ("ˈ", "ˌ")

_ALIKE = """
    AA1:aɑɒä AE1:æ AH0:əɐɜɘ AH1:ʌɤ AO1:ɔ EH1:ɛ ER0:ɚɝ ER1:øœɵ EY1:e IH1:ɪɨᵻʏ IY1:iy OW1:o UH1:ʊɯ UW1:uʉ
    B:bβ D:dɖ DH:ð F:fɸ G:ɡgɣɟ HH:hɦxχçħ K:kcq L:lɫɭʎ M:mɱ N:nɲɳ NG:ŋ P:p R:rɾɹɻɽʀʁ S:s SH:ʃɕʂ T:tʈ TH:θ
    V:vʋ W:wɥ Y:jʝ Z:z ZH:ʒʑʐ
"""
# The symbol of an English voice that sounds most like each letter.
NEAREST_ENGLISH = {
    letter: PHONEME_MARK + phoneme
    for phoneme, letters in (group.split(":") for group in _ALIKE.split())
    for letter in letters
}
_PAIRS = {
    "aɪ": "AY", "aʊ": "AW", "ɔɪ": "OY", "eɪ": "EY", "oʊ": "OW", "əʊ": "OW", "ɜɹ": "ER", "ɜr": "ER", "əɹ": "ER",
    "ər": "ER", "tʃ": "CH", "ʧ": "CH", "dʒ": "JH", "ʤ": "JH", "ɜ": "ER", "ɾ": "D", "ʔ": "T", "ʍ": "W",
    "ɒ": "OH",
}  # fmt: skip
_STRESSES = {"ˈ": "1", "'": "1", "ˌ": "2"}


def to_arpabet(word: str) -> str:
    """The nearest English phonemes. A letter that is none is passed on, for the caller to refuse."""
    # Length, ties and other fine marks have no counterpart, and a syllabic consonant gets its vowel.
    plain = re.sub(r"(.)\u0329", r"ə\1", unicodedata.normalize("NFD", word)).replace("c\u0327", "ç")
    plain = re.sub(r"[\u0300-\u036fːˑ:.ʰʲʷ‿/\[\]-]", "", plain).replace("˞", "ɹ")
    phonemes, stress = [], "0" if re.search("[ˈ']", plain) else "1"
    for sound in re.findall(f"{'|'.join(_PAIRS)}|.", plain):
        name = _PAIRS.get(sound) or NEAREST_ENGLISH.get(sound, f" {sound}?")[1:].rstrip("01")
        if sound in _STRESSES:
            stress = _STRESSES[sound]
        elif name[0] not in "AEIOU":
            phonemes.append(name)
        elif sound[0] in "əɚ" and sound != "əʊ" and not re.search("[ˈ']", plain):  # never the one to guess as stressed
            phonemes.append(f"{name}0")
        else:
            phonemes.append(name + stress)
            stress = "0"
    return " ".join(phonemes)
