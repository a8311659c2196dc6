"""Numbers in languages other than English, by num2words. It is under the LGPL, so it is an extra."""

import functools
import importlib
import re
from collections.abc import Callable

from tf_tts.dependencies import import_extra, is_installed
from tf_tts.errors import UserError
from tf_tts.text.normalize import Normalizer, spoken_text
from tf_tts.text.spans import Candidate, Reading, ReadingOptions, rule
from tf_tts.text.symbols import is_english

_DECIMAL_POINT = ("am", "ar", "bn", "he", "hi", "ja", "kn", "ko", "te", "th", "zh")  # the others write a comma
_MAX_DIGITS = 12


@functools.cache
def _library_name(language: str) -> str | None:
    known = import_extra("num2words", "numbers", f"Reading digits for --language={language}").CONVERTER_CLASSES
    code, *region = re.split("[-_]", language.lower())
    return next((name for name in ("_".join([code, *map(str.upper, region)]), code) if name in known), None)


@functools.cache
def can_spell(language: str) -> bool:
    return not is_english(language) and is_installed("num2words") and _library_name(language) is not None


def _speller(language: str) -> Callable[[float], str]:
    if not (name := _library_name(language)):
        raise UserError(
            f"Digits cannot be spelled for --language={language}. Write them as words, or train with "
            "--text.units=espeak."
        )
    return functools.partial(importlib.import_module("num2words").num2words, lang=name)


@rule(
    r"(?P<minus>(?<!\S)[-−])?(?:(?<!\d[.,])(?P<grouped>[1-9]\d{0,2}(?P<mark>[., '’])\d{3}(?:(?P=mark)\d{3}){0,3})(?!\d)|(?P<plain>\d+))"
    r"(?:(?P<point>[.,])(?P<fraction>\d{1,12})(?!\d|[.,]\d))?"
)
def numbers(found: Candidate) -> Reading:
    language = found.options.language
    spell, point = _speller(language), "." if language[:2].lower() in _DECIMAL_POINT else ","
    whole, fraction = re.sub(r"\D", "", found["grouped"]) or found["plain"], found["fraction"]
    if found["mark"] == point and len(whole) - len(found["grouped"]) == -1 and not fraction:
        whole, fraction = found["grouped"].split(point)

    def digit_by_digit(digits: str) -> list[str]:
        return [spell(int(digit)) for digit in digits]

    is_code = len(whole) > _MAX_DIGITS or (len(whole) > 1 and int(whole[0]) == 0)
    words = digit_by_digit(whole) if is_code else [spell(int(whole))]
    if found["minus"]:
        words.insert(0, spell(-1).removesuffix(spell(1)))
    if fraction and point in (found["point"], found["mark"]):
        # Some of the library's languages misread a float's digits, so only its word for the mark is taken.
        words += [spell(2.7).removeprefix(spell(2)).removesuffix(spell(7)), *digit_by_digit(fraction)]
    elif fraction:  # a time or a date
        words.append(spell(int(fraction)))
    return " ".join(words)


def spell_out(text: str, language: str) -> str:
    """Raises `UserError`, with the remedy, if the text has digits that cannot be spelled."""
    return spoken_text(Normalizer(ReadingOptions(language), [numbers])(text)) if re.search(r"\d", text) else text
