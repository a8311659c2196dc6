"""The languages that differ from the plain `Language`. Any other needs no entry."""

from collections.abc import Callable
from functools import lru_cache, partial

from tf_tts.text.english.language import BritishEnglish, English, NvidiaEnglish
from tf_tts.text.language import Language
from tf_tts.text.symbols import ENGLISH, without_region

_with_point = partial(Language, decimal_mark=".")
_LANGUAGES: dict[str, Callable[[str], Language]] = {
    ENGLISH: English,
    **dict.fromkeys(("en-gb", "en-uk"), BritishEnglish),
    # espeak-ng 1.51 has no letters for the vowel of "durch".
    "de": partial(Language, espeak_fixes=(("??", "ʊɾ"),)),
    "fil": partial(Language, word_list="tl"),
    "ja": partial(_with_point, han_refusal="cannot read kanji, such as {}; write the transcripts in kana"),
    "ms": partial(_with_point, word_list="id"),
    **dict.fromkeys(("nb", "nn"), partial(Language, word_list="no")),
    **dict.fromkeys(("cmn", "hak", "yue"), partial(Language, espeak_reads_han=True)),
    **dict.fromkeys(("am", "ar", "he", "hi", "km", "ko", "my", "ne", "sw", "ta", "th", "zh"), _with_point),
}
_STYLES = {(ENGLISH, "nvidia"): NvidiaEnglish}


@lru_cache(64)
def language_for(tag: str, style: str = "native") -> Language:
    code, regional = without_region(tag), "-".join(tag.lower().replace("_", "-").split("-")[:2])
    return (_STYLES.get((code, style)) or _LANGUAGES.get(regional) or _LANGUAGES.get(code, Language))(tag)
