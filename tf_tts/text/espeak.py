"""Phonemes for many languages, from espeak-ng. It and its wrapper are GPL, so they are an extra."""

import functools
import logging
import re
import threading
from typing import Any

from tf_tts.dependencies import import_extra
from tf_tts.errors import UserError
from tf_tts.text.languages import language_for
from tf_tts.text.symbols import PUNCTUATION

_QUIET = logging.getLogger(f"{__name__}.wrapper")
_QUIET.setLevel(logging.ERROR)  # it warns whenever espeak joins two words
_ONE_AT_A_TIME = threading.Lock()  # espeak-ng keeps its state in globals
_HAN = re.compile("([\u3005-\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffff])")


@functools.cache
def _backend(language: str) -> Any:
    backend = import_extra("phonemizer.backend", "espeak", "--text.units=espeak").EspeakBackend
    if not backend.is_available():
        raise UserError("--text.units=espeak needs the espeak-ng program. Install it, as by: apt install espeak-ng")
    code = language.lower().replace("_", "-")
    known = backend.supported_languages()
    name = next((name for name in (code, f"{code}-{code}", f"{code}-us", code.split("-")[0]) if name in known), None)
    if name is None:
        raise UserError(
            f"espeak-ng has no --language={language}. See `espeak-ng --voices`, or use --text.units=letters."
        )
    marks = "".join(mark for mark in PUNCTUATION if mark not in " '-")
    return backend(
        name, marks, preserve_punctuation=True, with_stress=True, language_switch="remove-flags", logger=_QUIET
    )


def unread_characters(text: str, language: str) -> list[str]:
    """Outside Chinese, espeak-ng says "Chinese letter" for each Han character, such as Japanese kanji."""
    return [] if language_for(language).espeak_reads_han else _HAN.findall(text)


def to_ipa(text: str, language: str) -> str:
    """Keeps the punctuation and any `unread_characters`, and reads numbers in the language."""
    if unread_characters(text, language):
        parts = filter(str.strip, _HAN.split(text))
        return " ".join(part if _HAN.match(part) else to_ipa(part, language) for part in parts)
    with _ONE_AT_A_TIME:
        ipa = " ".join(_backend(language).phonemize([re.sub(r"\?+", "?", text)], strip=True)).strip()
    for written, meant in language_for(language).espeak_fixes:
        ipa = ipa.replace(written, meant)
    return ipa
