"""Telling capitals that are said as letters, like FBI, from those that are said as a word, like NASA."""

import re

# These could be pronounced, but are not.
_SPELLED = frozenset(
    "ABC AI API ATM CEO CIA DIY DOJ EPA ETA EU FAQ ID IOU IP IQ IRA IRS LA MIT OS UAE UCLA UFO UI UK UN URL US USA "
    "VIP".split()
)
_ONSET = "(?:[BCFGP][LR]|[DT][RW]|S(?:[CKPT]R?|[LMNQW]|PL|CH)|[CPSTW]HR?|KN|WR|[^AEIOU])?"
_CODA = "(?:(?:[LMNR]?(?:[CSTP]H|[^AEIOUHQ])|[CFPSX]T|[CS]K|SP|FF|SS|ZZ|GHT?|TCH|H|W[LN])S?)?"
_WORD = re.compile(f"{_ONSET}[AEIOUY](?:[A-Z]*[AEIOUY])?{_CODA}")
_NUMERAL = re.compile("X{0,3}(?:IX|IV|V?I{0,3})")


def _letters(match: re.Match[str]) -> str:
    capitals, plural = match.groups()
    if capitals not in _SPELLED and (_WORD.fullmatch(capitals) or _NUMERAL.fullmatch(capitals)):
        return match[0]
    # A lone A would be read as the article.
    return " ".join("ay" if letter == "A" else letter for letter in capitals) + ("'s" if plural else "")


def spell_initialisms(text: str) -> str:
    """Several words that are all in capitals are a heading or a shout, and are left alone."""
    if text.isupper() and len(re.findall(r"[A-Z]{2,}", text)) > 1:
        return text
    return re.sub(r"(?<![\w'])([A-Z]{2,5})(s)?\b(?!'[A-Z])", _letters, text)
