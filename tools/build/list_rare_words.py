"""Lists the words of misaki's checked American dictionary that the CMU dictionary lacks.

pip download --no-deps misaki==0.9.4
python -m tools.build.list_rare_words misaki-0.9.4-py3-none-any.whl
"""

import gzip
import re
import sys

from tf_tts.text.lexicon import cmu_dictionary, corrections
from tf_tts.text.rare_words import RARE_WORDS, packed
from tf_tts.text.symbols import PHONEMES
from tf_tts.text.unknown_words import inflected
from tools.build import misaki
from tools.build.letter_labels import pair_scores


def _roughly(sounds: str) -> str:
    """Without what the two dictionaries write differently by habit."""
    return re.sub("[02]", "", sounds.replace("IH0", "AH0"))


def main() -> None:
    common, listed = {**cmu_dictionary(), **corrections()}, dict[str, str]()
    entries = misaki.american_entries(sys.argv[1], cmu_dictionary(), pair_scores(cmu_dictionary()))
    for word in sorted(entries.keys() - common.keys(), key=lambda word: (len(word), word)):  # stems come first
        sounds = entries[word].phonemes
        by_rule = inflected(word, lambda stem: common.get(stem) or listed.get(stem))
        is_usable = entries[word].is_checked and "1" in sounds and set(sounds.split()) <= set(PHONEMES)
        if is_usable and _roughly(by_rule) != _roughly(sounds):
            listed[word] = sounds
    RARE_WORDS.write_bytes(gzip.compress(packed(listed), mtime=0))
    print(f"Wrote {RARE_WORDS}: {len(listed):,} words, {RARE_WORDS.stat().st_size:,} bytes.")


if __name__ == "__main__":
    main()
