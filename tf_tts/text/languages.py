"""The languages that differ from the plain `Language`. Any other needs no entry."""

from collections.abc import Callable
from functools import lru_cache, partial

from tf_tts.text.english.language import BritishEnglish, English, NvidiaEnglish
from tf_tts.text.european.french import French
from tf_tts.text.european.german import German
from tf_tts.text.european.italian import Italian
from tf_tts.text.european.portuguese import Portuguese
from tf_tts.text.european.spanish import Spanish
from tf_tts.text.language import Language
from tf_tts.text.symbols import ENGLISH, MULTILINGUAL, without_region


def _in_latin(language: type[Language]) -> Callable[[str], Language]:
    """Emoji and all scripts but Latin and Greek are left out, as they are in English."""
    return partial(language, espeak_unread="[^\x00-\u03ff\u1e00-\u1eff\u2000-\u22ff]")


_with_point = partial(Language, decimal_mark=".")
_LANGUAGES: dict[str, Callable[[str], Language]] = {
    ENGLISH: partial(English, espeak_voice="en-us"),
    **dict.fromkeys(("en-gb", "en-uk"), BritishEnglish),
    "de": _in_latin(German),
    "es": _in_latin(Spanish),
    "fr": _in_latin(French),
    "it": _in_latin(Italian),
    "pt": _in_latin(Portuguese),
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
