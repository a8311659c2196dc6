"""Lists the dictionary's words whose British sounds the rules get wrong, by the British dictionary of misaki.

pip download --no-deps misaki==0.9.4
python -m tools.build.list_british_words misaki-0.9.4-py3-none-any.whl
"""

import gzip
import re
import sys
from collections.abc import Mapping

from tf_tts.text.endings import CLITICS, stems
from tf_tts.text.english.british import EXCEPTIONS, by_rule
from tf_tts.text.english.words import FUNCTION_WORDS, word_table
from tf_tts.text.homographs import readings
from tf_tts.text.lexicon import cmu_dictionary, corrections
from tools.build import misaki

_VOWELS = word_table(
    "ɑː: AA, a: AE, ʌ: AH, ə: AH, ᵊ: AH, ɔː: AO, W: AW, I: AY, ɛ: EH, ɜː: ER, A: EY, ɪ: IH, iː: IY, i: IY, ɒ: OH, "
    "Q: OW, Y: OY, ʊ: UH, uː: UW, u: UW, ɑ: AA, ɔ: AO, ɜ: ER"
)
# Function words keep the rules' forms, which are stressed as the American ones are, but for these.
_FUNCTION_WORDS = word_table(
    "of: OH1 V, from: F R OH1 M, what: W OH1 T, what's: W OH1 T S, been: B IY1 N, after: AA1 F T AH0, "
    "because: B IH0 K OH1 Z"
)


def arpabet(ipa: str) -> str:
    ipa = re.sub("(?<=[tdszʃʒθðkpbfv])([ln])(?![ˈˌ]?[aɑʌəᵊɔWIɛɜAɪiɒQYʊuj])", r"ə\1", ipa.replace("ɛː", "ɛə"))
    phonemes = []
    for mark, sound in re.findall("([ˈˌ]?)(.ː?)", ipa):
        vowel = _VOWELS.get(sound) or _VOWELS.get(sound[0])
        phonemes.append(vowel + misaki.STRESSES[mark] if vowel else misaki.CONSONANTS.get(sound[0], sound[0].upper()))
    return " ".join(phonemes)


def _outline(phonemes: str) -> str:
    """Without what two dictionaries of one accent differ in: weak vowels and lesser stresses."""
    return re.sub(r" ?\b(AH0|IH0|IY0|UH0)|[02]", "", phonemes).strip()


def _reference(word: str, american: Mapping[str, str], british: Mapping[str, str]) -> str | None:
    """From its own entry, or from that of a stem on which the American dictionary builds it too."""
    if word in british:
        return british[word]
    clitics = [(word.removesuffix(clitic), ending) for clitic, ending in CLITICS.items() if word.endswith(clitic)]
    for stem, with_ending in [*clitics, *stems(word)]:
        if stem in british and stem in american and _outline(with_ending(american[stem])) == _outline(american[word]):
            is_linked = re.search("re?$", stem) and word[len(stem) - stem.endswith("e") :].startswith(("ing", "er"))
            return with_ending(british[stem] + " R" * bool(is_linked)).replace("ER0", "AH0")
    return None


def main() -> None:
    entries = misaki.entries(sys.argv[1], "gb_gold") | {"z": "zˈɛd"}
    british: dict[str, str] = {}
    for word, entry in sorted(entries.items()):  # a word in lower case comes last, and wins over a name
        if len(word) > 1 and not word.isupper() or word == "z":
            british[word.lower()] = arpabet(entry)
    american, listed, compared = {**cmu_dictionary(), **corrections()}, dict(_FUNCTION_WORDS), 0
    for word in sorted(american.keys() - readings().keys() - FUNCTION_WORDS):
        if (wanted := _reference(word, american, british)) and "1" in wanted:
            compared += 1
            if _outline(wanted) != _outline(by_rule(word, american[word])):
                listed[word] = wanted
    lines = "".join(f"{word}\t{phonemes}\n" for word, phonemes in sorted(listed.items()))
    EXCEPTIONS.write_bytes(gzip.compress(lines.encode(), mtime=0))
    print(f"The rules miss {len(listed):,} of {compared:,} words.")


if __name__ == "__main__":
    main()
