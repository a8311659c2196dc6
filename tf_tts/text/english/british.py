"""British pronunciations, from American ones: by rule, or from a list of the words that the rules get wrong.

`tools/build/list_british_words.py` makes the list.
"""

import functools
import re
from collections.abc import Mapping
from pathlib import Path

from tf_tts.text.lexicon import parse_lexicon

EXCEPTIONS = Path(__file__).parents[1] / "data" / "british.tsv.gz"
_NO_VOWEL = r"(?! [AEIOU])"
# In order. Each pattern sees phonemes with a space before each.
_SOUND_CHANGES = (
    (r" ER0(?= [AEIOU])", " AH0 R"),
    (r" (ER[12])(?= [AEIOU])", r" \1 R"),
    (r" ER0", " AH0"),
    (r" IY([12]) R\b", r" IH\1 AH0 R"),
    (r" UW([12]) R\b", r" UH\1 AH0 R"),
    (r" EY([12]) R\b", r" EH\1 AH0 R"),
    (r" (UH[12]) R\b", r" \1 AH0 R"),
    (rf" ((?:IH|IY|EH|EY|AY|AW|OY)\d) R\b{_NO_VOWEL}", r" \1 AH0"),
    (rf" OW(\d) R\b{_NO_VOWEL}", r" AO\1"),
    (rf"(?<=\d) R\b{_NO_VOWEL}", ""),
    (r" EH2 R IY0( Z)?$", r" AH0 R IY0\1"),  # "secretary"
)


@functools.cache
def exceptions() -> Mapping[str, str]:
    return parse_lexicon.__wrapped__(EXCEPTIONS.read_bytes())  # or it would push the dictionary out of the cache


def by_rule(word: str, american: str) -> str:
    """Rounds the vowel of "lot", keeps the /j/ of "new", and says /r/ only before a vowel."""
    phonemes = american.split()
    vowels = [index for index, phoneme in enumerate(phonemes) if phoneme[-1].isdigit()]
    spellings = re.findall(r"(?:w|qu)?[aeiouy]+w?l{0,2}", word)
    for number, index in enumerate(vowels):
        is_paired = len(spellings) - word.endswith(("e", "es", "ed")) <= len(vowels) <= len(spellings)
        before, after = phonemes[index - 1] if index else "", " ".join(phonemes[index + 1 : index + 3])
        phonemes[index] = _vowel(phonemes[index], spellings[number] if is_paired else word, before, after)
    sounds = " " + " ".join(phonemes)
    for pattern, replacement in _SOUND_CHANGES:
        sounds = re.sub(pattern, replacement, sounds)
    return sounds[1:]


def _vowel(phoneme: str, spelling: str, before: str, after: str) -> str:
    name, stress = phoneme[:-1], phoneme[-1]
    if name in ("UW", "UH") and before in ("T", "D", "N") and re.search("ew|(?<!o)u", spelling):
        return f"Y {phoneme}"
    if name not in ("AA", "AO") or re.match(rf"R\b{_NO_VOWEL}", after):
        return phoneme
    if re.search("a[uwl]|oa|ou", spelling) and not re.search("qual", spelling):
        return f"AO{stress}" if name == "AO" or "al" not in spelling or "all" in spelling else phoneme
    is_short = name == "AA" or not after.startswith("R")
    return f"OH{stress}" if after and is_short and re.search("o|wa|qua", spelling) else phoneme
