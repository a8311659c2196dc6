"""Numbers in languages other than English, by Unicode's CLDR rules, which the `numbers` extra installs."""

import contextlib
import functools
import importlib
import re
from collections.abc import Callable
from typing import Any

from tf_tts.dependencies import import_extra, is_installed
from tf_tts.errors import UserError
from tf_tts.text.spans import Candidate, Expansion, Rule

_MAX_DIGITS = 12
_NUMBER = (
    r"(?P<minus>(?<!\S)[-−])?(?:(?<!\d[.,])(?P<grouped>[1-9]\d{0,2}(?P<mark>[., '’])\d{3}(?:(?P=mark)\d{3}){0,3})(?!\d)"
    r"|(?P<plain>\d+))(?:(?P<point>[.,:])(?P<fraction>\d{1,12})(?!\d|[.,]\d))?"
)


@functools.cache
def _engine(language: str) -> Any:
    engines = import_extra("unicode_rbnf", "numbers", f"Reading digits for --language={language}").RbnfEngine
    code, *region = re.split("[-_]", language.lower())
    names = ("_".join([code, *map(str.upper, region)]), code)
    return next((engines.for_language(name) for name in names if name in engines.get_supported_languages()), None)


@functools.cache
def can_spell(language: str) -> bool:
    return is_installed("unicode_rbnf") and _engine(language) is not None


def spell(language: str, number: int | str, rules: str = "") -> str:
    """By the named set of `rules`, or else as in counting."""
    if engine := _engine(language):
        with contextlib.suppress(importlib.import_module("unicode_rbnf.engine").RbnfError):
            return engine.format_number(number, ruleset_names=[rules] if rules else None).text
    raise UserError(
        f"Cannot spell {number} for --language={language}. Write it in words, or train with --text.units=espeak."
    )


def number_rule(language: str, decimal_mark: str) -> Rule:
    return Rule(_NUMBER, functools.partial(_number, functools.partial(spell, language), decimal_mark), r"\d")


def _number(spell: Callable[[int | str], str], point: str, found: Candidate) -> Expansion:
    whole, fraction = re.sub(r"\D", "", found["grouped"]) or found["plain"], found["fraction"]
    is_decimal = found["point"] == point
    if found["grouped"].count(point) == 1 and not fraction:
        (whole, fraction), is_decimal = found["grouped"].split(point), True

    def digit_by_digit(digits: str) -> list[str]:
        return [spell(int(digit)) for digit in digits]

    is_code = len(whole) > _MAX_DIGITS or (len(whole) > 1 and int(whole[0]) == 0)
    words = digit_by_digit(whole) if is_code else [spell(int(whole))]
    if found["minus"]:
        words.insert(0, spell(-1).removesuffix(spell(1)))
    if is_decimal:
        # The library misreads some languages' decimals, so only its word for the mark is taken, where it has one.
        mark = re.fullmatch(rf"{re.escape(spell(5))}(.*?\w.*?){re.escape(spell(7))}", spell("5.7"))
        words += [mark[1] if mark else ",", *digit_by_digit(fraction)]
    elif fraction:  # a time or a date
        words += [",", *(digit_by_digit(fraction) if int(fraction[0]) == 0 else [spell(int(fraction))])]
    return " ".join(words).replace(" ,", ",")
