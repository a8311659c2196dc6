"""Respelling by syllables, as in "her-MY-oh-nee": the sounds of one, and the way to write a word's sounds so."""

import re
from collections.abc import Sequence

from tf_tts.text.english.words import word_table

# The key is close to that of Wikipedia and of news agencies. `docs/pronunciation.md` has it.
_VOWELS = word_table(
    "air: EH R, eer: IH R, oor: UH R, ire: AY ER, arr: AE R, err: EH R, irr: IH R, ahr: AA R, ehr: EH R, uhr: ER, "
    "ar: AA R, or: AO R, er: ER, ir: ER, ur: ER, urr: ER, ər: ER, eye: AY, igh: AY, ah: AA, aa: AA, aw: AO, au: AO, "
    "ay: EY, ai: EY, ey: EY, ei: EY, ee: IY, ea: IY, eh: EH, ew: Y UW, ih: IH, ie: AY, ye: AY, uy: AY, oh: OW, oa: OW, "
    "oe: OW, oo: UW, ue: UW, ow: AW, ou: AW, oy: OY, oi: OY, uh: AH, uu: UH, a: AE, e: EH, i: IH, o: OH, u: AH, y: AY, "
    "ə: AH"
)
_AT_END = word_table("a: AA, i: IY, o: OW, u: UW")
_BEFORE_SILENT_E = word_table("a: EY, e: IY, i: AY, o: OW, u: UW, y: AY")
_CONSONANTS = word_table(
    "tch: CH, dge: JH, ch: CH, ck: K, dh: DH, dg: JH, gh: G, kh: K, ng: NG, nk: NG K, ph: F, qu: K W, sh: SH, th: TH, "
    "wh: W, zh: ZH, c: K, h: HH, j: JH, q: K, x: K S"
)
_VOWEL = "|".join(sorted(_VOWELS, key=len, reverse=True))
_SYLLABLE = re.compile(rf"((?:qu|[^aeiouyə]){{0,6}}(?:y(?=[aeiouyə])(?!e$))?)({_VOWEL})([^aeiouyə]*)(e?)")
_WRITTEN = word_table(
    "AA: ah, AE: a, AH: uh, AO: aw, AW: ow, AY: y, EH: eh, ER: ur, EY: ay, IH: ih, IY: ee, OH: o, OW: oh, OY: oy, "
    "UH: uu, UW: oo, HH: h, JH: j"
)
_WRITTEN_BEFORE_R = word_table("AA: a, AO: o, EH: ai, IH: ee, UH: oo")
_ONSET = re.compile(r"(?:S? ?[PTK] [RW]|S? ?[PK] L|[BDGF] R|[BGF] L|(?:TH|SH) R|S [PTKMNLW]|[BPKFVGM] Y|(?!NG)\w+|)")


def syllable_sounds(written: str, stress: str) -> str:
    """Of one syllable in lower case; nothing if the key does not cover it."""
    if not (parts := _SYLLABLE.fullmatch(written)):
        return ""
    onset, vowel, coda, silent = parts.groups()
    if silent and vowel in ("ar", "er", "ir", "ur") and not coda:
        sounds = {"ar": "EH R", "er": "IH R", "ir": "AY ER", "ur": "UH R"}[vowel]
    elif silent and vowel in _BEFORE_SILENT_E and len(coda) == 1:
        sounds = _BEFORE_SILENT_E[vowel]
    elif not coda and vowel in ("a", "e") and stress == "0":
        sounds = "AH"
    elif not coda and not onset and vowel in ("a", "e", "i"):
        sounds = _BEFORE_SILENT_E[vowel]  # a letter's name
    else:
        sounds = _VOWELS[vowel] if coda else _AT_END.get(vowel, _VOWELS[vowel])
    stresses = iter([stress, "0"])
    nucleus = [sound + next(stresses) if sound[0] in "AEIOU" else sound for sound in sounds.split()]
    onset = re.sub("c$", "s", onset) if vowel[0] in "eiy" else onset
    coda = re.sub("c$", "s", re.sub("(?<!d)g$", "j", coda)) if silent else coda
    return " ".join([*_consonant_sounds(onset), *nucleus, *_consonant_sounds(coda)])


def _consonant_sounds(letters: str) -> list[str]:
    found = re.findall(f"{'|'.join(_CONSONANTS)}|.", re.sub(r"(.)\1", r"\1", letters))
    return " ".join(_CONSONANTS.get(each, each.upper()) for each in found).split()


def respell(arpabet: str) -> str:
    """The syllable with the main stress is in capitals, and one with a lesser stress starts with a capital."""
    sounds = arpabet.split()
    vowels = [index for index, sound in enumerate(sounds) if sound[-1].isdigit()]
    starts = [0]
    for vowel, following in zip(vowels, vowels[1:], strict=False):
        # A short vowel is easier to read with a consonant after it.
        is_short = re.match("AE|OH|[EI]H[12]", sounds[vowel]) and sounds[vowel + 1] not in ("HH", "W", "Y")
        first = min(vowel + 1 + bool(is_short), following)
        starts.append(
            next(at for at in range(first, following + 1) if _ONSET.fullmatch(" ".join(sounds[at:following])))
        )
    ends = [*starts[1:], len(sounds)]
    return "-".join(
        _written(sounds[start:vowel], sounds[vowel], sounds[vowel + 1 : end])
        for start, vowel, end in zip(starts, vowels, ends, strict=False)
    )


def _written(onset: Sequence[str], vowel: str, coda: Sequence[str]) -> str:
    name, stress = vowel[:-1], vowel[-1]
    before, after = ("".join(_WRITTEN.get(each, each.lower()) for each in part) for part in (onset, coda))
    letters = _WRITTEN[name]
    if after.startswith("r"):
        letters = _WRITTEN_BEFORE_R.get(name, letters)
        after = "r" * (name == "AE") + after
    elif after and name in ("EH", "IH", "AH") and (name != "AH" or stress != "0"):
        letters = letters[0]
    elif name == "AY" and (not before or before.endswith("y")):
        letters = "eye"
    elif name == "AY" and stress == "0":
        letters = "igh"
    before += "h" * (before.endswith("g") and letters[0] in "eiy")  # or it might be read as in "gem"
    written = before + letters + re.sub("^s$", "ss", after).replace("ngk", "nk")
    return written.upper() if stress == "1" else written.capitalize() if stress == "2" else written
