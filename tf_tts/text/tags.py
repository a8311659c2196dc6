"""Language tags, such as "pt-BR", as documents, flags and clients write them."""

import re

from tf_tts.text.english.words import word_table
from tf_tts.text.symbols import without_region

_TAG = re.compile(r"[A-Za-z]{2,3}(?:[-_][A-Za-z0-9]{1,8}){0,4}")
_NO_LANGUAGE = ("und", "mul", "mis", "zxx")  # undetermined, several, uncoded, and no language
# Libraries' catalogues have ISO 639-2's codes.
_LONG_CODES = word_table("eng: en, spa: es, fra: fr, fre: fr, ita: it, por: pt, deu: de, ger: de, nld: nl, dut: nl")


def canonical(tag: str) -> str:
    code, *rest = re.split("[-_]", tag)
    return "-".join([_LONG_CODES.get(code.lower(), code.lower()), *(x.upper() if len(x) == 2 else x for x in rest)])


def stated_language(written: str) -> str:
    """Its canonical tag, or nothing if it names no language."""
    tag = written.strip()
    return canonical(tag) if _TAG.fullmatch(tag) and without_region(tag) not in _NO_LANGUAGE else ""


def closeness(wanted: str, language: str) -> int:
    """0 for another language, 1 for the same one, and 2 if a region is wanted and that is the same too."""
    wanted, language = canonical(wanted), canonical(language)
    return (without_region(wanted) == without_region(language)) + ("-" in wanted and wanted == language)
