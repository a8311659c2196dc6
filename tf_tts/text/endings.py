"""How English endings and prefixes sound on a stem."""

from collections.abc import Callable, Iterator

_SIBILANTS, _VOICELESS = ("S", "Z", "SH", "ZH", "CH", "JH"), ("P", "T", "K", "F", "TH", "S", "SH", "CH")


def with_s(sounds: str) -> str:
    last = sounds.split()[-1]
    return f"{sounds} {'IH0 Z' if last in _SIBILANTS else 'S' if last in _VOICELESS else 'Z'}"


def with_ed(sounds: str) -> str:
    last = sounds.split()[-1]
    return f"{sounds} {'IH0 D' if last in ('T', 'D') else 'T' if last in _VOICELESS else 'D'}"


def _adding(ending: str) -> Callable[[str], str]:
    """A sound that ends the stem and starts the ending is said once."""
    first, *rest = ending.split()
    return lambda sounds: " ".join([sounds, *([] if sounds.split()[-1] == first else [first]), *rest])


def _clitic(after_vowel: str) -> Callable[[str], str]:
    return lambda sounds: f"{sounds} {'' if sounds[-1].isdigit() else 'AH0 '}{after_vowel}"


CLITICS = {"'s": with_s, "'d": _clitic("D"), "'ll": _clitic("L"), "'ve": _clitic("V"), "'re": _adding("ER0")}
# Only endings that leave the stem's stress where it is.
_ENDINGS = {"s": with_s, "es": with_s, "ed": with_ed} | {
    letters: _adding(sounds)
    for letters, sounds in {
        "ing": "IH0 NG", "er": "ER0", "est": "AH0 S T", "ly": "L IY0", "ness": "N AH0 S", "less": "L AH0 S",
        "ful": "F AH0 L", "ment": "M AH0 N T", "able": "AH0 B AH0 L", "ish": "IH0 SH", "ism": "IH2 Z AH0 M",
        "ist": "IH0 S T", "ize": "AY2 Z", "ise": "AY2 Z", "ship": "SH IH2 P", "hood": "HH UH2 D", "like": "L AY2 K",
        "wise": "W AY2 Z",
    }.items()
}  # fmt: skip
PREFIXES = {
    "un": "AH0 N", "re": "R IY0", "non": "N AA2 N", "pre": "P R IY0", "mis": "M IH0 S", "dis": "D IH0 S",
    "de": "D IY0", "anti": "AE2 N T IY0", "sub": "S AH2 B", "over": "OW2 V ER0", "under": "AH2 N D ER0",
    "multi": "M AH2 L T IY0", "semi": "S EH2 M IY0", "inter": "IH2 N T ER0", "super": "S UW2 P ER0",
    "micro": "M AY2 K R OW0", "hyper": "HH AY2 P ER0", "bio": "B AY2 OW0", "neuro": "N UH2 R OW0",
}  # fmt: skip


def without_clitic(word: str) -> str:
    stem, apostrophe, clitic = word.rpartition("'")
    return stem if stem and apostrophe + clitic in CLITICS else word


def stems(word: str) -> Iterator[tuple[str, Callable[[str], str]]]:
    """Each stem that the word might have, likeliest first, with what its ending does to the stem's sounds."""
    for letters, sound in _ENDINGS.items():
        stem = word.removesuffix(letters)
        if stem == word or len(stem) < 3 or (letters == "s" and stem.endswith("s")):
            continue
        spellings = [stem]
        if letters == "es" and not stem.endswith(("s", "x", "z", "ch", "sh", "o")):
            spellings = []
        elif letters[0] in "aei":  # "hoped" is not from "hop", and "hopped" is
            is_short = stem[-1] not in "aeiouwxy" and stem[-2] in "aeiou" and stem[-3] not in "aeiou"
            spellings = [f"{stem}e", stem] if is_short else [stem, f"{stem}e"]
            spellings += [stem[:-1]] if stem[-1] == stem[-2] else []
        if stem.endswith("i") and letters != "s":
            spellings.insert(0, f"{stem[:-1]}y")
        yield from ((spelling, sound) for spelling in spellings)
