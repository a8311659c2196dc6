"""The languages that differ from the plain `Language`. Any other needs no entry."""

import pkgutil
from collections.abc import Callable
from functools import lru_cache, partial

from tf_tts.text.english.language import BritishEnglish, English, NvidiaEnglish
from tf_tts.text.language import Language
from tf_tts.text.symbols import ENGLISH, MULTILINGUAL, without_region


def _european(name: str, tag: str) -> Language:
    """Imported only now, to spare English's start. As in English, emoji and most other scripts are left out."""
    language = pkgutil.resolve_name(f"tf_tts.text.european.{name.lower()}:{name}")
    return language(tag, espeak_unread="[^\x00-\u03ff\u1e00-\u1eff\u2000-\u22ff]")


_with_point = partial(Language, decimal_mark=".")
_LANGUAGES: dict[str, Callable[[str], Language]] = {
    ENGLISH: partial(English, espeak_voice="en-us"),
    **dict.fromkeys(("en-gb", "en-uk"), BritishEnglish),
    "de": partial(_european, "German"),
    "es": partial(_european, "Spanish"),
    "fr": partial(_european, "French"),
    "it": partial(_european, "Italian"),
    "pt": partial(_european, "Portuguese"),
    MULTILINGUAL: partial(Language, written_in_ipa=True),
    "fil": partial(Language, word_list="tl"),
    "ja": partial(_with_point, han_refusal="cannot read kanji, such as {}; write the transcripts in kana"),
    "ms": partial(_with_point, word_list="id"),
    **dict.fromkeys(("nb", "nn"), partial(Language, word_list="no")),
    **dict.fromkeys(("cmn", "hak", "yue"), partial(Language, espeak_unread="")),
    **dict.fromkeys(("am", "ar", "he", "hi", "km", "ko", "my", "ne", "sw", "ta", "th", "zh"), _with_point),
}
_STYLES = {(ENGLISH, "nvidia"): NvidiaEnglish}


@lru_cache(64)
def language_for(tag: str, style: str = "native") -> Language:
    code, regional = without_region(tag), "-".join(tag.lower().replace("_", "-").split("-")[:2])
    return (_STYLES.get((code, style)) or _LANGUAGES.get(regional) or _LANGUAGES.get(code, Language))(tag)
