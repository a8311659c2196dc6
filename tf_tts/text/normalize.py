"""From text as people write it to the words that they would say."""

import re
import unicodedata
from collections.abc import Callable

from tf_tts.text import numbers
from tf_tts.text.initialisms import spell_initialisms
from tf_tts.text.symbols import ARPABET, ENGLISH, PUNCTUATION_FORMS, is_english

_ABBREVIATIONS = {
    "capt": "captain", "col": "colonel", "dr": "doctor", "gen": "general", "gov": "governor",
    "hon": "honorable", "lt": "lieutenant", "maj": "major", "messrs": "messieurs", "mr": "mister",
    "mrs": "missus", "ms": "miz", "mt": "mount", "prof": "professor", "rev": "reverend", "sgt": "sergeant",
    "st": "saint",
}  # fmt: skip
_PHRASES = {
    "e.g.": "for example", "i.e.": "that is", "etc.": "et cetera", "vs.": "versus", "jr.": "junior",
    "sr.": "senior", "ltd.": "limited", "a.m.": "ay em", "p.m.": "pee em",
}  # fmt: skip
_SIGNS = {"%": "percent", "&": "and", "+": "plus", "=": "equals", "@": "at", "°": "degrees"}
_CURRENCIES = {
    "$": ("dollar", "dollars", "cent", "cents"),
    "£": ("pound", "pounds", "penny", "pence"),
    "€": ("euro", "euros", "cent", "cents"),
}
_UNDECOMPOSED_LETTERS = str.maketrans(
    {"æ": "ae", "Æ": "Ae", "œ": "oe", "Œ": "Oe", "ß": "ss", "ø": "o", "Ø": "O", "ł": "l", "Ł": "L", "⁄": "/"}
)
_INTEGER = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)"
_NUMBER = rf"{_INTEGER}(?:\.\d+)?"


def _money(match: re.Match[str]) -> str:
    sign, amount, scale = match.groups()
    unit, units, coin, coins = _CURRENCIES[sign]
    whole, _, fraction = amount.partition(".")
    if scale or len(fraction) not in (0, 2):
        return f"{numbers.decimal(amount)}{scale or ''} {units}"
    main = f"{numbers.integer(whole)} {unit if whole == '1' else units}"
    if not int(fraction or 0):
        return main
    change = f"{numbers.cardinal(int(fraction))} {coin if fraction == '01' else coins}"
    return change if whole == "0" else f"{main} {change}"


def _decade(match: re.Match[str]) -> str:
    words = numbers.year(int(match[1])) if len(match[1]) == 4 else numbers.integer(match[1])
    return f"{words[:-1]}ies" if words.endswith("y") else f"{words}s"


def _phrase(match: re.Match[str]) -> str:
    ends_text = match.end() == len(match.string)
    return _PHRASES[match[0].lower()] + ("." if ends_text else "")


# In order: each rule takes its digits out of the way of the more general ones below it.
_RULES: list[tuple[str, Callable[[re.Match[str]], str]]] = [
    (rf"(?i)\b(?:{'|'.join(map(re.escape, _PHRASES))})", _phrase),
    (r"(?<=\w )St\.(?! [A-Z])", lambda m: "street"),
    (rf"\b(?=[A-Z]|mrs?\.|dr\.)(?i:({'|'.join(_ABBREVIATIONS)}))\.", lambda m: _ABBREVIATIONS[m[1].lower()]),
    (r"\b(Mr|Mrs|Ms|Dr)(?= [A-Z])", lambda m: _ABBREVIATIONS[m[1].lower()]),
    (r"(?:\b[Nn]o\. ?|#)(?=\d)", lambda m: "number"),
    (r"(?<![^\s(])-(?=[$£€.]?\d)", lambda m: "minus"),
    (rf"([$£€]) ?({_NUMBER})( (?:thousand|million|billion|trillion)\b)?", _money),
    (r"\b([01]?\d|2[0-3]):([0-5]\d)\b", lambda m: numbers.pair(int(m[1]), int(m[2]), "o'clock")),
    (rf"(?i)(?<![\d,])({_INTEGER})(?:st|nd|rd|th)\b", lambda m: numbers.ordinal(m[1])),
    (r"\b((?:1\d|20)\d0|[1-9]0)'?s\b", _decade),
    (r"(?<![\d.])(?<!\d,)(1[1-9]\d\d|20\d\d)(?![\d%]|[.,]\d)", lambda m: numbers.year(int(m[1]))),
    (rf"{_NUMBER}|(?<!\S)\.\d+", lambda m: numbers.decimal(m[0])),
    (f"[{''.join(_SIGNS)}]", lambda m: _SIGNS[m[0]]),
]


def _apart(rule: Callable[[re.Match[str]], str]) -> Callable[[re.Match[str]], str]:
    """Keeps a rule's words from running into their neighbours, as in "B52"."""

    def replace(match: re.Match[str]) -> str:
        before, after = (match.string[match.start() - 1 : match.start()], match.string[match.end() : match.end() + 1])
        return " " * before.isalnum() + rule(match) + " " * after.isalnum()

    return replace


def plain_letters(text: str) -> str:
    """Strips marks from Latin letters only, so that other scripts are reported as they were written."""
    decomposed = unicodedata.normalize("NFKD", text.replace("’", "'")).translate(_UNDECOMPOSED_LETTERS)
    return unicodedata.normalize("NFC", re.sub(r"(?<=[A-Za-z])[\u0300-\u036f]+", "", decomposed))


def normalize(text: str, language: str = ENGLISH) -> str:
    """Tidies Unicode and spaces and, for English, spells out numbers, signs, abbreviations and initialisms."""
    text = unicodedata.normalize("NFC", text).translate(str.maketrans(PUNCTUATION_FORMS))
    text = " ".join(text.split())
    if is_english(language):
        pieces = re.split(f"({ARPABET})", plain_letters(text))  # every second one is phonemes, with stress digits
        text = "".join(piece if index % 2 else _spell_out(piece) for index, piece in enumerate(pieces))
    return text


def _spell_out(text: str) -> str:
    for pattern, rule in _RULES:
        text = re.sub(pattern, _apart(rule), text, flags=re.ASCII)
    return spell_initialisms(text)
