"""What a voice needs to know about the phonetic alphabet's letters."""

import re
import unicodedata

from tf_tts.text.symbols import ARPABET, PHONEME_MARK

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
_VOWEL = "[aɑɒæəɐɜɘʌɤɔɛɚɝøœɵeɪɨᵻʏioʊɯuʉ]"
# How English dictionaries use the alphabet, in order.
_HABITS = (
    (r"(.)\u0329|ᵊ([lmn])", r"ə\1\2"),  # a syllabic consonant gets its vowel
    (rf"(?<=[tdszʃʒθðkpbfvɡg])([ln])(?![.ˈˌ]?(?:{_VOWEL}|[jyw]))", r"ə\1"),  # also where it has no mark
    (r"e(?=[^ɪiːˑ:.ˈˌ/\]\u0300-\u036f])", "ɛ"),  # the British way to write the vowel of "bed"
    (rf"y(?={_VOWEL})", "j"),
    (r"(?<=[ɛʊ])ə(?=[rɹ])|(?<=[^aeɔ]ɪ)ə(?=[rɹ])|(?<=^ɪ)ə(?=[rɹ])", ""),  # "hair" is one syllable
)
# X-SAMPA writes each of the alphabet's letters in ASCII. The other lower-case ones stand for themselves.
_X_SAMPA = dict(
    zip(
        [*r"_= r\` r\ @` 3` h\ j\ s\ z\ I\ ".split(), *'ABCDEGHIJLMNOQRSTUVWXYZ@{}12345689?"%='],
        "\u0329ɻɹɚɝɦʝɕʑᵻɑβçðɛɣɥɪɲʎɯŋɔɒʁʃθʊʌʍχʏʒəæʉɨøɜɾɫɐɵœʔˈˌ\u0329",
        strict=True,
    )
)
_X_SAMPA_SIGN = "|".join([*map(re.escape, _X_SAMPA), r"_[hwj]|[_~`]"])  # those at the end have no counterpart


def to_arpabet(word: str) -> str:
    """The nearest English phonemes. A letter that is none is passed on, for the caller to refuse."""
    plain = unicodedata.normalize("NFD", word).replace("c\u0327", "ç").replace("’", "'").replace("ε", "ɛ")
    for pattern, replacement in _HABITS:
        plain = re.sub(pattern, replacement, plain)
    # Length, ties and other fine marks have no counterpart.
    plain = re.sub(r"[\u0300-\u036fːˑ:.ʰʲʷᵊ‿/\[\]()-]", "", plain).replace("˞", "ɹ").replace("ʳ", "ɹ")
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


def is_known_alphabet(alphabet: str) -> bool:
    return bool(re.search("^ipa$|sampa|arpa|cmu", alphabet.lower()))


def arpabet_words(written: str, alphabet: str) -> list[str]:
    """Each word's phonemes, from a known alphabet as SSML and PLS name it. None at all if it is not in that one."""
    if "sampa" in alphabet.lower():
        written, alphabet = re.sub(_X_SAMPA_SIGN, lambda sign: _X_SAMPA.get(sign[0], ""), written), "ipa"
    if alphabet.lower() == "ipa":
        words = [to_arpabet(word) for word in written.strip("/[] ").split()]
    else:
        words = [" ".join(written.upper().strip("{}").split())]
    return words if all(re.fullmatch(ARPABET, f"{{{word}}}") for word in words) else []
